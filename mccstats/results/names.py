"""What the name of a column or a row says about it."""

import re
from functools import lru_cache

from mccstats.metrics.catalog import known_metric, words_of
from mccstats.tabular.headings import SPREAD_WORDS, squash

_MEAN_WORDS = {"mean", "avg", "average"}
_SIZE = re.compile(
    r"(n|num|no|number)?(of)?(samples?|instances|inst|examples|ex|rows|features|feats?|attributes|attrs?|atts"
    r"|classes|dim|dims|dimensions|positives|negatives|pos|neg)|size|length|n|minority|majority|πin"
)
_SETTING_WORDS = {"id", "idx", "index", "seed", "param", "params", "version", "date", "timestamp", "year", "rank"}
_SETTING_WORDS |= {"epoch", "epochs", "step", "batch", "lr", "depth", "dropout", "threshold", "num", "n"}
_SETTING_WORDS |= {"alpha", "gamma", "lambda", "momentum", "decay", "support", "count", "se", "sem", "ci", "var"}
_SETTINGS = {"c", "k", "p", "confusion", "learningrate", "starttime", "endtime", "datetime", "stderr", "utc"}
_RETRIEVAL_SCORE = re.compile(r"rank\d+(acc|accuracy)?$|reciprocalrank$")  # no ranks of methods
_SUMMARIES = {
    "mean_rank": r"(mean|avg|average|av|friedman)\w*rank(s|ing)?",
    "wins": r"(total|num|n|no|number)?(of)?(wins?|best|timesbest)(count)?",
    "mean": r"(overall|grand|total)?(mean|avg|average)s?(score|value|acc|accuracy|mcc|auc|f1|error)?|overall",
    "other": r"median|sd|std|stdev|stddev|standarddeviation|totals?|grandtotal|sum|min|max|ranks?|ranking|pvalues?"
    r"|wtl|wdl|wlt|wins?(ties?|draws?)?loss(es)?(ties?)?|losses|ties|winner|diff|difference|gain|improvement|δ",
}
_SUMMARY = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _SUMMARIES.items()))
_AFTERWORD = re.compile(r"(?<=\w)\W*[(\[±+].*")  # as in 'Mean ± SD' and 'Average (all)'
_LONGER_SUMMARY = re.compile(
    r"\W*((geometric|harmonic|weighted|macro|micro|arithmetic)\W*(mean|average|avg)|(mean|average|avg)\W+(of|over|across|all))\b"
    r"|\W*(mean|average|avg|total)\W+(time|runtime|cpu|cost|improv|gain|diff|rel|std|sd)"
    r"|\W*(improv(\.|ement)|(run|train|training)?\W?time|speed-?up)\W*(\(.*\))?$",
    re.IGNORECASE,
)
_GENERIC = {"score", "scores", "value", "result", "mean", "performance", "estimate", "avg", "average"}
_GENERIC |= {"testscore", "meanscore", "meantestscore", "metricvalue"}
_RESAMPLE = r"(?:fold|split|run|seed|rep|repeat|trial|iter|iteration|resample)[ _-]?[0-9]{1,9}"
RESAMPLE = re.compile(rf"(?<![^\W_]){_RESAMPLE}(?:[._ ]{_RESAMPLE})?(?![^\W_])", re.IGNORECASE)


def describes_dataset(name: str) -> bool:
    """'# samples', 'n_features' and the like."""
    return re.match(r"# ?[^\W\d]", name) is not None or _SIZE.fullmatch(squash(name)) is not None


def is_setting(name: str) -> bool:
    """Whether the name is that of an ID, a seed, a size or a hyperparameter."""
    if known_metric(name) or _RETRIEVAL_SCORE.search(squash(name)):
        return False
    return squash(name) in _SETTINGS or describes_dataset(name) or bool(_SETTING_WORDS & {*words_of(name)})


def stem_of(name: str) -> list[str]:
    """What 'mcc_mean' and 'std_mcc' have in common."""
    return [word for word in words_of(name) if word not in SPREAD_WORDS | _MEAN_WORDS]


@lru_cache(maxsize=2**16)
def summary_kind(name: str) -> str | None:
    """What a row or column such as 'Average rank' or 'Wins' states; None for any other name."""
    if match := _SUMMARY.fullmatch(squash(_AFTERWORD.sub("", name))):
        return match.lastgroup
    return "other" if _LONGER_SUMMARY.match(name) else None


def is_generic(name: str) -> bool:
    """'score', 'value' and the like: a metric, but not which one."""
    return squash(name) in _GENERIC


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
