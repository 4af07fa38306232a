"""How each kind of evidence is judged. `choice.py` lists the procedures."""
