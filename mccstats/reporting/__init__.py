"""From a `Comparison` to figures and documents. Nothing here computes a statistic."""
