"""The record of one fit, as a worker gives it and the checkpoint holds it.

Beside its scores it may have the predictions, and a digest of each file that was read, such as a method's settings.
The fit stands only while those files are unchanged.
"""

import base64
import hashlib
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from mccstats.arrays import Floats, Ints

Record = dict[str, Any]
Key = tuple[str, str, int, int]

_TYPES = {"rows": "<i4", "labels": "u1", "scores": "<f8"}

_WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
_NOT_INPUT = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[1]), "/proc", "/sys", "/dev")


def key_of(record: Record) -> Key:
    return record["dataset"], record["method"], record["repeat"], record["fold"]


def packed_predictions(rows: Ints, labels: Ints, scores: Floats | None) -> dict[str, str]:
    """The test rows' places, their predicted classes' places and their scores, each as Base64."""
    arrays = {"rows": rows, "labels": labels, "scores": np.empty(0) if scores is None else scores}
    return {name: base64.b64encode(values.astype(_TYPES[name]).tobytes()).decode() for name, values in arrays.items()}


def unpacked_predictions(packed: dict[str, str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Undo `packed_predictions`. The scores have a row for each test row, and no column if the method gave none."""
    rows, labels, scores = (np.frombuffer(base64.b64decode(packed[name]), kind) for name, kind in _TYPES.items())
    return rows, labels, scores.reshape(rows.size, -1)


class OpenedFiles:
    """Within `watching`, an audit hook notes each file that Python opens. A hook lasts as long as its process.

    `digests` has all that were read so far, since a method may read a file once and keep it for its later fits.
    """

    def __init__(self) -> None:
        self.digests: dict[str, str] = {}
        self._read: set[str] = set()
        self._written: set[str] = set()
        self._watching = False
        sys.addaudithook(self._note)

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and self._watching and not isinstance(arguments[0], int):
            path, _, flags = arguments
            (self._written if flags & _WRITING else self._read).add(os.fsdecode(path))

    @contextmanager
    def watching(self) -> Iterator[None]:
        self._watching = True
        try:
            yield
        finally:
            self._watching = False
            new = self._read - self._written - self.digests.keys()
            self.digests |= {path: _digest(path) for path in sorted(new) if _is_input(path)}


@cache
def opened_files() -> OpenedFiles:
    """Give this worker's one record of the files that its fits have opened."""
    return OpenedFiles()


def _is_input(name: str) -> bool:
    """Whether an opened file is data that a fit depends on.

    Libraries and imported code are not, since they count in a method's identity already.
    """
    path = Path(name).absolute()
    imported = any(part.endswith("-packages") or part == "__pycache__" for part in path.parts)
    return not imported and not any(map(path.is_relative_to, _NOT_INPUT))


def _digest(name: str) -> str:
    """Give a file's hash, or '' for one that is not there, which a method may have looked for."""
    try:
        if not Path(name).is_file():
            return ""
        with Path(name).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def changed_files(read: Iterable[Mapping[str, str]]) -> set[tuple[str, str]]:
    """Of the files and digests that fits noted, those that no longer match."""
    noted = {entry for digests in read for entry in digests.items()}
    now = {path: _digest(path) for path in {path for path, _ in noted}}
    return {(path, digest) for path, digest in noted if now[path] != digest}
