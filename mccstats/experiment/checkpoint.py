"""The record of finished fits, from which a run resumes.

A checkpoint is JSON Lines beside the results file. Lines are only ever added, and each is one of:

- {"format": 2, "settings": {…}, "datasets": {name: fingerprint}, "methods": {name: fingerprint}}: a run began;
- {"dataset", "method", "repeat", "fold", "plan", …}: a fit, where "plan" is a digest of all that it depends on,
  and "read" has the digest of each file that it may have read;
- {"wrote": SHA-256}: a file that this run made, and so may replace.

Format 1 has the same lines, with other fingerprints and no "plan".
"""

import hashlib
import json
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import IO, Any

from mccstats.errors import InputError, OutputError
from mccstats.experiment.format_1 import Format1
from mccstats.experiment.records import Key, Record, changed_files, key_of
from mccstats.files import write_atomically

FORMAT = 2
_LOCK_SECONDS = 1  # the workers of a killed run hold its lock a moment longer
_PLAN_DIGITS = 16


@dataclass(frozen=True, eq=False)
class Plan:
    """All that the scores depend on."""

    settings: dict[str, Any]
    datasets: dict[str, str]
    methods: dict[str, str]

    def of(self, record: Record) -> str | None:
        """A digest of the part of the plan that one fit depends on; None for a fit that is not in the plan."""
        dataset, method = self.datasets.get(record["dataset"]), self.methods.get(record["method"])
        return dataset and method and _digest(str(sorted(self.settings.items())), dataset, method)


@cache
def _digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:_PLAN_DIGITS]


def checkpoint_path(output: Path) -> Path:
    return output.with_name(output.name + ".checkpoint")


@contextmanager
def open_checkpoint(output: Path) -> Iterator["Checkpoint"]:
    """Open the checkpoint of a results file, locked against other runs until the block ends."""
    path, unused = checkpoint_path(output), False
    try:
        with ExitStack() as stack:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                file = _open_locked(path, output, stack)
            except OSError as error:
                raise _unwritable(path, error) from error
            try:
                yield Checkpoint(output, file)
            finally:
                unused = _is_open_as(path, file) and not path.stat().st_size
    finally:
        if unused:
            path.unlink(missing_ok=True)


def _open_locked(path: Path, output: Path, stack: ExitStack) -> IO[bytes]:
    """Open the checkpoint under a lock.

    Some network file systems have no locks. A run goes on there with a warning, since each fit is stored with its own
    plan.
    """
    import portalocker

    lock = portalocker.Lock(path, "a+b", timeout=_LOCK_SECONDS, check_interval=_LOCK_SECONDS / 10)
    try:
        return stack.enter_context(lock)
    except portalocker.AlreadyLocked:
        raise InputError(
            f"Another run is writing {output}. Wait for it, stop it, or choose another file with -o."
        ) from None
    except portalocker.LockException:
        warnings.warn(f"This file system cannot lock {path}. Start no other run that writes {output}.", stacklevel=2)
        return stack.enter_context(path.open("a+b"))


def _is_open_as(path: Path, file: IO[bytes]) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(file.fileno()))
    except FileNotFoundError:
        return False


def _unwritable(path: Path, error: OSError) -> OutputError:
    return OutputError(f"Cannot write {path}: {error.strerror}. Choose another place with -o.")


