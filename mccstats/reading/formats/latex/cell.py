"""What a reader sees of one LaTeX cell or caption, once the paper's own macros are expanded."""

import re
from functools import lru_cache

from mccstats.reading.formats.grid import Cell, CellText, Style
from mccstats.reading.formats.latex import commands
from mccstats.reading.formats.latex.siunitx import with_uncertainty
from mccstats.reading.formats.latex.syntax import COMMAND, COMMENT, Source

MAX_CELL = 20_000  # characters of source

_PLAIN = re.compile(r"(?>(?:[^\\{}$~^_%&`'-]|-(?!-))*)")
_LENGTH = r"-?\s*(?:[0-9.]+\s*(?:[a-z]{2}|\\[a-z]+)|\\[a-z]+)"
_INNER_ENVIRONMENTS = {"tabular": "[{", "array": "[{", "minipage": "[[[{", "varwidth": "[{", "turn": "{", "rotate": "{"}
_INNER_ENVIRONMENTS |= {"tabular*": "{[{", "tabularx": "{[{", "adjustbox": "{"}
_REWRITTEN = re.compile(
    rf"(?P<space>\\(?:[hv]skip|m?kern)\s*{_LENGTH}|\\\s|&)|(?P<maths>\$|\\[()\[\]])|(?P<comma>\{{,\}})"
    rf"|(?P<command>\\[A-Za-z]+){COMMENT}|\\char`(?P<character>\\?.)|\\.|(?P<percent>%)",
    re.DOTALL,
)
_CHARACTERS = re.compile(r"[^\\{}_^]+")
_MEAN_AND_SPREAD = re.compile(r"\$?([0-9.]+ ?)\$?\\pm\$?( ?[0-9.]+)\$?")  # the usual cell, which needs no walk
_DEEPEST = 50  # groups inside each other
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " "}
_UNKNOWN = "\ufff9"  # holds the place of an undefined command's name


@lru_cache(maxsize=2**12)
def read_cell(source: str, bold: bool = False) -> Cell:
    if _PLAIN.fullmatch(source):
        text = " ".join(source.replace(COMMENT, "").split())
        return Cell(text, bold and bool(text))
    if usual := _MEAN_AND_SPREAD.fullmatch(source):
        return Cell(f"{usual[1]}±{usual[2]}", bold)
    if len(source) > MAX_CELL:
        return Cell("?", doubt=f"has a cell of more than {MAX_CELL:,} characters")
    reader = _Reader(CellText())
    if not reader.read(source, Style(bold)):
        return Cell("?", doubt="has a cell that is not valid LaTeX")
    return reader.cell()


def read_caption(source: str) -> str:
    """Give a caption's text. A citation or a reference in it is left out, and so is a caption that cannot be read."""
    reader = _Reader(CellText())
    return reader.cell().text if len(source) <= MAX_CELL and reader.read(source, Style()) else ""


def write_maths(source: str, text: CellText, style: Style) -> None:
    """Add a formula to a cell of another format. One that cannot be read in full is added as it was typed."""
    trial = _Reader(CellText())
    if len(source) <= MAX_CELL and trial.read(source, style) and not trial.unknown:
        _Reader(text).read(source, style)
    else:
        text.add(f"${source}$", style)


def not_known(command: str) -> str:
    return f"has \\{command} among the numbers, and what it prints is not known"


def _rewritten(match: re.Match[str]) -> str:
    """Maths and text are read alike, and an & inside a cell is a space."""
    if match.lastgroup == "command":
        return match["command"] + " "
    if match.lastgroup == "character":
        return match["character"]
    return {"space": "~", "maths": "{}", "comma": ",", "percent": r"\%"}.get(match.lastgroup or "", match[0])


def _count(text: str) -> int:
    number = re.match(r"\s*(-?[0-9]{1,6})", text)
    return int(number[1]) or 1 if number else 1


class _InvalidError(Exception):
    """The braces of a cell do not pair, or lie too deep."""


