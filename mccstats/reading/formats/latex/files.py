"""The files of one paper, in a folder or an archive. Nothing outside them is read."""

import io
import posixpath
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from mccstats.errors import InputError
from mccstats.limits import MAX_FILES, within
from mccstats.reading.formats.file import DAMAGED

MAX_SOURCE_BYTES = 20_000_000  # of all the files that are read for one paper
_SUFFIXES = (".tex", ".ltx", ".sty", ".cls", ".inc", ".tab", ".tbl", ".table", ".def", ".txt")
_MAY_BE_DATA = 1_000_000  # bytes, above which a .txt in an archive is no part of the paper
_MEND = "Give the file that has the table."


def within_source(name: str, size: int) -> None:
    within(size, MAX_SOURCE_BYTES, "bytes of LaTeX", name, _MEND)


def _decoded(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace")


class Folder:
    def __init__(self, name: str, folder: Path) -> None:
        self._name, self._folder = name, folder.resolve()

    def read(self, path: str) -> str | None:
        try:
            file = (self._folder / path).resolve()
            if not file.is_relative_to(self._folder) or not file.is_file():
                return None
            size = file.stat().st_size
            content = file.read_bytes() if size <= MAX_SOURCE_BYTES else b""
        except (OSError, ValueError, RuntimeError):  # also a null in the name, or a loop of links
            return None
        within_source(self._name, size)
        return _decoded(content)

    def paths(self) -> list[str]:
        paths = [file.relative_to(self._folder).as_posix() for file in self._folder.rglob("*.[tT][eE][xX]")]
        within(len(paths), MAX_FILES, "files", self._name, _MEND)
        return paths


class Archive:
    """The sources in a zip or tar file, held in memory. With no content, it has no files."""

    def __init__(self, name: str = "", content: bytes | None = None) -> None:
        self._name = name
        self._count = self._size = 0
        try:
            members = self._members(content) if content is not None else ()
            self._texts = {posixpath.normpath(path): _decoded(source) for path, source in members}
        except InputError:
            raise
        except (*DAMAGED, ValueError) as error:
            raise InputError(f"{name} cannot be unpacked ({error}). Unpack it, and give the folder.") from None

    def _members(self, content: bytes) -> Iterator[tuple[str, bytes]]:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as zipped:
                for entry in zipped.infolist():
                    if self._admit(entry.filename, entry.file_size):
                        with zipped.open(entry) as packed:
                            yield entry.filename, packed.read(entry.file_size)
            return
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as tar:
            for member in tar:
                if self._admit(member.name, member.size) and member.isfile() and (file := tar.extractfile(member)):
                    yield member.name, file.read()

    def _admit(self, path: str, size: int) -> bool:
        self._count += 1
        within(self._count, MAX_FILES, "files", self._name, _MEND)
        if not path.lower().endswith(_SUFFIXES) or (path.endswith(".txt") and size > _MAY_BE_DATA):
            return False
        self._size += size
        within_source(self._name, self._size)
        return True

    def read(self, path: str) -> str | None:
        return self._texts.get(posixpath.normpath(path))

    def paths(self) -> list[str]:
        return [path for path in self._texts if path.lower().endswith(".tex")]


Files = Folder | Archive  # whose paths have forward slashes, and start from the paper's folder
