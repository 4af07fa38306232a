"""The numbers that LaTeX would print for a paper's tables."""

import re
from collections import Counter

from mccstats.reading.formats.grid import letters
from mccstats.reading.formats.latex.cell import read_cell
from mccstats.reading.formats.latex.syntax import Source

COUNTING = {"chapter", "section", "appendix", "appendices", "frontmatter", "mainmatter", "backmatter", "setcounter"}
COUNTING |= {"addtocounter", "numberwithin", "counterwithin", "counterwithout", "ContinuedFloat", "@thetable"}
_ROMAN_CLASSES = re.compile(r"(?:IEEEtran|ieeeconf|ieeecolor)\[(?!.*compsoc)|revtex", re.DOTALL)
_NUMERALS = [(100, "C"), (90, "XC"), (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")]


class TableCounter:
    def __init__(self, document_class: str) -> None:
        self._values = Counter[str]()
        self._within = ""
        self._form = r"\Roman{table}" if _ROMAN_CLASSES.search(document_class) else r"\arabic{table}"
        self._form_is_set = self._in_appendix = self._chapters_are_bare = False

    def obey(self, command: str, source: Source) -> None:
        """Follow one of the commands in `COUNTING`."""
        if command in ("chapter", "section"):
            if not source.take(r"\*") and not self._chapters_are_bare:
                self._step_division(command)
        elif command in ("appendix", "appendices"):
            self._in_appendix = True
            self._values["chapter"] = self._values["section"] = 0
        elif command.endswith("matter"):
            self._chapters_are_bare = command != "mainmatter"
        elif command in ("setcounter", "addtocounter"):
            name, value = source.read("{{")
            if re.fullmatch(r"\s*-?[0-9]{1,3}\s*", value):
                self._values[name] = int(value) + self._values[name] * (command == "addtocounter")
        elif command == "ContinuedFloat":
            self._values["table"] -= 1
        elif command == "@thetable":
            self._form, self._form_is_set = source.argument(), True
        else:
            _, name, division = source.read("*{{")
            if name == "table":
                self._number_within("" if command == "counterwithout" else division)
                self._form_is_set = True

    def _number_within(self, division: str) -> None:
        self._within = division
        self._form = rf"\the{division}.\arabic{{table}}" if division else r"\arabic{table}"

    def _step_division(self, division: str) -> None:
        if division == "chapter":
            self._values["section"] = 0
            if not self._form_is_set:
                self._number_within(division)
        self._values[division] += 1
        if division == self._within or (division == "chapter" and self._within):
            self._values["table"] = 0

    def step(self) -> str:
        """The next table's number."""
        self._values["table"] += 1
        top = r"\Alph" if self._in_appendix else r"\arabic"
        section = r"\thechapter.\arabic{section}" if self._values["chapter"] else top + "{section}"
        form = self._form.replace(r"\thesection", section).replace(r"\thechapter", top + "{chapter}")
        typed = re.sub(r"\\(arabic|[Rr]oman|[Aa]lph)\s*\{(\w+)\}", self._numeral, form)
        return read_cell(typed).text.replace(" ", "").lstrip(".")

    def _numeral(self, match: re.Match[str]) -> str:
        style, value = match[1], self._values[match[2]]
        if style == "arabic":
            return str(value)
        text = letters(value) if style.lower() == "alph" else _roman(value)
        return text.upper() if style[0].isupper() else text.lower()


def _roman(value: int) -> str:
    text = ""
    for worth, numeral in _NUMERALS:
        count, value = divmod(max(value, 0), worth)
        text += numeral * count
    return text
