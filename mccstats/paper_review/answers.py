"""The referee's choices for one paper, in a small TOML file."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mccstats.display.words import choices
from mccstats.errors import InputError
from mccstats.files import write_atomically

ANALYSIS_KEYWORDS = ("direction", "design", "reference", "test_rows")
_TEXTS = (str, list)
_TABLE_KEYS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(["skip", "transpose"], bool),
    **dict.fromkeys(["metric", "design", "reference", "spread", "layout", "within"], str),
    **dict.fromkeys(["method_col", "dataset_col", "repeat_col", "fold_col", "direction"], _TEXTS),
    **dict.fromkeys(["where", "include", "exclude", "exclude_datasets", "rename"], _TEXTS),
    "runs": int,
    "test_rows": (int, list),
}
_OPENING = """\
# A referee's answers for mccstats review. Edit them freely. For example:
#
#   [paper]
#   own = ["Fern"]        # the paper's own methods
#   [table.3]
#   skip = true
#   [table.4]             # a table that is listed is tested, with any keywords of compare
#   direction = "lower"
#   [question.bold]       # the key is printed beside each question
#   strike = true
"""
Entries = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Answers:
    """The paper's `own` methods, the entries for `tables` by number, and those for `questions` by key."""

    own: list[str] | None = None
    tables: Entries = field(default_factory=dict)
    questions: Entries = field(default_factory=dict)
    name: str = ""

    def strikes(self, key: str) -> bool:
        """Tell whether the question with this key is struck."""
        return bool(self.questions.get(key, {}).get("strike"))


def read_answers(path: Path) -> Answers:
    """Read a file of answers, and refuse any entry that would have no effect."""
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from None
    except ValueError as error:
        raise InputError(f"this is not TOML: {error}.", "Mend that line.", [path.name]) from None
    _check(content, dict.fromkeys(["paper", "table", "question"], dict), [path.name])
    _check(content.get("paper", {}), {"own": _TEXTS}, [path.name, "[paper]"])
    for section, keys in (("table", _TABLE_KEYS), ("question", {"strike": bool})):
        for name, entry in content.get(section, {}).items():
            if not isinstance(entry, dict):
                raise InputError(f"'{name}' stands alone.", f"Put it under [{section}.NAME].", [path.name])
            _check(entry, keys, [path.name, f"[{section}.{name}]"])
    own = content.get("paper", {}).get("own")
    names = [own] if isinstance(own, str) else own
    return Answers(names, content.get("table", {}), content.get("question", {}), path.name)


def _check(entry: Mapping[str, Any], kinds: Mapping[str, type | tuple[type, ...]], place: list[str]) -> None:
    for key, value in entry.items():
        if key not in kinds:
            raise InputError(f"there is no setting '{key}'.", choices(key, kinds, len(kinds)), place)
        if not isinstance(value, kinds[key]) or (isinstance(value, list) and {*map(type, value)} - {str}):
            mend = "Put names in quotes; write true, false and numbers without."
            raise InputError(f"'{key}' cannot be {value!r}.", mend, place)


def add_answer(path: Path, section: str = "", name: str = "", entry: Mapping[str, Any] | None = None) -> None:
    """Add an entry at the end of the file, which is begun if need be. What it already holds stays as it was typed."""
    lines = [path.read_text(encoding="utf-8-sig") if path.exists() else _OPENING]
    if section:
        lines.append(f"[{section}.{_value(name)}]" if name else f"[{section}]")
        lines += [*(f"{key} = {_value(value)}" for key, value in (entry or {}).items()), ""]
    write_atomically(path, "\n".join(lines).encode())


def _value(value: object) -> str:
    """JSON writes texts, lists, numbers and truth values as TOML does."""
    if isinstance(value, Mapping):
        value = [f"{left}={right}" for left, right in value.items()]
    return json.dumps(value, ensure_ascii=False)
