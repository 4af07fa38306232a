import hashlib
import html
import json
import re
from html.parser import HTMLParser

import numpy as np
import pypdf
import pypdfium2
import pytest
from helpers import ODD_NAMES, TABLE5, make_results, wide
from matplotlib.figure import Figure

import mccstats as ms
from mccstats.compose import Document, tables, write_document
from mccstats.display.numbers import p_cell, p_text


def pages(path):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(path).pages]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name.endswith(("href", "src"))]

    def handle_data(self, data):
        if self.lasttag not in ("style", "script"):
            self.texts.append(data)


@pytest.fixture(scope="module")
def table5(tmp_path_factory):
    stem = tmp_path_factory.mktemp("table5") / "report"
    ms.write_report(TABLE5, [stem.with_suffix(kind) for kind in (".html", ".pdf", ".json")])
    return stem


def test_page_one_stands_alone(table5):
    first, second, *_ = pages(table5.with_suffix(".pdf"))
    for words in ("No method is shown", "0.655", "Wins/ties/losses", "Mean rank", "Imbalance ratio", "Before you rely"):
        assert words in first
    assert "How firm are the findings?" in second


def test_pdf_has_bookmarks_vector_figures_and_provenance(table5):
    reader = pypdf.PdfReader(table5.with_suffix(".pdf"))
    assert any("For a paper" in item.title for item in reader.outline[1])
    assert not any(len(page.images) for page in reader.pages)
    text = " ".join(pages(table5.with_suffix(".pdf")))
    assert hashlib.sha256(TABLE5.read_bytes()).hexdigest() in text
    assert "Holm, S. (1979)" in text
    assert "Nadeau" not in text  # a table of means uses no corrected test
    assert str(TABLE5.parent) not in text + str(reader.metadata)


@pytest.mark.parametrize("css", [None, "html { font-size: 13pt }"])
def test_in_a_long_table_each_score_stands_under_its_method(css, save, tmp_path):
    c = ms.compare(make_results(20, ["Aaa", "Bbb", "Ccc"], step=0.03).eval("mcc = mcc - 0.62"))
    document = Document("", "", tables(c, "scores"), [])
    write_document(document, [tmp_path / "x.pdf"], template=css and save(css, "look/custom.css").parent)
    text = pypdfium2.PdfDocument(tmp_path / "x.pdf")[0].get_textpage()

    def middle(words, after=0):
        start = text.get_text_range().replace("\u2007", " ").index(words, after)
        return start, np.mean([text.get_charbox(start)[0], text.get_charbox(start + len(words) - 1)[2]])

    headings = {method: middle(method, middle("IR")[0])[1] for method in c.methods}
    for column in document.front[0].columns[2:]:
        for dataset, cell in zip(document.front[0].columns[0].cells, column.cells, strict=True):
            x = middle(cell.lstrip("−"), middle(f"{dataset} ")[0])[1]
            assert min(headings, key=lambda method: abs(headings[method] - x)) == column.heading


def test_html_fetches_nothing(table5):
    page = Page(table5.with_suffix(".html"))
    assert "svg" in page.tags
    assert all(link.startswith("#") for link in page.links)
    assert not re.search(r"url\((?!#)|@import", table5.with_suffix(".html").read_text(encoding="utf-8"))


def test_json_holds_the_unrounded_numbers(table5):
    content = json.loads(table5.with_suffix(".json").read_bytes(), parse_constant=pytest.fail)
    c = ms.compare(TABLE5)
    assert [row["p_value"] for row in content["pairwise"]] == list(c.pairwise["p_value"])
    assert len(content["summary"]) == 192


def test_the_same_input_gives_the_same_bytes(table5, tmp_path):
    ms.write_report(TABLE5, tmp_path / "again.html")
    assert (tmp_path / "again.html").read_bytes() == table5.with_suffix(".html").read_bytes()


