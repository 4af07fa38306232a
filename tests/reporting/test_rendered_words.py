"""The words and marks that a reader sees, in each format, against data whose order is known.

Ace is better than the reference Mid on every dataset, and Low is worse. Ace's lead grows with the imbalance.
"""

import html
import json
import re

import numpy as np
import openpyxl
import pandas as pd
import pypdf
import pytest
from matplotlib.figure import Figure

import mccstats as ms

DATASETS = [f"set-{letter}" for letter in "abcdefghij"]
DOCUMENTS = ["md", "html", "tex", "pdf"]
OVERVIEWS = [*DOCUMENTS, "terminal", "notebook"]
PROSE = [kind for kind in OVERVIEWS if kind != "tex"]
NUMBER = r"[+−]?\d[\d.]*"


def results(metric):
    rng, ratios = np.random.default_rng(0), np.geomspace(1.5, 40, 10).round(1)
    levels = [DATASETS, ["Ace", "Low", "Mid"], range(10)]
    frame = pd.MultiIndex.from_product(levels, names=["dataset", "method", "fold"]).to_frame(index=False)
    gains = np.column_stack([0.04 + 0.02 * np.log2(ratios), np.full(10, -0.08), np.zeros(10)])
    quality = (0.6 + rng.uniform(0, 0.1, (10, 1)) + gains).repeat(10) + rng.normal(0, 0.005, 300)
    scores = {metric: quality if metric == "accuracy" else 1 - quality, "f1": quality - rng.uniform(0.1, 0.11, 300)}
    return frame.assign(**scores, IR=ratios.repeat(30))


def html_lines(source):
    source = re.sub(r"(?s)<(style|script|svg).*?</\1>", "", source)
    source = re.sub(r'<td class="[^"]*best"[^>]*>(.*?)</td>', r"**\1** ", source).replace("\n", " ")
    return html.unescape(re.sub(r"<[^>]*>", " ", re.sub(r"</(tr|p|li|h\d)>", "\n", source)))


def tex_lines(source):
    signs = {r"$\uparrow$": "▲", r"$\downarrow$": "▼", "$-$": "−", r"$\pm$": "±", r"\%": "%", r"\textless{}": "<"}
    source = re.sub(r"\\phantom\{.*?\}", "", source).replace(r"\textgreater{}", ">")
    for markup, sign in signs.items():
        source = source.replace(markup, sign)
    return re.sub(r"[&{}]|\\[\\,]|\\caption", " ", re.sub(r"\\textbf\{(.*?)\}", r"**\1**", source))


class Rendered:
    """Each format as lines of plain text, with a table's row on one line and ** around a bold cell."""

    def __init__(self, metric, folder):
        self.metric, self.paths = metric, {kind: folder / f"r.{kind}" for kind in [*DOCUMENTS, "json", "xlsx"]}
        self.c = ms.compare(results(metric), metric=metric, reference="Mid", also="bh")
        ms.write_report(self.c, list(self.paths.values()), full=True)
        self.up, self.down = ("+", "−") if metric == "accuracy" else ("−", "+")
        source = {kind: self.paths[kind].read_text(encoding="utf-8") for kind in ("md", "html", "tex")}
        texts = {
            "md": source["md"].replace("|", " ").replace("\\", ""),
            "html": html_lines(source["html"]),
            "tex": tex_lines(source["tex"]),
            "pdf": "\n".join(page.extract_text() for page in pypdf.PdfReader(self.paths["pdf"]).pages),
            "terminal": str(self.c),
            "notebook": html_lines(self.c._repr_html_()),
        }
        self.lines = {kind: [" ".join(line.split()) for line in text.split("\n")] for kind, text in texts.items()}

    def row(self, kind, title, start):
        """The first row that starts so, after the title."""
        lines = self.lines[kind]
        after = lines[next(i for i, line in enumerate(lines) if title in line) + 1 :]
        return next(line for line in after if re.match(start + " ", line))

    def prose(self, kind):
        return " ".join(self.lines[kind])


