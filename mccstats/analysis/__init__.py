"""From `Results` to a `Comparison`: tables, checks and conclusions."""
