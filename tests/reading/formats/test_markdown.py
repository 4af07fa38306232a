"""Tables in Markdown."""

import pytest

from mccstats.errors import InputError
from mccstats.reading.formats.markdown import is_markdown, tables_in_markdown

TABLE = "| D | A |\n|---|---|\n| x | 1 |\n"


def tables(text):
    return tables_in_markdown("t.md", text)


@pytest.mark.parametrize(
    ("typed", "shown", "bold"),
    [
        ("[A](u) &amp; co", "A & co", False),
        ("[A][paper]", "A", False),
        ("my_net_v2", "my_net_v2", False),
        (r"a\|b", "a|b", False),
        ("**0.5** &pm; 0.1", "0.5 ± 0.1", True),
        ("0.5 (**1**)", "0.5 (1)", False),
        ("<b>84.1</b>1.4", "84.1 1.4", True),
        ('<span style="font-weight: bold">1</span>', "1", True),
        ("84.1<br>1.4", "84.1 1.4", False),
        ("84.1<sub>1.4</sub>", "84.1_{1.4}", False),
        ("84.1<sup>2</sup>", "84.1^{2}", False),
        ("84.1[^2]", "84.1^{[2]}", False),
        ("iCGMM<sub>*f*</sub>", "iCGMMf", False),
        (r"$\mathbf{78.4} \pm 4.5 $", "78.4 ± 4.5", True),
        (r"78.4$_{1}$ / 7$_{2}$", "78.4_{1} / 7_{2}", False),
        (r"78.4$\pm$4.5", "78.4±4.5", False),
        (r"$1\foo 2$", r"$1\foo 2$", False),
        ("$5 to $10", "$5 to $10", False),
        ("<0.001", "<0.001", False),
        ("<del>1.5</del> 2.5", "2.5", False),
    ],
)
def test_a_cell_is_what_a_viewer_shows(typed, shown, bold):
    (table,) = tables(f"D | A\n--|--\nx | {typed}\n\n[paper]: https://example.org\n")
    assert (table.rows[1][1], (1, 1) in table.bold) == (shown, bold)


def test_captions_and_numbers():
    text = f"# Tool\n\n## MCC\n\nOld text.\n\nOver **5** seeds.\n\n{TABLE}\nNow F1:\n{TABLE}\nOf 3 runs.\n\n"
    text += f"AUC\n---\n{TABLE}\n*Table 2: ROC AUC*\n\n{TABLE}"
    assert [(table.number, table.caption, table.lines[0]) for table in tables(text)] == [
        ("1", "MCC. Over 5 seeds.", 9),
        ("u2", "MCC. Now F1: Of 3 runs.", 14),
        ("2", "ROC AUC", 22),
        ("4", "AUC", 28),
    ]


def test_code_and_comments_hold_no_tables():
    assert len(tables(f"Text\n```\n{TABLE}```\n<!--\n{TABLE}-->\n{TABLE}")) == 1
    assert tables(f"```markdown\n{TABLE}```\n")[0].lines == (2, 4)


def test_two_rows_of_headings_and_a_grid():
    assert tables("| | F1 |\n" + TABLE)[0].rows == (("", "F1"), ("D", "A"), ("x", "1"))
    grid = "+---+---+\n| D | A |\n+===+===+\n| x | 1 |\n+---+---+\n"
    assert is_markdown(grid)
    assert tables(grid)[0].rows == (("D", "A"), ("x", "1"))


def test_a_surplus_cell_is_doubted():
    assert tables(TABLE + "| y | 1 | 2 |\n| z | 1 | |\n")[0].doubts == ("Line 4 has 3 cells, and the header has 2.",)


def test_html_with_spans():
    text = """Intro
<div><table><caption>Table 4. F1</caption>
<tr><th rowspan=2>Method<th colspan="2">iris

<tr><td>a<td>b</tr>
<tr><td>k-NN</td><td><b>1</b><sub>2</sub></td><td>$3 \\pm 4$</td></tr>
</table></div>"""
    assert is_markdown(text)
    (table,) = tables(text)
    assert table.rows == (("Method", "iris", "iris"), ("Method", "a", "b"), ("k-NN", "1_{2}", "3 ± 4"))
    assert (table.number, table.caption, table.lines, table.bold) == ("4", "F1", (3, 5, 6), {(2, 1)})


def test_spans_cannot_make_a_huge_table():
    with pytest.raises(InputError, match="cells in a table are more than"):
        tables("<table>" + "<tr><td colspan=999999 rowspan=999999>1" * 100 + "</table>")


def test_a_csv_is_not_markdown():
    assert not is_markdown("a,b\n<table>x</table> | y,-\n".replace("<table>x", "1,<table>x"))
