"""The tables in LaTeX source. TeX is never run."""
