"""What a test is called, and where it is published."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Citation:
    """`key` is the form in running text, such as 'Holm, 1979'."""

    key: str
    entry: str


@dataclass(frozen=True)
class NamedTest:
    """`key` stands in the tables' `test` column. The other fields are terms for the report; any may be empty.

    `statistic`, `estimate` and `effect` name those columns. `typical` qualifies the estimate in a table's note, and
    `amount` in a sentence. `described` completes 'The methods were compared …', and cites the `citations`.
    """

    key: str
    name: str
    statistic: str = ""
    estimate: str = ""
    effect: str = ""
    statistic_decimals: int = 2
    typical: str = ""
    amount: str = ""
    short_name: str = ""
    described: str = ""
    citations: tuple[Citation, ...] = ()
