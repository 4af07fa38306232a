"""What happens to one split, and the processes in which it happens."""
