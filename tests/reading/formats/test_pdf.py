"""Captions, doubts and refusals, on PDFs whose every word is placed by hand."""

import io

import pypdf
import pytest
from pdf_maker import PROSE, pdf, rows_at, rule, sign, text, width

from mccstats.errors import InputError
from mccstats.reading.formats.pdf import find
from mccstats.reading.formats.pdf.characters import spelled

ROWS = (
    ("Dataset", "Heron", "Lynx"),
    ("fjord", "71.5", "72.5"),
    ("mesa", "81.5", "82.5"),
    ("atoll", "61.5", "62.5"),
)
CAPTION = text(100, 100, "Table 1: Accuracy")


def tables(*pages):
    return find.tables_in_pdf("paper.pdf", pdf(*pages))


def table_of(*drawn):
    (table,) = tables([CAPTION, *drawn])
    return table


@pytest.mark.parametrize(
    ("lines", "number"),
    [
        (["Table 3: Accuracy"], "3"),
        (["TABLE II", "Accuracy"], "II"),
        (["Tab. 9.1. Accuracy"], "9.1"),
        (["Table S2 Accuracy"], "S2"),
        (["Table A.1 | Accuracy"], "A.1"),
        (["Tabelle 4: Accu-", "racy"], "4"),
        (["Tableau 5 - Accuracy"], "5"),
    ],
)
def test_the_kinds_of_caption(lines, number):
    caption = [text(100, 100 - 12 * (len(lines) - 1 - at), line) for at, line in enumerate(lines)]
    (table,) = tables([*caption, *rows_at(120, ROWS)])
    assert (table.number, table.caption, table.rows) == (number, "Accuracy", ROWS)


@pytest.mark.parametrize(
    "lines",
    [
        ["Table 3 shows that the lead is small."],
        ["The lead of our own method is small, as one can see in", "Table 3. It is larger on the other datasets."],
        ["Table 3: Accuracy . . . . . . . . . . 12", "Table 4: Recall . . . . . . . . . . . 14"],
    ],
)
def test_what_only_names_a_table_is_no_caption(lines):
    assert tables([text(100, 100 + 12 * at, line) for at, line in enumerate(lines)]) == []


@pytest.mark.parametrize("above", [True, False])
def test_a_caption_between_two_tables_goes_to_the_one_with_no_other(above):
    other = (ROWS[0], *((name, "1.5", "2.5") for name, *_ in ROWS[1:]))
    first, second = (100, 176) if above else (184, 260)  # each is closer to the wrong table
    page = [text(100, first, "Table 1: One"), *rows_at(122, ROWS), text(100, second, "Table 2: Two")]
    found = tables([*page, *rows_at(198, other)])
    assert {table.caption: table.rows for table in found} == {"One": ROWS, "Two": other}


def test_a_row_that_starts_like_a_caption_is_a_row():
    rows = (("Algorithm", "1", "5"), *ROWS[1:])
    assert table_of(*rows_at(120, rows), rule(95, 124, 280, 124)).rows == rows


def test_a_section_title_under_a_table_is_no_row():
    assert table_of(*rows_at(120, ROWS), text(100, 176, "4.2"), text(128, 176, "Other Results")).rows == ROWS


def test_rows_go_on_after_a_blank_one():
    assert table_of(*rows_at(120, ROWS), *rows_at(190, ROWS[1:])).rows == ROWS + ROWS[1:]


def test_a_table_goes_on_with_a_caption_or_with_no_headings():
    again = [text(100, 100, "Table 1 (continued)"), *rows_at(120, ROWS)]
    (table,) = tables([CAPTION, *rows_at(120, ROWS)], again, rows_at(120, ROWS[1:]))
    assert (table.rows, table.page, table.doubts) == (ROWS + ROWS[1:] * 2, 1, ())


def test_a_table_after_a_paragraph_is_another_one():
    paragraph = [text(100, 60, PROSE), text(100, 72, PROSE)]
    found = tables([CAPTION, *rows_at(120, ROWS)], [*paragraph, *rows_at(120, ROWS)])
    assert [(table.number, table.rows) for table in found] == [("1", ROWS), ("2", ROWS)]


