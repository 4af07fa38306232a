"""The corpus's entries keep to their schema, and its scorer tells the outcomes apart."""

import math
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.corpus.__main__ import main, summary
from benchmarks.corpus.entries import Entry, load_entries
from benchmarks.corpus.scoring import Outcome, score_entries

FILES = {
    "clear.csv": "dataset,method,f1\nglass,A,0.6\nglass,B,0.5\nyeast,A,0.8\nyeast,B,0.7\n",
    "unclear.csv": "Veri,Yöntem,mcc\nalder,oak,0.6\nalder,elm,0.8\nbirch,oak,0.8\nbirch,elm,0.4\n",
    "words.csv": "name,colour\nalder,green\nbirch,white\n",
    "paper/main.tex": "\\documentclass{article}\\begin{document}\n\\input{tables/scores}\n\\end{document}\n",
    "paper/tables/scores.tex": (
        "\\begin{table}\\caption{F1 of each method.}\\begin{tabular}{lrr}\n"
        "Dataset & SVM & RF \\\\\nglass & 0.6 & 0.5 \\\\\nyeast & 0.8 & 0.7 \\\\\n\\end{tabular}\\end{table}\n"
    ),
}


@pytest.fixture(scope="module")
def clones(tmp_path_factory):
    return tmp_path_factory.mktemp("clones")


@pytest.fixture(scope="module")
def entry(clones):
    """Make a clone and a bare clone of a tiny repository, and give the entry of its clear file."""
    clone = clones / "Some+One"
    for name, text in FILES.items():
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        (clone / name).write_text(text, encoding="utf-8")
    git = ["git", "-C", str(clone), "-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Add"], ["clone", "--bare", ".", "../more/some+bare/git"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    (clone / "clear.csv").write_text("changed since the commit")
    return Entry("tiny", "some/one", commit, "clear.csv", "botany", "en", 2, 1, [], {"F": {"a": 0.7, "b": 0.6}}, [])


def test_entries_keep_to_the_schema():
    for entry in load_entries():
        assert re.fullmatch(r"[\w.-]+/[\w.-]+", entry.repository), entry.id
        assert re.fullmatch(r"[0-9a-f]{40}", entry.commit), entry.id
        assert all(isinstance(text, str) and text for text in (entry.id, entry.field, entry.language)), entry.id
        assert entry.paths and not any(path.startswith("/") for path in entry.paths), entry.id
        assert isinstance(entry.table, str | None) and isinstance(entry.page, int | None), entry.id
        assert isinstance(entry.levels, list) and len(entry.levels) != 1, entry.id
        assert isinstance(entry.traps, list) and len(entry.metrics) <= 4, entry.id
        for means in entry.metrics.values():
            assert entry.n_datasets >= 1 and entry.n_resamples >= 1, entry.id
            assert 2 <= len(means) <= 30 and all(map(math.isfinite, means.values())), entry.id
            assert entry.n_methods is None or entry.n_methods > len(means), entry.id


def test_ids_are_unique():
    assert [name for name, count in Counter(entry.id for entry in load_entries()).items() if count > 1] == []


@pytest.mark.parametrize(
    ("changes", "outcome"),
    [
        ({}, Outcome.RIGHT),
        ({"repository": "some/bare"}, Outcome.RIGHT),
        ({"metrics": {"AUC": {"a": 0.9, "b": 0.8}, "F": {"b": 60, "a": 70}}}, Outcome.RIGHT),
        ({"path": "paper/main.tex", "table": "1"}, Outcome.RIGHT),
        ({"path": "words.csv", "metrics": {}}, Outcome.RIGHT),
        ({"path": "unclear.csv"}, Outcome.OFFERED),
        ({"path": "unclear.csv", "n_datasets": 3}, Outcome.REFUSED),
        ({"path": "words.csv"}, Outcome.REFUSED),
        ({"path": "paper/main.tex", "table": "2"}, Outcome.REFUSED),
        ({"metrics": {"F": {"a": 0.7, "b": 0.601}}}, Outcome.MISREAD),
        ({"metrics": {"F": {"a": 0.7, "b": 0.7}}}, Outcome.MISREAD),
        ({"metrics": {}}, Outcome.MISREAD),
        ({"n_methods": 3}, Outcome.MISREAD),
        ({"n_datasets": 1}, Outcome.MISREAD),
        ({"levels": ["10%", "50%"]}, Outcome.MISREAD),
        ({"repository": "no/one"}, Outcome.ABSENT),
        ({"commit": "0" * 40}, Outcome.ABSENT),
        ({"path": "gone.csv"}, Outcome.ABSENT),
    ],
)
def test_outcomes(clones, entry, changes, outcome):
    (score,) = score_entries([replace(entry, **changes)], clones)
    assert score.outcome is outcome, score.detail


def test_absent_entries_are_counted_apart(clones, entry):
    scores = list(score_entries([entry, replace(entry, repository="no/one")], clones))
    assert "| Results files | 1 | 1 (100%) | 0 (0%) | 0 (0%) | 0 (0%) | 1 |" in summary(scores)


@pytest.mark.parametrize("part", ["test", "all"])
def test_the_test_part_is_not_listed(clones, part, capsys):
    with pytest.raises(SystemExit):
        main([str(clones), "--part", part, "--list"])
    assert "train part only" in capsys.readouterr().err
