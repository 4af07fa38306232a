"""Real results files and papers' tables, with their true readings. README.md describes them."""
