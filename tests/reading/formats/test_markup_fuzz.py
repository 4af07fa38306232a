"""A damaged document gives well-formed tables or an `InputError`. Set MCCSTATS_FUZZ for a longer hunt."""

import os
import random
import re
import zipfile
from io import BytesIO

import docx
import pytest
from test_latex_files import PAPER, tarred, zipped
from test_word import CELLS, add_table, saved

from mccstats.errors import InputError
from mccstats.reading.formats.latex.commands import SIGNATURES
from mccstats.reading.formats.latex.find import tables_in_latex, tables_in_latex_archive
from mccstats.reading.formats.markdown import tables_in_markdown
from mccstats.reading.formats.text import is_text_table, tables_in_text
from mccstats.reading.formats.word import tables_in_word

ROUNDS = int(os.environ.get("MCCSTATS_FUZZ", 60))
LATEX = r"""\newcommand{\r}[2][1]{$#2_{#1}$}\def\n#1/{N#1}\newcolumntype{C}[1]{>{\bf}p{#1}}\newif\ifa
\chapter{a}\renewcommand{\thetable}{\Roman{table}}\begin{table}\caption{F1 \cite{a}}\subfloat[a]{
\begin{tabular}{C{1cm}r@{.}l*{2}{S}}\toprule \multirow{2}{*}{M} & \multicolumn{2}{c}{\n a/} \\ \cmidrule(lr){1-2}
& \r{3} & \"o\makecell{1\\2} & \num{1.2(3)} \ifa 1\else 2\fi \\ \input{x} \end{tabular}}\end{table}
\begin{longtblr}[caption={b}]{cell{1}{1}={c=2}{}} a & \\ \endhead \SetCell[r=2]{c} 1 & 2^3 \end{longtblr}"""
MARKDOWN = """# T\nTable 1: F1\n\n| D | **A** |\n|--|--|\n| [x](u) | $1_{2} \\pm 3$<sub>4</sub> |\n```\n```
<table><caption>c</caption><tr><td rowspan=2 colspan=2>a<td><b>1</b></tr><tr><td>2<table><td>3</table></table>"""
TEXT = """Table 1: F1\na b\nM F1 AUC F1 AUC\nk NN 1.1 ± 2 2.2 (3) >3d 4.4\nTrees\nRF 1.1 2.2 - 4\n
Set   M    a     b\niris  RF   1.1   1.2\n      NB   1.1   OOM\nTable 2. MCC\n"""
PIECES = [*"&{}[]()<>|\\%$#~^_*-.0 \n\r\t\0²±", "\\\\", "  ", "9" * 30, "-1", "1.5", "<tr>", "<td>", "</table>", "<!"]
PIECES += [r"\begin", r"\end", r"\begin{tabular}", r"\end{tabular}", r"\def", r"\let", r"\fi", r"\iffalse", "#1"]
COMMANDS = [f"\\{name}" for name in SIGNATURES]


def damaged(text, rng):
    for _ in range(rng.randint(1, 5)):
        start = rng.randrange(len(text) + 1)
        end = start + rng.choice([0, 0, 1, 3, 12, 60])
        piece = rng.choice(["", rng.choice(PIECES), rng.choice(PIECES), rng.choice(COMMANDS), text[start:end] * 2])
        text = text[:start] + piece + text[end:]
    return text


def check(read, content):
    try:
        tables = read("paper", content)
    except InputError as error:
        assert "paper" in str(error)
        return
    except Exception as error:
        pytest.fail(f"{error!r} on {content!r}")
    assert len({table.number for table in tables}) == len(tables), content
    for table in tables:
        assert len(table.rows) == len(table.lines) and len(set(map(len, table.rows))) == 1, content
        assert all(table.rows[i][j] for i, j in table.bold), content


def claimed_text(name, text):
    return tables_in_text(name, text) if is_text_table(text) else []


@pytest.mark.parametrize(
    ("read", "sample"),
    [(tables_in_latex, LATEX), (tables_in_markdown, MARKDOWN), (claimed_text, TEXT)],
    ids=["LaTeX", "Markdown", "text"],
)
def test_damaged_text(read, sample):
    rng = random.Random(sample)
    assert len(read("paper", sample)) > 1
    for _ in range(ROUNDS):
        check(read, damaged(sample, rng))


def word_parts():
    document = docx.Document()
    document.add_paragraph("Table 1: F1", style="Caption")
    table = add_table(document, [("M", "a", "b"), ("x", "CELL", "2"), ("y", "1", "2")])
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 1).merge(table.cell(0, 2))
    archive = zipfile.ZipFile(BytesIO(saved(document)))
    parts = {name: archive.read(name) for name in archive.namelist()}
    parts["word/styles.xml"] = parts["word/stylesWithEffects.xml"] = b"<styles/>"
    return parts, parts["word/document.xml"].decode().replace("<w:r><w:t>CELL</w:t></w:r>", "".join(CELLS))


def test_damaged_word_markup():
    rng, (parts, xml) = random.Random(0), word_parts()
    places = list(re.finditer(r"""(?<=w:val=["'])[^"']*|<w:[^<>]*/>|<w:(tc|tr|p|r)>.*?</w:\1>""", xml))
    for _ in range(ROUNDS // 3):
        place = rng.choice(places)
        piece = rng.choice(["", place[0] * 2, "0", "-1", "9" * 30])
        check(tables_in_word, zipped(parts | {"word/document.xml": xml[: place.start()] + piece + xml[place.end() :]}))


def test_damaged_archives():
    rng = random.Random(0)
    word = zipped(word_parts()[0])
    samples = [
        (tables_in_latex_archive, zipped(PAPER)),
        (tables_in_latex_archive, tarred(PAPER)),
        (tables_in_word, word),
    ]
    for _ in range(ROUNDS):
        read, sample = rng.choice(samples)
        content = bytearray(sample)
        for _ in range(rng.randint(1, 4)):
            content[rng.randrange(len(content))] = rng.randrange(256)
        check(read, bytes(content))
