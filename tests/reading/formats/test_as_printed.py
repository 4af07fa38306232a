"""What is read is what a reader of the printed page or the workbook sees."""

import io
import tarfile
import zipfile

import openpyxl
import pytest
from helpers import DATA
from pdf_maker import pdf, rows_at, text

import mccstats as ms
from mccstats.reading.formats.sources import open_source
from mccstats.sheets.numbers import parse_cell

CASES = DATA / "cases" / "cells"
ROWS = (("Dataset", "Heron", "Lynx"), ("fjord", "71.5", "72.5"), ("mesa", "51.5", "82.5"))


@pytest.fixture
def tables(tmp_path):
    def find(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return ms.find_tables(tmp_path / name)

    return find


def tabular(cell, column="S"):
    return rf"\begin{{tabular}}{{l{column}}} D & {{A}} \\ x & {cell} \\ y & 1 \end{{tabular}}"


@pytest.mark.parametrize(
    ("name", "means", "sds"),
    [
        ("exponent.tex", [0.079, 0.12, 0.0091, 0.15, 0.22, 0.084], [0.003, 0.01, 0.0002, 0.03, 0.01, 0.002]),
        ("times_ten.tex", [0.081, 0.0079, 0.001, 0.0012, 0.069, 0.125], None),
        ("power_of_ten.tex", [0.712, 0.794, 0.151, 0.015, 0.093, 0.001], None),
        ("underline.tex", [71.2, 79.4, 85.1, 71.5, 69.3, 72.7], None),
        ("rounded_by_siunitx.tex", [85.1, 79.4, 85.1, 60.5, 59.3, 72.7], None),
        ("tabularray.tex", [81.2, 79.4, 85.1, 71.5, 69.3, 62.7], [1.4, 1.2, 0.9, 1.1, 0.8, 2.1]),
        ("ifnum.tex", [81.2, 79.4, 85.1, 71.5, 69.3, 62.7], None),
    ],
)
def test_the_first_two_rows_of_each_case(name, means, sds):
    (table,) = ms.find_tables(CASES / name)
    cells = [parse_cell(cell, ".") for row in table.rows[1:3] for cell in row[1:]]
    assert not table.doubts
    assert [cell.mean for cell in cells] == pytest.approx(means)
    assert sds is None or [cell.sd for cell in cells] == pytest.approx(sds)


PLACES = r"\sisetup{round-mode=places,round-precision=1}"


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (PLACES + tabular("85.25"), "85.3"),
        (PLACES + tabular("{85.25}"), "85.25"),
        (PLACES + tabular("85.25", "c"), "85.25"),
        (PLACES + tabular(r"\num{85.25}", "c"), "85.3"),
        (PLACES + tabular("85.25(12)"), "85.25 ± 0.12"),
        ("{" + PLACES + "}" + tabular("85.25"), "85.25"),
        (rf"\begin{{center}}{PLACES}\end{{center}}" + tabular("85.25"), "85.25"),
        (r"\usepackage[round-mode=places]{siunitx}" + tabular("85.256"), "85.26"),
        (tabular("0.08525", "S[round-mode=figures,round-precision=2]"), "0.085"),
        (tabular(r"\num[round-mode=places]{0.8}", "c"), "0.80"),
        (tabular("7.9 +- 0.3e-2"), "(7.9 ± 0.3)e-2"),
        (r"\def\n{2}" + tabular(r"\ifnum\n>1 5\else 6\fi", "c"), "5"),
        (tabular(r"\ifnum 2<1 5\else 6\fi", "c"), "6"),
    ],
)
def test_siunitx_and_tests_of_numbers(tables, source, shown):
    (table,) = tables("t.tex", source)
    assert (table.rows[1][1], table.doubts) == (shown, ())


def test_a_row_under_a_test_that_only_tex_can_decide_is_doubted(tables):
    (table,) = tables("t.tex", tabular(r"1 \\ \ifnum\value{page}=1 old & 2 \\ \fi new & 3", "c"))
    assert table.doubts[0] == r"Line 1 has \ifnum, and which of its branches is printed is not known."


def test_the_bold_and_the_rules_of_tabularray(tables):
    keys = r"colspec={l|[2pt]cQ[si={table-format=1.1}]}, row{1}={font=\bfseries}, cell{2-Z}{3}={font=\bfseries}"
    (table,) = tables("t.tex", rf"\begin{{tblr}}{{{keys}}} D&A&B\\ \hline x&1&2.5(1)\\ y&3&4\\ \end{{tblr}}")
    assert table.bold == {(0, 0), (0, 1), (0, 2), (1, 2), (2, 2)}
    assert (table.rows[1], table.rules) == (("x", "1", "2.5 ± 0.1"), {1})


def test_a_review_names_the_input_that_it_could_not_read():
    review = ms.review(CASES / "missing_input.tex")
    assert "lacks 'tables/main_results'" in " ".join(repr(review).split())
    assert review.tables[0].comparison is not None


def test_thousands_of_unclosed_captions_do_not_hide_a_table(tables):
    found = tables("t.tex", tabular("0.5", "c") + r"\caption{" * 20_000)
    assert [table.rows[1] for table in found] == [("x", "0.5")]


def test_a_colour_around_a_markdown_header_shifts_no_column(tables):
    (table,) = tables("t.md", "\x1b[32m| D | A | B |\x1b[0m\n|-|-|-|\n| x | 0.5 | 0.6 |\n")
    assert table.rows == (("D", "A", "B"), ("x", "0.5", "0.6"))


