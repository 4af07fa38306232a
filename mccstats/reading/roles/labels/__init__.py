"""Giving a role to each column that tells rows apart, where the usual names do not."""
