"""What a test is called, and where it is published."""

from dataclasses import dataclass

from mccstats.display.words import listing

_MOST_NAMED = 2  # authors in running text; more become 'et al.'


@dataclass(frozen=True, order=True)
class Citation:
    """A journal article. Each author is 'Surname, I.', and the title has capitals only where it must keep them."""

    authors: tuple[str, ...]
    year: int
    title: str
    journal: str
    volume: int
    number: int | None
    pages: str
    doi: str = ""

    @property
    def surnames(self) -> list[str]:
        return [author.partition(",")[0] for author in self.authors]

    @property
    def key(self) -> str:
        """The form in running text, such as 'Holm, 1979'."""
        names = listing(self.surnames) if len(self.authors) <= _MOST_NAMED else f"{self.surnames[0]} et al."
        return f"{names}, {self.year}"

    @property
    def entry(self) -> str:
        """The form in a list of references."""
        issue = f"{self.volume}({self.number})" if self.number else self.volume
        authors = listing(self.authors, len(self.authors))
        return f"{authors} ({self.year}). {self.title}. {self.journal} {issue}, {self.pages}."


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
