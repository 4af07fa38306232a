"""Small inputs that are easy to misread. Each folder's expected.json has the right reading of each."""

import json

import pytest
from helpers import DATA

import mccstats as ms

CASES = {
    DATA / "cases" / folder / name: facts
    for folder in ("results", "papers", "roles")
    for name, facts in json.loads((DATA / "cases" / folder / "expected.json").read_text(encoding="utf-8")).items()
}


def is_right(c, facts):
    means = c.results.frame.pivot_table(c.metric.name, "dataset", "method", observed=True).mean().to_dict()
    return len(c.datasets) == facts["n_datasets"] and means == pytest.approx(facts["means"], abs=1e-4)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)
def test_read_right_or_offered(path):
    facts = CASES[path]
    try:
        comparisons = [ms.compare(path, **facts.get("options", {}))]
    except ms.InputError as error:
        if facts.get("may_refuse"):
            assert path.name in str(error)
            return
        assert facts.get("may_ask"), error
        assert 1 <= len(error.readings) <= 3
        comparisons = [ms.compare(path, **keywords) for keywords in error.readings]
    assert any(is_right(c, facts) for c in comparisons), [c.results for c in comparisons]


def case(name, **options):
    path = next(path for path in CASES if path.name == name)
    return ms.compare(path, **CASES[path].get("options", {}) | options)


def test_what_the_notes_of_the_cases_say():
    assert case("metric_type.csv").methods[0] == "Heron"
    assert case("mean_row_other_language.csv").pairwise["p_value"][0] == pytest.approx(2 / 2**5)
    assert case("tt_sec.csv", metric="TT (Sec)").metric.direction == "lower is better"
    assert case("subscript_rank.tex").summary["sd"].isna().all()
    assert set(case("subscript_sd.tex").summary["sd"]) == {1.4}
    assert "fault" not in set(case("time_column.tex").checks["severity"])
    assert list(case("timeout_row.txt").results.frame["failure"].dropna()) == [">2days"] * 2


@pytest.mark.parametrize(
    ("name", "words"),
    [("wrong_bold.tex", "mesa"), ("ranking_row.txt", "Ranking"), ("zero_cells.tex", "0.000 ± 0.000")],
)
def test_the_checks_see_what_the_paper_prints(name, words):
    assert any(words in message for message in case(name).checks["message"])
