"""What the caller knows about a file before it is read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Request:
    """`name` is for messages, and `stem` is the name without extensions.

    `text_columns` picks from a header the places of the names, among which 'NA' and '1e3' stay as typed.
    """

    name: str
    stem: str
    text_columns: Callable[[Sequence[str]], set[int]]
    header_optional: bool = False
    worksheet: str | None = None
    table: str | None = None  # its number in a document
