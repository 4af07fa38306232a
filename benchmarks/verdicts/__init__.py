"""Seeded simulations of how often `compare` makes a false claim, and how often it finds a true one."""
