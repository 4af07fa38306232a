"""A `Document`'s tables as LaTeX, for booktabs. The file compiles alone, and also works with \\input."""

import re
import unicodedata
from collections.abc import Iterator

from mccstats.display.table import Column, Table
from mccstats.reporting.document import Document

_ROWS_IN_A_FLOAT, _LETTERS_IN_A_COLUMN = 46, 60
_MARKUP = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {sign: f"{{{sign}}}" for sign in "[]*"}
_MARKUP |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}"}
_MARKUP |= {">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}", "`": r"\textasciigrave{}"}
_MARKUP |= {"–": "--", "“": "``", "”": "''", "†": r"\dag{}", "²": "$^2$", "\u2007": r"\phantom{0}"}
_MATH = {
    "−": "-",
    "±": r"\pm",
    "×": r"\times",
    "∞": r"\infty",
    "▲": r"\uparrow",
    "▼": r"\downarrow",
    "↓": r"\downarrow",
}
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
_GREEK += "sigma tau upsilon phi chi psi omega"
_MATH |= {letter: f"\\{name}" for letter, name in zip("αβγδεζηθικλμνξπρστυφχψω", _GREEK.split(), strict=True)}
_MARKUP |= {sign: f"${command}$" for sign, command in _MATH.items()}

_OPENING = r"""% Tables from mccstats. Compile this file, or \input it in a document that loads booktabs (and graphicx,
% to shrink wide tables). To copy a single table, copy the two \providecommand definitions with it.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\mccstatsEnd{}
\else
  \documentclass{article}
  \usepackage[a4paper,margin=2cm]{geometry}
  \usepackage{booktabs,graphicx}
  \def\mccstatsEnd{\end{document}}
  \begin{document}
\fi
\providecommand{\fitwidth}[1]{\sbox0{#1}%
  \ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi\usebox0}
\providecommand{\anyletter}[2]{\ifdefined\Umathchar#1\else[U+#2]\fi}
"""


def _letter(letter: str) -> str:
    """pdfLaTeX sets Latin letters with the usual accents. It gets the number of any other, and XeLaTeX the letter."""
    if letter in _MARKUP:
        return _MARKUP[letter]
    if letter in "ßæÆøØłŁœŒ" or (
        ord(letter) < 0x180 and re.fullmatch("[ -~][\u0300-\u0327]?", unicodedata.normalize("NFD", letter))
    ):
        return letter
    return f"\\anyletter{{{letter}}}{{{ord(letter):04X}}}"


def escape(text: str) -> str:
    text = re.sub(r"([-',])(?=\1)", "\\1\0", unicodedata.normalize("NFC", text))  # no ligatures
    return re.sub(r"[^\w .,:;()+=/'-]|[^ -^a-z]", lambda match: "{}" if match[0] == "\0" else _letter(match[0]), text)


def _cell(column: Column, row: int) -> str:
    text, mark, bold = column.cell(row)
    text = f"\\textbf{{{escape(text)}}}" if bold else escape(text)
    return text + (f"\\,{escape(mark)}" if mark else r"\,\phantom{$\uparrow$}" if column.marks else "")


def _floats(table: Table, number: int) -> Iterator[str]:
    head = []
    if table.groups:
        rules, first = "", 1
        for name, span in table.groups:
            rules += f"\\cmidrule(lr){{{first}-{first + span - 1}}}" if name else ""
            first += span
        head.append(
            " & ".join(f"\\multicolumn{{{span}}}{{c}}{{{escape(name)}}}" for name, span in table.groups)
            + f" \\\\ {rules}"
        )
    head.append(" & ".join(escape(column.heading) for column in table.columns) + r" \\")
    alignment = "".join("l" if column.text else "r" for column in table.columns)
    wide = sum(max(map(len, [column.heading, *column.cells])) + 2 for column in table.columns) > _LETTERS_IN_A_COLUMN
    kind, note = "table*" if wide else "table", re.sub(r" \(set with --\w+\)", "", table.note)
    for start in range(0, table.n_rows, _ROWS_IN_A_FLOAT):
        rows = range(start, min(start + _ROWS_IN_A_FLOAT, table.n_rows))
        caption = escape(f"{table.title}, continued." if start else f"{table.title}. {note}".strip())
        yield "\n".join(
            [
                f"\\begin{{{kind}}}[htbp]",
                r"\centering\small",
                f"\\caption{{{caption}}}" + ("" if start else f"\\label{{tab:mccstats-{number}}}") + r"\smallskip",
                f"\\fitwidth{{\\begin{{tabular}}{{{alignment}}}",
                r"\toprule",
                *head,
                r"\midrule",
                *(" & ".join(_cell(column, row) for column in table.columns) + r" \\" for row in rows),
                r"\bottomrule",
                r"\end{tabular}}",
                f"\\end{{{kind}}}",
                "",
            ]
        )


def render_latex(document: Document) -> str:
    """Tables of prose alone, such as the checks, are left out."""
    tables = [b for b in document.blocks if isinstance(b, Table) and not all(column.text for column in b.columns)]
    floats = [one for number, table in enumerate(tables, start=1) for one in _floats(table, number)]
    pages = ["\n".join(floats[start : start + 12]) for start in range(0, len(floats), 12)]  # LaTeX holds few floats
    return "\n".join([_OPENING, "\\clearpage\n".join(pages), "\\mccstatsEnd\n"])
