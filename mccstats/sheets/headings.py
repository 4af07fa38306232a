"""The words that headings use, by which a header is told from a title or from data."""

import re
from collections.abc import Sequence
from functools import lru_cache

from mccstats.metrics.catalog import known_metric, words_of

# Role → spellings, without case or punctuation. Where several columns fit a role, the first spelling wins.
ROLES = {
    "method": "method methodname classifier classifiername algorithm algorithmname algo model modelname learner "
    "learnerid learnername estimator estimatorname clf clfname framework pipeline approach technique system "
    "methods classifiers algorithms models",
    "dataset": "dataset datasetname datasets task taskname taskid datasetid data dataname problem problemname "
    "benchmark corpus",
    "repeat": "repeat repetition rep repeatid run iteration iter trial replicate replication resample resampleid "
    "cvcycle seed randomseed randomstate split splitid",
    "fold": "fold foldid cvfold kfold foldnumber foldno foldnum foldidx foldindex outerfold",
    "n_train": "ntrain trainsize numtrain ntrainsamples trainingsize",
    "n_test": "ntest testsize numtest ntestsamples",
    "imbalance_ratio": "imbalanceratio ir imbratio imbalance classratio",
    "undefined": "undefined",
    "failure": "failure",
    "split_design": "splitdesign",
    "kept_together": "kepttogether",
    "run_doubts": "rundoubts",
    "run_steps": "runsteps",
    "group": "group datasetgroup family datasetfamily",
}
SPELLINGS = {role: spellings.split() for role, spellings in ROLES.items()}
_ROLE_OF = {spelling: role for role, spellings in SPELLINGS.items() for spelling in spellings}
RUN_COUNTS = [
    f"{prefix}{noun}"
    for noun in ("runs", "seeds", "repeats", "reps", "repetitions", "trials")
    for prefix in ("n", "num", "numberof")
]
RUN_COUNTS += ["runs", "repeats", "reps", "repetitions", "trials"]
SPREAD_WORDS = {"sd", "std", "stdev", "stddev", "σ"}
_STATISTICS = {
    "mean": "mean avg average",
    "sd": "sd std stdev stddev standarddeviation",
    "count": "count size len n",
    "median": "median",
    "other": "min max amin amax var sem se sum first last rank ci",
}
_STATISTIC_OF = {spelling: kind for kind, spellings in _STATISTICS.items() for spelling in spellings.split()}
_STANDARD_ERROR = re.compile(r"\b(stderr|sterr|standard error|sem|se)\b")
_ATTACHED_SPREAD = re.compile(r"(?<=\S) ?(?:±|\+/-) ?\S+")
_UNIT = re.compile(r"[(\[][^\d()\[\]]{1,8}[)\]]|[%↑↓ ]+|m?s|sec|[kmg]b?", re.IGNORECASE)


@lru_cache(maxsize=2**16)
def squash(name: str) -> str:
    """'Data set' → 'dataset'."""
    return "".join(words_of(name))


def role_of(name: str) -> str | None:
    """A corner cell such as 'Estimators:' speaks of the columns beside it, and so has no role."""
    return None if name.endswith("s:") else _ROLE_OF.get(squash(name))


def is_familiar(name: str) -> bool:
    """Whether a header would use this word."""
    return role_of(name) is not None or known_metric(name) is not None


def is_unnamed(name: str) -> bool:
    """Whether the header left this column blank, as for a saved index."""
    return re.fullmatch(r"column \d+|unnamed: \d+|\.\.\.\d+", name.casefold()) is not None


def is_spread(name: str) -> bool:
    """Whether the heading is that of SDs. 'Accuracy ± SD' stands over scores."""
    return bool(SPREAD_WORDS.intersection(words_of(_ATTACHED_SPREAD.sub("", name))))


def without_error_words(name: str) -> str | None:
    """For the heading of a standard error, such as 'acc_stderr', give the rest of it: 'acc'. None for any other."""
    rest, found = _STANDARD_ERROR.subn("", " ".join(words_of(name)))
    return " ".join(rest.split()) if found else None


def statistic_of(name: str) -> str | None:
    """What a heading such as 'mean' or 'std' says of the numbers under it, if it says nothing else."""
    return "sd" if name in ("±", "σ") else _STATISTIC_OF.get(squash(name))


def is_unit(name: str) -> bool:
    """'(%)', '[ms]', '↑' and the like."""
    return _UNIT.fullmatch(name) is not None


def joined(headings: Sequence[str]) -> str:
    """The name of a column with several headings: 'SVM ~ MCC'."""
    return " ~ ".join(dict.fromkeys(filter(None, headings)))
