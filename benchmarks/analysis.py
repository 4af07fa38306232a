"""`compare` and the tests."""

from itertools import combinations

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import mccstats as ms
from benchmarks import inputs
from benchmarks.harness import COMMAND, Sides, case, process, within

SIZES = [(64, 3, 10), (128, 8, 30), (300, 40, 100)]


@case("compare", "`ttest_rel` loop", SIZES, [2, None, 40])
def compare(rng, folder, size):
    return beside_the_loop(inputs.results(rng, *size), size)


@case("compare, 15 sources", "`ttest_rel` loop", SIZES, [None, None, 40])
def compare_related(rng, folder, size):
    frame = inputs.results(rng, *size)
    return beside_the_loop(frame.assign(group=frame["dataset"].factorize()[0] % 15), size)


def beside_the_loop(frame, size):
    sample = frame["mcc"].to_numpy().reshape(size)[: 64 if size[1] < 20 else 10]

    def loop():
        from scipy.stats import ttest_rel

        return [ttest_rel(a, b) for dataset in sample for a, b in combinations(dataset, 2)]

    return Sides(lambda: ms.compare(frame).per_dataset, loop, len(sample) / size[0])


@case("leaderboard, 1,000 draws", "bencheval's `leaderboard`", [(51, 45, 9)], 3)
def leaderboard(rng, folder, size):
    frame = inputs.results(rng, *size).drop(columns="imbalance_ratio")
    errors = frame.assign(task=frame["dataset"], metric_error=1 - frame["mcc"])

    def by_bencheval():
        from bencheval.evaluator import BenchmarkEvaluator

        evaluator = BenchmarkEvaluator(seed_column="fold", columns_to_agg_extra=None)
        with threadpool_limits(1):  # on a busy machine, threads make it many times as slow
            return evaluator.leaderboard(errors, include_improvability=False, elo_kwargs={"BOOTSTRAP_ROUNDS": 1000})

    return Sides(lambda: ms.leaderboard(frame), by_bencheval)


@case("bayes_hierarchical_test, datasets × folds", "its target", [(50, 100)], 1)
def hierarchical(rng, folder, size):
    a, b = inputs.results(rng, size[0], 2, size[1])["mcc"].to_numpy().reshape(size[0], 2, -1).swapaxes(0, 1)
    return Sides(lambda: ms.bayes_hierarchical_test(a, b, test_train_ratio=1 / 9), within(2))


@case("compare, rows × methods × classes", "the same with two classes", [(10_000, 10, 100)], 1 / 5)
def many_classes(rng, folder, size):
    many, two = inputs.predictions(rng, *size), inputs.predictions(rng, *size[:2], 2)
    return Sides(lambda: ms.compare(many).verdicts, lambda: ms.compare(two).verdicts)


@case("compare, rows × methods", "scikit-learn's bare MCCs", [(100_000, 20), (2000, 3)], [1 / 10, None])
def many_models(rng, folder, size):
    frame = inputs.predictions(rng, *size, 2)

    def bare_scores():
        from sklearn.metrics import matthews_corrcoef

        return [matthews_corrcoef(rows["y_true"], rows["y_pred"]) for _, rows in frame.groupby("method")]

    return Sides(lambda: ms.compare(frame).verdicts, bare_scores)


@case("compare at 90% specificity, rows × methods", "a bootstrap of `roc_curve`", [(2000, 3), (100_000, 10)])
def at_a_specificity(rng, folder, size):
    truth = rng.random(size[0]) < 0.2
    risks = 1 / (1 + np.exp(2 - 1.5 * truth - rng.normal(size=size[::-1])))
    frame = pd.DataFrame({"y_true": 1 * truth} | {f"model{i}_score": own for i, own in enumerate(risks)})

    def by_bootstrap():
        from sklearn.metrics import roc_curve

        draws = rng.integers(size[0], size=(10, size[0]))
        return [np.interp(0.1, *roc_curve(truth[rows], own[rows])[:2]) for rows in draws for own in risks]

    options = {"threshold": "specificity:0.9", "metric": "recall"}
    return Sides(lambda: ms.compare(frame, **options).verdicts, by_bootstrap, 10 / 2000)


