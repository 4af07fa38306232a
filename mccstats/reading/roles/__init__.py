"""Working out what the rows and columns of a table mean."""
