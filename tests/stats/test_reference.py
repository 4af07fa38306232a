"""The tests against values from R and baycomp. Each case names its R call under `oracle`."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, SHARED

import mccstats as ms
from mccstats.stats.adjust import ADJUSTMENTS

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


def quade(table, params):
    return omnibus(ms.quade_test(table))


def aligned_ranks(table, params):
    result = ms.aligned_ranks_test(table)
    return {**omnibus(result), "methods": list(result.mean_ranks), "mean_aligned_ranks": [*result.mean_ranks.values()]}


def skillings_mack(table, params):
    return omnibus(ms.skillings_mack_test(table))


def posthoc_all_pairs(table, params):
    result = ms.friedman_z_test(table)
    adjusted = {name: ms.friedman_z_test(table, adjust=name).p_adjusted for name in ADJUSTMENTS}
    return {
        "pairs": [list(p) for p in result.pairs],
        "z": result.statistic,
        "p_raw": result.p_value,
        "adjusted": adjusted,
    }


def cv5x2(data, params):
    t, f = ms.cv5x2_t_test(data["a"], data["b"]), ms.cv5x2_f_test(data["a"], data["b"])
    return {"t": {**omnibus(t), "p_two_sided": t.p_value}, "f": omnibus(f)}


def mcnemar(data, params):
    kinds = {"both_correct": (1, 1), "only_a_correct": (1, 0), "only_b_correct": (0, 1), "both_wrong": (0, 0)}
    a, b = np.repeat(list(kinds.values()), [data[kind] for kind in kinds], axis=0).T
    return {"p": sides(ms.mcnemar_test, np.ones_like(a), a, b)}


def delong(data, params):
    args = data["y"], data["a"], data["b"]
    result = ms.delong_test(*args, conf_level=params["conf_level"])
    return {**vars(result), "z": result.statistic, "p": sides(ms.delong_test, *args), "ci_diff": result.conf_int}


def bayes_correlated_t(data, params):
    r = ms.bayes_t_test(
        data["a"], data["b"], rope=params["rope"], test_train_ratio=params["n_test"] / params["n_train"]
    )
    return {**vars(r), "posterior_mean": r.estimate, "posterior_scale": r.scale, "credible_interval": r.conf_int}


def bayes_signed_rank(data, params):
    options = {"rope": params["rope"], "prior": params["prior_strength"], "n_samples": params["n_samples"]}
    return vars(ms.bayes_signed_rank_test(data["a"], data["b"], **options))


corrected_t = paired_t
# These restate the input, or are steps on the way to a value that is compared.
NOT_RESULTS = {"n_zero", "z", "k", "n_datasets", "n_missing", "n_discordant"}


def cases():
    own = json.loads((DATA / "reference" / "expected.json").read_text())["cases"]
    yield from (pytest.param(case, DATA, id=case["name"]) for case in own)
    if not SHARED.is_dir():
        yield pytest.param(None, None, marks=pytest.mark.skip(reason="García and Herrera's table is in ../shared"))
        return
    for case in json.loads((SHARED / "reference" / "expected.json").read_text())["cases"]:
        if case["input"].get("csv") == "gh2008.csv":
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
    check(globals()[case["kind"]](data, case["params"]), case["expected"], case["tolerance"])
