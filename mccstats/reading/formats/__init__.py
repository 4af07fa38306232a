"""Cutting files into cells. A format decides nothing about what the cells mean."""
