"""The output of other tools, each recognised exactly."""