def test_signs_that_are_drawn_as_rules():
    plus = 170 + width("71.5")
    drawn = [rule(plus, 134, plus + width("+"), 134), rule(234, 130, 239.5, 130), rule(112, 133, 115, 133)]
    page = [*rows_at(120, [ROWS[0], ("cp", "71.5+0.2", "0.5"), *ROWS[2:]]), text(115.5, 133, "b"), *drawn]
    assert table_of(*page).rows[1] == ("cp_b", "71.5±0.2", "−0.5")


def test_digits_in_groups_are_one_number():
    page = [*rows_at(120, [ROWS[0], ("fjord", "0.069", "1.5"), *ROWS[2:]]), text(172 + width("0.069"), 133, "6")]
    assert table_of(*page).rows[1] == ("fjord", "0.0696", "1.5")


def test_marks_in_a_column_of_their_own_follow_their_numbers():
    marks = [text(200, 133, "*"), text(200, 146, "*")]
    assert [row[1] for row in table_of(*rows_at(120, ROWS), *marks).rows] == ["Heron", "71.5 *", "81.5 *", "61.5"]


def test_a_named_row_in_brackets_is_not_the_spread_of_the_row_above():
    rows = (*ROWS, ("p", "(0.03)", "(0.20)"))
    assert table_of(*rows_at(120, rows)).rows == rows


def test_letters_that_are_drawn_in_two_passes():
    words = "Table 7: Accuracy"
    letters = [text(100 + width(words[:at]), 100, letter) for at, letter in enumerate(words) if letter != " "]
    (table,) = tables([*letters[::2], *rows_at(120, ROWS), *letters[1::2]])
    assert (table.number, table.caption) == ("7", "Accuracy")


def test_text_that_is_cropped_away_is_not_read():
    assert table_of(*rows_at(120, ROWS), f"q 0 0 50 50 re W n {text(205, 133, '99.9')} Q").rows == ROWS


def test_stroked_text_is_bold():
    page = [*rows_at(120, [*ROWS[:3], ("atoll", "61.5", "")]), text(240, 159, "62.5", mode=2)]
    assert table_of(*page).bold == {(3, 2)}


@pytest.mark.parametrize(
    ("drawn", "doubt"),
    [
        (rows_at(120, ROWS, mode=3), "recognised from a scan"),
        (rows_at(120, [*ROWS, ("delta", "0.510.52", "1.5")]), "'0.510.52' may be two cells"),
        (rows_at(120, [("Dataset", "Heron", ""), *ROWS[1:]]), "No heading was found for column 3"),
        (rows_at(120, ROWS[1:]), "No headings were found"),
        ([*rows_at(120, [*ROWS, ("delta", "", "")]), text(205, 172, "55.5")], "which column '55.5' belongs to"),
        (
            rows_at(120, [("Kind", *ROWS[0]), *((kind, *ROWS[1]) for kind in ("", "Net", "", "", "", ""))]),
            "which rows the labels in column 1 belong to",
        ),
    ],
)
def test_an_unsure_cut_is_doubted(drawn, doubt):
    assert doubt in " ".join(table_of(*drawn).doubts)


def locked(password):
    writer, saved = pypdf.PdfWriter(clone_from=io.BytesIO(pdf([CAPTION, *rows_at(120, ROWS)]))), io.BytesIO()
    writer.encrypt(password, "owner", algorithm="RC4-128")
    writer.write(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (locked("secret"), "is locked"),
        (b"%PDF-1.4\nnothing", "is damaged"),
        (b"", "is damaged"),
        (pdf([rule(0, 0, 99, 99)], [text(400, 780, "2")]), "probably a scan"),
    ],
)
def test_what_cannot_be_read_is_refused(content, words):
    with pytest.raises(InputError, match=f"^paper.pdf: this PDF .*{words}"):
        find.tables_in_pdf("paper.pdf", content)


def test_a_file_that_opens_with_no_password_is_read():
    assert find.tables_in_pdf("paper.pdf", locked(""))[0].rows == ROWS


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("MAX_BYTES", "bytes"),
        ("MAX_PAGES", "2 pages"),
        ("MAX_CHARACTERS", "characters"),
        ("MAX_PAGE_CHARACTERS", "page 1: .* characters"),
    ],
)
def test_the_limits(monkeypatch, limit, words):
    monkeypatch.setattr(find, limit, 1)
    with pytest.raises(InputError, match=f"{words} are more than the limit of 1"):
        tables([CAPTION], [CAPTION])


