"""Writing files so that a failure loses nothing, and commands so that the user's shell runs them."""

import os
import re
import shlex
import sys
import uuid
from collections.abc import Iterable
from pathlib import Path

from mccstats.errors import InputError, OutputError

_PLAIN_TO_CMD = re.compile(r"[\w.:/\\+-]+")


def check_target(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output path that is a folder or one of the inputs, under any name."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the output a file name.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is an input and will not be overwritten. Choose another output with -o.")


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file so that, whatever fails, it has either its old content or all of the new.

    Parameters
    ----------
    path : Path
        The file to write. Its folder is made if it is missing.
    content : bytes
        What the file is to hold.

    Examples
    --------
    >>> from pathlib import Path
    >>> from mccstats.compose import write_atomically
    >>> path = Path("notes", "seed.txt")
    >>> write_atomically(path, b"42")
    >>> path.read_text()
    '42'
    """
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror}. Choose another place with -o.") from error


def command_line(*words: object) -> str:
    """The words as they are typed on this system. cmd.exe knows only double quotes."""
    quote = _quoted_for_cmd if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _quoted_for_cmd(word: str) -> str:
    """`subprocess.list2cmdline` would leave '&', '<' and '|' bare, for cmd.exe to act on."""
    if _PLAIN_TO_CMD.fullmatch(word):
        return word
    escaped = re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""')  # backslashes count only before a quote
    return f'"{escaped}"'
