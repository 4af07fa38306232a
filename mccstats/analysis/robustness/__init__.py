"""What each finding rests on: which datasets, which test and which metric."""
