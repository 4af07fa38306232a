"""Numbers, words and tables as people read them. Rounding happens here and nowhere else."""
