"""What a reader sees of a Word paragraph or cell, with all tracked changes accepted."""

from collections.abc import Iterable
from typing import Any

from mccstats.reading.formats.cell import Cell, CellText, Style

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
UNSEEN = {FALLBACK, f"{W}del", f"{W}moveFrom"}

_SKIPPED = {*UNSEEN, f"{W}txbxContent", f"{W}pPr", f"{W}rPr", f"{W}tcPr"}
_CHARACTERS = {f"{W}tab": " ", f"{W}br": " ", f"{W}cr": " ", f"{W}noBreakHyphen": "-"}
_SCRIPTS = {"subscript": "_", "superscript": "^", f"{_M}sub": "_", f"{_M}sup": "^"}
# The signs of the Symbol font that differ from ASCII and matter in a table. Word stores them from U+F000 on.
_SYMBOL_FONT = {0xB1: "±", 0x2D: "−", 0xB4: "×", 0xA3: "≤", 0xB3: "≥", 0xAD: "↑", 0xAF: "↓", 0xB7: "•", 0xBB: "≈"}
_SYMBOL_FONT |= dict(zip(range(ord("a"), ord("z") + 1), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True)) | {ord("D"): "Δ"}
_FROM_SYMBOL_FONT = {0xF000 + code: _SYMBOL_FONT.get(code, chr(code)) for code in range(0x20, 0x100)}
_LONGEST_CHAIN = 20  # of styles that are based on each other


def value(element: Any, path: str) -> str | None:
    """The value of a property such as 'tcPr/gridSpan': None if it is absent, and '' if it has none."""
    found = element.find("/".join(W + step for step in path.split("/")))
    return None if found is None else found.get(f"{W}val", "")


def _is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


class WordText:
    def __init__(self, styles: Any) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
        self._inherited: dict[tuple[str | None, str], str | None] = {}

    def style_name(self, paragraph: Any) -> str:
        return self._of_style(value(paragraph, "pPr/pStyle"), "name") or ""

    def _of_style(self, key: str | None, path: str) -> str | None:
        if (key, path) not in self._inherited:
            style, found = self._styles.get(key), None
            for _ in range(_LONGEST_CHAIN):
                if style is None or (found := value(style, path)) is not None:
                    break
                style = self._styles.get(value(style, "basedOn"))
            self._inherited[key, path] = found
        return self._inherited[key, path]

    def read(self, paragraphs: Iterable[Any]) -> Cell:
        text, doubt = CellText(), ""
        for paragraph in paragraphs:
            self._size: str | None = None
            self._paragraph_style = value(paragraph, "pPr/pStyle")
            self._walk(paragraph, text, Style())
            text.add(" ", Style())
            if next(paragraph.iter(f"{W}object"), None) is not None:
                doubt = "has an embedded object, such as an old equation, whose text cannot be read"
        return Cell(str(text), text.bold, doubt=doubt)

    def _walk(self, parent: Any, text: CellText, style: Style) -> None:
        for element in parent:
            tag = element.tag
            if tag in (f"{W}t", f"{_M}t"):
                text.add((element.text or "").translate(_FROM_SYMBOL_FONT), style)
            elif tag in _CHARACTERS:
                text.add(_CHARACTERS[tag], style)
            elif tag == f"{W}sym":
                text.add(_symbol(element), style)
            elif tag in (f"{W}r", f"{_M}r"):
                self._run(element, text, style)
            elif tag == f"{_M}d":
                opening, closing = (element.find(f"{_M}dPr/{_M}{edge}Chr") for edge in ("beg", "end"))
                text.add("(" if opening is None else opening.get(f"{_M}val", ""), style)
                self._walk(element, text, style)
                text.add(")" if closing is None else closing.get(f"{_M}val", ""), style)
            elif tag not in _SKIPPED:
                text.add("/" if tag == f"{_M}den" else "", style)
                if tag in (f"{_M}e", f"{_M}oMath"):
                    text.seam()
                self._walk(element, text, style._replace(script=_SCRIPTS.get(tag, style.script)))

    def _run(self, run: Any, text: CellText, style: Style) -> None:
        """Word cuts a number into runs at will, so only a change of size or height parts two numbers."""
        settings = run.find(f"{W}rPr")
        own = {} if settings is None else {setting.tag: setting.get(f"{W}val", "") for setting in settings}

        def setting(name: str) -> str | None:
            inherited = (self._of_style(key, f"rPr/{name}") for key in (own.get(f"{W}rStyle"), self._paragraph_style))
            return next((found for found in (own.get(W + name), *inherited) if found is not None), None)

        if any(_is_on(setting(name)) for name in ("vanish", "strike", "dstrike")):
            return
        size = f"{setting('sz')} {setting('position')}"
        if size != self._size:
            text.seam()
        self._size = size
        maths = run.find(f"{_M}rPr/{_M}sty") if run.tag == f"{_M}r" else None
        bold = _is_on(setting("b")) or (maths is not None and maths.get(f"{_M}val") in ("b", "bi"))
        self._walk(run, text, Style(bold, _SCRIPTS.get(setting("vertAlign") or "", style.script)))


def _symbol(element: Any) -> str:
    try:
        code = int(element.get(f"{W}char", ""), 16) | 0xF000
    except ValueError:
        return "?"
    return _FROM_SYMBOL_FONT.get(code, "?") if element.get(f"{W}font") == "Symbol" else "•"
