"""One small reader per layout. Each turns a `Sheet` into a `Part`."""
