"""What the siunitx package prints of a number, which it may round."""

import re
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal

from mccstats.reading.formats.latex.syntax import Source
from mccstats.sheets.numbers import with_concise_spreads

_SETTING = re.compile(r"round-(mode|precision)\s*=\s*([a-z]+|[0-9]{1,2})\b")
_SCOPE = re.compile(r"\\(?:sisetup|begin|end)(?![A-Za-z])|\\.|[{}]", re.DOTALL)
_NUMBER = re.compile(r"(?<![\w.])[0-9]{0,20}\.[0-9]{1,20}(?![0-9.])")
_NUMBER_COMMAND = re.compile(r"(\\(?:num|tablenum|SI|qty)\s*(\[[^\[\]]*+\])?\s*\{)([^{}]*+)")
_UNCERTAINTY = re.compile(r"±|\+-|\\pm|[0-9]\([0-9]")


def with_uncertainty(number: str) -> str:
    """Spell a number as siunitx takes it, for which 84.1(12) and 84.1 +- 1.2 both mean 84.1 ± 1.2."""
    shared_exponent = re.sub(r"^([-−+]?[0-9.]+ ?± ?[0-9.]+) ?(?=[eE][-+]?[0-9])", r"(\1)", number.replace("+-", "±"))
    return with_concise_spreads(shared_exponent)


@dataclass(frozen=True)
class Rounding:
    """These are siunitx's settings `round-mode` and `round-precision`, with its defaults."""

    mode: str = "none"
    precision: int = 2

    def changed_by(self, options: str) -> "Rounding":
        settings = dict(_SETTING.findall(options))
        precision = int(settings["precision"]) if settings.get("precision", "").isdigit() else self.precision
        return replace(self, mode=settings.get("mode", self.mode), precision=precision)

    def of_number(self, text: str) -> str:
        """Round the first number in the text. One with an uncertainty is printed as it was typed."""
        if self.mode not in ("places", "figures") or _UNCERTAINTY.search(text):
            return text
        return _NUMBER.sub(lambda number: self._rounded(Decimal(number[0])), text, count=1)

    def of_commands(self, source: str) -> str:
        """Round the argument of each command such as \\num in a cell's source."""
        return _NUMBER_COMMAND.sub(lambda use: use[1] + self.changed_by(use[2] or "").of_number(use[3]), source)

    def _rounded(self, number: Decimal) -> str:
        last_place = -self.precision if self.mode == "places" else number.adjusted() + 1 - self.precision
        return f"{number.quantize(Decimal(1).scaleb(last_place), ROUND_HALF_UP, Context(prec=200)):f}"


def rounding_in_environments(text: str) -> dict[int, Rounding]:
    """Give the rounding in force at each \\begin, by its position. A \\sisetup holds until the end of its group."""
    found, groups, source = {}, [Rounding()], Source(text)
    while token := _SCOPE.search(text, source.position):
        source.position = token.end()
        if token[0] == r"\sisetup":
            groups[-1] = groups[-1].changed_by(source.argument())
        elif token[0] == r"\begin":
            found[token.start()] = groups[-1]
            groups.append(groups[-1])
        elif token[0] == "{":
            groups.append(groups[-1])
        elif token[0] in ("}", r"\end") and len(groups) > 1:
            groups.pop()
    return found