@pytest.fixture(scope="module", params=["accuracy", "error_rate"])
def r(request, tmp_path_factory):
    return Rendered(request.param, tmp_path_factory.mktemp("rendered"))


def signs(row):
    return re.findall("[+−]", row)


@pytest.mark.parametrize("kind", PROSE)
def test_the_sentences(r, kind):
    for sentence in (
        "Mid is better than Low and is worse than Ace on datasets like these.",
        "Mid is worse than Ace, typically by 0.09",
        "Mid is better than Low, typically by 0.0[78]",
        "It leads on 0 of 10 datasets and trails on 10.",
        "Mid is significantly better (on 0 of 10|than Ace on none of the 10,) and worse on 10.",
        "with growing imbalance Ace gains on Mid: by 0.0(19|20)",
        "The lead of Ace over Mid",
        "higher is better" if r.metric == "accuracy" else r"error rate \(lower is better",
    ):
        assert re.search(sentence, r.prose(kind)), sentence


@pytest.mark.parametrize("kind", OVERVIEWS)
def test_the_ranking(r, kind):
    first, last = r.row(kind, "Ranking by", "1"), r.row(kind, "Ranking by", "3")
    assert (first.split()[1], first.split()[5], signs(first)) == ("Ace", "worse", ["−"] * 3)
    assert (last.split()[1], last.split()[5], signs(last)) == ("Low", "better", ["+"] * 3)


@pytest.mark.parametrize("kind", OVERVIEWS)
def test_wins_ties_and_losses(r, kind):
    assert r.row(kind, "Wins, ties and losses of Mid", "Ace") == "Ace 0 0 10 0.2 0 0 10 0 0 10"
    assert r.row(kind, "Wins, ties and losses of Mid", "Low") == "Low 10 0 0 0.2 10 0 0 10 0 0"
    assert re.findall("Win|Tie|Loss", r.row(kind, "Wins, ties and losses of Mid", "Against"))[:3] == [
        "Win",
        "Tie",
        "Loss",
    ]


@pytest.mark.parametrize("kind", DOCUMENTS)
@pytest.mark.parametrize("test", ["Wilcoxon", "paired t", "sign test"])
def test_the_pairs(r, kind, test):
    lost, won = (r.row(kind, f"Pairs of methods: {test}", f"Mid {rival}") for rival in ("Ace", "Low"))
    assert (lost.split()[-1], signs(lost)[:3]) == ("worse", [r.down] * 3)
    assert (won.split()[-1], signs(won)[:3]) == ("better", [r.up] * 3)


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_the_marks_on_each_dataset(r, kind):
    assert "Dataset IR Mid Ace Low" in r.lines[kind]
    assert "▲ significantly better than Mid, ▼ significantly worse" in r.prose(kind)
    for dataset in DATASETS:
        scores = r.row(kind, "on each dataset, mean", dataset)
        assert re.fullmatch(r"[^±]*±[^±▲▼]*±[^±]*▲[^±]*±[^±]*▼", scores)
        assert kind == "pdf" or re.fullmatch(r"[^±*]*±[^±*]*\*\*[^±*]*±[^±*]*\*\*[^±*]*±[^±*]*", scores)
        gaps = re.findall(r"([+−])[\d.]+ ?([▲▼])", r.row(kind, "Differences on each dataset: Mid minus", dataset))
        assert gaps == [(r.down, "▼"), (r.up, "▲")]


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_the_bayesian_columns(r, kind):
    assert re.search(r"Better [^%]{0,30}As good [^%]{0,30}Worse", r.prose(kind))
    assert re.fullmatch("Ace 10 >99% <1% <1% .* not shown", r.row(kind, "Each method against Mid", "Ace"))
    assert re.fullmatch("Low 10 <1% <1% >99% .* not shown", r.row(kind, "Each method against Mid", "Low"))


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_the_trend_and_the_firmness(r, kind):
    trend = r.row(kind, "Whether a difference changes with imbalance", "Mid Ace")
    assert (trend.endswith("falls back"), signs(trend)[0]) == (True, r.down)
    for finding in ("Ace is better than Mid", "Mid is better than Low", "Ace gains on Mid with imbalance"):
        assert re.match(rf"{finding} {NUMBER} ", r.row(kind, "How firm each finding is", finding))


