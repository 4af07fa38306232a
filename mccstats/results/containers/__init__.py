"""From the bytes of a file to a `Sheet`, one module for each kind of file."""
