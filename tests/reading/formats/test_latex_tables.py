"""LaTeX's rows, spans, captions and numbers."""

import pytest

from mccstats.reading.formats.latex.find import is_latex, tables_in_latex

TABULAR = r"\begin{tabular}{lc} D & A \\ x & 1 \end{tabular}"


def tables(text):
    return tables_in_latex("t.tex", text, None)


def floating(caption, environment="table"):
    return rf"\begin{{{environment}}}\caption{{{caption}}}{TABULAR}\end{{{environment}}}"


def labels(body, document_class="article"):
    text = rf"\documentclass{{{document_class}}}\begin{{document}}{body}\end{{document}}{TABULAR}"
    return [f"{table.number} {table.caption}".strip() for table in tables(text)]


@pytest.mark.parametrize(
    "text",
    [
        "D & A \\\\\nx & 1 \\\\\n",
        r"\begin{tabular}[t]{@{}l*{1}{c}@{}}\toprule[1pt] D & A \\[2pt] "
        r"\cmidrule(lr){1-2}\rowcolor{red} x & 1 \\ \thickhline\end{tabular}",
        r"\begin{tabularx}{\textwidth}{lX} D & A \tabularnewline x & 1 \end{tabularx}",
        r"\begin{tabulary}{5cm}{LC} D & A \\ x & 1 \end{tabulary}",
        r"\begin{tblr}{colspec={lc}, hlines} D & A \\ x & 1 \end{tblr}",
        r"\begin{NiceTabular}{lc}[hvlines] D & A \\ x & 1 \end{NiceTabular}",
        r"\newcolumntype{H}{>{\setbox0=\hbox\bgroup}c<{\egroup}@{}}"
        r"\begin{tabular}{lHc} D & B & A \\ x & 2 & 1 \end{tabular}",
        r"\def\row#1#2{#1 & #2 \\}\newenvironment{scores}{\begin{tabular}{lc}}{\end{tabular}}"
        r"\begin{scores}\row DA\row x1\end{scores}",
        r"\begin{longtable}{lc} D & A \\\endfirsthead again & A \\\endhead more & "
        r"\\\endfoot\endlastfoot x & 1 \end{longtable}",
        rf"\iffalse{TABULAR}\fi\begin{{comment}}{TABULAR}\end{{comment}}{TABULAR}%{TABULAR}",
    ],
)
def test_the_same_table(text):
    assert is_latex(text)
    assert [(table.rows, table.doubts) for table in tables(text)] == [((("D", "A"), ("x", "1")), ())]


@pytest.mark.parametrize(
    ("environment", "preamble", "head"),
    [
        ("tabular", "lcc", r"\multirow{2}[2]{*}{M} & \multicolumn{2}{c}{iris} \\ & a & b"),
        ("tabular", "lcc", r" & \multicolumn{2}{c}{iris} \\ \multirow{-2}*{M} & a & b"),
        ("tabular", "lcc", r"\multicolumn{1}{c}{\multirow{9}{*}{M}} & \multicolumn{2}{c}{iris} \\ & a & b"),
        ("tblr", "lcc", r"\SetCell[r=2]{c} M & \SetCell[c=2]{c} iris & \\ & a & b"),
        ("tblr", "cell{1}{1} = {r=2}{}, cell{1}{2} = {c=2}{c}", r"M & iris & \\ & a & b"),
        ("NiceTabular", "lcc", r"\Block{2-1}{M} & \Block{1-2}{iris} & \\ & a & b"),
    ],
)
def test_spans(environment, preamble, head):
    (table,) = tables(rf"\begin{{{environment}}}{{{preamble}}}{head} \\ x & 1 & 2 \end{{{environment}}}")
    assert table.rows == (("M", "iris", "iris"), ("M", "a", "b"), ("x", "1", "2"))


def test_a_label_centred_between_rules_names_all_its_rows():
    text = r"D & M & F1 \\\hline & a & 1 \\ iris & b & 2 \\ & c & 3 \\\hline & a & 4 \\ wine & b & 5 \\ & c & 6 \\"
    assert [row[0] for row in tables(text)[0].rows] == ["D", *["iris"] * 3, *["wine"] * 3]


