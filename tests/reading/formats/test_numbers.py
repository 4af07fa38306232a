import math
import re

import pytest
from helpers import ROOT

import mccstats as ms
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


@pytest.mark.parametrize(
    "text", ["0.61 123", "81*2", "81†2", "2020-01", "67.1/55.5", "12:30", "1-5", "25.6M", r"84{\tiny 1}", "$5"]
)
def test_two_numbers_are_never_glued(text):
    assert not looks_numeric(text)


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, which Debian 12 has, matches such a group wrongly. An atomic group does the same job."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[0-9,]+\}+)\+")
    assert possessive.search("(?:a|b)*+")
    assert not [path.name for path in (ROOT / "mccstats").rglob("*.py") if possessive.search(path.read_text("utf-8"))]


@pytest.mark.parametrize(
    ("text", "mean", "sd"),
    [
        ("7.9(3)e-2", 0.079, 0.003),
        ("-7.9(1.2)×10^{2}", -790, 120),
        ("(7.9 ± 0.3)×10^{−2}", 0.079, 0.003),
        ("0.5 ± 3·10^{-4}", 0.5, 0.0003),
        ("1.2e-3 (4e-4)", 0.0012, 0.0004),
        (r"$0.8 \pm 0.1$", 0.8, 0.1),
        (r"0.8_{\pm 0.1}", 0.8, 0.1),
        (r"$\mathbf{0.8}_{\pm 0.1}^\dagger$", 0.8, 0.1),
        (r"\textbf{\underline{0.8}}{\scriptsize $\pm$ 0.1}", 0.8, 0.1),
        (r"\cellcolor{red!20}$0.8_{\textcolor{gray}{\pm 0.1}}$", 0.8, 0.1),
    ],
)
def test_exponents_and_latex_with_a_spread(text, mean, sd):
    assert parse_cell(text, ".")[:2] == pytest.approx((mean, sd))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *(
            (text, 0.001)
            for text in ["10^{-3}", "10^{−3}", "10^-3", "10⁻³", "10<sup>-3</sup>", "$10^{-3}$", "10^{-3}†"]
        ),
        *((text, 0.081) for text in ["8.1×10^{-2}", "8.1 x 10⁻²", r"$8.1\cdot10^{-2}$", "8.1e − 2", "8.1e^{-2}"]),
        ("2^{-3}", 0.125),
        ("0.10^{2}", 0.1),
        ("110^{2}", 110),
        (r"\textbf{0.8}", 0.8),
    ],
)
def test_powers_and_footnotes(text, value):
    assert parse_cell(text, ".").mean == pytest.approx(value)


@pytest.mark.parametrize("mark", "•◦●○†‡*∗")
@pytest.mark.parametrize(
    "form", ["81.5±1.4@", "81.5 ± 1.4 @", "@81.5±1.4", "81.5@±1.4", "81.5^{@}_{1.4}", "81.5 (1.4)@@"]
)
def test_a_mark_of_significance_never_spoils_the_number(mark, form):
    assert parse_cell(form.replace("@", mark), ".")[:2] == (81.5, 1.4)


def test_latex_in_the_cells_of_a_tsv_file(tmp_path):
    rows = ["dataset\tA\tB", "fjord\t\\textbf{0.8}\t$0.5 \\pm 0.1$", "mesa\t0.6_{\\pm 0.1}\t$\\mathbf{0.7}$"]
    (tmp_path / "mcc.tsv").write_text("\n".join(rows))
    results = ms.read_results(tmp_path / "mcc.tsv")
    assert sorted(results.frame[results.metrics[0]]) == [0.5, 0.6, 0.7, 0.8]
