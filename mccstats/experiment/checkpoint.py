"""The record of finished fits, from which a run resumes.

A checkpoint is JSON Lines beside the results file. Lines are only ever added, and each is one of:

- {"format": 1, "settings": {…}, "datasets": {name: fingerprint}, "methods": {name: fingerprint}}: a run began;
- {"dataset", "method", "repeat", "fold", …}: a fit, of which the last for a key counts;
- {"wrote": SHA-256}: a results file that this run made, and so may replace.
"""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from mccstats.errors import InputError, OutputError
from mccstats.experiment.evaluate import Record
from mccstats.files import write_atomically

FORMAT = 1
Key = tuple[str, str, int, int]


def key_of(record: Record) -> Key:
    return record["dataset"], record["method"], record["repeat"], record["fold"]


@dataclass(frozen=True)
class Plan:
    """All that the scores depend on."""

    settings: dict[str, Any]
    datasets: dict[str, str]
    methods: dict[str, str]

    def change_from(self, earlier: dict[str, Any]) -> str | None:
        """What keeps this plan from continuing an earlier one. It may add datasets and methods."""
        for name, value in earlier["settings"].items():
            if self.settings.get(name) != value:
                return f"its {name} was {value}, not {self.settings.get(name)}"
        for kind, now in (("dataset", self.datasets), ("method", self.methods)):
            for name, fingerprint in earlier[f"{kind}s"].items():
                if now.get(name) != fingerprint:
                    return f"the {kind} '{name}' has changed" if name in now else f"it also has the {kind} '{name}'"
        return None


class Checkpoint:
    """Opening it refuses an output that holds anything but this experiment's results."""

    def __init__(self, output: Path, plan: Plan) -> None:
        self.output, self.path = output, output.with_name(output.name + ".checkpoint")
        self.records: dict[Key, Record] = {}
        self._written: set[str] = set()
        mend = f"Choose another file with -o, or delete {output.name} and {self.path.name} to start again."
        lines = self._read()
        for line in lines:
            if "format" in line:
                if line["format"] != FORMAT:
                    raise InputError(f"{self.path} is from a later release of mccstats. Upgrade to resume it.")
                if change := plan.change_from(line):
                    raise InputError(f"{output} belongs to another experiment: {change}. {mend}")
            elif "wrote" in line:
                self._written.add(line["wrote"])
            else:
                self.records[key_of(line)] = line
        if self._is_foreign():
            why = "has been edited since it was written" if lines else "exists and is not from this experiment"
            raise InputError(f"{output} {why}. Choose another file with -o, or move it away.")
        self.add([{"format": FORMAT, **asdict(plan)}])

    def _read(self) -> list[dict[str, Any]]:
        lines = []
        for text in self.path.read_bytes().splitlines() if self.path.exists() else ():
            with suppress(ValueError):  # a line that a kill cut short; that fit runs again
                lines.append(json.loads(text))
        if self.path.exists() and self.path.stat().st_size > 1 and not _is_checkpoint(lines):
            raise InputError(f"{self.path} is not a checkpoint. Move it away, or choose another file with -o.")
        return lines

    def _is_foreign(self) -> bool:
        return self.output.exists() and hashlib.sha256(self.output.read_bytes()).hexdigest() not in self._written

    def add(self, lines: Iterable[dict[str, Any]], *, sync: bool = False) -> None:
        """Each line starts with its line break, so that one cut short spoils no other."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write("".join("\n" + json.dumps(line) for line in lines).encode())
                if sync:
                    file.flush()
                    os.fsync(file.fileno())
        except OSError as error:
            raise OutputError(f"Cannot write {self.path}: {error.strerror}. Choose another place with -o.") from error

    def publish(self, content: bytes) -> None:
        """Write the results file."""
        if self._is_foreign():
            raise OutputError(f"{self.output} changed during the run. Move it away and run the same command again.")
        self.add([{"wrote": hashlib.sha256(content).hexdigest()}], sync=True)
        write_atomically(self.output, content)


def _is_checkpoint(lines: list[Any]) -> bool:
    shapes = ({"format"}, {"wrote"}, {"dataset", "method", "repeat", "fold"})
    fitting = all(isinstance(line, dict) and any(shape <= line.keys() for shape in shapes) for line in lines)
    return bool(lines) and fitting and "format" in lines[0]
