"""Tables that describe the scores. No verdict rests on them."""
