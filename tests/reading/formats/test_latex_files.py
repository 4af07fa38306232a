"""A paper in several files: in a folder or in an archive."""

import io
import tarfile
import zipfile

import pytest

from mccstats.errors import InputError
from mccstats.reading.formats.latex.find import tables_in_latex, tables_in_latex_archive, tables_in_latex_folder

PAPER = {
    "paper/main.tex": r"\documentclass{article}\usepackage{booktabs,own}\begin{document}\include{parts/results}",
    "paper/own.sty": r"\newcommand{\net}{Fern}\def\caption{\@dblarg}\def\toprule{x}",
    "paper/parts/results.tex": (
        r"\begin{table}\caption{F1}\begin{tabular}{lc}\toprule M & iris "
        r"\\\input rows \end{tabular}\end{table}"
    ),
    "paper/rows.tex": "\n\\net & 1 \\\\\nB & 2 & 3 \\\\\n",
    "paper/letter.tex": r"\documentclass{letter} Dear editor",
    "paper/unused.tex": r"\begin{tabular}{ll} a & b \\ c & d \end{tabular}",
}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return content.getvalue()


def tarred(files):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(f"./{path}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()


def test_a_folder_and_its_archives_read_alike(save, tmp_path):
    for path, text in PAPER.items():
        save(text, path)
    (table,) = tables_in_latex_folder("p", tmp_path)
    assert (table.number, table.caption, table.lines) == ("1", "F1", (1, 2, 3))
    assert table.rows == (("M", "iris", ""), ("Fern", "1", ""), ("B", "2", "3"))
    assert table.doubts == ("Line 3 of paper/rows.tex has 3 cells, and the header has 2.",)
    assert tables_in_latex_archive("p", zipped(PAPER)) == tables_in_latex_archive("p", tarred(PAPER)) == [table]
    assert tables_in_latex("main.tex", PAPER["paper/main.tex"], tmp_path / "paper/main.tex")[0].rows == table.rows


def test_without_a_main_file_each_file_is_read_once():
    files = {
        "a.tex": r"x & 1 \\ y & 2",
        "b.tex": r"\begin{tabular}{ll}\input{a}\end{tabular}",
        "c.tex": r"z & 3 \\ w & 4",
    }
    assert [table.rows[0] for table in tables_in_latex_archive("p", zipped(files))] == [("x", "1"), ("z", "3")]


@pytest.mark.parametrize("target", ["../outside", "{outside}", "link", "absent", "main"])
def test_an_input_from_outside_the_folder_is_not_read(save, target):
    outside = save(r"secret & 1 \\", "outside.tex")
    target = target.format(outside=outside)
    text = rf"\begin{{tabular}}{{lc}} D & A \\ x & 1 \\ \input{{{target}}}\end{{tabular}}"
    main = save(text, "paper/main.tex")
    (main.parent / "link.tex").symlink_to(outside)
    (table,) = tables_in_latex("main.tex", text, main)
    assert "secret" not in str(table.rows)
    assert table.doubts == (f"Line 1 takes in '{target}', which is not in the paper's folder.",)


def test_a_missing_input_is_named():
    (table,) = tables_in_latex("p", r"\begin{table}\caption{F1}\input{f1}\end{table}", None)
    assert (table.caption, len(table.doubts)) == ("F1", 1)
    with pytest.raises(InputError, match="takes in 'results', which is not in its folder"):
        tables_in_latex("p", r"\documentclass{article}\input{results}", None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped(PAPER)[:200], "cannot be unpacked"),
        (zipped({"a.csv": "1"}), "has no .tex file"),
        (zipped({"a.tex": " " * 20_000_001}), "bytes of LaTeX are more than"),
        (
            zipped({f"{i}.tex": rf"\documentclass{{a}}\input{{{i + 1}}}\input{{{i + 1}}}" for i in range(20)}),
            "inputs are more than",
        ),
    ],
)
def test_refusals(content, message):
    with pytest.raises(InputError, match=message):
        tables_in_latex_archive("p.zip", content)


def test_no_document_of_a_folder_loses_its_tables():
    def document(*scores, abstract=""):
        table = r"\begin{table}\caption{F1}\begin{tabular}{lc} M & iris \\ A & %s \end{tabular}\end{table}"
        return r"\documentclass{article}\begin{document}" + abstract + "".join(table % score for score in scores)

    abstract = r"\begin{abstract}We win.\end{abstract}"
    files = {
        "p/appendix.tex": document(2, 3, 4, abstract=abstract),
        "p/fern.tex": document(1, abstract=abstract),
        "p/notes.tex": document(1, 5),
    }
    found = [(table.number, table.rows[1][1]) for table in tables_in_latex_archive("p", zipped(files))]
    assert found == [("1", "1"), ("notes-2", "5"), ("appendix-1", "2"), ("appendix-2", "3"), ("appendix-3", "4")]
