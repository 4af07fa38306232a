"""The Jinja2 templates and style sheet of the reports."""
