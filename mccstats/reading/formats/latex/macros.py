"""A paper's own macros: reading their definitions, and putting arguments in their place."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from mccstats.reading.formats.latex.commands import SIGNATURES
from mccstats.reading.formats.latex.syntax import COMMAND, Source

_NEW_COMMANDS = {"newcommand", "renewcommand", "providecommand", "newrobustcmd", "renewrobustcmd"}
_NEW_COMMANDS |= {"DeclareRobustCommand"}
_DEFS = {"def", "gdef", "edef", "xdef"}
_DOCUMENT_COMMANDS = {f"{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare", "NewExpandable")}
DEFINERS = {*_NEW_COMMANDS, *_DEFS, *_DOCUMENT_COMMANDS, "DeclareMathOperator", "let", "newif", "newcolumntype"}
DEFINERS |= {"newenvironment", "renewenvironment"}

# A body with these computes what it prints, which only TeX could follow.
_PROGRAM = re.compile(
    r"\\(?:if(?!f\b)[a-z]*|If[A-Z]\w*|csname|expandafter|futurelet|pgfmath\w*|fpeval|the|number|advance|setbox|sbox"
    r"|loop|foreach|tikz|Str[A-Z]\w*|FP[a-z]+|[a-z]+_[a-z_]+:[A-Za-z]*|[A-Za-z]*@[A-Za-z@]+|[a-z]+@)(?![A-Za-z])"
)
_TEST = re.compile(r"\\if([A-Za-z]+)")
# Style files define these anew, to print the same.
_FIXED = {*SIGNATURES, "begin", "end", "chapter", "section", "appendix", "captionof", "input", "include", "pm"}
_FIXED |= {"thesection", "thechapter", "frontmatter", "mainmatter", "backmatter", "appendices", "tbl", "subfloat"}
_FIXED |= {"toprule", "midrule", "bottomrule", "cmidrule", "cline", "tabular", "endtabular", "table", "endtable"}
_FIXED -= {"ac", "acs", "acl", "acp", "gls", "si", "st", "ul", "hl", "unit", "num", "bold", "bm", "thead", "path"}
_FIXED_ENVIRONMENT = re.compile(r"(?:table|figure|tabular[xy]?|longtable|subtable|document|minipage|appendices)\*?")
_PARAMETER = re.compile(r"\\.|##|#([1-9])", re.DOTALL)


@dataclass(frozen=True)
class Macro:
    """`parameters` has, for each, None if it is required, or its default if it is optional.

    `delimiters` has the text that `\\def` expects before the first argument and after each.
    """

    body: str
    parameters: tuple[str | None, ...] = ()
    delimiters: tuple[str, ...] = ()

    def expand(self, source: Callable[[], Source]) -> str:
        """Give the body with the arguments in it. `source` gives the text that comes next."""
        delimiters = self.delimiters or ("",) * (len(self.parameters) + 1)
        if delimiters[0]:
            source().take(re.escape(delimiters[0]))
        arguments = []
        for default, delimiter in zip(self.parameters, delimiters[1:], strict=True):
            if delimiter:
                arguments.append(source().take(rf"(?s).{{0,500}}?{re.escape(delimiter)}").removesuffix(delimiter))
            elif default is None:
                arguments.append(source().argument())
            else:
                given = source().option()
                arguments.append(default if given is None else given)
        return _substituted(self.body, arguments)


def _substituted(body: str, arguments: list[str]) -> str:
    pieces, end = [], 0
    for match in _PARAMETER.finditer(body):
        if match[0][0] == "#":
            given = "".join(arguments[int(match[1]) - 1 : int(match[1])]) if match[1] else "#"
            pieces += [body[end : match.start()], given]
            end = match.end()
    joined: list[str] = []
    for piece in filter(None, [*pieces, body[end:]]):
        joined.append(seam(joined[-1], piece) + piece if joined else piece)
    return "".join(joined)


def seam(before: str, after: str) -> str:
    """Give what must stand between two pieces of source, so that neither a command's name nor a number grows."""
    if after[:1].isalpha() and re.search(r"\\[A-Za-z]+$", before[-50:]):
        return " "
    return "{}" if before[-1:].isdigit() and after[:1].isdigit() else ""


class Macros:
    """The definitions so far. An environment's are under 'begin{name}' and 'end{name}'."""

    def __init__(self) -> None:
        self.defined: dict[str, Macro] = {}
        self.flags = {"true": True, "false": False}  # and those of \newif
        self.column_types: dict[str, Macro] = {}

    def read_definition(self, command: str, source: Source) -> None:
        """Read what follows one of the `DEFINERS`."""
        if command in _NEW_COMMANDS:
            name = source.read("*{")[1]
            macro = _new_command(source)
            if not (command.startswith("provide") and name.strip()[1:] in self.defined):
                self._define(name, macro)
        elif command in _DEFS:
            self._define(source.take(COMMAND.pattern), _def(source))
        elif command in _DOCUMENT_COMMANDS:
            self._define(source.argument(), _document_command(*source.read("{{")))
        elif command == "DeclareMathOperator":
            _, name, body = source.read("*{{")
            self._define(name, Macro(body))
        elif command == "let":
            name, _, other = source.take(COMMAND.pattern), source.take("="), source.take(COMMAND.pattern)
            if other != name:
                self._define(name, self.defined.get(other[1:], Macro(other)))
        elif command in ("newenvironment", "renewenvironment"):
            self._define_environment(source.read("*{")[1], _new_command(source), source.argument())
        elif command == "newcolumntype":
            name = source.argument()
            self.column_types[name.strip()] = _new_command(source)
        elif command == "newif":
            self.flags[source.take(COMMAND.pattern).removeprefix(r"\if")] = False

    def _define(self, command: str, macro: Macro | None) -> None:
        name = command.strip()[1:]
        if name in _FIXED or not name.isalpha():
            return
        if macro and self._can_follow(macro.body):
            self.defined[name] = macro
        else:
            self.defined.pop(name, None)

    def _define_environment(self, name: str, opening: Macro, closing: str) -> None:
        if not _FIXED_ENVIRONMENT.fullmatch(name) and self._can_follow(opening.body + closing):
            self.defined |= {f"begin{{{name}}}": opening, f"end{{{name}}}": Macro(closing)}

    def _can_follow(self, body: str) -> bool:
        return not _PROGRAM.search(_TEST.sub(lambda test: "" if test[1] in self.flags else test[0], body))


def _new_command(source: Source) -> Macro:
    count, default = (source.option() or "").strip(), source.option()
    parameters = (default, *[None] * (int(count) - 1)) if re.fullmatch("[1-9]", count) else ()
    return Macro(source.argument(), parameters)


def _def(source: Source) -> Macro | None:
    delimiters = tuple(text.strip() for text in re.split("#[1-9]", source.take(r"[^{}]{0,200}")))
    if source.peek() != "{":
        return None
    return Macro(source.argument(), (None,) * (len(delimiters) - 1), delimiters)


def _document_command(signature: str, body: str) -> Macro | None:
    kinds = re.findall(r"O\{[^{}]*\}|[^\s+]", signature)
    if any(kind != "m" and not kind.startswith("O{") for kind in kinds):
        return None
    return Macro(body, tuple(None if kind == "m" else kind[2:-1] for kind in kinds))
