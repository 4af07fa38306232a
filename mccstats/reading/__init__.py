"""Everything that turns input into `Results`."""
