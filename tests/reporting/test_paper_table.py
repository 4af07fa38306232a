import re
import shutil
import subprocess

import docx
import numpy as np
import pandas as pd
import pytest
from helpers import ODD_NAMES, make_results, wide
from markdown_it import MarkdownIt
from pypdf import PdfReader
from scipy import stats

import mccstats as ms

NAMES = [
    *ODD_NAMES,
    "[a]|b",
    r"\input{x}",
    "模型 α",
    "RandomForestClassifier(n_estimators=100, class_weight='balanced')",
]


def cells_of(table):
    """As a Markdown reader shows them, with '*' before what is bold."""
    rows = []
    for token in MarkdownIt("js-default", {"html": True}).parse(table.markdown):
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline" and rows:
            assert {child.type for child in token.children} <= {"text", "strong_open", "strong_close"}
            rows[-1].append("".join("*" if c.type == "strong_open" else c.content for c in token.children))
    return pd.DataFrame(rows[1:], columns=rows[0]).set_index(rows[0][0])


def predictions():
    rng = np.random.default_rng(0)
    y = (rng.random(300) < 0.3).astype(int)
    errors = {"good": 0.05, "poor": 0.3}
    return pd.concat(
        pd.DataFrame({"method": name, "y_true": y, "y_pred": y ^ (rng.random(300) < e)}) for name, e in errors.items()
    )


@pytest.mark.parametrize(("metric", "sign"), [("mcc", 1), ("brier", -1)])
def test_every_cell_and_mark_follows_from_the_scores(metric, sign):
    frame = make_results(12, metrics=[metric], step=0.03)
    table = ms.paper_table(ms.compare(frame, reference="B"))
    cells, scores = cells_of(table), frame[metric].to_numpy().reshape(12, 3, 5)
    means, sds = scores.mean(axis=2), scores.std(axis=2, ddof=1)
    gains = sign * (scores[:, [1]] - scores)
    with np.errstate(invalid="ignore"):
        t = gains.mean(axis=2) / np.sqrt(gains.var(axis=2, ddof=1) * (1 / 5 + 1 / 4))
    marks = np.select([t > stats.t.isf(0.025, 4), t < -stats.t.isf(0.025, 4)], [" •", " ◦"], "")
    assert set(marks.ravel()) == {"", " •", " ◦"}
    for (d, m), mean in np.ndenumerate(means):
        bold = "*" * int((sign * means[d]).argmax() == m)
        assert cells.loc[f"d{d}", "ABC"[m]] == f"{bold}{mean:.3f} ± {sds[d, m]:.3f}{marks[d, m]}"
    ranks = stats.rankdata(-sign * means, axis=1).mean(axis=0)
    p = [stats.wilcoxon(means[:, 1], means[:, m]).pvalue for m in (0, 2)]
    holm = np.maximum(2 * min(p), p)
    for m, adjusted in zip((0, 2), holm, strict=True):
        own, bold = cells["ABC"[m]], "*" * int(ranks.argmin() == m)
        assert list(own[["Average", "Mean rank"]]) == [f"{bold}{means[:, m].mean():.3f}", f"{bold}{ranks[m]:.2f}"]
        assert own["Win/tie/loss"] == "/".join(str((marks[:, m] == mark).sum()) for mark in (" •", "", " ◦"))
        assert own["p-value"] == f"{adjusted:.4f} {'•' if ranks[m] > ranks[1] else '◦'}"
    for words in ("B is significantly better/worse", "unadjusted", "2 pairs", "5-fold", "Wilcoxon"):
        assert words in table.caption
    assert ("lower is better" in table.caption) == (sign < 0)


def test_order_decimals_sds_and_rows_can_be_chosen():
    c = ms.compare(make_results(3, "CAB").iloc[::-1], reference="A")
    orders = {None: "ACB", "rank": "CAB", "name": "ABC", "input": "BAC", "B": "BAC", "B,C": "BCA"}
    assert {order: "".join(cells_of(ms.paper_table(c, order=order)).columns[1:]) for order in orders} == orders
    cells = cells_of(ms.paper_table(c, dataset_order="input", decimals=1, sd=False, rows="methods"))
    assert list(cells.columns) == ["d2", "d1", "d0", "Average", "Mean rank", "Win/tie/loss", "p-value"]
    assert all(re.fullmatch(r"\*?0\.\d( [•◦])?", cell) for cell in cells["d0"])
    assert "SD" not in ms.paper_table(c, sd=False).caption


def test_means_alone_get_no_marks_and_an_unknown_direction_no_praise():
    table = ms.paper_table(ms.compare(wide(A=[9.5, 8.25, 7, 6, np.nan], B=[5, 8.25, 8, 3, 1]), metric="gain"))
    assert list(cells_of(table)["B"][:-1]) == ["5.00", "*8.25", "*8.00", "3.00", "*1.00", "6.06", "1.62", "2/1/1"]
    assert cells_of(table).loc["d4", "A"] == "–"
    assert not re.search("better|worse|best", table.caption)
    assert all(words in table.caption for words in ("with no test", "–: no score", "the 4 datasets that every method"))


def test_what_could_not_be_tested_is_no_tie():
    frame = make_results(3, "AB", step=0.2)
    frame.loc[5:9, "mcc"] = frame["mcc"][:5].to_numpy() - 0.1  # the same difference on every fold
    table = ms.paper_table(ms.compare(frame))
    assert [cell[-1] for cell in cells_of(table)["B"][:3]] == ["?", "•", "•"]
    assert cells_of(table).loc["Win/tie/loss", "B"] == "2/0/0"
    assert "?: could not be tested" in table.caption
    assert "these datasets alone" in table.caption


