"""Tables in Word files."""

import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from mccstats.errors import InputError
from mccstats.reading.formats.word import is_word, tables_in_word


def saved(document):
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def add_table(document, rows=(("D", "A"), ("x", "1"))):
    table = document.add_table(len(rows), len(rows[0]))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            if text:
                cell.text = text
    return table


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def maths(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


CELLS = {
    run("8") + run("4.1", "<w:b w:val='0'/>"): ("84.1", False),
    run("84.1", "<w:b/>") + run(" ± 1"): ("84.1 ± 1", True),
    run("84.1", "<w:rStyle w:val='Strong'/>"): ("84.1", True),
    run("84.1") + run("1.4", "<w:vertAlign w:val='subscript'/>"): ("84.1_{1.4}", False),
    run("84.1") + run("2", "<w:vertAlign w:val='superscript'/>"): ("84.1^{2}", False),
    run("84.1") + run("14", "<w:sz w:val='12'/>"): ("84.1 14", False),
    run("F") + run("1", "<w:vertAlign w:val='subscript'/>"): ("F1", False),
    run("8") + f"<w:del>{run('3')}</w:del><w:ins>{run('4')}</w:ins>" + run("9", "<w:vanish/>"): ("84", False),
    "<w:r><w:noBreakHyphen/><w:t>1</w:t><w:sym w:font='Symbol' w:char='F0B1'/><w:t>2</w:t></w:r>": ("-1±2", False),
    "<w:r><w:t>1</w:t><w:br/><w:t>2</w:t></w:r>": ("1 2", False),
    f"<m:oMath><m:sSub><m:e>{maths('84')}</m:e><m:sub>{maths('1')}</m:sub></m:sSub></m:oMath>": ("84_{1}", False),
    f"<m:oMath>{maths('84')}<m:d><m:e>{maths('1')}</m:e></m:d></m:oMath>": ("84(1)", False),
}


def test_a_cell_is_what_word_shows():
    document = docx.Document()
    for row, xml in zip(add_table(document, [("x", "")] * len(CELLS)).rows, CELLS, strict=True):
        row.cells[1]._tc.append(parse_xml(f"<w:p {nsdecls('w', 'm')}>{xml}</w:p>"))
    assert is_word(saved(document))
    (table,) = tables_in_word("p.docx", saved(document))
    assert [(row[1], (i, 1) in table.bold) for i, row in enumerate(table.rows)] == list(CELLS.values())


def test_merged_cells_a_deleted_row_and_an_object():
    document = docx.Document()
    table = add_table(document, [("M", "iris", ""), ("", "a", "b"), ("old", "0", "0"), ("x", "1", "2")])
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 1).merge(table.cell(0, 2))
    table.rows[2]._tr.get_or_add_trPr().append(parse_xml(f"<w:del {nsdecls('w')}/>"))
    table.cell(3, 2).paragraphs[0].add_run()._r.append(parse_xml(f"<w:object {nsdecls('w')}/>"))
    (found,) = tables_in_word("p.docx", saved(document))
    assert found.rows == (("M", "iris", "iris"), ("M", "a", "b"), ("x", "1", "2"))
    assert found.doubts[0].startswith("Row 3 has an embedded object")


@pytest.mark.parametrize(
    ("parts", "labels"),
    [
        (["Table 3: MCC", None, "Table 4. F1", None], [("3", "MCC"), ("4", "F1")]),
        ([None, "Table 3: MCC", "", None, "Table 4. F1"], [("3", "MCC"), ("4", "F1")]),
        (["Table S1", "MCC", None, "Table 4 shows more.", None], [("S1", "MCC"), ("2", "")]),
    ],
)
def test_captions(parts, labels):
    document = docx.Document()
    for part in parts:
        if part is None:
            add_table(document)
        else:
            document.add_paragraph(part)
    assert [(table.number, table.caption) for table in tables_in_word("p.docx", saved(document))] == labels


def test_refusals(monkeypatch):
    content = saved(docx.Document())
    with pytest.raises(InputError, match="cannot be read as a Word file"):
        tables_in_word("p.docx", content[:-100])
    monkeypatch.setattr("mccstats.reading.formats.word.MAX_WORD_TEXT_BYTES", 1_000)
    with pytest.raises(InputError, match="bytes of unpacked text are more than"):
        tables_in_word("p.docx", content)


def test_an_archive_that_holds_a_word_file_is_not_one():
    letter, content = saved(docx.Document()), io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("letter.docx", letter)
    assert not is_word(content.getvalue())
    assert is_word(letter[:-100])
