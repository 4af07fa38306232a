"""A `Document` as a PDF, through WeasyPrint."""

import contextlib
import io
import platform
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import matplotlib as mpl

from mccstats.errors import OutputError
from mccstats.reporting.document import Document
from mccstats.reporting.formats.html import render_html
from mccstats.reporting.outline import PRINT, Look, Outline
from mccstats.reporting.wording.worded import Worded

# Methods, limits and type size for page one: the first of these that fits is taken.
_FRONT_PAGES = [
    (10, None, 1.0),
    (8, None, 0.95),
    (6, None, 0.92),
    (4, None, 0.9),
    (3, None, 0.86),
    (2, 4, 0.82),
    (2, 2, 0.75),
]
_FONTS = {"STIXGeneral": "", "STIXGeneralBol": "font-weight: bold", "STIXGeneralItalic": "font-style: italic"}
_INSTALL_LINES = {
    "debian": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "fedora": "sudo dnf install pango",
    "arch": "sudo pacman -S pango",
    "alpine": "apk add pango",
    "suse": "sudo zypper install pango",
    "Darwin": "brew install pango",
    "Windows": "pacman -S mingw-w64-x86_64-pango (in the shell of MSYS2, from msys2.org)",
}


def pango_install_line() -> str:
    names = [platform.system()]
    with contextlib.suppress(OSError):
        release = platform.freedesktop_os_release()
        names += [release["ID"], *release.get("ID_LIKE", "").split()]
    return next((_INSTALL_LINES[name] for name in names if name in _INSTALL_LINES), "conda install pango")


def _typesetter(template: Path | None) -> Callable[[Document], Any]:
    """Lays a document out in the figures' own font, which matplotlib ships. Nothing else may be loaded."""
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            from weasyprint import CSS, HTML
            from weasyprint.text.fonts import FontConfiguration
            from weasyprint.urls import URLFetcher
    except OSError as error:
        raise OutputError(f"The PDF needs the Pango library. Install it with: {pango_install_line()}") from error
    folder, fonts = Path(mpl.get_data_path(), "fonts", "ttf"), FontConfiguration()
    faces = "".join(
        f'@font-face {{ font-family: STIXGeneral; src: url("{folder.as_uri()}/{name}.ttf"); {style} }}'
        for name, style in _FONTS.items()
    )
    sheet = CSS(string=faces, font_config=fonts)

    def typeset(document: Document) -> Any:
        page = HTML(
            string=render_html(document, template, for_print=True), url_fetcher=URLFetcher(allowed_protocols=["data"])
        )
        return page.render(font_config=fonts, stylesheets=[sheet])

    return typeset


def of_document(document: Document, template: Path | None) -> bytes:
    return bytes(_typesetter(template)(document).write_pdf())


def of_comparison(c: Worded, path: Path, look: Look) -> bytes:
    typeset = _typesetter(look.template)
    for most, most_limits, scale in _FRONT_PAGES:
        outline = Outline(c, PRINT, look, most, most_limits)
        if len(typeset(replace(outline.front_page(), scale=scale)).pages) == 1:
            break
    return bytes(typeset(replace(outline.document(), scale=scale)).write_pdf())