def test_what_the_preamble_prints():
    head = r"D & \multicolumn{2}{c}{A} & \multicolumn{2}{c}{B} & {C}"
    text = rf"\begin{{tabular}}{{>{{\bfseries}}l r@{{.}}l r@{{$\pm$}}l S[table-format=1.2]}}{head}\\"
    (table,) = tables(text + r"x & 84&1 & \bf 2&3 & 0.84(2) \\ y & &5 & \multicolumn{2}{c}{--} & 1\end{tabular}")
    assert table.rows == (("D", "A", "B", "C"), ("x", "84.1", "2±3", "0.84 ± 0.02"), ("y", ".5", "–", "1"))
    assert table.bold == {(0, 0), (1, 0), (2, 0), (1, 2)}


def test_lines_are_those_of_the_source():
    text = (
        "% one\n\\def\\a{\n\n1}\n\\begin{tabular}{lc}\n\\hline\nD & A "
        "\\\\ % two\n\\hline\n\nx & \\a\\\\\ny & 2\n\\end{tabular}"
    )
    assert tables(text)[0].lines == (7, 10, 11)


def test_a_bad_table_is_doubted_and_the_next_is_read():
    text = "\n".join(
        [TABULAR.replace("& 1", "& 1 & 2"), TABULAR.replace("& 1", r"& \textbf{1"), TABULAR, TABULAR[:-13]]
    )
    assert [table.doubts for table in tables(text)] == [
        ("Line 1 has 3 cells, and the header has 2.",),
        ("Line 2 has a cell that is not valid LaTeX.",),
        (),
        ("Line 4 starts a tabular that has no end.",),
    ]


def test_a_table_that_is_never_closed_does_not_take_the_next():
    first, second = tables(rf"\begin{{table}}{TABULAR[:-13]}\end{{table}}{floating('F1')}")
    assert first.doubts
    assert (second.caption, second.doubts) == ("F1", ())


def test_captions_above_and_below():
    below = (
        rf"\begin{{table*}}{TABULAR}\caption[x]{{\textbf{{MCC}}, $5\times2$-fold\label{{a}}}}{TABULAR}"
        rf"\caption{{F1}}\end{{table*}}"
    )
    beside = rf"\begin{{minipage}}{{5cm}}\captionof{{table}}{{AUC}}{TABULAR}\end{{minipage}}"
    others = r"\begin{figure}\caption{x}\end{figure}\begin{algorithm}\caption{y}\end{algorithm}"
    assert labels(others + below + TABULAR + beside) == ["1 MCC, 5×2-fold", "2 F1", "u3", "3 AUC"]


def test_subtables_and_tables_side_by_side():
    parts = floating("iris", "subtable") + floating("wine", "subtable")
    assert labels(rf"\begin{{table}}{parts}\caption{{F1.}}\end{{table}}") == ["1a F1. iris", "1b F1. wine"]
    inner = TABULAR.replace("& 1", r"& 1 \\ y & 2")
    layout = rf"\begin{{table}}\caption{{F1}}\begin{{tabular}}{{cc}}{inner} & {inner}\end{{tabular}}\end{{table}}"
    assert labels(layout) == ["1a F1", "1b F1"]


def test_numbers_are_those_that_latex_prints():
    one = floating("")
    image = r"\begin{table}\caption{x}\includegraphics{x}\end{table}"
    long = r"\begin{longtable}{lc}\caption{L}\\ D & A \\\endfirsthead\caption{again}\\\endhead x & 1\end{longtable}"
    assert labels(image + long + one) == ["2 L", "3"]
    assert labels(one * 4, "IEEEtran") == ["I", "II", "III", "IV"]
    chapters = rf"\chapter*{{a}}\chapter{{b}}{one}{one}\chapter{{c}}{one}\appendix\chapter{{d}}{one}"
    assert labels(chapters, "book") == ["1.1", "1.2", "2.1", "A.1"]
    supplement = r"\setcounter{table}{0}\renewcommand{\thetable}{S\arabic{table}}"
    assert labels(one + supplement + one) == ["1", "S1"]
    assert labels(rf"\numberwithin{{table}}{{section}}\section{{a}}{one}\section{{b}}{one}") == ["1.1", "2.1"]


def test_a_matrix_in_the_text_is_no_table():
    assert labels(r"$\begin{array}{cc} 1 & 2 \\ 3 & 4 \end{array}$") == []
    assert not is_latex("path,score\nC:\\runs\\a&b,1\nC:\\runs\\c,2\n")
