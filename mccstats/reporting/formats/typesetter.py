"""HTML to PDF through WeasyPrint, in this process or in a second one that gets ready meanwhile.

It imports nothing heavy until it is used, so that a command can start the second process before all else.
"""

import contextlib
import gc
import io
import os
import platform
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from mccstats.errors import OutputError

Typesetter = Callable[[str], Callable[[], bytes]]  # takes the HTML, and gives a function that waits for the PDF

_FONTS = [  # matplotlib ships them
    ("STIXGeneral", "font-family: STIXGeneral"),
    ("STIXGeneralBol", "font-family: STIXGeneral; font-weight: bold"),
    ("STIXGeneralItalic", "font-family: STIXGeneral; font-style: italic"),
    ("DejaVuSans", "font-family: 'DejaVu Sans'"),
    ("DejaVuSans-Bold", "font-family: 'DejaVu Sans'; font-weight: bold"),
    ("DejaVuSans", "font-family: Marks; unicode-range: U+25B2-25BD"),  # smaller triangles, with no box of their own
]
_REHEARSAL = (
    "<table style='font-family: STIXGeneral'><td>a <b>b</b></table><b style='font-family: DejaVu Sans'>c</b>"
    "<svg width='9' height='9' font-family='DejaVu Sans'><path d='M0 0H9'/><text>d</text></svg>"
)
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


def _load() -> Callable[[str], bytes]:
    """Load WeasyPrint and the report's fonts, and return a function from HTML to PDF that fetches nothing else."""
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            from weasyprint import CSS, HTML
            from weasyprint.text.fonts import FontConfiguration
            from weasyprint.urls import URLFetcher
    except OSError as error:
        raise OutputError(f"The PDF needs the Pango library. Install it with: {pango_install_line()}") from error
    matplotlib = find_spec("matplotlib")  # without importing it
    assert matplotlib and matplotlib.origin
    folder, fonts = Path(matplotlib.origin).with_name("mpl-data") / "fonts" / "ttf", FontConfiguration()
    faces = (f'@font-face {{ src: url("{folder.as_uri()}/{name}.ttf"); {face} }}' for name, face in _FONTS)
    sheet = CSS(string="".join(faces), font_config=fonts)

    def to_pdf(html: str) -> bytes:
        page = HTML(string=html, url_fetcher=URLFetcher(allowed_protocols=["data"]))
        return bytes(page.write_pdf(font_config=fonts, stylesheets=[sheet]))

    return to_pdf


def in_this_process(html: str) -> Callable[[], bytes]:
    return lambda: _load()(html)


@contextlib.contextmanager
def second_process() -> Iterator[Typesetter]:
    """A typesetter for one PDF. Further ones, and one that it fails on, are set in this process.

    It is a new interpreter on this module: nothing is forked, and the caller's script is not run again.
    """
    process = None
    if (os.cpu_count() or 1) > 1 and "weasyprint" not in sys.modules:
        with contextlib.suppress(OSError):
            command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    if process is None:
        yield in_this_process
        return
    with process:
        try:
            yield partial(_hand_over, process)
        finally:
            process.kill()


def _hand_over(process: "subprocess.Popen[bytes]", html: str) -> Callable[[], bytes]:
    source, result = process.stdin, process.stdout
    assert source and result
    if source.closed:
        return in_this_process(html)
    with contextlib.suppress(OSError), source:
        source.write(html.encode())

    def wait() -> bytes:
        pdf = result.read()
        return pdf if pdf.rstrip().endswith(b"%%EOF") else in_this_process(html)()

    return wait


def _serve() -> None:
    gc.disable()  # it lives for one document, whose boxes are all needed to the end
    to_pdf = _load()
    to_pdf(_REHEARSAL)
    with os.fdopen(sys.stdout.fileno(), "wb") as out:  # closing it lets the caller go on at once
        out.write(to_pdf(sys.stdin.buffer.read().decode()))


if __name__ == "__main__":
    _serve()
