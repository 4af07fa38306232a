"""A paper's running text as sentences, each with its page."""

import gzip
import re
import tarfile
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mccstats.display.words import printable
from mccstats.reading.formats.latex.expansion import Expanded
from mccstats.reading.formats.latex.files import Archive, Files, Folder
from mccstats.sheets.printed import PrintedTable

_LONGEST_SENTENCE = 600  # letters; a longer one is a table or a formula
_SENTENCE_END = re.compile(
    r"(?<=[.?!])(?<!\bal\.)(?<!\b[ei]\.[ge]\.)(?<!\bvs\.)(?<!\bFig\.)(?<!\bTab\.)(?<!\bEq\.)(?<!\bSec\.)(?<!\bcf\.)"
    r"(?<!w\.r\.t\.) (?=[A-Z•(“]|[a-z]{1,3}[A-Z]|[0-9][0-9.]{0,5}\. [A-Z])"
)
_TABLE_NUMBER = r"\b(?:[A-Z]?\.?[0-9]+(?:\.[0-9]+)?|[IVX]+)\b"
_TABLES = re.compile(rf"\b(?i:tables?|tabs?\.) ?({_TABLE_NUMBER}(?:(?:, | and |, and ){_TABLE_NUMBER})*)")
_FULL_LINE = 0.7  # of a usual line's letters; a heading or a paragraph's last line is shorter
_FIGURES = re.compile(r"(?<![^\s(])[0-9][0-9.±%()]*(?!\S)")
_BIBLIOGRAPHY = re.compile(r"(?:[0-9]+\.? )?(?:references|bibliography)", re.IGNORECASE)
_APPENDIX = re.compile(r"appendi|supplementa|(?-i:A\.? [A-Z])", re.IGNORECASE)

_ENVIRONMENT = r"(?s)\\begin\s*\{(%s)\}((?:(?!\\begin\s*\{\1\}).)*?)\\end\s*\{\1\}"  # the innermost of its name
_FLOAT = re.compile(_ENVIRONMENT % r"(?:sideways|wrap|long)?table\*?")
_NOT_PROSE = re.compile(_ENVIRONMENT % r"(?:figure|tabular|equation|align|algorithm|tikzpicture|thebibliography)\w*\*?")
_ARGUMENT = r"\s*(?:\[[^\]]{0,200}\])*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\}){0,2000})\}"
_SIGNS = {"pm": "±", "times": "×", "alpha": "α", "chi": "χ", "leq": "≤", "le": "≤", "approx": "≈", "sim": "~"}
_CAPTION_START = 25  # letters by which a caption is known


@dataclass(frozen=True)
class Sentence:
    """A sentence of the paper. Its `page` is known for a PDF alone, and sentences of one `paragraph` share a number."""

    text: str
    page: int | None = None
    paragraph: int = 0

    @property
    def is_whole(self) -> bool:
        """Whether it is fit to quote: no heading, and not cut by a page's end."""
        return self.text.endswith(".") and not self.text.split()[0].islower()

    @property
    def tables(self) -> list[str]:
        """The numbers of the tables that it names."""
        return [number for listed in _TABLES.findall(self.text) for number in re.findall(_TABLE_NUMBER, listed)]

    @property
    def quoted(self) -> str:
        """The sentence in quotation marks, with its page."""
        return f"“{self.text}”" + (f" (page {self.page})" if self.page else "")


def sentences_of(path: Path, tables: Sequence[PrintedTable]) -> list[Sentence]:
    """Read the sentences of a paper in which `find_tables` found these tables. A title or a heading is one too."""
    sentences = []
    in_bibliography = False
    for number, (page, paragraph) in enumerate(_paragraphs(path, tables)):
        text = " ".join(unicodedata.normalize("NFKC", paragraph).split())
        in_bibliography = not _APPENDIX.match(text) if in_bibliography else bool(_BIBLIOGRAPHY.fullmatch(text))
        if not in_bibliography:
            parts = [part.lstrip("•- ") for part in _SENTENCE_END.split(text) if 0 < len(part) <= _LONGEST_SENTENCE]
            sentences += [Sentence(printable(part), page, number) for part in parts if part]
    return sentences


def _paragraphs(path: Path, tables: Sequence[PrintedTable]) -> Iterator[tuple[int | None, str]]:
    if not (tables and (path.is_file() or path.is_dir())):  # a pipe cannot be read twice
        return
    if path.suffix.lower() == ".gz" and not tarfile.is_tarfile(path):
        return
    if any(table.page for table in tables):
        yield from _of_pdf(path)
    elif path.suffix.lower() == ".docx":
        import docx  # slow to import

        yield from ((None, paragraph.text) for paragraph in docx.Document(str(path)).paragraphs)
    else:
        is_latex = path.is_dir() or path.suffix.lower() in (".tex", ".ltx", ".zip", ".tar", ".tgz", ".gz")
        text = _of_latex(path, tables) if is_latex else _of_markdown(path)
        yield from ((None, paragraph) for paragraph in re.split(r"\n\s*\n", text))


