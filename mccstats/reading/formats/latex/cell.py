"""What a reader sees of one LaTeX cell or caption, once the paper's own macros are expanded."""

import re
from functools import cache, lru_cache
from typing import Any

from mccstats.reading.formats.cell import Cell, CellText, Style
from mccstats.reading.formats.latex import commands
from mccstats.reading.formats.latex.symbols import accent, dingbat, symbol
from mccstats.reading.formats.latex.syntax import COMMENT
from mccstats.sheets.numbers import with_concise_spreads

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
_UNBRACED_SCRIPT = re.compile(r"(?<=[^\\][_^])\\[A-Za-z]+\{[^{}]+\}")  # as in x_\text{a}
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " "}
_UNKNOWN = "\ufff9"  # holds the place of an undefined command's name


@lru_cache(maxsize=2**12)
def read_cell(source: str, bold: bool = False) -> Cell:
    if _PLAIN.fullmatch(source):
        text = " ".join(source.replace(COMMENT, "").split())
        return Cell(text, bold and bool(text))
    if len(source) > MAX_CELL:
        return Cell("?", doubt=f"has a cell of more than {MAX_CELL:,} characters")
    reader = _Reader(CellText())
    if not reader.read(source, Style(bold)):
        return Cell("?", doubt="has a cell that is not valid LaTeX")
    return reader.cell()


def read_caption(source: str) -> str:
    """A caption's text. A citation or a reference in it is left out, and so is a caption that cannot be read."""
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


def with_uncertainty(number: str) -> str:
    """A number as siunitx takes it, for which 84.1(12) and 84.1 +- 1.2 both mean 84.1 ± 1.2."""
    return with_concise_spreads(number.replace("+-", "±"))


@cache
def _context() -> Any:
    from pylatexenc.macrospec import EnvironmentSpec, LatexContextDb, MacroSpec, MacroStandardArgsParser, SpecialsSpec

    context = LatexContextDb()
    context.add_context_category(
        "cells",
        macros=[MacroSpec(name, signature) for name, signature in commands.SIGNATURES.items()],
        environments=[EnvironmentSpec(name, signature) for name, signature in _INNER_ENVIRONMENTS.items()],
        specials=[SpecialsSpec(script, MacroStandardArgsParser("{")) for script in "_^"],
    )
    context.set_unknown_macro_spec(MacroSpec(""))
    context.set_unknown_environment_spec(EnvironmentSpec(""))
    return context


def _rewritten(match: re.Match[str]) -> str:
    """Maths and text are read alike, and an & inside a cell is a space."""
    if match.lastgroup == "command":
        return match["command"] + " "
    if match.lastgroup == "character":
        return match["character"]
    return {"space": "~", "maths": "{}", "comma": ",", "percent": r"\%"}.get(match.lastgroup or "", match[0])


def _typed(node: Any) -> str:
    """An argument as it was typed, less its braces or brackets."""
    if node is None:
        return ""
    typed: str = node.latex_verbatim()
    return typed[1:-1].strip() if hasattr(node, "nodelist") else typed


def _lacks_arguments(node: Any) -> bool:
    """pylatexenc reads none for a command that is itself an argument without braces."""
    takes_some = hasattr(node, "specials_chars") or commands.SIGNATURES.get(getattr(node, "macroname", ""))
    return bool(takes_some) and node.nodeargd is None


def _count(text: str) -> int:
    number = re.match(r"\s*(-?[0-9]{1,6})", text)
    return int(number[1]) or 1 if number else 1


