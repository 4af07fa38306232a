"""The files that fits read, such as a method's settings. A fit stands only while they are unchanged."""

import hashlib
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

_WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
_NOT_INPUT = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[2]), "/proc", "/sys", "/dev")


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
    """This worker's."""
    return OpenedFiles()


def _is_input(name: str) -> bool:
    """Libraries and imported code count in a method's identity already."""
    path = Path(name).absolute()
    imported = any(part.endswith("-packages") or part == "__pycache__" for part in path.parts)
    return not imported and not any(map(path.is_relative_to, _NOT_INPUT))


def _digest(name: str) -> str:
    """Empty for a file that is not there, which a method may have looked for."""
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
