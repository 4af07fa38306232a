"""A file's bytes, and its text for the formats that are text."""

import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from mccstats.errors import InputError
from mccstats.limits import MAX_BYTES, within

HEAD = 50_000  # characters by which a format of text is recognised
DAMAGED = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)
# Each of these codecs passes over a byte order mark.
_CODECS = {"utf-8": "utf-8-sig", "utf-16le": "utf-16", "utf-16be": "utf-16", "utf-32le": "utf-32", "cp1252": "cp1252"}


@dataclass
class File:
    """A file that is held in memory. It has a `path` only where these very bytes lie on disk.

    A format adds to `notes` a sentence on each part of the file that it leaves out.
    """

    name: str
    content: bytes
    path: Path | None = None
    is_dataset: bool = False
    notes: set[str] = field(default_factory=set)

    @property
    def suffix(self) -> str:
        return Path(self.name.casefold().removesuffix(".gz")).suffix

    @cached_property
    def encoding(self) -> str:
        """The encoding is that of the byte order mark, else UTF-8 if the bytes are valid in it, else Windows-1252."""
        if self.content.isascii():
            return "utf-8"
        from bs4 import UnicodeDammit

        found = UnicodeDammit(self.content, user_encodings=["utf-8", "cp1252"])
        if found.contains_replacement_characters or found.original_encoding not in _CODECS:
            raise self._not_text()
        return _CODECS[found.original_encoding]

    @cached_property
    def head(self) -> str:
        """Give the start of the text. A file that is no text is refused."""
        head = io.TextIOWrapper(io.BytesIO(self.content), self.encoding).read(HEAD)
        if "\0" in head:
            raise self._not_text()
        return head

    def text(self, most_bytes: int) -> str:
        within(len(self.content), most_bytes, "bytes", self.name, "Save the table as CSV.")
        return io.TextIOWrapper(io.BytesIO(self.content), self.encoding).read()

    def _not_text(self) -> InputError:
        return InputError(f"{self.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as 'CSV UTF-8'.")


def gunzipped(name: str, content: bytes) -> bytes:
    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(content)) as file:
            while block := file.read(2**24):
                unpacked.write(block)
                if unpacked.tell() > MAX_BYTES:
                    raise InputError(f"{name} unpacks to more than the limit of {MAX_BYTES:,} bytes. Split it.")
    except DAMAGED as error:
        raise InputError(f"{name} cannot be unpacked ({error}). Check that it was saved in full.") from None
    return unpacked.getvalue()
