"""Runs the examples of the docs.

A block with a file name after its language is saved under that name. Python blocks run in order, and so do shell
blocks unless a word follows 'sh'. A block that prints or compares must be followed by one marked 'output', each
part of which, between any '…', must be in what it printed.
"""

import inspect
import re
import shlex
import shutil
import sys

import pytest
from helpers import ROOT

import mccstats as ms
from mccstats.cli.flags import _FLAGS
from mccstats.comparison import CompareKeywords

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")


def blocks(name):
    return re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", (ROOT / "docs" / name).read_text(encoding="utf-8"), re.M | re.S)


WITH_EXAMPLES = ["../README.md", *(page.name for page in PAGES if "```python" in page.read_text(encoding="utf-8"))]


@pytest.mark.parametrize("page", WITH_EXAMPLES)
def test_examples_run(page, cli, save, capsys, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.setattr(sys, "path", sys.path.copy())
    names, printed, unchecked = {}, "", None
    for language, tag, text in blocks(page):
        if tag == "output":
            assert not [part for part in text.split("…") if " ".join(part.split()) not in " ".join(printed.split())], (
                printed
            )
            unchecked = None
            continue
        assert not unchecked, f"No output is shown for:\n{unchecked}\n{printed}"
        if "." in tag:
            save(text, tag)
        elif language == "python":
            exec(text, names)
            printed, unchecked = capsys.readouterr().out, "print(" in text and text
        elif not tag:
            printed, unchecked = "", "mccstats compare" in text and text
            for line in text.splitlines():
                code, out, error = cli(*shlex.split(line)[1:])
                assert code == 0, (line, out, error)
                printed += out
    assert not unchecked, f"No output is shown for:\n{unchecked}\n{printed}"


@pytest.mark.parametrize(
    ("name", "text"), [(tag, text) for _, tag, text in blocks("input.md") if tag], ids=lambda x: x[:14]
)
def test_each_layout_is_read(name, text, save):
    results = ms.read_results(save(text, name))
    assert len(results.methods) == (1 if name in ("A_accuracy.csv", "predictions.csv") else 2)
    assert set(results.datasets) <= {"glass", "yeast", "data"}


def test_the_reference_names_every_flag_public_name_and_table():
    text = REFERENCE + (ROOT / "docs" / "tests.md").read_text(encoding="utf-8")
    assert not [flag for flag in _FLAGS if f"`--{flag.replace('_', '-')}`" not in text]
    assert not [name for name in ms.__all__ if f"`{name}" not in text]
    c = ms.compare(ROOT / "examples" / "results.csv")
    rows = re.findall(r"^\| (`.*`) \| ([\w, ]+) \|$", REFERENCE.partition("| Table |")[2], re.M)
    listed = {name: columns.split(", ") for names, columns in rows for name in re.findall(r"\w+", names)}
    assert c.tables().keys() <= listed.keys()
    assert not [name for name, columns in listed.items() if not set(columns) <= set(getattr(c, name))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^#)]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text(encoding="utf-8").lower()


def test_public_functions_spell_out_their_keywords():
    public = [getattr(ms, name) for name in ms.__all__]
    public += [getattr(module, name) for module in (ms.metrics, ms.studies, ms.compose) for name in module.__all__]
    signatures = {f.__name__: inspect.signature(f).parameters for f in public if inspect.isfunction(f)}
    hidden = [name for name, own in signatures.items() if any(p.kind is p.VAR_KEYWORD for p in own.values())]
    assert not hidden
    assert set(signatures["check"]) == set(signatures["compare"]) == {"results", *CompareKeywords.__annotations__}
    assert set(signatures["compare"]) == {"results", *_FLAGS}