class Checkpoint:
    """An open checkpoint. `plans` has the line with which each earlier run began, and `records` their finished fits."""

    def __init__(self, output: Path, file: IO[bytes]) -> None:
        self.output, self.path, self._file = output, checkpoint_path(output), file
        self.plans: list[dict[str, Any]] = []
        self.records: list[Record] = []
        self.format_1 = Format1()
        self._written: set[str] = set()
        for line in self._read():
            if "format" in line:
                if line["format"] not in (1, FORMAT):
                    raise InputError(f"{self.path} is from a later release of mccstats. Upgrade to resume it.")
                self.plans.append(line)
                if line["format"] == 1:
                    self.format_1.datasets |= line["datasets"]
                    self.format_1.methods |= line["methods"]
            elif "wrote" in line:
                self._written.add(line["wrote"])
            elif "failure" not in line:
                (self.records if "plan" in line else self.format_1.records).append(line)

    def _read(self) -> list[dict[str, Any]]:
        lines, filled = [], False
        self._file.seek(0)
        for text in self._file:
            filled = filled or bool(text.strip())
            with suppress(ValueError):  # a line that a kill cut short; that fit runs again
                lines.append(json.loads(text))
        if filled and not _is_checkpoint(lines):
            raise InputError(f"{self.path} is not a checkpoint. Move it away, or choose another file with -o.")
        return lines

    def refuse_other_experiment(self, plan: Plan, *, continued: bool) -> None:
        """Refuse a plan that does not carry on the stored fits. `continued` says that it has a dataset of format 1."""
        if (self.records or self.format_1.records) and (change := self._change(plan, continued)):
            raise InputError(
                f"{self.output} belongs to another experiment: {change}. Choose another file with -o, "
                f"or delete {self.output.name} and {self.path.name} to start again."
            )

    def begin(self, plan: Plan) -> None:
        self.add([{"format": FORMAT, **asdict(plan)}])

    def _change(self, plan: Plan, continued: bool) -> str | None:
        """Say how the plan differs from the stored one, or None if they share the settings and a dataset."""
        last = self.plans[-1]
        for name, value in last["settings"].items():
            if plan.settings.get(name) != value:
                return f"its {name} was {value}, not {plan.settings.get(name)}"
        if continued or any(earlier["datasets"].items() & plan.datasets.items() for earlier in self.plans):
            return None
        if changed := [name for name in last["datasets"] if name in plan.datasets]:
            return f"the dataset '{changed[0]}' has changed, in its rows, its columns or its splits"
        return f"it is about other data, such as '{next(iter(last['datasets']))}'"

    def finished(self, plan: Plan) -> dict[Key, Record]:
        """Give the stored fits of this plan, except those that read a file which has changed since."""
        records = [record for record in self.records if record["plan"] == plan.of(record)]
        changed = changed_files(record.get("read", {}) for record in records)
        return {key_of(record): record for record in records if changed.isdisjoint(record.get("read", {}).items())}

    def refuse_foreign(self, path: Path) -> None:
        if self._is_foreign(path):
            edited = self._written and path == self.output
            why = "has been edited since it was written" if edited else "exists and is not from this experiment"
            raise InputError(f"{path} {why}. Choose another file, or move it away.")

    def _is_foreign(self, path: Path) -> bool:
        return path.exists() and hashlib.sha256(path.read_bytes()).hexdigest() not in self._written

    def add(self, lines: Iterable[dict[str, Any]], *, sync: bool = False) -> None:
        """Append lines. Each starts with its line break, so that one cut short spoils no other."""
        if not _is_open_as(self.path, self._file):
            raise OutputError(
                f"{self.path} was deleted or replaced during the run, so this run stops and writes nothing."
            )
        try:
            self._file.write("".join("\n" + json.dumps(line) for line in lines).encode())
            self._file.flush()
            if sync:
                os.fsync(self._file.fileno())
        except OSError as error:
            raise _unwritable(self.path, error) from error

    def publish(self, path: Path, content: bytes) -> None:
        """Write the results file or the predictions."""
        self.add([{"wrote": hashlib.sha256(content).hexdigest()}], sync=True)
        if self._is_foreign(path):
            raise OutputError(f"{path} changed during the run. Move it away and run the same command again.")
        write_atomically(path, content)


def _is_checkpoint(lines: list[Any]) -> bool:
    def fits(line: Any) -> bool:
        return isinstance(line, dict) and any(shape <= line.keys() for shape in shapes)

    shapes = ({"format"}, {"wrote"}, {"dataset", "method", "repeat", "fold"})
    return bool(lines) and all(map(fits, lines)) and "format" in lines[0]
