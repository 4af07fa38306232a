"""Score the installed reader on the corpus."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.corpus.entries import load_entries
from benchmarks.corpus.scoring import Outcome, Score, score_entries

HEADINGS = {
    Outcome.RIGHT: "Right with no flag",
    Outcome.OFFERED: "Right among the offers",
    Outcome.REFUSED: "Refused",
    Outcome.MISREAD: "Misread",
}


def summary(scores: Sequence[Score]) -> str:
    """Make the Markdown table of outcomes. Its shares leave out the absent entries."""
    rows = [["", "Scored", *HEADINGS.values(), "Absent"], ["---", *["--:"] * (len(HEADINGS) + 2)]]
    for kind, is_paper in (("Results files", False), ("Papers' tables", True)):
        counts = Counter(score.outcome for score in scores if score.entry.is_paper == is_paper)
        scored = sum(counts[outcome] for outcome in HEADINGS)
        shares = [f"{counts[outcome]} ({counts[outcome] / scored:.0%})" if scored else "–" for outcome in HEADINGS]
        rows.append([kind, str(scored), *shares, str(counts[Outcome.ABSENT])])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.corpus", description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder of clones, each named owner+name")
    parser.add_argument("--part", choices=["train", "test", "all"], default="train", help="by default, train")
    parser.add_argument("--list", action="store_true", help="name each entry's outcome; for the train part only")
    options = parser.parse_args(arguments)
    if options.list and options.part != "train":
        parser.error("--list is for the train part only, so that the test part stays unseen")
    if not options.clones.is_dir():
        parser.error(f"{options.clones} is no folder")
    entries = [entry for entry in load_entries() if options.part in ("all", entry.part)]
    scores = []
    for score in score_entries(entries, options.clones):
        scores.append(score)
        if options.list:
            print(f"{score.outcome.value:8}{score.entry.id}  {score.detail}".rstrip(), flush=True)
    print(f"\n{summary(scores)}")


if __name__ == "__main__":
    main()