def test_a_narrower_claim_has_a_dagger():
    frame = make_results(8, step=0.1)
    frame.loc[(frame["method"] == "B") & frame["dataset"].isin(["d0", "d1"]), "mcc"] += 0.2
    table = ms.paper_table(ms.compare(frame, reference="A"))
    assert ["†" in cell for cell in cells_of(table).loc["p-value", ["B", "C"]]] == [True, False]
    assert "†: that test gives no verdict, and p is from the pooled t-test" in table.note


def test_ratios_get_a_geometric_mean():
    table = ms.paper_table(ms.compare(wide(A=[1.0, 100], B=[2.0, 200]), metric="rmse"), decimals=1)
    assert list(cells_of(table).loc["Geometric mean"]) == ["*10.0", "20.0"]


def test_printed_means_and_sds_stay_as_typed():
    frame = wide(A=["88.5 ± 0.3", "92.0 ± 0.1"], B=["86.4 ± 0.1", "91.9 ± 0.4"])
    table = ms.paper_table(ms.compare(frame, metric="accuracy", runs=5, design="fixed-split"))
    assert list(cells_of(table)["B"][:2]) == ["86.4 ± 0.1 •", "91.9 ± 0.4"]
    assert "Welch's t-test from the means and SDs" in table.caption


def test_predictions_give_methods_against_metrics():
    from sklearn.metrics import f1_score, matthews_corrcoef

    frame = predictions()
    table = ms.paper_table(ms.compare(frame), beside="f1")
    rows = [frame.loc[frame["method"] == "poor", column] for column in ("y_true", "y_pred")]
    expected = {"MCC": f"{matthews_corrcoef(*rows):.3f} •", "p-value": "<0.0001", "F1": f"{f1_score(*rows):.3f}"}
    assert cells_of(table).loc["poor"].to_dict() == expected
    assert all(words in table.caption for words in ("300 rows", "t-test by test row", "the only metric tested"))


def test_one_method_has_nothing_bold():
    table = ms.paper_table(ms.compare(make_results(3, "A")))
    assert "*" not in table.markdown
    assert "Bold" not in table.caption


def test_word_and_markdown_have_the_same_cells(tmp_path):
    table = ms.paper_table(ms.compare(make_results(9, NAMES, step=0.1)), tmp_path / "t.docx", rows="datasets")
    document, found = docx.Document(tmp_path / "t.docx"), {}
    for part in document.tables:
        assert sum(column.width.inches for column in part.columns) < 6.52
        for heading, *cells in (column.cells for column in list(part.columns)[1:]):
            found[heading.text] = ["*" * bool(c.paragraphs[0].runs[0].bold) + " ".join(c.text.split()) for c in cells]
    assert found == cells_of(table).to_dict("list")
    assert set(NAMES) <= found.keys()
    assert document.paragraphs[0].text == f"Table 1. {table.caption}"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_fits_a_two_column_article(tmp_path):
    inputs = [make_results(64, NAMES, folds=2), make_results(3, [f"m{i}" for i in range(60)]), predictions()]
    tables = [ms.paper_table(ms.compare(frame)).latex for frame in [*inputs, make_results(64, "A")]]
    measure = r"\let\shrink\resizebox\def\resizebox{\typeout{shrunk \the\wd0}\shrink}"
    preamble = r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}" + measure
    text = "\n".join([preamble, r"\begin{document}Text.", *tables, r"\end{document}"])
    (tmp_path / "paper.tex").write_text(text, encoding="utf-8")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper"], cwd=tmp_path, capture_output=True)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-800:]
    assert not re.findall("Overfull|too large", log)
    assert max(map(float, re.findall(r"shrunk ([\d.]+)", log)), default=0) < 469 * 8 / 7
    shown = "".join(page.extract_text() for page in PdfReader(tmp_path / "paper.pdf").pages).replace(" ", "")
    assert all(words in shown for words in ("<b>x</b>", "&c%", "input{x}", "d63", "m59", "Table1:Continued."))
    assert set(re.findall(r"Table(\d+):", shown)) == set("1234")


def test_the_command_prints_or_writes(cli, save, tmp_path):
    path = save(make_results(3).to_csv(index=False))
    table = ms.paper_table(ms.compare(path), decimals=2, sd=False, order="C")
    flags = ("table", path, "--decimals", 2, "--no-sd", "--order", "C")
    assert cli(*flags)[:2] == (0, table.markdown)
    assert cli(*flags, "--format", "latex")[1] == table.latex
    assert cli(*flags, "-o", "t.tex", "-o", "t.docx")[:2] == (0, "Wrote t.tex\nWrote t.docx\n")
    assert (tmp_path / "t.tex").read_text(encoding="utf-8") == table.latex


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("-o t.pdf", ".tex, .md or .docx"),
        ("-o results.md", "is an input"),
        ("--order rnak", "Did you mean 'rank'"),
        ("--decimals -1", "from 0 to 12"),
        ("--rows folds", "datasets or methods"),
        ("--beside f1", "for one dataset"),
        ("--format word", "-o table.docx"),
    ],
)
def test_a_wrong_option_gets_its_mend(flags, words, cli, save):
    path = save("| dataset | A | B |\n|--|--|--|\n| x | 0.5 | 0.4 |\n| y | 0.7 | 0.6 |\n", "results.md")
    code, _, error = cli("table", path, *flags.split())
    assert code == 2
    assert words in error
