"""LaTeX, Markdown, Excel, figures and templates."""

import getpass
import shutil
import subprocess

import matplotlib as mpl
import openpyxl
import pytest
from helpers import ODD_NAMES, TABLE5, make_results
from markdown_it import MarkdownIt
from matplotlib.figure import Figure
from pypdf import PdfReader

import mccstats as ms

NAMES = [*ODD_NAMES, r"\input{x}", "[a]|b", "*x* `y`", "é--β~^#", "模型"]


@pytest.fixture(scope="module")
def odd():
    return ms.compare(make_results(50, NAMES, folds=2))


def text_of(pdf):
    return " ".join(page.extract_text() for page in PdfReader(pdf).pages)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("main", ["tables", "paper"])
def test_latex_compiles_alone_and_in_a_paper(odd, tmp_path, main):
    ms.write_report(odd, tmp_path / "tables.tex")
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}"
    (tmp_path / "paper.tex").write_text(preamble + r"\begin{document}\input{tables}The end.\end{document}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", main], cwd=tmp_path, capture_output=True
    )
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-800:]
    assert r"Overfull \hbox" not in log
    text = text_of(tmp_path / f"{main}.pdf").replace(" ", "")
    for shown in ("<b>x</b>", "&c%", "input{x}", "[a]|b", "[U+6A21]", f"{odd.ranking['mean'][0]:.3f}"):
        assert shown in text
    assert ("Theend." in text) == (main == "paper")


def test_markdown_keeps_names_as_text(odd, tmp_path):
    ms.write_report(odd, tmp_path / "x.md", title="<i>Mine</i>")
    tokens = MarkdownIt("js-default", {"html": True}).parse((tmp_path / "x.md").read_text(encoding="utf-8"))
    parts = [child for token in tokens for child in token.children or ()]
    assert {part.type for part in parts} == {"text", "strong_open", "strong_close"}
    assert {*NAMES, "<i>Mine</i>"} <= {part.content for part in parts}


def test_a_workbook_has_numbers_in_full_and_no_formula(odd, tmp_path):
    ms.write_report(odd, tmp_path / "x.xlsx")
    book = openpyxl.load_workbook(tmp_path / "x.xlsx")
    rows = list(book["ranking"].iter_rows(min_row=2))
    assert [(row[0].value, row[0].data_type) for row in rows] == [(name, "s") for name in odd.methods]
    assert [row[1].value for row in rows] == pytest.approx(list(odd.ranking["mean"]), rel=1e-14)
    assert book["findings"]["B3"].value == odd.headline


def test_figures_as_files(cli, tmp_path):
    assert cli("report", TABLE5, "--figures", "f", "-o", "my-matrix.png", "-o", "cd.svg")[0] == 0
    names = {"ranks", "matrix", "simplex", "differences-2", "differences-3", "by-source", "bins", "windows", "trend"}
    names |= {"leaders", "profile"}
    assert {path.name for path in (tmp_path / "f").iterdir()} == {f"{name}.pdf" for name in names}
    assert "SVM-imba" in text_of(tmp_path / "f" / "ranks.pdf")
    assert (tmp_path / "my-matrix.png").read_bytes().startswith(b"\x89PNG")
    assert "Mean rank" in (tmp_path / "cd.svg").read_text()
    code, _, error = cli("report", TABLE5, "--reference", "SVM-imba", "-o", "matrix.svg")
    assert (code, "no figure 'matrix'" in error) == (2, True)


@pytest.mark.parametrize("name", ["ranks", "matrix", "differences", "simplex", "bins", "windows", "trend"])
def test_figures_on_the_users_axes(name):
    c, before = ms.compare(make_results(methods=["$x^$", "B"])), dict(mpl.rcParams)
    left, right = Figure().subplots(1, 2)
    assert getattr(ms, f"plot_{name}")(c, ax=right) is right
    right.figure.draw_without_rendering()
    assert (left.has_data(), right.has_data()) == (False, True)
    assert dict(mpl.rcParams) == before
    with pytest.raises(ms.InputError, match="This figure needs"):
        getattr(ms, f"plot_{name}")(ms.compare(make_results(methods="A").drop(columns="imbalance_ratio")), left)


def test_templates(cli, save, tmp_path):
    results = save(make_results(1).to_csv(index=False))
    save("h1 { color: teal }", "look/custom.css")
    assert cli("report", results, "--template", "look", "-o", "a.html")[0] == 0
    assert "color: teal" in (tmp_path / "a.html").read_text()
    save("<h1>{{ document.title }}</h1>", "look/report.html.j2")
    assert cli("report", results, "--template", "look", "--title", "A & B", "-o", "b.html")[0] == 0
    assert (tmp_path / "b.html").read_text() == "<h1>A &amp; B</h1>"
    save("\n{% if %}", "broken/report.html.j2")
    assert "report.html.j2, line 2" in cli("report", results, "--template", "broken", "-o", "c.html")[2]
    assert cli("report", results, "--template", "nowhere", "-o", "c.html")[0] == 2


def test_a_pdf_is_anonymous(save, tmp_path):
    facts = save("dataset,group\nd0,x\n", "secret/facts.csv")
    save("p { color: black }", "secret/custom.css")
    results = save(make_results(1).to_csv(index=False), "secret/results.csv")
    ms.write_report(results, tmp_path / "x.pdf", datasets=facts, template=tmp_path / "secret")
    reader = PdfReader(tmp_path / "x.pdf")
    everything = (
        text_of(tmp_path / "x.pdf") + str(reader.metadata) + str([page.get("/Annots") for page in reader.pages])
    )
    assert "facts.csv" in everything
    assert not [word for word in ("secret", tmp_path.name, getpass.getuser(), "/Author", "Date") if word in everything]
