"""What the name of a column or a row says about it."""

import re
from functools import lru_cache
from unicodedata import normalize

from mccstats.metrics.catalog import describe_metric, is_qualifier, known_metric, names_a_metric, words_of
from mccstats.sheets.headings import SPREAD_WORDS, is_spread, squash

_MEAN_WORDS = {"mean", "avg", "average"}
_SIZE = re.compile(
    r"(n|num|no|number|positive|negative)?(of)?(samples?|instances|insts?|examples|ex|rows|features|feats?|attributes|attrs?|atts"
    r"|classes|dim|dims|dimensions|positives|negatives|pos|neg|graphs|nodes|edges)(avg|max)?|size|length|n|minority"
    r"|majority|πin"
)
_SETTING_WORDS = {"id", "idx", "index", "seed", "param", "params", "version", "date", "timestamp", "year", "rank"}
_SETTING_WORDS |= {"epoch", "epochs", "step", "batch", "lr", "depth", "dropout", "threshold", "num", "n"}
_SETTING_WORDS |= {
    "alpha",
    "gamma",
    "lambda",
    "momentum",
    "decay",
    "support",
    "count",
    "prevalence",
    "se",
    "sem",
    "ci",
    "var",
}
_NEVER_A_SCORE = {"rank", "param", "params", "threshold", "n", "num", "se", "sem", "ci", "var", "count", "id", "date"}
_SETTINGS = {"c", "k", "p", "confusion", "learningrate", "starttime", "endtime", "datetime", "stderr", "utc"}
_SUMMARIES = {
    "mean_rank": r"(mean|avg|average|av|friedman)\w*rank(s|ing)?",
    "wins": r"(total|num|n|no|number)?(of)?(wins?|best|timesbest)(count)?",
    "mean": r"(overall|grand|total)?(mean|avg|ave|average)s?(score|value|acc|accuracy|mcc|auc|f1|error)?|overall",
    "gain": r"(rel|relative|abs|absolute)?(diff|difference|gains?|improvements?|improv|improve|impr|imp|δ|delta)",
    "other": r"median|sd|std|stdev|stddev|standarddeviation|totals?|grandtotal|sum|min|max|ranks?|ranking|pvalues?"
    r"|wtl|wdl|wlt|wins?(ties?|draws?)?loss(es)?(ties?)?|losses|ties|winner|all|worst|iqm|wilcoxon",
}
_SUMMARY = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _SUMMARIES.items()))
_AFTERWORD = re.compile(r"(?<=\w)\W*[(\[±+].*")  # as in 'Mean ± SD' and 'Average (all)'
_LONGER_SUMMARY = re.compile(
    r"\W*((geometric|harmonic|weighted|macro|micro|arithmetic)\W*(mean|average|avg)|(mean|average|avg)\W+(of|over|across|all))\b"
    r"|\W*(mean|average|avg|total)\W+(time|runtime|cpu|cost|improv|gain|diff|rel|std|sd)"
    r"|\W*(winning|wins?)\b|[Δδ∆]",
    re.IGNORECASE,
)
_COST_WORDS = {"params", "param", "parameters", "flops", "gflops", "macs", "size", "memory", "mem", "speed", "speedup"}
_COST_WORDS |= {"fps", "throughput", "cost"}
_COSTS_ALONE = {"epochs", "layers", "year"}
_COST_UNIT = re.compile(r"^#|\((?:[KMGB]|[KMG]i?B)\)$")
_GENERIC = {"score", "scores", "value", "result", "mean", "performance", "estimate", "avg", "average"}
_RESAMPLE = r"(?:fold|split|run|seed|rep|repeat|trial|iter|iteration|resample)[ _-]?[0-9]{1,9}"
RESAMPLE = re.compile(rf"(?<![^\W_]){_RESAMPLE}(?:[._ ]{_RESAMPLE})?(?![^\W_])", re.IGNORECASE)


