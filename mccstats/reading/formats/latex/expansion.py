"""A paper as one text, with its inputs in their place and its own macros expanded."""

import posixpath
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from mccstats.limits import MAX_FILES, within
from mccstats.reading.formats.latex.files import MAX_SOURCE_BYTES, Files, within_source
from mccstats.reading.formats.latex.macros import DEFINERS, Macros, seam
from mccstats.reading.formats.latex.syntax import COMMAND, COMMENT, Source, without_comments

MAX_EXPANSIONS = 1_000_000  # in a paper
MAX_EXPANSIONS_OF_A_USE = 20_000  # from one use of a macro
MISSING = "\\@missing"  # stands, with the name in braces, for an input that could not be read

_INPUTS = {"input", "include", "subfile", "subfileinclude", "expandableinput", "@@input", "InputIfFileExists"}
_IMPORTS = {"import", "subimport", "inputfrom", "subinputfrom", "includefrom"}
_PACKAGES = {"usepackage": ".sty", "RequirePackage": ".sty", "documentclass": ".cls"}
_OBEYED = {*_INPUTS, *_IMPORTS, *_PACKAGES, *DEFINERS, "begin", "end", "endinput", "else", "fi"}
_SETTINGS = ("true", "false")
_TEX_TEST = re.compile(r"if(?:x|num|dim|odd|case|cat|defined|csname|[hvm]mode|inner|[hv]box|void|eof|pdf|@.+)?")
_BRANCH = re.compile(r"\\newif\s*\\[A-Za-z@]+|" + COMMAND.pattern, re.DOTALL)
_WHOLE = r"-?[0-9]{1,10}"
_COMPARISON = re.compile(rf"\s*({_WHOLE}|\\[A-Za-z]+)\s*([<=>])\s*({_WHOLE}|\\[A-Za-z]+) ?")
_MEND = "Look for a macro that uses itself, or paste the table alone."


class _File(Source):
    """A style file is read for its definitions, and `prints` nothing."""

    def __init__(self, path: str, text: str, prints: bool) -> None:
        super().__init__(without_comments(text))
        self.path, self.prints = path, prints

    @cached_property
    def _line_ends(self) -> list[int]:
        return [end.start() for end in re.finditer(f"[\n{COMMENT}]", self.text)]

    def line_at(self, position: int) -> int:
        return bisect_right(self._line_ends, position - 1) + 1


@dataclass(frozen=True)
class _Origin:
    """Where a piece of the text was typed. All that a macro prints is where the macro was used."""

    file: _File
    position: int
    is_copied: bool


