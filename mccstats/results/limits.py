"""The largest input that mccstats takes."""

from mccstats.errors import InputError

MAX_BYTES = 2_000_000_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 10_000
MAX_METHODS = 5_000
MAX_DATASETS = 10_000
MAX_METRICS = 200
MAX_NAME = 1_000


def within(amount: int, limit: int, what: str, where: str, mend: str) -> None:
    """Refuse an amount over its limit."""
    if amount > limit:
        raise InputError(f"{where}: {amount:,} {what} are more than the limit of {limit:,}. {mend}")