def describes_dataset(name: str) -> bool:
    """'# samples', 'n_features' and the like."""
    return re.match(r"# ?[^\W\d]", name) is not None or _SIZE.fullmatch(squash(name)) is not None


def is_setting(name: str) -> bool:
    """Whether the name is that of an ID, a seed, a size or a hyperparameter."""
    metric = describe_metric(name)
    if metric.key or (metric.higher_is_better and not metric.assumed and names_a_metric(name)):  # such as 'rank-1'
        return False
    words = words_of(name)
    if known_metric(" ".join(words[-1:])) and _NEVER_A_SCORE.isdisjoint(words):  # such as 'epoch_accuracy'
        return False
    return squash(name) in _SETTINGS or describes_dataset(name) or bool(_SETTING_WORDS & {*words})


def stem_of(name: str) -> list[str]:
    """What 'mcc_mean' and 'std_mcc' have in common."""
    return [word for word in words_of(name) if word not in SPREAD_WORDS | _MEAN_WORDS]


@lru_cache(maxsize=2**16)
def summary_kind(name: str) -> str | None:
    """What a row or column such as 'Average rank' or 'Wins' states; None for any other name."""
    if match := _SUMMARY.fullmatch(squash(_AFTERWORD.sub("", name))):
        return match.lastgroup
    return "other" if _LONGER_SUMMARY.match(name) else None


def is_plainly_a_summary(name: str) -> bool:
    """'Average rank' is no name for a dataset, but 'total', 'gain' and 'memory' may be."""
    words = words_of(name)
    averages = bool(_MEAN_WORDS.intersection(words)) or summary_kind(name) in ("mean", "mean_rank", "wins")
    improves = any(word.startswith("impr") and summary_kind(word) for word in words)
    return averages or improves or bool(_COST_UNIT.search(name)) or bool({"params", "flops", "p"} & set(words))


@lru_cache(maxsize=2**16)
def is_a_cost(name: str) -> bool:
    """A time, or a model's size."""
    is_time = describe_metric(name).kind == "time" and not describe_metric(name).assumed
    words = words_of(_AFTERWORD.sub("", name))
    return (
        is_time
        or squash(name) in _COSTS_ALONE
        or bool(_COST_UNIT.search(name))
        or (0 < len(words) <= 2 and not _COST_WORDS.isdisjoint(words))
    )


@lru_cache(maxsize=2**16)
def is_generic(name: str) -> bool:
    """'score', 'mean_test_score', 'value' and the like: a metric, but not which one."""
    words = words_of(name)
    rest = " ".join(word for word in words if word not in _GENERIC)
    return not _GENERIC.isdisjoint(words) and is_qualifier(rest) and not is_spread(rest) and not re.search(r"\d", rest)


def metric_in(stem: str) -> str | None:
    """The metric that ends a file's name, as in 'table5-mcc'."""
    words = words_of(stem)
    endings = (known_metric(" ".join(words[-size:])) for size in (3, 2, 1))
    return next((metric.key for metric in endings if metric), None)


def method_in(stem: str) -> str:
    """The method that a file is named after: 'HC2_accuracy' → 'HC2'."""
    for cut in re.finditer(r"(?<=.)[_ ]", stem):
        rest = stem[cut.end() :]
        if known_metric(rest) or squash(rest) in ("results", "scores", "testfolds", "predictions", "preds"):
            return stem[: cut.start()]
    return stem or "method"


def plainest(name: str) -> str:
    """Give what two spellings of one name, such as 'Iris' and 'iris.', have in common."""
    return normalize("NFKC", name).casefold().removesuffix(".")


def has_a_metric_in_brackets(name: str) -> bool:
    """'MNLI (acc)' is a dataset with a metric of its own."""
    match = re.fullmatch(r"(.+)\((.+)\)", name)
    return match is not None and names_a_metric(match[2]) and not names_a_metric(match[1])
