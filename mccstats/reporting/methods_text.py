"""A methods paragraph for this very comparison, and the works that it cites."""

from mccstats import __version__
from mccstats.analysis.comparison import Comparison
from mccstats.analysis.imbalance import FEWEST_DATASETS
from mccstats.display.words import count
from mccstats.stats.signrank import EXACT_LIMIT

REFERENCES = {
    "Benavoli et al., 2017": "Benavoli, A., Corani, G., Demšar, J. and Zaffalon, M. (2017). Time for a change: a "
    "tutorial for comparing multiple classifiers through Bayesian analysis. Journal of Machine Learning Research "
    "18(77), 1–36.",
    "Boughorbel et al., 2017": "Boughorbel, S., Jarray, F. and El-Anbari, M. (2017). Optimal classifier for "
    "imbalanced data using Matthews Correlation Coefficient metric. PLOS ONE 12(6), e0177678.",
    "DeLong et al., 1988": "DeLong, E. R., DeLong, D. M. and Clarke-Pearson, D. L. (1988). Comparing the areas under "
    "two or more correlated receiver operating characteristic curves: a nonparametric approach. Biometrics 44(3), "
    "837–845.",
    "Demšar, 2006": "Demšar, J. (2006). Statistical comparisons of classifiers over multiple data sets. "
    "Journal of Machine Learning Research 7, 1–30.",
    "Friedman, 1937": "Friedman, M. (1937). The use of ranks to avoid the assumption of normality implicit in the "
    "analysis of variance. Journal of the American Statistical Association 32(200), 675–701.",
    "Hodges and Lehmann, 1963": "Hodges, J. L. and Lehmann, E. L. (1963). Estimates of location based on rank "
    "tests. Annals of Mathematical Statistics 34(2), 598–611.",
    "Holm, 1979": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics 6(2), 65–70.",
    "Iman and Davenport, 1980": "Iman, R. L. and Davenport, J. M. (1980). Approximations of the critical region of "
    "the Friedman statistic. Communications in Statistics – Theory and Methods 9(6), 571–595.",
    "MacKinnon and White, 1985": "MacKinnon, J. G. and White, H. (1985). Some heteroskedasticity-consistent "
    "covariance matrix estimators with improved finite sample properties. Journal of Econometrics 29(3), 305–325.",
    "McNemar, 1947": "McNemar, Q. (1947). Note on the sampling error of the difference between correlated "
    "proportions or percentages. Psychometrika 12(2), 153–157.",
    "Nadeau and Bengio, 2003": "Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. "
    "Machine Learning 52(3), 239–281.",
    "Pratt, 1959": "Pratt, J. W. (1959). Remarks on zeros and ties in the Wilcoxon signed rank procedures. "
    "Journal of the American Statistical Association 54(287), 655–667.",
    "Schuirmann, 1987": "Schuirmann, D. J. (1987). A comparison of the two one-sided tests procedure and the power "
    "approach for assessing the equivalence of average bioavailability. Journal of Pharmacokinetics and "
    "Biopharmaceutics 15(6), 657–680.",
    "Wilcoxon, 1945": "Wilcoxon, F. (1945). Individual comparisons by ranking methods. "
    "Biometrics Bulletin 1(6), 80–83.",
}
_ON_ONE_TEST_SET = {
    "mcnemar": "the exact McNemar test (McNemar, 1947)",
    "delong": "the DeLong test (DeLong et al., 1988)",
    "bootstrap": "a paired percentile bootstrap of the test rows; for a metric of the labels, p is the larger of the "
    "bootstrap's and a paired permutation test's",
}


def methods_paragraph(c: Comparison) -> str:
    sentences = [
        f"We {'compared' if c.test else 'summarised'} {count(len(c.methods), 'method')} on "
        f"{count(len(c.datasets), 'dataset')} by {c.metric.label} ({c.metric.direction}), with "
        f"{c.design.description.removesuffix(', as stated').split(', from the')[0]}."
    ]
    if c.test and c.resampled:
        low, high = (f"{ratio:.3g}" for ratio in c.datasets["test_train_ratio"].agg(["min", "max"]))
        sentences.append(
            "Within a dataset, two methods were compared by the corrected resampled t-test (Nadeau and Bengio, 2003) "
            f"with a test-to-training ratio of "
            f"{low if low == high else f'{low} to {high}'}. The classic paired t-test, "
            "over the means of the repeats where folds were repeated, is reported beside it."
        )
    if len(c.omnibus):
        sentences.append(
            f"Following Demšar (2006), the methods were ranked on the {count(c.n_ranked, 'dataset')} that all of them "
            "have, and tested by the tie-corrected Friedman test (Friedman, 1937; Iman and Davenport, 1980)."
        )
    pairs = "Each pair of methods was" if c.all_pairs else f"{c.focus} and each other method were"
    if c.test == "wilcoxon":
        exact = "exact given the ties" + (f" up to {EXACT_LIMIT} datasets" if len(c.datasets) > EXACT_LIMIT else "")
        sentences.append(
            f"{pairs} compared over the per-dataset means by the Wilcoxon signed-rank test (Wilcoxon, 1945), {exact}, "
            "with zeros ranked and then dropped (Pratt, 1959). Differences are pseudomedians (Hodges and Lehmann, "
            "1963). Conclusions rest on this test; the paired t-test and the sign test are reported beside it."
        )
    if c.test in _ON_ONE_TEST_SET:
        sentences.append(f"{pairs} compared by {_ON_ONE_TEST_SET[c.test]}.")
    if c.test and c.family_size > 1:
        sentences.append(f"The p-values behind the conclusions were adjusted for {c.family_size:,} pairs (Holm, 1979).")
    if len(c.equivalence):
        sentences.append(
            f"Practical equivalence, within ±{c.rope:g}, was assessed by the Bayesian "
            f"{'signed-rank test' if c.test == 'wilcoxon' else 'correlated t-test'} (Benavoli et al., 2017) and by two "
            "one-sided t-tests (Schuirmann, 1987)."
        )
    if len(c.by_imbalance) and len(c.datasets) > 1:
        sentences.append(
            "Results were grouped by imbalance ratio in bins and in sliding windows (Boughorbel et al., 2017); "
            f"no conclusion was drawn from fewer than {FEWEST_DATASETS} datasets."
        )
    if len(c.imbalance_trend):
        sentences.append(
            "Each pair's difference was regressed on the log imbalance ratio by least squares, "
            "with HC3 errors (MacKinnon and White, 1985)."
        )
    if c.test:
        sentences.append(f"Tests were two-sided at α = {c.alpha:g}, and {c.level} intervals are unadjusted.")
    return " ".join([*sentences, f"The analysis used mccstats {__version__}."])


def cited_in(text: str) -> list[str]:
    plain = text.replace(" (", ", ")
    return [entry for key, entry in REFERENCES.items() if key in plain]
