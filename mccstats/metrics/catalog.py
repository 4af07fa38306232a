"""What a metric's name says: its direction, its range and how to print it."""

import math
import re
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from itertools import dropwhile, takewhile
from typing import Literal


class Partition(IntEnum):
    """The rows that a score is taken on, the most telling first. A name that does not say means the test rows."""

    TEST = 0
    VALIDATION = 1
    TRAINING = 2


@dataclass(frozen=True)
class Metric:
    """A metric as a results file names it.

    `key` is the same for all spellings of a known metric and empty for any other. `assumed` marks a
    direction that neither the name nor the user settles. `in_units` marks an error with no upper bound, such as RMSE
    or log loss, or a time, so that only its ratios can be compared across datasets.
    """

    name: str
    key: str
    label: str
    higher_is_better: bool = True
    low: float = -math.inf
    high: float = math.inf
    kind: Literal["quality", "time"] = "quality"
    assumed: bool = False
    in_units: bool = False

    @property
    def sign(self) -> int:
        """1 where higher is better and −1 otherwise, so that a score times it is always better when higher."""
        return 1 if self.higher_is_better else -1

    @property
    def partition(self) -> Partition:
        words = set(words_of(self.name)) if self.kind == "quality" else set()
        if words & {"train", "training"}:
            return Partition.TRAINING
        return Partition.VALIDATION if words & {"val", "valid", "validation", "dev"} else Partition.TEST

    @property
    def direction(self) -> str:
        stated = f"{'higher' if self.higher_is_better else 'lower'} is better"
        return f"{stated}, assumed" if self.assumed else stated


def _known(key: str, label: str, aliases: str, higher: bool, low: float, high: float) -> dict[str, Metric]:
    kind: Literal["quality", "time"] = "time" if key.endswith("time") else "quality"
    unbounded_error = not higher and high == math.inf and key != "brier"  # which ends at 1, or 2 for many classes
    metric = Metric(key, key, label, higher, low, high, kind, in_units=unbounded_error)
    return dict.fromkeys([key.replace("_", ""), *aliases.split()], metric)


_INF = math.inf
# In the order in which one is preferred as the main metric.
_ROWS = [
    ("mcc", "MCC", "matthews matthewscorrcoef matthewscorrelation matthewscorrelationcoefficient", True, -1, 1),
    ("balanced_accuracy", "balanced accuracy", "balacc bacc bac balaccuracy balancedacc", True, 0, 1),
    ("accuracy", "accuracy", "acc accuracies percentcorrect", True, 0, 1),
    ("f1", "F1", "fmeasure fmeas fscore f1score f1measure", True, 0, 1),
    ("roc_auc", "ROC AUC", "auc auroc aucroc roc areaunderroc", True, 0, 1),
    ("average_precision", "average precision", "ap prauc aucpr auprc aupr areaunderprc", True, 0, 1),
    ("g_mean", "G-mean", "geometricmean gmeans", True, 0, 1),
    ("kappa", "kappa", "kap cohenkappa cohenskappa kappastatistic", True, -1, 1),
    ("oaerp", "OAERP", "", True, -1, 1),
    ("oarp", "OARP", "", True, -1, 1),
    ("optimized_precision", "Optimized Precision", "", True, -1, 1),
    ("precision", "precision", "ppv prec irprecision", True, 0, 1),
    ("recall", "recall", "sensitivity sens tpr irrecall truepositiverate", True, 0, 1),
    ("specificity", "specificity", "spec tnr truenegativerate", True, 0, 1),
    ("npv", "NPV", "", True, 0, 1),
    ("jaccard", "Jaccard index", "iou", True, 0, 1),
    ("net_benefit", "net benefit", "", True, -_INF, 1),
    ("r2", "R²", "rsq rsquared", True, -_INF, 1),
    ("error_rate", "error rate", "mmce merror percentincorrect misclassificationrate zerooneloss", False, 0, 1),
    ("error", "error", "err", False, 0, _INF),
    ("ce", "CE", "", False, 0, _INF),  # classification error or cross-entropy
    (
        "log_loss",
        "log loss",
        "crossentropy nll mlogloss mnlogloss negloglikelihood negativeloglikelihood",
        False,
        0,
        _INF,
    ),
    ("brier", "Brier score", "brierscoreloss bbrier mbrier brierclass", False, 0, _INF),
    ("loss", "loss", "", False, -_INF, _INF),
    ("rmse", "RMSE", "rootmeansquarederror", False, 0, _INF),
    ("mse", "MSE", "meansquarederror", False, 0, _INF),
    ("mae", "MAE", "meanabsoluteerror", False, 0, _INF),
    ("fpr", "false positive rate", "falsepositiverate falseposrate fallout", False, 0, 1),
    ("fnr", "false negative rate", "falsenegativerate falsenegrate missrate", False, 0, 1),
    (
        "fit_time",
        "training time",
        "traintime trainingtime timetrain trainingduration elapsedtimetraining",
        False,
        0,
        _INF,
    ),
    (
        "predict_time",
        "prediction time",
        "scoretime testtime timepredict inferencetime elapsedtimetesting",
        False,
        0,
        _INF,
    ),
    ("time", "time", "duration runtime seconds elapsed walltime cputime", False, 0, _INF),
]
_BY_SPELLING = {spelling: metric for row in _ROWS for spelling, metric in _known(*row).items()}
PREFERENCE = [row[0] for row in _ROWS]
FROM_SCORES = ("roc_auc", "average_precision")  # they rate scores, and not predicted labels

