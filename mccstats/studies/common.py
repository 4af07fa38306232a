"""What both studies share: running the fits, the table of claims, and writing the files."""

from collections import Counter
from collections.abc import Sequence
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
    listing,
    numbers,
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
_TALLY: dict[Verdict, str] = {
    "holds": "confirms {}",
    "partly": "confirms {} in part",
    "not shown": "leaves {} open",
    "differs": "gives another result for {}",
}
_QUICK = "This is a quick run on a few datasets and splits. It shows that the study works; it does not test the paper."


@dataclass(frozen=True)
class Claim:
    """`rule` says what makes it hold."""

    text: str
    published: str
    measured: str
    verdict: Verdict
    rule: str


def holds_if(condition: object, otherwise: Verdict = "differs") -> Verdict:
    return "holds" if condition else otherwise


def verdict_of(outcome: str) -> Verdict:
    """For a claim that method a is better."""
    return holds_if(outcome == "win", "differs" if outcome == "loss" else "not shown")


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
        headings = {"Claim": "text", "Published": "published", "Measured here": "measured", "Verdict": "verdict"}
        columns = [
            text_column(heading, (getattr(claim, field) for claim in claims)) for heading, field in headings.items()
        ]
        number = text_column("#", range(1, len(claims) + 1))
        front: list[Block] = [
            Headline(_QUICK if self.quick else f"Of the paper's {len(claims)} claims, this run {summary}."),
            Table("The paper's claims", [number, *columns], _VERDICTS),
            remarks,
        ]
        rules = Table("What makes each claim hold", [number, text_column("Rule", (claim.rule for claim in claims))])
        command = f"Made by: mccstats study {self.name}{' --quick' * self.quick} --seed {self.seed}"
        origin = tables(ms.compare(self.path(".csv")), "provenance")
        last = Section("Rules and provenance", [rules, command, *origin])
        paths = [self.path(".html"), self.path(".pdf")]
        write_document(Document(title, paper, front, [*sections, last]), paths)
        return [self.path(".csv"), *paths]
