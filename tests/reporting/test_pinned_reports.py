"""One whole report for each procedure. After a change that is meant, write them anew and read the difference:

MCCSTATS_PIN=1 pytest tests/reporting/test_pinned_reports.py && git diff tests/data/pinned
"""

import json
import os
import re

import pytest
from helpers import DATA

import mccstats as ms

PINNED = DATA / "pinned"


@pytest.mark.parametrize("source", sorted(PINNED.glob("*.csv")), ids=lambda path: path.stem)
def test_the_whole_report(source, tmp_path):
    ms.write_report(source, tmp_path / "report.md")
    text = (tmp_path / "report.md").read_text(encoding="utf-8")
    text = re.sub(r"\| Versions \|.*", "| Versions | … |", text).replace(ms.__version__, "…")
    if os.environ.get("MCCSTATS_PIN"):
        source.with_suffix(".md").write_bytes(text.encode())
    assert text == source.with_suffix(".md").read_text(encoding="utf-8")


def test_a_changed_verdict_has_a_new_version():
    """To add a version, run this with MCCSTATS_PIN set. It never replaces the verdicts of one that is there."""
    path, found = PINNED / "verdicts.json", {}
    for source in sorted(PINNED.glob("*.csv")):
        verdicts = ms.compare(source).verdicts
        found[source.stem] = [
            f"{row.method_a} {row.outcome} {row.method_b}, {row.scope}, p = {row.p_adjusted:.3g}"
            for row in verdicts.itertuples()
        ]
    pinned = json.loads(path.read_text("utf-8"))
    if os.environ.get("MCCSTATS_PIN") and ms.__version__ not in pinned:
        path.write_text(json.dumps(pinned := {ms.__version__: found}, indent=1) + "\n", "utf-8")
    assert pinned == {ms.__version__: found}
