"""Finding comments and arguments in LaTeX source, in time that is linear in its length."""

import re
from collections.abc import Callable
from functools import cached_property

# Stands for a comment with its line end: it counts as a line, and prints no space.
COMMENT = "\r"
COMMAND = re.compile(r"\\(?:[A-Za-z@]+|.)", re.DOTALL)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_OPTION_PART = re.compile(r"\\.|[{\]]", re.DOTALL)
_BLANK = re.compile(r"\s*")
_UNREAD = re.compile(
    r"\\begin\{(?P<verbatim>[Vv]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}"
    r"(?s:.*?)(?:\\end\{(?P=verbatim)\}|\Z)"
    r"|\\verb\*?(?P<mark>[^A-Za-z\s])(?P<literal>.{0,200}?)(?P=mark)"
    r"|(?P<address>\\(?:url|href)\{[^{}\s]*+\})|(?P<escaped>\\[\\%])|%.*+\n?[ \t]*+"
)
_LONGEST_OPTION = 2_000  # characters


def without_comments(text: str) -> str:
    """Give the text with its lines where they were, less comments and verbatim blocks."""

    def kept(match: re.Match[str]) -> str:
        if match["verbatim"]:
            return "\n" * match[0].count("\n")
        if match["mark"]:
            return re.sub(r"[\\{}%]", "", match["literal"]).replace("&", r"\&")
        if match["address"]:
            return re.sub(r"(?<!\\)([%&])", r"\\\1", match["address"])
        return match["escaped"] or COMMENT

    return _UNREAD.sub(kept, re.sub(r"\r\n?", "\n", text))


class Source:
    """Text with a position in it, from which arguments are read as TeX reads them."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    @cached_property
    def closing(self) -> dict[int, int]:
        """Find where each opening brace is closed."""
        pairs, opened = {}, []
        for brace in _BRACE.finditer(self.text):
            if brace[0] == "{":
                opened.append(brace.start())
            elif brace[0] == "}" and opened:
                pairs[opened.pop()] = brace.start()
        return pairs

    def _next(self) -> int:
        blank = _BLANK.match(self.text, self.position)
        return blank.end() if blank else self.position

    def skip_blanks(self) -> bool:
        """Move past any blanks, and tell whether there were some."""
        start, self.position = self.position, self._next()
        return self.position > start

    def peek(self) -> str:
        """Give the next character that is not blank, or '' at the end."""
        start = self._next()
        return self.text[start : start + 1]

    def take(self, pattern: str) -> str:
        """Give what the pattern matches after any blanks, or ''."""
        match = re.compile(pattern).match(self.text, self._next())
        if not match:
            return ""
        self.position = match.end()
        return match[0]

    def argument(self) -> str:
        """Give what is in the next braces, or else one command or character. '' where none follows."""
        start = self._next()
        if self.text.startswith("{", start) and start in self.closing:
            self.position = self.closing[start] + 1
            return self.text[start + 1 : self.position - 1]
        return self.take(rf"(?s){COMMAND.pattern}|[^{{}}]")

    def option(self) -> str | None:
        """Give what is in the square brackets that follow, if any do."""
        start = end = self._next()
        if not self.text.startswith("[", start):
            return None
        while part := _OPTION_PART.search(self.text, end, start + _LONGEST_OPTION):
            if part[0] == "]":
                self.position = part.end()
                return self.text[start + 1 : part.start()]
            end = self.closing.get(part.start(), part.end() - 1) + 1
        return None

    def read(self, signature: str) -> list[str]:
        """Give the arguments of a signature such as '*[{', with '' for each that is absent."""
        readers: dict[str, Callable[[], str | None]] = {
            "{": self.argument,
            "[": self.option,
            "*": lambda: self.take(r"\*"),
        }
        return [readers[kind]() or "" for kind in signature]