def _of_pdf(path: Path) -> Iterator[tuple[int, str]]:
    """Join each page's lines into paragraphs, and leave out the lines that are mostly figures."""
    import pypdfium2  # slow to import

    with pypdfium2.PdfDocument(path) as document:
        pages = [page.get_textpage().get_text_range() for page in document]
    compounds = set(re.findall(r"(?=\b(\w+-\w+))", " ".join(pages)))

    def rejoined(word: re.Match[str]) -> str:
        """U+FFFE is a hyphen at a line's end. It stays where the paper has the same compound elsewhere."""
        return word[0].replace("\ufffe", "-" if word[0].replace("\ufffe", "-") in compounds else "")

    for number, page in enumerate(pages, start=1):
        lines = re.sub(r"[\x00-\x09\x0b-\x1f\ufffe]", "", re.sub(r"\b\w+\ufffe\w+", rejoined, page)).splitlines()
        usual = sorted(map(len, lines))[len(lines) // 2] if lines else 0
        paragraph: list[str] = []
        for line, following in zip(lines, [*lines[1:], ""], strict=False):
            is_row = 2 * len(_FIGURES.findall(line)) > len(line.split()) and not line.rstrip().endswith((".", ","))
            paragraph += [] if is_row else [line]
            is_last = len(line) < _FULL_LINE * usual and not following[:1].islower()
            if is_row or is_last or not following:
                yield number, " ".join(paragraph)
                paragraph = []


def _of_markdown(path: Path) -> str:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    text = re.sub(r"(?m)^[ \t]*[|<].*$", "", text)
    return re.sub(r"[*`]", "", re.sub(r"(?m)^#+ (.*)$", r"\n\1\n", text))


def _of_latex(path: Path, tables: Sequence[PrintedTable]) -> str:
    """Give the title and the prose of the longest document, with each reference to a table as its number."""
    files: Files
    if path.suffix.lower() in (".tex", ".ltx"):
        files, names = Folder(path.name, path.parent), [path.name]
    else:
        files = Folder(path.name, path) if path.is_dir() else Archive(path.name, _unzipped(path.read_bytes()))
        names = [name for name in files.paths() if "\\documentclass" in (files.read(name) or "")]
    source = max((Expanded(path.name, name, files.read(name) or "", files).text for name in names), key=len, default="")
    numbers = _table_numbers(source, tables)
    title = re.search(rf"\\(?:icml)?title{_ARGUMENT}", source)
    body = _NOT_PROSE.sub(" ", _FLOAT.sub(" ", source.split("\\begin{document}")[-1]))

    def reference(match: re.Match[str]) -> str:
        number = numbers.get(match[2], "?")
        return f"Table {number}" if match[1] and match[2] in numbers else number

    body = re.sub(r"\\(auto|[cC])?ref\*?\{([^{}]*)\}", reference, body)
    return _plain(f"{title[1] if title else ''}\n\n{body}")


def _unzipped(content: bytes) -> bytes:
    return gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content


def _table_numbers(source: str, tables: Sequence[PrintedTable]) -> dict[str, str]:
    """Find the number of the table that each label stands for, by the letters of its caption."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text).casefold()

    numbers: dict[str, str] = {}
    captions = {table.number: letters(table.caption) for table in tables}
    for _, content in _FLOAT.findall(source):
        caption = re.search(rf"\\caption{_ARGUMENT}", content)
        own = letters(_plain(caption[1])) if caption else "?"
        same = [number for number, printed in captions.items() if printed == own]
        same = same or [number for number, printed in captions.items() if printed.startswith(own[:_CAPTION_START])]
        if len(same) == 1:
            numbers |= dict.fromkeys(re.findall(r"\\label\{([^{}]*)\}", content), same[0])
    return numbers


def _plain(source: str) -> str:
    """Drop LaTeX's commands and keep the words."""
    text = re.sub(r"[\x00-\x08\x0b-\x1f]", "", source)
    text = re.sub(rf"\\(?:(?:sub)*section|paragraph)\*?{_ARGUMENT}", r"\n\n\1\n\n", text)
    text = re.sub(r"\\item\b|\\(?:begin|end)\s*\{[^{}]*\}", "\n\n", text)
    text = re.sub(rf"~?\\(?:cite[a-z]*|label|footnote|thanks|url|[vh]space|color|textcolor)\*?{_ARGUMENT}", "", text)
    text = re.sub(r"~|\\[\\,; ]", " ", text).replace("``", "“").replace("''", "”")
    text = re.sub(r"\\([A-Za-z@]+)\*?", lambda command: _SIGNS.get(command[1], ""), text)
    return re.sub(r"[{}$\\]| +(?=[,.] )", "", text)
