"""A method that beats every other needs no adjustment for their number. All other pairs keep Holm's."""

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, pick, wide
from pytest import approx
from scipy import stats

import mccstats as ms

EVIDENCE = DATA / "cases" / "evidence"


def scores(seed, lifts, n_datasets=12):
    rng = np.random.default_rng(seed)
    return {f"m{i}": 0.5 + lift + rng.normal(0, 0.03, n_datasets) for i, lift in enumerate(lifts)}


def test_ten_wins_of_ten_over_nine_rivals():
    """Holm's method would need 2/2¹⁰ × 45 ≤ 0.05, which ten datasets cannot give."""
    c = ms.compare(EVIDENCE / "wins_everywhere.csv")
    rivals = len(c.methods) - 1
    assert c.headline == f"A ranks first on MCC. It is better than all {rivals} other methods on datasets like these."
    own = c.verdicts[c.verdicts["method_a"] == "A"]
    assert own["p_adjusted"].tolist() == approx([2 / 2**10] * rivals)
    assert (own["conf_low"] > 0).all()


@pytest.mark.parametrize("seed", range(25))
def test_the_rule_by_hand(seed):
    columns = scores(seed, [0.05, 0.02, 0.01, 0, 0])
    rows = ms.compare(wide(**columns), metric="mcc").verdicts
    tests = [stats.wilcoxon(columns[r.method_a], columns[r.method_b], alternative="greater") for r in rows.itertuples()]
    greater = np.array([test.pvalue for test in tests])
    p = np.array([stats.wilcoxon(columns[r.method_a], columns[r.method_b]).pvalue for r in rows.itertuples()])
    expected = np.minimum(np.maximum.accumulate(np.sort(p) * np.arange(p.size, 0, -1)), 1)[p.argsort().argsort()]
    winner = np.where(greater < 0.5, rows["method_a"], rows["method_b"])
    for method in columns:
        own = (winner == method) & (p <= 0.05)
        if own.sum() == len(columns) - 1:
            expected[own] = np.minimum(expected[own], p[own].max())
    assert rows["p_adjusted"].tolist() == approx(expected)
    assert (rows["outcome"] != "tie").tolist() == (expected <= 0.05).tolist()


def test_one_rival_that_holds_out_brings_the_adjustment_back():
    columns = scores(0, [0.2, 0, 0, 0, 0, 0], n_datasets=7)
    assert "better than all 5" in ms.compare(wide(**columns), metric="mcc").headline
    columns["m1"] = columns["m0"] + 0.001 * np.array([1, -2, 3, -4, 5, -6, -7])
    assert set(ms.compare(wide(**columns), metric="mcc").verdicts["outcome"]) == {"tie"}


def test_the_last_method_gets_no_such_rule():
    c = ms.compare(wide(**scores(0, [-0.2, 0, 0, 0, 0, 0], n_datasets=7)), metric="mcc")
    assert set(c.verdicts["outcome"]) == {"tie"}


def test_lower_is_better():
    columns = scores(0, [-0.2, 0, 0, 0, 0, 0], n_datasets=7)
    assert "better than all 5" in ms.compare(wide(**columns), metric="error_rate").headline


def test_a_reference_is_taken_as_chosen_beforehand(tmp_path):
    ms.write_report(EVIDENCE / "wins_everywhere.csv", tmp_path / "x.md", reference="A")
    assert "chosen beforehand" in (tmp_path / "x.md").read_text(encoding="utf-8")


def test_the_gate_is_one_claim(cli, save):
    path = save(wide(**scores(0, [0.2, 0, 0, 0, 0, 0], n_datasets=7)).to_csv(index=False))
    assert cli("compare", path, "--metric", "mcc", "--reference", "m0", "--require", "better")[0] == 0


def test_secondary_tests_share_one_family():
    ratios = np.geomspace(1, 64, 12)
    parts = [wide(**scores(i, [0.04 * i, 0]), IR=ratios).assign(learner=name) for i, name in enumerate("xyz")]
    c = ms.compare(pd.concat(parts), metric="mcc", within="learner")
    family = pd.concat([c.by_level, c.interaction, c.imbalance_trend])
    assert len(family) == 3 + 3 + 1
    assert family["p_adjusted"].tolist() == approx(ms.adjust_p(family["p_value"], method="holm"))
    main = pick(c.verdicts, method_a="m0")
    assert main["p_adjusted"] == main["p_value"]
