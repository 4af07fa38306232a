"""One whole report for each procedure. After a change that is meant, write them anew and read the difference:

MCCSTATS_PIN=1 pytest tests/reporting/test_pinned_reports.py && git diff tests/data/pinned
"""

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