def test_names_stay_text_everywhere(tmp_path):
    names = [*ODD_NAMES, "_x", "</text><script>"]
    c = ms.write_report(make_results(10, names), [tmp_path / "r.html", tmp_path / "r.pdf"])
    source = (tmp_path / "r.html").read_text(encoding="utf-8")
    diagram = html.unescape(source[source.rindex('data-name="ranks"') :].partition("</svg>")[0])
    printed = " ".join(pages(tmp_path / "r.pdf"))
    for name in names:
        assert name in Page(tmp_path / "r.html").texts
        assert f">{name}</text>" in diagram
        assert name in str(c)
        assert html.escape(name, quote=False) in c._repr_html_()
    assert all(name in printed for name in names)
    assert "<b>x" not in source
    assert "</text><script>" not in source


def test_control_characters_never_reach_the_terminal():
    assert "\x1b" not in str(ms.compare(make_results(methods=["\x1b[2Ja", "b"])))


def test_long_names_fit_the_page(tmp_path):
    names = [f"{i:02d}" + "Gradient_boosting" * 4 + "_and_more." for i in range(4)]
    ms.write_report(make_results(6, names, step=0.005, metrics=["mcc", "f1"]), tmp_path / "r.pdf", full=True)
    texts = [page.get_textpage() for page in pypdfium2.PdfDocument(tmp_path / "r.pdf")]
    left, _, right, _ = np.array([text.get_rect(i) for text in texts for i in range(text.count_rects())]).T
    assert 54 < left.min() < right.max() < 541  # the text block ends 20 mm from each edge


EDGES = {
    "one method": make_results(methods="A"),
    "one dataset": make_results(1),
    "one value each": make_results(1, folds=1),
    "one number": make_results(1, "A", folds=1),
    "all the same": make_results().assign(mcc=0.0),
    "no shared dataset": wide(A=[0.1, 0.2, None, None], B=[None, None, 0.3, 0.4], IR=[2, 3, 4, 5]),
    "an empty method": wide(A=[0.1, 0.2], B=[0.2, 0.3], C=[np.nan, np.nan]),
    "one imbalance ratio": make_results().assign(imbalance_ratio=100),
    "huge and tiny": make_results(metrics=["rmse"]).assign(
        rmse=lambda f: f["rmse"] * 1e12, mae=lambda f: f["rmse"] / 1e20
    ),
    "time first": make_results(metrics=["fit_time", "predict_time"]),
    "too many for all pairs": make_results(1, [f"m{i}" for i in range(110)], step=0.001),
}


@pytest.mark.parametrize("frame", EDGES.values(), ids=EDGES)
def test_edge_cases_give_a_clean_report(frame, tmp_path):
    c = ms.write_report(frame, [tmp_path / "r.html", tmp_path / "r.json"])
    text = " ".join(Page(tmp_path / "r.html").texts)
    assert c.headline in text
    assert not re.search(r"\b(nan|None|inf)\b", text + str(c))


def test_a_metric_past_the_limit_of_work_gets_its_ranking_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("mccstats.reporting.interactive.MOST_WORK", 200)
    frame = make_results(metrics=["mcc", "accuracy", "f1"])
    ms.write_report(frame, tmp_path / "r.html", reference="B", alpha=0.1)
    text = " ".join(Page(tmp_path / "r.html").texts)
    assert ms.compare(frame, metric="accuracy", reference="B", alpha=0.1).headline in text
    assert ("against each method, on F1" in text, "Ranking by F1" in text) == (False, True)


def test_alpha_is_the_same_throughout(tmp_path):
    ms.write_report(make_results(12), tmp_path / "r.html", alpha=0.01)
    text = " ".join(Page(tmp_path / "r.html").texts)
    assert "99%" in text
    assert not re.search(r"95%|(α =|at most) 0\.05", text)


def bars(c):
    ax = ms.plot_ranks(c, Figure().add_subplot())
    return [line.get_xydata() for line in ax.lines if line.get_label() == "group"]


def test_no_bars_where_every_pair_differs():
    assert bars(ms.compare(make_results(12, step=0.1))) == []


def test_overlapping_groups_have_their_own_levels():
    first, second = bars(ms.compare(TABLE5, independent=True))
    assert first[-1, 0] == second[0, 0]  # both end at MCC-classifier
    assert first[0, 1] != second[0, 1]


def test_rounding_never_moves_p_across_alpha():
    assert (p_cell(0.050004, 0.05), p_text(0.0496, 0.05), p_text(0.1466, 0.05)) == (
        "0.050004",
        "p = 0.0496",
        "p = 0.15",
    )
