"""A file for each kind of check. Each finds facts, which `reporting.wording` puts into words."""
