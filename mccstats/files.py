"""Writing files so that a failure loses nothing."""

import os
import uuid
from collections.abc import Iterable
from pathlib import Path

from mccstats.errors import InputError, OutputError


def check_target(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output path that is a folder or one of the inputs, under any name."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the output a file name.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is an input and will not be overwritten. Choose another output with -o.")


def write_atomically(path: Path, content: bytes) -> None:
    """Leave `path` with either its old content or all of the new."""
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
