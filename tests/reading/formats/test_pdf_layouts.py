"""The tables of two PDFs that pdfLaTeX made. The expected cells are those of the .tex files beside them."""

from pathlib import Path

import pytest

from mccstats.reading.formats.pdf.find import tables_in_pdf

DATA = Path(__file__).parents[2] / "data" / "pdf"


def read(name):
    return {table.number: table for table in tables_in_pdf(name, (DATA / name).read_bytes())}


def cells(table):
    return ["|".join(row) for row in table.rows]


@pytest.fixture(scope="module")
def tables():
    return read("layouts.pdf")


def test_every_table_is_found_and_no_paragraph_matrix_or_chart(tables):
    assert [(table.number, table.page, table.caption) for table in tables.values()] == [
        ("1", 1, "Accuracy with no rules at all, over ten runs of each of the three methods."),
        ("2", 1, "Groups, with the caption below."),
        ("3", 1, "Wrapped cells."),
        ("4", 2, "Headings on their sides."),
        ("5", 3, "On the left."),
        ("6", 3, "On the right."),
        ("7a", 3, "In two parts. (a) Recall"),
        ("7b", 3, "In two parts. (b) Precision"),
        ("8", 3, "Over two pages."),
        ("9", 4, "A picture."),
        ("10", 5, "On its side."),
        ("12", 6, ""),
    ]
    assert [number for number, table in tables.items() if table.doubts] == ["9"]


def test_scripts_signs_and_bold_among_numbered_lines(tables):
    assert cells(tables["1"]) == [
        "Dataset|Heron|Lynx|Otter",
        "fjord|84.1_{1.4}|88.0_{0.9}|79.5^{*}",
        "mesa 2|−0.5 ± 0.2|61.2 (3.0)|–",
        "3 tundras|1204.5|2 × 10^{−3}|",
    ]
    assert tables["1"].bold == {(1, 2), (2, 2)}
    assert tables["1"].lines == (1, 2, 3, 4)


def test_what_spans_stands_in_each_of_its_cells(tables):
    assert cells(tables["2"]) == [
        "Kind|Method|fjord|fjord|mesa|mesa",
        "Kind|Method|F1|AUC|F1|AUC",
        "Trees|Heron|.61|.71|.62|.72",
        "Trees|Lynx|.63|.73|.64|.74",
        "Nets|Otter|.65|.75|OOM|OOM",
        "Nets|Puffin|.66|.76|.67|.77",
        "Nets|Quail|.68|.78|.69|.79",
    ]


def test_wrapped_cells_are_joined(tables):
    assert cells(tables["3"]) == [
        "Dataset|Random forest|Lynx",
        "Pima Indians Diabetes|71.0 (1.5)|72.0 (2.5)",
        "Large datasets|Large datasets|Large datasets",
        "mesa|81.0 (0.5)|82.0 (0.7)",
    ]


def test_headings_and_labels_on_their_sides(tables):
    rows = ["|Dataset|Heron|Lynx 2", "Small|fjord|1.5|2.5", "Small|mesa|3.5|4.5", "Small|atoll|5.5|6.5"]
    assert cells(tables["4"]) == rows


def test_neighbours_stay_apart(tables):
    assert cells(tables["5"]) == ["Dataset|Heron|Lynx", "fjord|11.1|12.2", "mesa|13.3|14.4"]
    assert cells(tables["6"]) == ["Dataset|Otter|Quail", "fjord|21.1|22.2", "mesa|23.3|24.4"]
    assert [cells(tables[part])[1:] for part in ("7a", "7b")] == [["fjord|31.1|32.2"], ["fjord|41.1|42.2"]]


def test_a_table_runs_over_two_pages(tables):
    assert cells(tables["8"]) == ["Dataset|Heron|Lynx", *(f"set{n}|0.{n}|0.9{n}" for n in range(11, 61))]
    assert tables["8"].bold == {(row, 2) for row in range(1, 51)}


def test_a_picture_keeps_its_number(tables):
    assert tables["9"].rows == ()
    assert "may be a picture" in tables["9"].doubts[0]


def test_a_table_on_its_side(tables):
    assert cells(tables["10"])[:3] == [
        "Dataset|Heron|Heron|Heron|Lynx|Lynx|Lynx",
        "Dataset|P|R|F1|P|R|F1",
        "fjord|51.1|52.2|53.3|54.4|55.5|56.6",
    ]


def test_a_table_with_no_caption_is_numbered_by_its_position(tables):
    assert cells(tables["12"]) == ["Dataset|Heron|Lynx|Otter", "fjord|0.71|0.72|0.73", "mesa|0.81|0.82|0.83"]


def test_the_signs_of_bitmap_fonts_are_known_by_their_shapes():
    table = read("bitmap_fonts.pdf")["1"]
    assert cells(table)[1:] == ["mesa|−0.5 ± 1.2|0.7 ± 0.3", "atoll|0.25_{0.01}|−", "tundra|0.9|0.8"]
    assert not table.doubts
