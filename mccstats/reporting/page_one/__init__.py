"""Page one: what it says, and how that is made to fit without being laid out."""