@case("compare, items × methods", "evalci's `multi_compare`", [(10_000, 10), (300, 3)], [50, None])
def items(rng, folder, size):
    rows = inputs.predictions(rng, *size, 2)
    frame = rows[["method"]].rename(columns={"method": "model"})
    frame = frame.assign(item_id=rows.index % size[0], score=1 * (rows["y_true"] == rows["y_pred"]))

    def by_evalci():
        import evalci

        return evalci.multi_compare(frame)

    return Sides(lambda: ms.compare(frame).verdicts, by_evalci)


@case("mccstats report, rows × methods × classes", "the same with two classes", [(10_000, 10, 100)], 1 / 5)
def report_of_many_classes(rng, folder, size):
    paths = {n_classes: folder / f"{n_classes}.csv" for n_classes in (size[2], 2)}
    for n_classes, path in paths.items():
        inputs.predictions(rng, *size[:2], n_classes).to_csv(path, index=False)
    outputs = "-o", folder / "x.html", "-o", folder / "x.pdf"
    return Sides(*(process(COMMAND, "report", path, *outputs) for path in paths.values()))


@case("paper_table, .tex", "`pivot` and `to_latex`, with no marks", SIZES[:2])
def paper_table(rng, folder, size):
    c = ms.compare(inputs.results(rng, *size))

    def by_pandas():
        cells = c.summary.assign(cell=c.summary["mean"].map("{:.3f}".format) + c.summary["sd"].map(" ± {:.3f}".format))
        return cells.pivot(index="dataset", columns="method", values="cell").to_latex(escape=True)

    return Sides(lambda: ms.paper_table(c).latex, by_pandas)


def two_columns(rng, n):
    return rng.normal(0.7, 0.03, (2, n)).round(4)


def scipy_stats():
    from scipy import stats

    return stats


@case("paired_t_test", "`ttest_rel` and its interval", [100, 1_000_000])
def t_test(rng, folder, n):
    a, b = two_columns(rng, n)
    return Sides(lambda: ms.paired_t_test(a, b), lambda: scipy_stats().ttest_rel(a, b).confidence_interval())


@case("wilcoxon_test, exact with ties", "scipy's permutation test", [13, 128])
def wilcoxon(rng, folder, n):
    a, b, stats = *two_columns(rng, n).round(2), scipy_stats()
    return Sides(
        lambda: ms.wilcoxon_test(a, b),
        lambda: stats.wilcoxon(a, b, zero_method="pratt", method=stats.PermutationMethod()),
    )


@case("clustered_wilcoxon_test", "scipy's permutation test, with no interval", [(15, 4), (60, 5)])
def clustered_wilcoxon(rng, folder, size):
    n_sources, each = size
    (a, b), sources = two_columns(rng, n_sources * each), np.arange(n_sources).repeat(each)

    def flipped():
        stats = scipy_stats()
        terms = np.bincount(sources, np.sign(a - b) * stats.rankdata(abs(a - b))) / each**0.5
        return stats.permutation_test((terms,), np.sum, permutation_type="samples", vectorized=True)

    return Sides(lambda: ms.clustered_wilcoxon_test(a, b, sources=sources), flipped)


@case("pooled_t_test", "`ttest_rel` loop", [(4, 10), (300, 100)])
def pooled(rng, folder, size):
    a, b = two_columns(rng, size[0] * size[1]).reshape(2, *size)
    return Sides(
        lambda: ms.pooled_t_test(a, b, test_train_ratio=1 / 9),
        lambda: [scipy_stats().ttest_rel(x, y) for x, y in zip(a, b, strict=True)],
    )


@case("sign_test", "`binomtest`", [100])
def sign(rng, folder, n):
    a, b = two_columns(rng, n)
    return Sides(lambda: ms.sign_test(a, b), lambda: scipy_stats().binomtest(int((a > b).sum()), int((a != b).sum())))


