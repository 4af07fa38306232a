"""Each pair's verdict: the widest claim that a procedure bears out, equivalence, trends and a second factor."""
