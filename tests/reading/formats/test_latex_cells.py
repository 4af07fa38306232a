"""One LaTeX cell, with the paper's own macros."""

import pytest

from mccstats.errors import InputError
from mccstats.reading.formats.latex.find import tables_in_latex


def table_with(cell, definitions=""):
    text = rf"{definitions} \begin{{tabular}}{{lc}} D & A \\ x & {cell} \\ y & 1 \end{{tabular}}"
    return tables_in_latex("t.tex", text, None)[0]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"a\_b \& c\%", "a_b & c%"),
        (r"$k$-NN$_{3}$", "k-NN3"),
        (r"$F_1$", "F1"),
        (r"$yeast-2_vs_4$", "yeast-2_vs_4"),
        (r"Na\"ive \c{c} $\alpha$ ---", "Naïve ç α —"),
        (r"\textsc{A}~\cite[p.~3]{a}", "A"),
        (r"\citet{ames2001}", "ames2001"),
        (r"\mine", "mine"),
        (r"\mine-8", "mine-8"),
        (r"$84.1_{1.4}$", "84.1_{1.4}"),
        (r"$84.1_\mathrm{1.4}$", "84.1_{1.4}"),
        (r"$84.1_1^2$", "84.1_{1}^{2}"),
        (r"84.1\%\textsuperscript{2}", "84.1%^{2}"),
        (r"$^{2}$84.1", "^{2}84.1"),
        (r"84.1{\tiny 1.4}", "84.1 1.4"),
        (r"84.1{\tiny .4}", "84.1 .4"),
        (r"$84$$1$", "84 1"),
        (r"0.\underline{84}", "0.84"),
        (r"0{,}84\tnote{1}\footnotemark[2]", "0,84"),
        (r"\phantom{0}4.1\hskip 2pt\rule{0pt}{2ex}", "4.1"),
        (r"\cellcolor[rgb]{1,0,0}\textcolor{red!20}{0.25}{\scriptsize$\pm$0.1}", "0.25±0.1"),
        (r"0.5\std{0.1}", "0.5±0.1"),
        (r"\best{0.5}", "0.5"),
        (r"\makecell[c]{84.1\\[2pt](1.4)}", "84.1 (1.4)"),
        (r"\begin{tabular}[c]{@{}c@{}}84\\1 & 2\end{tabular}", "84 1 2"),
        (r"\rotatebox[origin=c]{90}{\parbox{2cm}{\shortstack{a\\b}}}", "a b"),
        (r"\num{84.1(12)}", "84.1 ± 1.2"),
        (r"\SI[mode=text]{84.1 +- 1.2}{\percent}", "84.1 ± 1.2%"),
        (r"\href{https://example.org/a%20b?c&d}{A} \ding{51}", "A ✓"),
        ("84.% a comment & more\n  1", "84.1"),
    ],
)
def test_a_cell_is_what_is_printed(typed, shown):
    table = table_with(typed)
    assert (table.rows[1], table.doubts) == (("x", shown), ())


@pytest.mark.parametrize(
    "typed",
    [
        r"\textbf{1}",
        r"{\bf 1}",
        r"\bfseries 1",
        r"$\mathbf{1}\pm2$",
        r"$\bm{1}$",
        r"{\boldmath$1$}",
        r"\B 1",
        r"\fontseries{b}\selectfont 1",
    ],
)
def test_bold(typed):
    assert table_with(typed, r"\let\B\bfseries").bold == {(1, 1)}


@pytest.mark.parametrize("typed", [r"1 (\textbf{2})", r"{\bf}1", r"$^{\bf a}$1", r"\underline{1}"])
def test_not_bold(typed):
    assert not table_with(typed).bold


@pytest.mark.parametrize(
    ("definitions", "typed", "shown"),
    [
        (r"\newcommand\net{Fern\xspace}", r"\net large, \net-S", "Fern large, Fern-S"),
        (r"\newcommand*{\r}[2][0.1]{$#2 \pm #1$}", r"\r{5} \r[2]{6}", "5 ± 0.1 6 ± 2"),
        (r"\newcommand{\r}[2]{#1#2}", r"\r{84.1}{1.4}", "84.1 1.4"),
        (r"\DeclareRobustCommand{\r}[2]{#1$_{#2}$}", r"\r{84.1}{1.4}", "84.1_{1.4}"),
        (r"\def\r(#1,#2){#1\pm#2}", r"\r(1,b)", "1± b"),
        (r"\NewDocumentCommand{\r}{O{9}m}{#2/#1}", r"\r{1}", "1/9"),
        (r"\def\a{\b}\def\b#1{(#1)}", r"\a{1}", "(1)"),
        (r"\def\a{1}\providecommand{\a}{2}\let\b\a\renewcommand{\a}{3}", r"\a/\b", "3/1"),
        ("\\newcommand{\\a}{%\n  A%\n}", r"\a-S", "A-S"),
        (r"\newif\iflong\longtrue\def\a{\iflong 1\else 2\fi}", r"\a\iffalse 3\fi", "1"),
        (r"\newcommand{\heat}[1]{\pgfmathsetmacro{\x}{#1*9}\cellcolor{red!\x}#1}", r"\heat{0.5}", "0.5"),
    ],
)
def test_the_papers_macros(definitions, typed, shown):
    table = table_with(typed, definitions)
    assert (table.rows[1][1], table.doubts) == (shown, ())


@pytest.mark.parametrize(
    "typed",
    [r"\res{84.1}{1.4}", r"84.1\gain{2}", r"\minus 0.3", r"\shade{red}{84.1}", r"\ourscore", r"\again 1", r"\a{1}{2}"],
)
def test_a_command_that_cannot_be_expanded_among_scores_is_doubted(typed):
    text = rf"\def\again{{\again}}\def\a#1#2{{\ifnum#1>0 #2\fi}} D & A \\ x & 1 \\ y & {typed} \\"
    (doubt,) = tables_in_latex("t.tex", text, None)[0].doubts
    assert doubt.startswith("Line 1 has \\") and doubt.endswith("what it prints is not known.")


def test_macros_that_grow_without_end_are_refused():
    with pytest.raises(InputError, match="characters from macros are more than"):
        table_with(r"\a{x}", r"\def\a#1{\a{#1#1}}")
