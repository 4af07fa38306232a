"""What both studies share: running the fits, the table of claims, and writing the files."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import pandas as pd

import mccstats as ms
from mccstats.compose import (
    Block,
    Document,
    Headline,
    Items,
    Section,
    Table,
    fixed,
    listing,
    numbers,
    p_text,
    tables,
    text_column,
    write_atomically,
    write_document,
)

ALPHA = 0.05
Verdict = Literal["holds", "partly", "not shown", "differs"]
_VERDICTS = (
    "“Not shown” means that this run neither confirms nor refutes the claim; “differs” that it gives another result. "
    "Every verdict is computed from the run, by the rule given in the last section."
)
_TESTED = (
    "The verdict follows our test. “In general” means on datasets like these, with each source counted once. A pair "
    "that is undecided in general is also undecided on these datasets alone. Brackets hold 95% intervals, and a "
    "pair's p-value is adjusted by Holm's method, unless one method beats every other."
)
FREE_SPLITS = (
    'Rows are split freely, as in the paper (groups="none"). Copies of a row are not kept together, so they can be '
    "both learnt and tested, which can raise any method's scores."
)
_OUTCOMES = {"win": "better", "loss": "worse", "tie": "undecided"}
_SCOPES = {"general": "in general", "these_datasets": "on these datasets"}
_TURNED = {"win": "loss", "loss": "win"}
_TALLY: dict[Verdict, str] = {
    "holds": "confirms {}",
    "partly": "confirms {} in part",
    "not shown": "leaves {} open",
    "differs": "gives another result for {}",
}
_QUICK = "This is a quick run on a few datasets and splits. It shows that the study works; it does not test the paper."


@dataclass(frozen=True)
class Claim:
    """`rule` says what makes it hold.

    `measured` is found by the paper's own method. A claim that compares methods also has our test's result, `tested`.
    """

    text: str
    published: str
    measured: str
    verdict: Verdict
    rule: str
    tested: str = ""


@dataclass(frozen=True)
class Pair:
    """The verdict of `compare` on two methods. The difference is a − b, and the outcome is a's."""

    outcome: str
    scope: str
    p: float
    estimate: float
    low: float
    high: float

    @classmethod
    def of(cls, c: ms.Comparison, a: str, b: str) -> "Pair":
        sides = c.verdicts[["method_a", "method_b"]]
        row = c.verdicts[sides.isin([a, b]).all(axis="columns")].iloc[0]
        outcome, estimate, low, high = row[["outcome", "estimate", "conf_low", "conf_high"]]
        if row["method_a"] != a:
            outcome, estimate, low, high = _TURNED.get(outcome, outcome), -estimate, -high, -low
        return cls(outcome, row["scope"], row["p_adjusted"], estimate, low, high)

    @property
    def words(self) -> str:
        """'better in general, p = 0.024'."""
        if self.outcome not in _OUTCOMES:
            return self.outcome
        return f"{_OUTCOMES[self.outcome]} {_SCOPES[self.scope]}, {p_text(self.p, ALPHA)}"

    def difference(self, decimals: int = 3) -> str:
        """'+0.057 (0.019 to 0.095)'."""
        ends = f"{fixed(self.low, decimals)} to {fixed(self.high, decimals)}"
        return f"{fixed(self.estimate, decimals, sign=True)} ({ends})"


def holds_if(condition: object, otherwise: Verdict = "differs") -> Verdict:
    return "holds" if condition else otherwise


def verdict_of(outcome: str) -> Verdict:
    """For a claim that method a is better."""
    return holds_if(outcome == "win", "differs" if outcome == "loss" else "not shown")


def verdict_on_size(pair: Pair, *, agrees: bool) -> Verdict:
    """For a claim that method a is better by some amount, with which the pair's interval `agrees` or not."""
    return verdict_of(pair.outcome) if agrees else "differs"


def row_of(table: pd.DataFrame, **values: str) -> "pd.Series[Any]":
    return table[(table[list(values)] == pd.Series(values)).all(axis="columns")].iloc[0]


def datasets_table(datasets: Sequence[ms.Dataset], note: str) -> Table:
    ordered = sorted(datasets, key=lambda d: (len(d.classes) > 2, d.imbalance_ratio, d.name))
    facts = {
        "Rows": ([len(d.y) for d in ordered], 0),
        "Features": ([len(d.features) for d in ordered], 0),
        "Classes": ([len(d.classes) for d in ordered], 0),
        "Missing values": ([pd.isna(d.X).sum() for d in ordered], 0),
        "IR": ([d.imbalance_ratio for d in ordered], 2),
        "Smallest class, %": ([100 * d.counts.min() / len(d.y) for d in ordered], 2),
    }
    columns = [numbers(heading, *fact) for heading, fact in facts.items()]
    return Table("The datasets", [text_column("Dataset", (d.name for d in ordered)), *columns], note)


def _claim_tables(claims: Sequence[Claim]) -> Iterator[Table]:
    """The claims without a test, then those with one, numbered by their places in `claims`."""
    plain = {"Claim": "text", "Published": "published", "Measured here": "measured"}
    beside = {"Claim": "text", "Published": "published", "Here, by its method": "measured", "Our test": "tested"}
    for tested, title, headings, note in (
        (False, "The paper's claims that need no test", plain, _VERDICTS),
        (True, "The paper's comparisons of methods", beside, _TESTED),
    ):
        own = {number: claim for number, claim in enumerate(claims, 1) if bool(claim.tested) == tested}
        columns = [
            text_column(heading, (getattr(claim, field) for claim in own.values()))
            for heading, field in (headings | {"Verdict": "verdict"}).items()
        ]
        yield Table(title, [text_column("#", own), *columns], note)


@dataclass(frozen=True)
class Study:
    """Where a study's files go, and how its fits are run."""

    name: str
    folder: str | PathLike[str]
    quick: bool
    seed: int

    def path(self, suffix: str) -> Path:
        return Path(self.folder, f"{self.name}-study{'-quick' if self.quick else ''}{suffix}")

    def fit(self, data: Any, methods: Any, **options: Any) -> pd.DataFrame:
        """The fits go into a hidden folder, so that a new run can replace a results file that it did not make."""
        work = Path(self.folder, ".fits", self.path(f"-seed-{self.seed}.csv").name)
        ms.run(data, methods, groups="none", seed=self.seed, output=work, **options)
        write_atomically(self.path(".csv"), work.read_bytes())
        return pd.read_csv(work, dtype={"dataset": str, "method": str})

    def write(
        self, title: str, paper: str, claims: Sequence[Claim], remarks: Items, sections: Sequence[Section]
    ) -> list[Path]:
        tally = Counter(claim.verdict for claim in claims)
        summary = listing(words.format(n) for verdict, words in _TALLY.items() if (n := tally[verdict]))
        number = text_column("#", range(1, len(claims) + 1))
        front: list[Block] = [
            Headline(_QUICK if self.quick else f"Of the paper's {len(claims)} claims, this run {summary}."),
            *_claim_tables(claims),
            remarks,
        ]
        rules = Table("What makes each claim hold", [number, text_column("Rule", (claim.rule for claim in claims))])
        command = f"Made by: mccstats study {self.name}{' --quick' * self.quick} --seed {self.seed}"
        origin = tables(ms.compare(self.path(".csv")), "provenance")
        last = Section("Rules and provenance", [rules, command, *origin])
        paths = [self.path(".html"), self.path(".pdf")]
        write_document(Document(title, paper, front, [*sections, last]), paths)
        return [self.path(".csv"), *paths]
