"""Statistical tests on arrays. Nothing here reads a file or draws."""