@pytest.mark.parametrize("kind", OVERVIEWS)
def test_the_marks_of_further_tests(r, kind):
    marks = [re.findall("[▲▼]", r.row(kind, "as asked for", f"Mid {rival}")) for rival in ("Ace", "Low")]
    assert marks == [["▼"] * 2, ["▲"] * 2]


def test_the_verdicts_on_another_metric(r):
    verdicts = [r.row("html", "Mid against each method, on F1", method).split()[2] for method in ("Ace", "Low")]
    assert verdicts == ["**worse**", "**better**"]


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_the_table_of_page_one_speaks_as_the_prose_does(r, kind):
    lost, won = (r.row(kind, "Mid against each method", method) for method in ("Ace", "Low"))
    assert re.search(r"worse\** −0\.09\d* \[ ?−.*, −.* 0/0/10 0/0/10$", lost)
    assert re.search(r"better\** \+0\.0[78]\d* \[ ?\+.*, \+.* 10/0/0 10/0/0$", won)


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_the_counts_under_the_datasets_and_the_marks_of_the_metrics(r, kind):
    assert r.row(kind, "on each dataset, mean", "Corrected t-test") == "Corrected t-test 0/0/10 10/0/0"
    assert re.findall("[▲▼]", r.row(kind, "Each method on each metric", "F1")) == ["▲", "▼"]


def test_json_and_the_workbook(r):
    header, *rows = openpyxl.load_workbook(r.paths["xlsx"])["pairwise"].values
    for table in (
        json.loads(r.paths["json"].read_bytes())["pairwise"],
        [dict(zip(header, x, strict=True)) for x in rows],
    ):
        found = {(row["method_a"], row["method_b"], row["outcome"], "+−"[row["estimate"] < 0]) for row in table}
        assert found == {("Mid", "Ace", "loss", r.down), ("Mid", "Low", "win", r.up)}


def markers(ax):
    return {line.get_marker(): line.get_xydata() for line in ax.lines if len(line.get_xydata())}


def test_the_figures(r):
    def new():
        return Figure(figsize=(7, 3)).add_subplot()

    assert [markers(ms.plot_differences(r.c, new(), rival=m)).keys() & {*"^v"} for m in ("Ace", "Low")] == [
        {"v"},
        {"^"},
    ]
    labels = {text.get_text() for text in ms.plot_simplex(r.c, new(), rival="Ace").texts}
    assert {"better >99%", "worse <1%"} <= labels
    x = {text.get_text(): text.get_position()[0] for text in ms.plot_ranks(r.c, new()).texts}
    assert (x["Ace"] < x["Low"], x["1"] < x["3"], x["1.00"] < x["3.00"]) == (True, True, True)
    matrix = ms.plot_matrix(ms.compare(results(r.metric), metric=r.metric), new())
    assert " ".join(text.get_text() for text in matrix.texts[:6]) == "1. Ace 2. Mid 3. Low"
    rows, columns = (np.array([text.get_position() for text in own]) for own in (matrix.texts[:6:2], matrix.texts[6:9]))
    cells = {
        mark: sorted(
            (abs(rows[:, 1] - y).argmin(), np.searchsorted(columns[:, 0], x)) for x, y in markers(matrix)[mark]
        )
        for mark in "^v"
    }
    assert cells == {"^": [(0, 1), (0, 2), (1, 2)], "v": [(1, 0), (2, 0), (2, 1)]}
