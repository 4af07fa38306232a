"""The tests against values from R and baycomp. Each case names its R call under `oracle`."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, SHARED

import mccstats as ms

SIDES = {"two_sided": "two-sided", "greater": "greater", "less": "less"}


def sides(test, *args, **options):
    return {key: test(*args, alternative=side, **options).p_value for key, side in SIDES.items()}


def paired_t(data, params):
    ratio = params.get("n_test", 0) / params.get("n_train", 1)
    options = {"test_train_ratio": ratio, "conf_level": params["conf_level"]}
    result = ms.paired_t_test(data["a"], data["b"], **options)
    return {
        "n": result.n,
        "mean_diff": result.estimate,
        "se": result.estimate / result.statistic,
        "variance_factor": (result.effect_size / result.statistic) ** 2,
        "statistic": result.statistic,
        "df": result.df,
        "p": sides(ms.paired_t_test, data["a"], data["b"], **options),
        "ci": result.conf_int,
        "ci_greater_lower": ms.paired_t_test(data["a"], data["b"], alternative="greater", **options).conf_int[0],
        "ci_less_upper": ms.paired_t_test(data["a"], data["b"], alternative="less", **options).conf_int[1],
    }


def signed_ranks(data, zeros):
    return {
        "w_plus": ms.wilcoxon_test(data["a"], data["b"], zeros=zeros).statistic,
        "w_minus": ms.wilcoxon_test(data["b"], data["a"], zeros=zeros).statistic,
        "p_exact": sides(ms.wilcoxon_test, data["a"], data["b"], zeros=zeros),
        "p_normal_two_sided": normal_p(data, zeros),
    }


def normal_p(data, zeros):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mccstats.stats.signrank.EXACT_LIMIT", 0)
        return ms.wilcoxon_test(data["a"], data["b"], zeros=zeros).p_value


def wilcoxon_no_ties(data, params):
    ranks = signed_ranks(data, "pratt")
    return {"n": ms.wilcoxon_test(data["a"], data["b"]).n, "p": ranks["p_exact"], **ranks}


def wilcoxon_ties(data, params):
    return {"n": len(data["a"]), "pratt": signed_ranks(data, "pratt"), "wilcoxon": signed_ranks(data, "drop")}


def hodges_lehmann(data, params):
    result = ms.wilcoxon_test(data["a"], data["b"], conf_level=params["conf_level"])
    return {"estimate": result.estimate, "ci": result.conf_int}


def sign(data, params):
    won, lost = ms.sign_test(data["a"], data["b"]), ms.sign_test(data["b"], data["a"])
    counts = {"wins": won.statistic, "losses": lost.statistic, "ties": won.n - won.statistic - lost.statistic}
    return {**counts, "p": sides(ms.sign_test, data["a"], data["b"])}


def omnibus(result):
    return {"statistic": result.statistic, "df": result.df, "df1": result.df, "df2": result.df2, "p": result.p_value}


def friedman(table, params):
    result = ms.friedman_test(table)
    ranks = {"methods": list(result.mean_ranks), "mean_ranks": list(result.mean_ranks.values())}
    return {**omnibus(result), **ranks, "n_datasets": result.n, "iman_davenport": omnibus(result.iman_davenport)}


def nemenyi(table, params):
    results = [ms.critical_difference(*table.shape[::-1], alpha=alpha) for alpha in params["alpha"]]
    return {"q_alpha": [r.q_alpha for r in results], "cd": [r.cd for r in results]}


KINDS = {f.__name__: f for f in (paired_t, wilcoxon_no_ties, wilcoxon_ties, hodges_lehmann, sign, friedman, nemenyi)}
KINDS["corrected_t"] = paired_t
# These restate the input, or are steps on the way to a value that is compared.
NOT_RESULTS = {"n_zero", "z", "k", "n_datasets", "n_missing", "n_discordant"}


def cases():
    own = json.loads((DATA / "reference" / "expected.json").read_text())["cases"]
    yield from (pytest.param(case, DATA, id=case["name"]) for case in own if case["kind"] in KINDS)
    if not SHARED.is_dir():
        yield pytest.param(None, None, marks=pytest.mark.skip(reason="García and Herrera's table is in ../shared"))
        return
    for case in json.loads((SHARED / "reference" / "expected.json").read_text())["cases"]:
        if case["input"].get("csv") == "gh2008.csv" and case["kind"] in KINDS:
            yield pytest.param(case, SHARED, id=case["name"])


def check(got, expected, tolerance):
    for key, value in expected.items():
        if key in NOT_RESULTS and key not in got:
            continue
        if isinstance(value, dict):
            check(got[key], value, tolerance)
        elif np.asarray(value).dtype.kind == "U":
            assert got[key] == value
        else:
            np.testing.assert_allclose(got[key], value, **tolerance, err_msg=key)


@pytest.mark.parametrize(("case", "folder"), list(cases()))
def test_matches_the_reference(case, folder):
    data = case["input"]
    if "csv" in data:
        table = pd.read_csv(folder / "reference" / data["csv"])
        data = {side: table[data[side]] for side in "ab"} if "a" in data else table.set_index("dataset")
    check(KINDS[case["kind"]](data, case["params"]), case["expected"], case["tolerance"])