@case("friedman_test", "`friedmanchisquare`", [(64, 3), (3_000, 40)])
def friedman(rng, folder, size):
    table = rng.normal(size=size).round(2)
    return Sides(lambda: ms.friedman_test(table), lambda: scipy_stats().friedmanchisquare(*table.T))


@case("quade_test, aligned_ranks_test, skillings_mack_test", "`friedmanchisquare` three times", [(300, 40)])
def omnibus(rng, folder, size):
    table, tests = rng.normal(size=size).round(2), (ms.quade_test, ms.aligned_ranks_test, ms.skillings_mack_test)
    return Sides(lambda: [test(table) for test in tests], lambda: scipy_stats().friedmanchisquare(*table.T), 1 / 3)


@case("nemenyi_test", "scikit-posthocs", [(64, 3), (300, 40)])
def nemenyi(rng, folder, size):
    from scikit_posthocs import posthoc_nemenyi_friedman

    table = rng.normal(size=size).round(2)
    return Sides(lambda: ms.nemenyi_test(table), lambda: posthoc_nemenyi_friedman(table))


@case("adjust_p, Holm", "`multipletests`", [780])
def adjust(rng, folder, n):
    from statsmodels.stats.multitest import multipletests

    p = rng.random(n)
    return Sides(lambda: ms.adjust_p(p), lambda: multipletests(p, method="holm"))


@case("bayes_signed_rank_test, 50,000 draws", "baycomp", [15, 64, 300], 20)
def bayes(rng, folder, n):
    from baycomp import SignedRankTest

    a, b = two_columns(rng, n)
    return Sides(lambda: ms.bayes_signed_rank_test(a, b), lambda: SignedRankTest.probs(a, b, rope=0.01))


@case("bayes_t_test", "baycomp", [100])
def bayes_t(rng, folder, n):
    from baycomp import two_on_single

    a, b = two_columns(rng, n)
    return Sides(lambda: ms.bayes_t_test(a, b, test_train_ratio=1 / 9), lambda: two_on_single(a, b, rope=0.01, runs=10))


@case("tost_test", "`ttost_paired`", [100])
def tost(rng, folder, n):
    from statsmodels.stats.weightstats import ttost_paired

    a, b = two_columns(rng, n)
    return Sides(lambda: ms.tost_test(a, b), lambda: ttost_paired(a, b, -0.01, 0.01))


def two_classifiers(rng, n):
    y = (rng.random(n) < 0.1).astype(int)
    return y, *(y + rng.normal(0, 0.5, (2, n)))


@case("mcnemar_test", "`crosstab` and statsmodels", [1_000, 1_000_000])
def mcnemar(rng, folder, n):
    from pandas import crosstab
    from statsmodels.stats.contingency_tables import mcnemar

    y, a, b = (values > 0.5 for values in two_classifiers(rng, n))
    return Sides(lambda: ms.mcnemar_test(y, a, b), lambda: mcnemar(crosstab(a == y, b == y)))


@case("delong_test", "MLstatkit", [1_000, 1_000_000])
def delong(rng, folder, n):
    from MLstatkit import Delong_test

    y, a, b = two_classifiers(rng, n)
    return Sides(lambda: ms.delong_test(y, a, b), lambda: Delong_test(y, a, b))


@case("bootstrap_test, MCC", "scipy's `bootstrap` of `matthews_corrcoef`", [1_000, 100_000])
def bootstrap(rng, folder, n):
    from sklearn.metrics import matthews_corrcoef

    rows = [values > 0.5 for values in two_classifiers(rng, n)]

    def peer():
        def gap(y, a, b):
            return matthews_corrcoef(y, a) - matthews_corrcoef(y, b)

        return scipy_stats().bootstrap(rows, gap, paired=True, n_resamples=100, method="percentile")

    return Sides(lambda: ms.bootstrap_test(*rows), peer, 100 / 9_999)