_PREFIXES = {"mean", "avg", "average", "test", "testing", "cv", "classif", "regr", "metrics", "metric", "eval"}
_PREFIXES |= {"val", "valid", "validation"}
_SUFFIXES = {"mean", "avg", "test", "val", "score", "pct", "percent"}
# Words that leave the direction of a metric as it is.
_NEUTRAL = _PREFIXES | _SUFFIXES | {"macro", "micro", "weighted", "binary", "ovr", "ovo", "top", "train", "training"}
_NEUTRAL |= {"oof", "oob", "dev", "best", "final", "overall", "class", "minority", "majority", "rate", "fold", "i"}
_NEUTRAL |= {"classification", "abs"}
_TIME_WORDS = {"time", "times", "duration", "runtime", "latency", "seconds", "secs", "millis"}
# What may follow the word for a time, as in 'time_total_s'.
_TIME_DETAILS = {"s", "sec", "ms", "us", "ns", "min", "minutes", "h", "hours", "milliseconds", "in", "taken", "spent"}
_TIME_DETAILS |= {
    "total",
    "both",
    "fit",
    "predict",
    "prediction",
    "infer",
    "inference",
    "cpu",
    "gpu",
    "wall",
    "median",
    "max",
}


def _terms(spellings: str, *, higher: bool, in_units: bool = False) -> dict[str, Metric]:
    return {spelling: Metric(spelling, "", spelling, higher, in_units=in_units) for spelling in spellings.split()}


# What a longer name can be made of: the known metrics, and terms that give no more than a direction.
_TERMS = {
    **_terms("rank ece fdr eer wer cer ber aic bic incorrect misclassification smape lpips", higher=False),
    **_terms("errors regret perplexity ppl deviance poissondeviance gammadeviance fid", higher=False, in_units=True),
    **_terms("memory mape absolutepercentageerror rmsle msle squaredlogerror", higher=False, in_units=True),
    **_terms("rootmeansquaredlogerror negativelikelihoodratio", higher=False, in_units=True),
    **_terms("positivelikelihoodratio reciprocalrank mrr", higher=True),
    **_terms("bleu rouge rougel meteor cider chrf exactmatch ndcg map hits hitrate dice dsc miou", higher=True),
    **_terms("mf1 mpre mprec mrec macc", higher=True),
    **_terms("psnr ssim nmi ari silhouette spearman pearson cindex gini", higher=True),
    **_terms("cost costs medae medianae medse maxae maxerror", higher=False, in_units=True),
    **_terms("absoluteerror squarederror medianabsoluteerror maxabsoluteerror", higher=False, in_units=True),
    **_terms(" ".join(_TIME_WORDS), higher=False, in_units=True),
    **_BY_SPELLING,
}
_TIME_UNIT = re.compile(r"[(\[](?:in )?(?:[mµμn]?s|m?secs?|seconds|mins?|minutes|h|hours)\.?[)\]]$", re.IGNORECASE)
_AT_K = re.compile(r"\w@[\dkKN]+$")
_ONLY_SPELLS_ONE = re.compile(r"→|^R-2$")  # 'A→P' is a transfer task, and 'R-2' is ROUGE
_LONGEST_TERM = 5  # in words
_HIT_RATE = re.compile(r"rank\d+")  # how often the right answer is among the first so many


