"""`python -m mccstats`."""

from mccstats.cli import main

if __name__ == "__main__":
    main()