class Expanded:
    """`text` is the file at `path`. Inputs are looked for from its folder, and then beside the file that asks."""

    def __init__(self, name: str, path: str, text: str, files: Files) -> None:
        self.macros = Macros()
        self.document_class = ""
        self.path, self.paths = path, {path}  # of the files read
        self.missing: list[str] = []
        self._name, self._files, self._folder = name, files, posixpath.dirname(path)
        self._open_files = [_File(path, text, prints=True)]
        self._stack: list[Source] = [self._open_files[0]]
        self._tests: list[bool] = []  # for each \if that is open, whether its outcome is known
        self._pieces: list[str] = []
        self._starts: list[int] = []
        self._origins: list[_Origin] = []
        self._length = self._expansions = self._expanded_size = self._expansions_of_use = 0
        self.size, self._opened = len(text), 0
        while self._stack:
            self._step()
        self.text = "".join(self._pieces)

    def place(self, position: int) -> tuple[str, int]:
        """Give the file and the line of a position in `text`."""
        i = max(bisect_right(self._starts, position) - 1, 0)
        origin = self._origins[i]
        offset = position - self._starts[i] if origin.is_copied else 0
        return origin.file.path, origin.file.line_at(origin.position + offset)

    def _write(self, text: str, copied_from: int | None = None) -> None:
        file = self._open_files[-1]
        if not text or not file.prints:
            return
        if self._pieces and (between := seam(self._pieces[-1], text)):
            self._pieces.append(between)
            self._length += len(between)
        if copied_from is not None and self._stack[-1] is file:
            self._origins.append(_Origin(file, copied_from, is_copied=True))
        else:
            self._origins.append(_Origin(file, file.position, is_copied=False))
        self._starts.append(self._length)
        self._pieces.append(text)
        self._length += len(text)

    def _step(self) -> None:
        """Copy the text up to the next command that means something here, and obey that."""
        source = self._stack[-1]
        start = source.position
        for command in COMMAND.finditer(source.text, start):
            if self._matters(command[0][1:]):
                self._write(source.text[start : command.start()], start)
                source.position = command.end()
                self._obey(command[0][1:], source)
                return
        self._write(source.text[start:], start)
        if isinstance(self._stack.pop(), _File):
            self._open_files.pop()

    def _matters(self, name: str) -> bool:
        return name in _OBEYED or name in self.macros.defined or name.startswith("if") or name.endswith(_SETTINGS)

    def _obey(self, name: str, source: Source) -> None:
        start = source.position
        if name in ("begin", "end"):
            self._environment(name, source)
        elif name in self.macros.defined and self._open_files[-1].prints:
            source.skip_blanks()
            self._expand(name)
        elif name in _INPUTS or name in _IMPORTS:
            self._input(name, source)
        elif name in _PACKAGES:
            self._packages(name, source)
        elif name == "endinput":
            self._open_files[-1].position = len(self._open_files[-1].text)
        elif name in DEFINERS:
            self.macros.read_definition(name, source)
            if form := self.macros.defined.pop("thetable", None):
                self._write(f"\\@thetable{{{form.body}}}")
        elif not self._branch(name, source):
            self._write("\\" + name, start - len(name) - 1)

    def _environment(self, edge: str, source: Source) -> None:
        start = source.position - len(edge) - 1
        name = edge + source.take(r"\{[^{}\\]*\}")
        if name in self.macros.defined and self._open_files[-1].prints:
            self._expand(name)
            return
        self._write("\\" + name, start)
        if name == "end{document}":
            source.position = len(source.text)

    def _next_source(self) -> Source:
        """Give the text from which a macro takes its next argument, which may lie after the macro that used it."""
        while not isinstance(self._stack[-1], _File) and not self._stack[-1].peek():
            self._stack.pop()
        return self._stack[-1]

    def _expand(self, name: str) -> None:
        if isinstance(self._stack[-1], _File):
            self._expansions_of_use = 0
        self._expansions += 1
        self._expansions_of_use += 1
        within(self._expansions, MAX_EXPANSIONS, "macro expansions", self._name, _MEND)
        if self._expansions_of_use > MAX_EXPANSIONS_OF_A_USE:  # it never ends, so go on as if it were undefined
            del self.macros.defined[name]
            self._write(f"\\{name} ")
            return
        text = self.macros.defined[name].expand(self._next_source)
        self._expanded_size += len(text)
        within(self._expanded_size, MAX_SOURCE_BYTES, "characters from macros", self._name, _MEND)
        self._stack.append(Source(text))

    def _input(self, command: str, source: Source) -> None:
        folder = source.argument() if command in _IMPORTS else ""
        typed = source.argument() if source.peek() == "{" else source.take(r"[^\s{}\\]+")
        typed = COMMAND.sub(self._body, re.sub(r'["{}]|\s*\r\s*', "", posixpath.join(folder, typed.strip())))
        beside = posixpath.dirname(self._open_files[-1].path)
        folders = [beside, self._folder] if command.startswith("sub") else [self._folder, beside, ""]
        paths = [posixpath.join(folder, typed + suffix) for folder in folders for suffix in (".tex", "")]
        if not any(self._open(path, self._open_files[-1].prints) for path in paths) and self._open_files[-1].prints:
            self.missing.append(typed)
            self._write(MISSING + "{" + re.sub(r"[\\&{}]", "", typed) + "}")

    def _body(self, command: re.Match[str]) -> str:
        macro = self.macros.defined.get(command[0][1:])
        return macro.body if macro else command[0]

    def _packages(self, command: str, source: Source) -> None:
        options, names = source.read("[{")
        if command == "documentclass":
            self.document_class = self.document_class or f"{names.strip()}[{options}]"
        if "siunitx" in names:
            self._write(f"\\sisetup{{{options}}}")
        for name in reversed(names.split(",")):
            path = posixpath.normpath(posixpath.join(self._folder, name.strip() + _PACKAGES[command]))
            if path not in self.paths:
                self._open(path, prints=False)

    def _open(self, path: str, prints: bool) -> bool:
        path = posixpath.normpath(path)
        if any(path == file.path for file in self._open_files) or (text := self._files.read(path)) is None:
            return False
        self.size += len(text)
        self._opened += 1
        within_source(self._name, self.size)
        within(self._opened, MAX_FILES, "inputs", self._name, "Give the file that has the table.")
        self.paths.add(path)
        self._open_files.append(_File(path, text, prints))
        self._stack.append(self._open_files[-1])
        return True

    def _branch(self, name: str, source: Source) -> bool:
        """Follow a test whose outcome is known, or set a switch. Of any other test, both branches are kept."""
        flags = self.macros.flags
        setting = re.fullmatch("(.+)(true|false)", name)
        outcome = self._outcome(name, source)
        if outcome is not None:
            if outcome or self._skip_branch(source) == "else":
                self._tests.append(True)
        elif setting and setting[1] in flags:
            flags[setting[1]] = setting[2] == "true"
        elif name in ("else", "fi") and self._tests and self._tests[-1]:
            self._tests.pop()
            if name == "else":
                self._skip_branch(source)
        else:
            if _TEX_TEST.fullmatch(name):
                self._tests.append(False)
            elif name == "fi" and self._tests:
                self._tests.pop()
            return False
        return True

    def _outcome(self, name: str, source: Source) -> bool | None:
        """Decide \\iffalse, the paper's own switches, and \\ifnum between whole numbers or macros that are such."""
        if name != "ifnum":
            return self.macros.flags.get(name[2:]) if name.startswith("if") else None
        if not (test := _COMPARISON.match(source.text, source.position)):
            return None
        left, right = (COMMAND.sub(self._body, side).strip() for side in (test[1], test[3]))
        if not (re.fullmatch(_WHOLE, left) and re.fullmatch(_WHOLE, right)):
            return None
        source.position = test.end()
        return {"<": int(left) < int(right), "=": int(left) == int(right), ">": int(left) > int(right)}[test[2]]

    def _skip_branch(self, source: Source) -> str:
        """Move past the \\else or \\fi that ends this branch, and say which it was."""
        depth = 0
        for command in _BRANCH.finditer(source.text, source.position):
            name = command[0][1:]
            if depth == 0 and name in ("else", "fi"):
                source.position = command.end()
                return name
            opens = _TEX_TEST.fullmatch(name) or (name.startswith("if") and name[2:] in self.macros.flags)
            depth += bool(opens) - (name == "fi")
        source.position = len(source.text)
        return ""