class _Reader:
    """A reader walks through the source of one cell, and writes what each part prints."""

    def __init__(self, text: CellText) -> None:
        self.text = text
        self.across = self.down = 1
        self.cited: list[str] = []
        self.unknown: list[str] = []  # undefined commands
        self.named: list[str] = []  # those of them that seem to print something
        self._depth = 0

    def read(self, source: str, style: Style) -> bool:
        """Write what the source prints, and tell whether it was valid."""
        try:
            self._walk(_REWRITTEN.sub(_rewritten, source.replace(_UNKNOWN, "")).replace(COMMENT, ""), style)
        except (_InvalidError, RecursionError):
            return False
        return True

    def cell(self) -> Cell:
        marked = str(self.text)
        names = iter(self.named)
        text = re.sub(_UNKNOWN, lambda _: next(names, ""), marked)
        unknown, doubt = next(iter([*self.named, *self.unknown]), ""), ""
        is_a_name = any(map(str.isalpha, marked)) or marked.startswith(f"{_UNKNOWN}-")
        if unknown and re.search("[0-9±]", marked) and not is_a_name:
            text = " ".join(marked.replace(_UNKNOWN, " ").split())
            if self.named or re.search(r"[0-9] +[-+.]?[0-9]", text):
                doubt = not_known(unknown)
        if self.cited and not any(map(str.isalnum, text)):
            text = ", ".join(self.cited)
        return Cell(text, self.text.bold, max(self.across, 1), self.down, doubt, unknown)

    def _walk(self, typed: str, style: Style) -> None:
        """Write one group. A switch such as \\bf holds until its end."""
        self._depth += 1
        if self._depth > _DEEPEST:
            raise _InvalidError
        source = Source(typed)
        while source.position < len(typed):
            if characters := _CHARACTERS.match(typed, source.position):
                self.text.add(re.sub(r"---?|``|''|~", lambda match: _LIGATURES[match[0]], characters[0]), style)
                source.position = characters.end()
                continue
            self.text.seam()
            if typed[source.position] in "_^":
                self._script(source.take("."), source, style)
            elif typed[source.position] == "\\":
                style = self._command(source, style)
            elif source.position in source.closing:
                self._walk(source.argument(), style)
            else:
                raise _InvalidError
            self.text.seam()
        self._depth -= 1

    def _script(self, script: str, source: Source, style: Style) -> None:
        raised = style._replace(script=style.script or script)
        in_a_name = self.text.has_letters and not self.text.ends_in_a_variable  # such as yeast-2_vs_4
        if source.peek() == "\\":
            self._command(source, raised)
        elif script == "_" and source.peek() != "{" and in_a_name:
            self.text.add("_" + source.argument(), style)
        else:
            self._walk(source.argument(), raised)

    def _command(self, source: Source, style: Style) -> Style:
        """Write what the next command prints, and return the style of what follows it."""
        name = source.take(rf"(?s){COMMAND.pattern}|\\")[1:]
        is_spaced = name.isalpha() and source.skip_blanks()
        if name in commands.BOLD_SWITCHES:
            return style._replace(bold=commands.BOLD_SWITCHES[name])
        if name in commands.WRAPPERS or name in commands.BOLD_WRAPPERS:
            return self._wrapper(name, source, style)
        if name in commands.SIGNATURES:
            arguments = source.read(commands.SIGNATURES[name])
            if name in ("fontseries", "SetCell") and re.search(r"^bx?$|\\bf", arguments[-1].strip()):
                style = style._replace(bold=True)
            self._known(name, arguments, source, style)
        elif name in ("begin", "end"):
            environment = source.argument()
            if name == "begin":
                source.read(_INNER_ENVIRONMENTS.get(environment, ""))
        elif name in commands.ACCENTS:
            base = read_cell(source.argument()).text.replace("ı", "i")
            self.text.add(base and base[0] + commands.ACCENTS[name] + base[1:], style)
        elif character := commands.symbol(name):
            self.text.add(character + " " if is_spaced and not character.isalpha() else character, style)
        elif name:
            self._undefined(name, source, style)
        return style

    def _wrapper(self, name: str, source: Source, style: Style) -> Style:
        """With no braces, as in '{\\ul 79.4}', a command that styles its argument is taken to style what follows."""
        source.read(commands.SIGNATURES[name][:-1])
        inner = style._replace(bold=style.bold or name in commands.BOLD_WRAPPERS)
        if source.peek() != "{":
            return inner
        self._walk(source.argument(), inner)
        return style

    def _known(self, name: str, arguments: list[str], source: Source, style: Style) -> None:
        if name in commands.SPANS:
            self._span(name, arguments, style)
        elif name in commands.SCRIPTS:
            self._walk(arguments[0], style._replace(script=commands.SCRIPTS[name]))
        elif name in commands.SPACES or (name == "xspace" and not re.match(r"[-.,:;/')]", source.peek())):
            self.text.add(" ", style)
        elif name in commands.PAIRS:
            self._walk(arguments[1], style)
            self.text.add(commands.PAIRS[name], style)
            self._walk(arguments[2], style)
        elif name in commands.NUMBERS:
            self.text.add(with_uncertainty(read_cell(arguments[1].strip()).text), style)
            self._walk("".join(arguments[2:]), style)  # its unit
        elif name in commands.CITATIONS:
            self.cited.append(arguments[-1].strip())
        elif name == "ding":
            self.text.add(commands.dingbat(_count(arguments[0])), style)
        elif name in ("texorpdfstring", "replaced"):
            self._walk(arguments[-2], style)

    def _span(self, name: str, arguments: list[str], style: Style) -> None:
        if name == "SetCell":
            spans = dict(re.findall(r"([rc])\s*=\s*([0-9]+)", arguments[0]))
            self.down, self.across = _count(spans.get("r", "")), _count(spans.get("c", ""))
            return
        count = arguments[commands.SPANS[name].index("{")]
        if name == "multicolumn":
            self.across = _count(count)
            style = style._replace(bold=style.bold or "\\bf" in arguments[1])
        elif name == "Block":
            down, _, across = count.partition("-")
            self.down, self.across = _count(down), _count(across)
        else:
            self.down = _count(count)
        self._walk(arguments[-1], style)

    def _undefined(self, name: str, source: Source, style: Style) -> None:
        """Before braces or a word, a command is taken to format them. Elsewhere it stands for its name."""
        has_argument = source.peek() == "{" and not source.text.startswith("{}", source.position)
        if has_argument and commands.SPREAD_NAME.fullmatch(name) and not self.text.has_letters:
            self.text.add("±", style)
            return
        self.unknown.append(name)
        if not has_argument and not source.peek().isalpha():
            self.named.append(name)
            self.text.add(_UNKNOWN, style)
