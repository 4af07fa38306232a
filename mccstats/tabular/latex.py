"""A LaTeX tabular, or just its rows."""

import re
import unicodedata

from mccstats.errors import InputError
from mccstats.limits import MAX_COLUMNS, MAX_NAME, within
from mccstats.tabular.header import sheet_of_rows
from mccstats.tabular.numbers import looks_numeric
from mccstats.tabular.request import Request
from mccstats.tabular.sheet import Sheet

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_OPTION = r"(?:\[[^\]\[]*+\])?"
_NAMES = r"(?:tabular[*xy]?|longtable|tblr|array)"
_BEGIN = re.compile(rf"\\begin\{{(?:(?:tabular[*xy])\}}\s*{_GROUP}|{_NAMES}\}})\s*{_OPTION}\s*{_GROUP}")
_END = re.compile(rf"\\end\{{{_NAMES}\}}")
_FLOAT_EDGE = re.compile(r"\\(?:begin|end)\{(?:sideways|wrap)?(?:table|figure)\*?\}")
_CAPTION = re.compile(rf"\\caption(?:of\{{table\}})?\*?\s*+{_OPTION}\s*+({_GROUP})")
_ROW_END = re.compile(r"(?:\\\\\*?|\\tabularnewline)(?:\[-?[\d.]++ ?[a-z]{2}\])?")
_TOKEN = re.compile(rf"{_ROW_END.pattern}|\\.|[{{}}&]", re.DOTALL)
# Commands that vanish with their arguments, and those that keep only what follows their first.
_SILENT = re.compile(
    rf"\\(?:(?:top|mid|bottom)rule|addlinespace){_OPTION}"
    rf"|\\(?:cmidrule|cline|hhline|noalign|rowcolor|cellcolor|color|textcolor|colorbox|rotatebox|scalebox|parbox"
    rf"|cite[a-z]*|label|caption|footnote|tnote|textsuperscript|[hv]?phantom|[hv]space\*?)"
    rf"\s*+{_OPTION}(?:\([a-z]*\))?{_GROUP}"
)
_MULTICOLUMN = re.compile(rf"\\multicolumn\s*\{{(\d{{1,6}})\}}\s*{_GROUP}")
_MULTIROW = re.compile(rf"\\multirow\s*{_OPTION}\{{(\d{{1,6}})\}}\s*{_OPTION}(?:{_GROUP}|\*){_OPTION}")
# An author's own macro: one such as \std gives the SD, and no other may join two numbers into one.
_AFTER_A_NUMBER = re.compile(r"([0-9][}$]*+)\s*+\\(?:(st?d(?:ev|v)?|err(?:or)?|pm[a-z]*+)|[A-Za-z]++)\s*+(?=\{[0-9.])")
_SYMBOLS = {"pm": "±", "textpm": "±", "times": "×", "textminus": "−", "textendash": "–", "textemdash": "—"}
_SYMBOLS |= {"textbackslash": "\\", "textless": "<", "textgreater": ">", "textasciitilde": "~", "textasciicircum": "^"}
_SYMBOLS |= {"textbar": "|", "quad": " ", "ell": "l", "ss": "ß", "o": "ø", "lambda": "λ"}
_ACCENTS = {'"': "\u0308", "'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303"}


def is_latex(head: str) -> bool:
    return bool(_BEGIN.search(head)) or sum("&" in line and "\\\\" in line[-40:] for line in head.split("\n")) > 1


def read_latex(request: Request, text: str) -> Sheet:
    name = request.name
    text = re.sub(r"(\\.)|%.*", lambda match: match[1] or "", text)
    begins = list(_BEGIN.finditer(text))
    if len(begins) > 1:
        line = text.count("\n", 0, begins[1].start()) + 1
        raise InputError(f"{name}, row {line}: a second tabular starts here. Keep one table, with no other inside it.")
    start = begins[0].end() if begins else 0
    end = found.start() if (found := _END.search(text, start)) else len(text)
    rows: list[list[str]] = []
    numbers, spanning = [], dict[int, tuple[str, int]]()
    for number, cells in _split(text, start, end):
        row: list[str] = []
        for cell in cells:
            within(len(cell), 20 * MAX_NAME, "characters in a cell", f"{name}, row {number}", "Close the open brace.")
            span, down = (int(m[1]) if (m := pattern.search(cell)) else 1 for pattern in (_MULTICOLUMN, _MULTIROW))
            plain = _plain(_MULTIROW.sub("", _MULTICOLUMN.sub("", cell)))
            if plain:
                spanning[len(row)] = plain, len(rows) + down
            elif len(rows) < spanning.get(len(row), ("", 0))[1]:
                plain = spanning[len(row)][0]
            within(len(row) + span, MAX_COLUMNS, "columns", f"{name}, row {number}", "Check the \\multicolumn.")
            row += [plain, *[""] * (span - 1)]
        rows.append(row)
        numbers.append(number)
    return sheet_of_rows(name, request.stem, rows, numbers, request.header_optional).captioned(_captions(text, start))


def _captions(text: str, start: int) -> list[str]:
    """The captions in the float that holds the tabular at `start`, and not those of figures around it."""
    opening = max((edge.end() for edge in _FLOAT_EDGE.finditer(text, 0, start)), default=0)
    closing = edge.start() if (edge := _FLOAT_EDGE.search(text, start)) else len(text)
    captions = _CAPTION.findall(text, opening, closing)
    return [_without_commands(_SILENT.sub("", caption)) for caption in captions]


def _split(text: str, start: int, end: int) -> list[tuple[int, list[str]]]:
    """The rows, each with the line on which it ends, cut at the & and \\\\ that lie outside braces."""
    rows, cells, depth, line, counted = [], [], 0, 1, 0
    for token in _TOKEN.finditer(text, start, end):
        depth = max(depth + {"{": 1, "}": -1}.get(token[0], 0), 0)
        if not depth and (token[0] == "&" or _ROW_END.fullmatch(token[0])):
            cells.append(text[start : token.start()])
            start = token.end()
            if token[0] != "&":
                line, counted = line + text.count("\n", counted, start), start
                rows.append((line, cells))
                cells = []
    return [*rows, (line + 1, [*cells, text[start:end]])]


def _plain(cell: str) -> str:
    """What a reader sees of a cell."""
    cell = _AFTER_A_NUMBER.sub(lambda match: match[1] + ("±" if match[2] else " "), _SILENT.sub("", cell))
    bare = _without_commands(re.sub(rf"(?<!\\)\^(?:{_GROUP}|\\[a-z]+|.)", "", cell))  # a superscript marks a score
    return bare if looks_numeric(bare) else _without_commands(cell)


def _without_commands(cell: str) -> str:
    def spelled(match: re.Match[str]) -> str:
        accent, letter, word, escaped, special = match.groups()
        if accent:
            return unicodedata.normalize("NFC", letter + _ACCENTS[accent])
        if word:
            return _SYMBOLS.get(word) or _greek(word)
        if escaped and escaped in " ,;:\\\n":
            return " "
        if escaped:
            return "" if escaped in "!()-/" else escaped
        return " " if special == "~" else ""

    pattern = r"""\\(["'`^~])\{?([A-Za-z])\}?|\\([A-Za-z]+)|\\(.)|([{}$~^]|_(?=\{))"""
    return " ".join(re.sub(pattern, spelled, cell, flags=re.DOTALL).split())


def _greek(word: str) -> str:
    """The letter that a command names. Any other command only formats."""
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if word[0].isupper() else 'SMALL'} LETTER {word.upper()}")
    except KeyError:
        return ""
