"""Files are taken out of a folder of clones, which is never changed."""

import re
import subprocess
from pathlib import Path, PurePosixPath

DEEPEST = 3
LATEX_SUFFIXES = {".tex", ".ltx", ".sty", ".cls"}
INCLUDE = re.compile(rb"\\(?:input|include|subfile)\s*\{([^{}]+)\}")


class AbsentError(Exception):
    """The folder of clones lacks a repository, a commit or a file."""


def find_clones(folder: Path, depth: int = DEEPEST) -> dict[str, Path]:
    """Find the git directory of each `owner+name` in or below the folder, by its repository's name in lower case."""
    clones: dict[str, Path] = {}
    for child in _subfolders(folder) if depth else []:
        if "+" not in child.name:
            clones = find_clones(child, depth - 1) | clones
        elif git_directory := _git_directory(child, DEEPEST):
            clones[child.name.lower().removesuffix(".git").replace("+", "/", 1)] = git_directory
    return clones


def take_files(clone: Path, commit: str, paths: tuple[str, ...], target: Path) -> list[Path]:
    """Write the files or folders as they were at the commit, and return their new places.

    A LaTeX file comes with the repository's other LaTeX files, and with any file that one of them includes.
    """
    blobs = _blobs(clone, commit)
    for path in paths:
        names = [name for name in blobs if name == path or name.startswith(f"{path.rstrip('/')}/")]
        if not names or len(_copy(clone, blobs, names, target)) < len(names):
            raise AbsentError(f"the clone lacks {path}")
    if any(PurePosixPath(path).suffix in LATEX_SUFFIXES for path in paths):
        names = [name for name in blobs if PurePosixPath(name).suffix in LATEX_SUFFIXES]
        text = b"".join(_copy(clone, blobs, names, target))
        included = {PurePosixPath(name.decode(errors="replace").strip()).name for name in INCLUDE.findall(text)}
        _copy(clone, blobs, [name for name in blobs if PurePosixPath(name).name in included], target)
    return [target / path for path in paths]


def _subfolders(folder: Path) -> list[Path]:
    return sorted(child for child in folder.iterdir() if child.is_dir())


def _git_directory(folder: Path, depth: int) -> Path | None:
    if (folder / "HEAD").is_file() and (folder / "objects").is_dir():
        return folder
    below = (_git_directory(child, depth - 1) for child in (_subfolders(folder) if depth else []))
    return next(filter(None, below), None)


def _git(clone: Path, *arguments: str) -> bytes | None:
    done = subprocess.run(["git", f"--git-dir={clone}", *arguments], capture_output=True, check=False)
    return None if done.returncode else done.stdout


def _blobs(clone: Path, commit: str) -> dict[str, str]:
    """List the hash of each ordinary file by its path. Links, and paths that lead out of the tree, are left out."""
    listing = _git(clone, "ls-tree", "-r", "-z", commit)
    if listing is None:
        raise AbsentError(f"the clone lacks the commit {commit}")
    rows = (row.split("\t", 1) for row in listing.decode(errors="replace").split("\0") if row.startswith("100"))
    return {name: facts.split()[2] for facts, name in rows if {"", ".."}.isdisjoint(name.split("/"))}


def _copy(clone: Path, blobs: dict[str, str], names: list[str], target: Path) -> list[bytes]:
    """Write those of the named files that the clone holds, and return their contents."""
    contents = []
    for name in names:
        if (content := _git(clone, "cat-file", "blob", blobs[name])) is not None:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_bytes(content)
            contents.append(content)
    return contents
