"""Commands that can be copied from a review."""

import shlex
from collections.abc import Sequence

from mccstats.display.words import printable

_WIDTH = 88  # letters across a page


def command_text(words: Sequence[str], *, paged: bool) -> str:
    """On a page, a long command goes on after a backslash, before a flag.

    An empty value is written `--flag=`, since two quotes in print look like one.
    """
    parts: list[str] = []
    for word in words:
        quoted = printable(shlex.quote(word))
        if word.startswith("--") or not parts:
            parts.append(quoted)
        else:
            parts[-1] += f" {quoted}" if word else "="
    lines = parts[:1]
    for part in parts[1:]:
        if paged and len(lines[-1]) + len(part) > _WIDTH:
            lines.append(part)
        else:
            lines[-1] += f" {part}"
    return " \\\n  ".join(lines)