def test_labels_on_the_right_reach_their_rows():
    rows = [(*ROWS[0], "Metric"), *ROWS[1:], *ROWS[1:]]
    drawn = [text(310, 146, "Recall"), text(310, 185, "F1"), *(rule(95, y, 350, y) for y in (109, 123, 162, 202))]
    assert [row[3] for row in table_of(*rows_at(120, rows), *drawn).rows] == ["Metric", *["Recall"] * 3, *["F1"] * 3]


def test_headings_that_are_flush_left_reach_the_next_one():
    rows = [("", "Heron", "", "", "Lynx", ""), ("Dataset", "a", "b", "c", "d", "e"), ("mesa", *["71.5"] * 5)]
    table = table_of(*rows_at(120, rows), *(rule(95, y, 500, y) for y in (109, 123, 136, 150)))
    assert table.rows[0] == ("Dataset", "Heron", "Heron", "Heron", "Lynx", "Lynx")


def test_a_ruler_of_line_numbers_is_dropped_and_a_count_of_rows_is_kept():
    ruler = [text(80, 40 + 12 * line, f"{line:03}", 6) for line in range(50)]
    rows = (("No.", *ROWS[0]), *((str(number), *ROWS[1]) for number in range(1, 13)))
    assert table_of(*rows_at(120, rows), text(60, 705, PROSE), *ruler).rows == rows


@pytest.mark.parametrize(
    ("codes", "meant"),
    [("Ⅵ", "VI"), ("\ufb01t", "fit"), ("\uf02d\uf731\uf0b1\uf732", "−1±2"), ("\ud835\udc39", "F"), ("\x07", "\ufffd")],
    ids=["numeral", "ligature", "private", "mathematical", "nameless"],
)
def test_odd_characters_are_spelled_as_usual(codes, meant):
    assert spelled(codes) == meant


def test_signs_that_a_font_calls_digits():
    page = rows_at(120, [ROWS[0], ("fjord", "0.75", ""), *ROWS[2:]])
    page[5:5] = [sign(189.5, 133, "7"), text(195.4, 133, "0.01"), sign(240, 133, "2"), text(245.9, 133, "0.5")]
    assert table_of(*page).rows[1] == ("fjord", "0.75±0.01", "−0.5")


def test_a_wide_digit_before_another_font_stays_a_digit():
    stretched = f"q 1.5 0 0 1 -85 0 cm {text(170, 133, '6.57', bold=True)} Q"
    page = rows_at(120, [ROWS[0], ("fjord", "", "2.5"), *ROWS[2:]])
    page.insert(4, stretched)
    assert table_of(*page).rows[1] == ("fjord", "6.57", "2.5")


def with_a_long_name(name, wall, step):
    rows = [("Dataset", "Method", "F1"), ("fjord", "CE", "71.5"), ("mesa", "FL", "72.5"), (name, "CE", "73.5")]
    return table_of(*rows_at(120, rows, step=step), rule(wall, 110, wall, 165)), rows


def test_a_word_that_runs_over_a_rule_stays_in_its_cell():
    end = 100 + width("HomeCredit")
    table, rows = with_a_long_name("HomeCredit", wall=end - 3, step=end - 97)
    assert (list(table.rows), table.doubts) == (rows, ())


def test_words_that_touch_across_a_rule_raise_a_doubt():
    end = 100 + width("HomeCredit")
    table, _ = with_a_long_name("HomeCredit", wall=end - 5, step=end - 100)
    assert "The cell 'HomeCreditCE' runs over a rule, and may be two cells." in table.doubts


@pytest.mark.parametrize("n_wrapped", [1, 3])
def test_the_wide_gaps_of_a_justified_cell_part_no_columns(n_wrapped):
    drawn = rows_at(120, [("Method", "AUC"), ("Tree", "0.871"), ("Tree + Smote", "0.881")], step=120)
    for at in range(n_wrapped):
        y = 159 + 26 * at
        drawn += [text(100, y, "BAGAN"), text(155, y, "+"), text(180, y, "XG-"), text(220, y, "0.950")]
        drawn.append(text(100, y + 12, "BOOST"))
    bottom = 159 + 26 * n_wrapped
    table = table_of(*drawn, *rows_at(bottom, [("Fern", "0.977")], step=120))
    assert [row[:-1] for row in table.rows[3:]] == [("BAGAN + XG-BOOST",)] * n_wrapped + [("Fern",)]