def words_of(name: str) -> list[str]:
    """Split a name into lower-case words, as 'testROC_AUC (%)' into ['test', 'roc', 'auc']."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name).casefold())


@lru_cache(maxsize=2**16)
def known_metric(name: str) -> Metric | None:
    """The metric that the whole name spells, apart from words such as 'mean', 'test' and 'score'."""
    words = [] if _ONLY_SPELLS_ONE.search(name) else words_of(name)
    while words and "".join(words) not in _BY_SPELLING:
        if words[0] in _PREFIXES:
            words = words[1:]
        elif words[-1] in _SUFFIXES:
            words = words[:-1]
        else:
            return None
    return replace(_BY_SPELLING["".join(words)], name=name) if words else None


def describe_metric(name: str) -> Metric:
    """A known metric, or a variant of one such as 'f1_macro'. Any other direction is marked as assumed."""
    if metric := known_metric(name):
        return metric
    words = words_of(name)
    if len(arrows := {*name} & {*"↑↓"}) == 1:
        unmarked = describe_metric(re.sub("[↑↓]", "", name))
        return replace(unmarked, name=name, label=name, higher_is_better="↑" in arrows, assumed=False)
    if _TIME_UNIT.search(name) and not _parts(words)[0]:  # 'TT (Sec)', but not 'recall (min)'
        return Metric(name, "", name, False, 0, kind="time", in_units=True)
    core = list(dropwhile(_is_neutral, words))
    if re.match(r"1 ?[-−–]", name):  # a complement, or only the first of a numbered list
        return Metric(name, "", name, not _from_terms(name, words).higher_is_better, assumed=True)
    if core[:1] == ["neg"]:
        loss = describe_metric(" ".join(core[1:]))
        return Metric(name, "", name, assumed=loss.higher_is_better or loss.assumed, in_units=loss.in_units)
    if core[:1] == ["d2"] or "skill" in core:  # the share of a baseline's loss that is saved, whatever the loss
        return Metric(name, "", name, assumed="score" not in core)
    return _from_terms(name, words)


def _is_neutral(word: str) -> bool:
    return word in _NEUTRAL or word.removeprefix("top").isdigit()


def _from_terms(name: str, words: list[str]) -> Metric:
    """Describe a metric by the known terms in its name.

    Its direction is sure if the terms agree on it, and no other word could turn it round.
    """
    terms, rest = _parts(words)
    directions = [term.higher_is_better for term in terms]
    if not terms:
        return Metric(name, "", name, assumed=words[-2:] != ["test", "score"])  # scikit-learn's name for any scorer
    if _TIME_WORDS.intersection(words) and not any(directions):
        sure = _is_duration(words)
        return Metric(name, "", name, False, 0, kind="time", assumed=not sure, in_units=sure)
    sure = len(set(directions)) == 1 and all(map(_is_neutral, rest))
    in_units = sure and all(term.in_units for term in terms)
    return Metric(name, "", name, directions[0], assumed=not sure, in_units=in_units)


def _is_duration(words: list[str]) -> bool:
    """Whether a name is that of a duration, as 'seconds_per_epoch' is and 'time_saved' or 'rows_per_runtime' is not."""
    measured = list(takewhile(lambda word: word != "per", words))
    last = next((word for word in reversed(measured) if not _is_neutral(word) and word not in _TIME_DETAILS), None)
    return last in _TIME_WORDS


def _parts(words: list[str]) -> tuple[list[Metric], list[str]]:
    """Split a name's words into the known metrics that they spell, the longest first at each place, and the rest."""
    terms, rest, i = [], [], 0
    while i < len(words):
        size = next((n for n in range(_LONGEST_TERM, 0, -1) if "".join(words[i : i + n]) in _TERMS), 0)
        if _HIT_RATE.fullmatch("".join(words[i : i + 2])) or _HIT_RATE.fullmatch(words[i]):
            size = 1
            terms.append(_TERMS["accuracy"])
        elif size:
            terms.append(_TERMS["".join(words[i : i + size])])
        else:
            rest.append(words[i])
        i += size or 1
    if not terms and all(map(_is_neutral, rest)) and re.search(r"top\d", "".join(rest)):
        terms.append(_TERMS["accuracy"])
    return terms, rest


def bounds_of(metric: Metric) -> Metric:
    """The metric with the range of the one that it is a variant of, as 'f1_macro' is of F1."""
    core = "".join(word for word in words_of(metric.name) if word not in _NEUTRAL)
    known = None if metric.key else _BY_SPELLING.get(core)
    return replace(metric, low=known.low, high=known.high) if known else metric


def is_one_sided(name: str) -> bool:
    """Whether the metric counts only one kind of error, so that a method wins it by making more of the other kind."""
    return describe_metric(name).key in ("precision", "recall", "specificity", "npv", "fpr", "fnr")


def names_a_metric(name: str) -> bool:
    """Whether the name, or a part of it, is that of a metric."""
    return not _ONLY_SPELLS_ONE.search(name) and bool(
        _parts(words_of(name))[0] or _TIME_UNIT.search(name) or _AT_K.search(name)
    )


def is_qualifier(name: str) -> bool:
    """Whether a name such as 'train' or 'macro' only says which variant of a metric is meant."""
    return all(
        word in _NEUTRAL or word in ("pos", "neg", "positive", "negative", "std", "sd") for word in words_of(name)
    )


def match_metric(wanted: str, names: list[str]) -> str | None:
    """The name that `wanted` spells: exactly, in another case, or by an alias."""
    key = describe_metric(wanted).key
    matches = (
        [name for name in names if name == wanted]
        or [name for name in names if words_of(name) == words_of(wanted)]
        or [name for name in names if key and describe_metric(name).key == key]
    )
    return matches[0] if len(matches) == 1 else None
