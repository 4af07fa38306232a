"""A new deciding test is one class, and one entry in the list of procedures."""

import ast

import pytest
from helpers import ROOT, make_results
from scipy import stats

import mccstats as ms
from mccstats.analysis.procedures import registry
from mccstats.analysis.procedures.base import Procedure, Scope
from mccstats.analysis.procedures.citations import Citation, NamedTest
from mccstats.stats.ttest import paired_t

STUDENT = Citation(("Student",), 1908, "The probable error of a mean", "Biometrika", 6, 1, "1–25")


class Students(Procedure):
    scope = Scope.GENERAL

    @staticmethod
    def applies(scores, design):
        return len(scores.datasets) > 1

    def run(self):
        test = NamedTest("student", "Student test", "t", "mean", described="by Student's test", citations=(STUDENT,))
        return {test: paired_t(*self.paired.means, 1 - self.paired.alpha)}


def test_a_new_procedure_reaches_every_verdict_and_format(monkeypatch, tmp_path):
    monkeypatch.setattr(registry, "PROCEDURES", [Students, *registry.PROCEDURES])
    frame = make_results(4, "AB", metrics=("mcc", "f1"), step=0.1)  # too few for Wilcoxon's test
    c = ms.write_report(frame, [tmp_path / f"r.{kind}" for kind in ("md", "html", "tex", "json", "xlsx")])
    means = frame.pivot_table("mcc", "dataset", "method")
    assert c.verdicts["p_value"][0] == pytest.approx(stats.ttest_rel(means["A"], means["B"]).pvalue)
    assert list(c.metric_verdicts["outcome"]) == ["win", "win"]
    text = (tmp_path / "r.md").read_text(encoding="utf-8")
    assert all(words in text for words in ("A is better than B", "Pairs of methods: Student test", STUDENT.entry))
    assert "Wilcoxon" not in text


def test_only_a_procedure_knows_its_tests_by_name():
    keys = {"wilcoxon", "corrected_t", "mcnemar", "delong", "bootstrap"}
    folders = [ROOT / "mccstats" / name for name in ("analysis", "reporting")]
    for path in (path for folder in folders for path in folder.rglob("*.py") if path.parent.name != "procedures"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        assert not keys & {node.value for node in nodes if isinstance(node, ast.Constant)}, path