def test_escape_sequences_are_removed(tables):
    (table,) = tables("t.md", "Table 1: \x1b[31mAccuracy\x07\n\n|D|A|\n|-|-|\n|x\x1b|1|\n")
    assert (table.caption, table.rows[1]) == ("Accuracy", ("x", "1"))


def test_html_rows_with_no_opening_tag(tables):
    (table,) = tables("t.md", "<table><tr><td>D<td>A</tr><td>x<td>1</tr><td>y<td>2</tr></table>")
    assert table.rows == (("D", "A"), ("x", "1"), ("y", "2"))


@pytest.mark.parametrize(("label", "number"), [("表4-2 ", "4-2"), ("Tabla 3. ", "3"), ("Таблица 2: ", "2")])
def test_a_caption_in_another_language(tables, label, number):
    (table,) = tables("t.md", f"{label}k近邻\n\n|D|A|\n|-|-|\n|x|1|\n")
    assert (table.number, table.caption) == (number, "k近邻")


@pytest.mark.parametrize("kind", ["zip", "tar"])
def test_an_archive_that_starts_with_a_pdf(tables, kind):
    members, packed = {"a.pdf": pdf(rows_at(120, ROWS)), "main.tex": tabular("7").encode()}, io.BytesIO()
    with zipfile.ZipFile(packed, "w") if kind == "zip" else tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in members.items():
            if kind == "zip":
                archive.writestr(name, content)
            else:
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    assert tables(f"p.{kind}", packed.getvalue())[0].rows[1] == ("x", "7")


@pytest.mark.parametrize(("behind", "shown"), [("", "51.5"), ("0.5 g 160 650 40 14 re f", "151.5")])
def test_a_white_digit_counts_only_on_a_background(tables, behind, shown):
    digit = [behind, "1 g", text(164.44, 146, "1"), "0 g"]
    cells = rows_at(120, ROWS)
    (table,) = tables("p.pdf", pdf([text(100, 100, "Table 1: MCC"), *cells[:7], *digit, *cells[7:]]))
    assert table.rows[2] == ("mesa", shown, "82.5")


def test_a_power_of_ten_in_a_pdf(tables):
    cells = rows_at(120, (*ROWS[:2], ("mesa", "51.5", "10")))
    (table,) = tables("p.pdf", pdf([text(100, 100, "Table 1: MSE"), *cells, text(251.2, 142.4, "-3", size=7)]))
    assert parse_cell(table.rows[2][2], ".").mean == 0.001


@pytest.mark.parametrize("caption_first", [True, False])
def test_a_page_break_between_a_caption_and_its_table(tables, caption_first):
    caption, rows = "Table 4: Accuracy of each", (*ROWS, ("dune", "1.5", "2.5"))
    pages = [[text(100, 750, caption)], rows_at(60, rows)]
    (table,) = tables("p.pdf", pdf(*(pages if caption_first else [rows_at(720, rows), [text(100, 60, caption)]])))
    assert (table.number, table.caption, table.rows) == ("4", "Accuracy of each", rows)


def test_spreads_that_wrap_to_the_next_line(tables):
    rows = (
        ROWS[0],
        ("fjord", "71.5 ±", "72.5 ±"),
        ("", "1.5", "2.5"),
        ("mesa", "51.5 ±", "82.5 ±"),
        ("", "3.5", "4.5"),
    )
    (table,) = tables("p.pdf", pdf([text(100, 100, "Table 1: MCC"), *rows_at(120, rows, step=45)]))
    assert table.rows[1:] == (("fjord", "71.5 ± 1.5", "72.5 ± 2.5"), ("mesa", "51.5 ± 3.5", "82.5 ± 4.5"))


def test_what_a_workbook_hides_is_left_out_with_a_note(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "R&D"
    for sheet in (book.active, book.create_sheet("old")):
        for row in (["dataset", "A", "draft", "B"], ["fjord", 0.1, 0.2, 0.3], ["mesa", 0.4, 0.5, 0.6]):
            sheet.append(row)
    book["old"].sheet_state = "hidden"
    book["R&D"].column_dimensions["C"].hidden = True
    book.save(path := tmp_path / "mcc.xlsx")
    opened = open_source(path)
    assert opened.sheet(lambda _: set()).columns == ["dataset", "A", "B"]
    assert sorted(opened.notes) == [
        "The hidden column C of sheet 'R&D' was left out.",
        "The hidden sheet 'old' was left out.",
    ]
    assert "The hidden sheet 'old' was left out." in ms.read_results(path).notes
    assert set(ms.read_results(path, sheet="old").methods) == {"A", "draft", "B"}


def test_worksheets_whose_columns_differ_in_order_and_case_are_read_together(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "svm"
    for row in (["MCC", "Dataset"], [0.1, "fjord"], [0.2, "mesa"]):
        book.active.append(row)
    forest = book.create_sheet("forest")
    for row in (["dataset", "mcc"], ["fjord", 0.3], ["mesa", 0.4]):
        forest.append(row)
    book.save(tmp_path / "r.xlsx")
    results = ms.read_results(tmp_path / "r.xlsx")
    means = results.frame.groupby("method", observed=True)[results.metrics[0]].mean()
    assert means.to_dict() == pytest.approx({"svm": 0.15, "forest": 0.35})