class _Reader:
    """Walks pylatexenc's nodes for one cell."""

    def __init__(self, text: CellText) -> None:
        self.text = text
        self.across = self.down = 1
        self.cited: list[str] = []
        self.unknown: list[str] = []  # undefined commands
        self.named: list[str] = []  # those of them that seem to print something

    def read(self, source: str, style: Style) -> bool:
        from pylatexenc.latexwalker import LatexWalker, LatexWalkerError

        source = _REWRITTEN.sub(_rewritten, source.replace(_UNKNOWN, "")).replace(COMMENT, "")
        source = _UNBRACED_SCRIPT.sub(r"{\g<0>}", source)
        try:
            self._walk(LatexWalker(source + "{}", _context(), tolerant_parsing=False).get_latex_nodes()[0], style)
        except (LatexWalkerError, RecursionError):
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

    def _walk(self, nodes: list[Any], style: Style) -> None:
        for node, following in zip(nodes, [*nodes[1:], None], strict=False):
            if hasattr(node, "chars"):
                self.text.add(re.sub(r"---?|``|''|~", lambda match: _LIGATURES[match[0]], node.chars), style)
                continue
            self.text.seam()
            if _lacks_arguments(node):
                continue
            if hasattr(node, "nodelist"):
                self._walk(node.nodelist, style)
            elif hasattr(node, "specials_chars"):
                self._script(node.specials_chars, node.nodeargd.argnlist[0], style)
            elif hasattr(node, "macroname"):
                style = self._command(node, following, style)
            self.text.seam()

    def _script(self, script: str, argument: Any, style: Style) -> None:
        in_a_name = self.text.has_letters and not self.text.ends_in_a_variable  # such as yeast-2_vs_4
        if script == "_" and hasattr(argument, "chars") and in_a_name:
            self.text.add("_" + argument.chars, style)
        else:
            self._walk([argument], style._replace(script=style.script or script))

    def _command(self, node: Any, following: Any, style: Style) -> Style:
        """Write what the command prints, and return the style of what follows it."""
        name, arguments = node.macroname, node.nodeargd.argnlist if node.nodeargd else []
        if name in commands.BOLD_SWITCHES:
            return style._replace(bold=commands.BOLD_SWITCHES[name])
        if name in ("fontseries", "SetCell") and re.search(r"^bx?$|\\bf", _typed(arguments[-1])):
            style = style._replace(bold=True)
        if name in commands.SPANS:
            self._span(name, arguments, style)
        elif name in commands.SIGNATURES:
            self._known(name, arguments, following, style)
        elif mark := accent(name):
            self._put_accent(mark, following)
        elif character := symbol(name):
            self.text.add(character + (node.macro_post_space and " " * (not character.isalpha())), style)
        else:
            self._undefined(name, following, style)
        return style

    def _known(self, name: str, arguments: list[Any], following: Any, style: Style) -> None:
        if name in commands.WRAPPERS:
            self._walk(arguments[-1:], style)
        elif name in commands.BOLD_WRAPPERS:
            self._walk(arguments, style._replace(bold=True))
        elif name in commands.SCRIPTS:
            self._walk(arguments, style._replace(script=commands.SCRIPTS[name]))
        elif name in commands.SPACES or (name == "xspace" and not re.match(r"[-.,:;/')]", _typed(following))):
            self.text.add(" ", style)
        elif name in commands.PAIRS:
            self._walk(arguments[1:2], style)
            self.text.add(commands.PAIRS[name], style)
            self._walk(arguments[2:], style)
        elif name in commands.NUMBERS:
            self.text.add(with_uncertainty(read_cell(_typed(arguments[1])).text), style)
            self._walk(arguments[2:], style)
        elif name in commands.CITATIONS:
            self.cited.append(_typed(arguments[-1]))
        elif name == "ding":
            self.text.add(dingbat(_count(_typed(arguments[0]))), style)
        elif name in ("texorpdfstring", "replaced"):
            self._walk(arguments[-2:-1], style)

    def _span(self, name: str, arguments: list[Any], style: Style) -> None:
        if name == "SetCell":
            spans = dict(re.findall(r"([rc])\s*=\s*([0-9]+)", _typed(arguments[0])))
            self.down, self.across = _count(spans.get("r", "")), _count(spans.get("c", ""))
            return
        count = _typed(arguments[commands.SPANS[name].index("{")])
        if name == "multicolumn":
            self.across = _count(count)
            style = style._replace(bold=style.bold or "\\bf" in _typed(arguments[1]))
        elif name == "Block":
            down, _, across = count.partition("-")
            self.down, self.across = _count(down), _count(across)
        else:
            self.down = _count(count)
        self._walk(arguments[-1:], style)

    @staticmethod
    def _put_accent(mark: str, following: Any) -> None:
        base: Any = next(iter(getattr(following, "nodelist", [following])), None)
        if hasattr(base, "chars"):
            base.chars = base.chars[:1] + mark + base.chars[1:]

    def _undefined(self, name: str, following: Any, style: Style) -> None:
        """Before braces or a word, a command is taken to format them. Elsewhere it stands for its name."""
        has_argument = bool(getattr(following, "nodelist", None))
        if has_argument and commands.SPREAD_NAME.fullmatch(name) and not self.text.has_letters:
            self.text.add("±", style)
            return
        self.unknown.append(name)
        if not has_argument and not getattr(following, "chars", "")[:1].isalpha():
            self.named.append(name)
            self.text.add(_UNKNOWN, style)
