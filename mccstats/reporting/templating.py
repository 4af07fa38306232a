"""Rendering the Jinja2 templates. A file in the user's folder replaces the bundled one of its name."""

from collections.abc import Callable, Mapping
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from mccstats import __version__
from mccstats.display.words import count, listing
from mccstats.errors import InputError

# Inside the package once it is installed; beside it in a checkout, which Python prefers when it is started there.
TEMPLATES = next(folder for up in Path(__file__).parents[1:3] if (folder := up / "templates").is_dir())
_LATEX_MARKS = {"block": ("<%", "%>"), "variable": ("<<", ">>"), "comment": ("<#", "#>")}  # braces are LaTeX's own


def template_folder(template: str | PathLike[str] | None) -> Path | None:
    if template is None:
        return None
    names = ["custom.css", *sorted(f.name for f in TEMPLATES.iterdir() if f.name.endswith((".j2", ".css", ".js")))]
    if not any(Path(template, name).is_file() for name in names):
        raise InputError(f"--template: {template} must be a folder with {listing(names, len(names), 'or')} in it.")
    return Path(template).resolve()


@cache
def _environment(kind: str, folder: Path | None) -> Any:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    marks: dict[str, Any] = {}
    for part, (start, end) in _LATEX_MARKS.items() if kind == "tex" else ():
        marks |= {f"{part}_start_string": start, f"{part}_end_string": end}
    loader = FileSystemLoader([*([folder] if folder else []), TEMPLATES])
    environment = Environment(
        loader=loader,
        autoescape=kind == "html",
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **marks,
    )
    environment.filters |= {"kind": lambda block: type(block).__name__, "counted": count, "listing": listing}
    return environment


def render(
    name: str, folder: Path | None, filters: Mapping[str, Callable[..., Any]] | None = None, **values: Any
) -> str:
    """Fill in a template, from the user's `folder` if that has it.

    `name` ends in the kind of text and '.j2'. HTML is escaped automatically; any other kind needs a filter for that.
    """
    from jinja2 import TemplateError

    environment = _environment(name.split(".")[-2], folder)
    environment.filters |= filters or {}
    if folder:
        environment.cache.clear()  # a file there may be new
    try:
        return str(environment.get_template(name).render(version=__version__, **values))
    except (TemplateError, UnicodeError) as error:
        if folder is None:
            raise
        line = f", {getattr(error, 'name', '')}, line {n}" if (n := getattr(error, "lineno", None)) else ""
        raise InputError(
            f"--template {folder}{line}: {error}. Mend it, or delete the file to use the bundled one."
        ) from None
