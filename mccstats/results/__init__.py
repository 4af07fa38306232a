"""The one validated table of results, and the readers that end in it."""
