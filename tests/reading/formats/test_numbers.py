import math
import re

import pytest
from helpers import ROOT

from mccstats.sheets.numbers import looks_numeric, parse_cell

WITH_AN_SD = ["81.5_{1.4}", "81.5_{±1.4}", "81.5^{±1.4}", "81.5<sub>1.4</sub>", "81.5_{(1.4)}", "**81.5** ± 1.4●"]
WITH_AN_SD += [
    "81.5±1.4 (+2.1)",
    "81.5 ± 1.4 (2)",
    "81.5^{*}_{1.4}",
    "81.5% ± 1.4%",
    "81.5 (1.4) v",
    "**81.5** ± **1.4**",
]
WITH_AN_SD += [r"\textbf{81.5} $\pm$ 1.4"]
WITHOUT = ["81.5^{2}", "81.5²", "81.5<sup>12</sup>", "81.5 (+1.4)", "81.5 (−1.4%)", "81.5 (↑1.4)", "81.5↑1.4", "81.5 +"]
WITHOUT += ["81.5 (4s)", "81.5 [80.1, 82.3]", "81.5^{+0.3}_{-0.2}", "81.5_{↑1.4}", "81.5 (2nd)"]


@pytest.mark.parametrize("text", WITH_AN_SD)
def test_a_spread_beside_a_score(text):
    assert parse_cell(text, ".")[:2] == (81.5, 1.4)


@pytest.mark.parametrize("text", WITHOUT)
def test_a_mark_or_a_gain_is_neither_a_digit_nor_an_sd(text):
    cell = parse_cell(text, ".")
    assert (cell.mean, math.isnan(cell.sd)) == (81.5, True)


@pytest.mark.parametrize("text", ["0.61 123", "81*2", "81†2", "2020-01", "67.1/55.5", "12:30", "1-5", "25.6M"])
def test_two_numbers_are_never_glued(text):
    assert not looks_numeric(text)


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, which Debian 12 has, matches such a group wrongly. An atomic group does the same job."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[0-9,]+\}+)\+")
    assert possessive.search("(?:a|b)*+")
    assert not [path.name for path in (ROOT / "mccstats").rglob("*.py") if possessive.search(path.read_text("utf-8"))]
