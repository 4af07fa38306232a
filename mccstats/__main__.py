"""`python -m mccstats`."""

from mccstats.cli import script

if __name__ == "__main__":
    script()
