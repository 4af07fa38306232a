"""Write small PDFs in Helvetica, with every text and rule at a known place."""

import re
from functools import cache
from pathlib import Path

import matplotlib

PROSE = "We trained each model on 70 percent of the rows and tested it on the other 30, ten times over."
TURNS = ["1 0 0 1 0 0", "0 1 -1 0 800 0", "-1 0 0 -1 800 800", "0 -1 1 0 0 800"]
_SIGNS = "<</Differences[50/minus 55/plusminus]>>/ToUnicode 6 0 R"
_AS_DIGITS = "begincmap 2 beginbfchar <32> <0032> <37> <0037> endbfchar endcmap"


@cache
def _widths(bold):
    metrics = Path(matplotlib.get_data_path(), "fonts/pdfcorefonts", "Helvetica-Bold.afm" if bold else "Helvetica.afm")
    found = re.findall(r"C (\d+) ; WX (\d+)", metrics.read_text())
    return {chr(int(code)): int(width) / 1000 for code, width in found} | {"±": 0.584}


def width(text, size=10, bold=False):
    return size * sum(_widths(bold)[character] for character in text)


def text(x, y, words, size=10, bold=False, mode=0):
    """`y` is the baseline, measured from the top of a page of 800 by 800 points."""
    font, codes = "B" if bold else "R", words.encode("cp1252").hex()
    return f"BT /{font} {size} Tf {mode} Tr {x:.2f} {800 - y:.2f} Td <{codes}> Tj ET"


def sign(x, y, digit):
    """A minus or a ± from a font that keeps them under the codes of 2 and 7, and says that they are those digits."""
    return f"BT /S 10 Tf {x:.2f} {800 - y:.2f} Td ({digit}) Tj ET"


def rule(left, top, right, bottom):
    return f"0.4 w {left:.2f} {800 - top:.2f} m {right:.2f} {800 - bottom:.2f} l S"


def rows_at(top, rows, left=100, step=70, **style):
    cells = [(row, column, cell) for row, line in enumerate(rows) for column, cell in enumerate(line) if cell]
    return [text(left + column * step, top + row * 13, cell, **style) for row, column, cell in cells]


def _stream(content):
    return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"


def pdf(*pages, turn=0, rotate=0):
    """Each page is a list of texts and rules. `turn` turns what is drawn, and `rotate` the page in a viewer."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/{}/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{7 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    objects += [font.format("Helvetica"), font.format("Helvetica-Bold")]
    objects += [font.format("Helvetica").replace("/WinAnsiEncoding", _SIGNS), _stream(_AS_DIGITS)]
    for page in pages:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 800]/Rotate {rotate}/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</R 3 0 R/B 4 0 R/S 5 0 R>>>>>>"
        )
        objects.append(_stream("\n".join([f"{TURNS[turn]} cm", *page])))
    content, places = "%PDF-1.4\n", ""
    for number, body in enumerate(objects, 1):
        places += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    ending = f"xref\n0 {size}\n0000000000 65535 f \n{places}trailer\n<</Size {size}/Root 1 0 R>>\n"
    return f"{content}{ending}startxref\n{len(content)}\n%%EOF\n".encode()
