"""From `Results` to numbers, findings and checks. It writes no sentence of the report."""
