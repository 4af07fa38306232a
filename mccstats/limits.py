"""The largest input that mccstats takes."""

from mccstats.errors import InputError

MAX_BYTES = 1_500_000_000  # of a file, and of what it unpacks to
MAX_MARKUP_BYTES = 200_000_000  # JSON, ARFF and unpacked Excel
MAX_PASTED_BYTES = 5_000_000  # LaTeX and Markdown
MAX_CELLS = 20_000_000  # Excel and JSON
MAX_FILES = 10_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 10_000
MAX_METHODS = 5_000
MAX_DATASETS = 10_000
MAX_LEVELS = 50
MAX_METRICS = 200
MAX_CLASSES = 200
MAX_NAME = 1_000


def within(amount: int, limit: int, what: str, where: str, mend: str) -> None:
    """Refuse an amount over its limit."""
    if amount > limit:
        raise InputError(f"{where}: {amount:,} {what} are more than the limit of {limit:,}. {mend}")
