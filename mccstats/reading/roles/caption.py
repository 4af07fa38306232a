"""What a table's caption says of its numbers. Where it says two things, it says nothing."""

import re
from dataclasses import dataclass

from mccstats.metrics.catalog import describe_metric, known_metric, words_of

MOST_BARE_N = 100  # a larger 'n' is the size of a dataset

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
_UNITS += "eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
_NUMBERS = {word: i for i, word in enumerate(_UNITS.split(), start=1)}
_NUMBERS |= {word: 10 * i for i, word in enumerate(_TENS.split(), start=2)}
_NUMBER_WORD = re.compile(rf"\b({'|'.join(_NUMBERS)})(?:\b|(?=fold))")
_LABEL = re.compile(r"\b(?:table|tab\.) ?[a-z]?\.?[0-9]+(?:\.[0-9]+)?[a-z]?\b", re.IGNORECASE)

# The end of a longer number or of a range, as in '3 to 5 seeds', is no count.
_COUNT = r"(?<![\w.,/])(?<![0-9][ -])(?<![0-9] or )(?<![0-9] to )([0-9]{1,6})"
_KINDS = r"(?:(?:random|independent|different|distinct|separate|repeated|stratified|training|fine-tuning),? ){0,4}"
_RUNS = r"(?:runs|seeds|repetitions|repeats|trials|replicates|replications|restarts|initiali[sz]ations|resamples)"
_CV = r"(?:cv|cross[ -]?validations?)"
_FOLDS = rf"(?:[ -]?fold(?= {_KINDS}{_CV}| ?[).,;:]|$)| (?:{_CV} )?folds)"
_SHARES = r"([0-9]{2}) ?%? ?[/:-] ?([0-9]{1,2}) ?%?"
_SPLITS = r"(?:train(?:ing)?[ /-]test )?(?:splits|hold-?outs|partitions)"
_PRODUCT = re.compile(rf"{_COUNT} ?[×x*] ?([0-9]{{1,6}})(?:[ -]?fold| ?{_CV})")
_REPEATS_FIRST = re.compile(rf"{_COUNT}[ -](?:times|{_KINDS}{_RUNS} of)(?: an?)? {_KINDS}([0-9]{{1,6}})[ -]?fold")
_FOLDS_FIRST = re.compile(
    rf"{_COUNT}[ -]?fold(?: {_KINDS}{_CV})?,? \(?(?:repeated |with )?([0-9]{{1,6}}) (?:times|repeats|repetitions)"
)
_PLAIN_CV = re.compile(rf"{_COUNT}{_FOLDS}")
_HOLDOUT = re.compile(rf"{_COUNT} {_KINDS}{_SHARES} {_KINDS}{_SPLITS}")
_PLAIN_RUNS = re.compile(rf"{_COUNT} {_KINDS}(?:{_RUNS}|{_SPLITS})\b")
_BARE_N = re.compile(r"\bn ?= ?([0-9]{1,6})(?= ?(?:[);:]|[.,](?![0-9])|$))")

OTHER_INTERVAL = "interval"
_SPREADS = {
    "sd": r"standard deviations?|std\.? ?dev|\bs\.?d\b|\bstd\b(?!\.? ?err)",
    "se": r"standard errors?|\bstd\.? ?err(?:or)?|\bs\.?e\.?m\b(?!-)|\bs\.e\.|(?-i:\bSE\b)(?!-)",
    "ci95": r"95 ?%[ -]?(?:confidence[ -]intervals?|c\.?i\.?s?\b)|\bci ?95",
    OTHER_INTERVAL: r"(?<![0-9.])(?!95 ?%)[0-9.]{2,4} ?%[ -]?(?:confidence[ -]intervals?|c\.?i\.?s?\b)",
}
_OTHER_SPREAD = re.compile(
    r"(?i)(?:±|\+/?-|\() ?(?:the )?(?:variances?\b|iqr|interquart|(?:[23]|two|three) (?:sta|s[de]\b))"
)
_NO_METRIC = re.compile(rf"{_SPREADS['se']}|error bars?|wins?\W+(?:(?:tie|draw)s?\W+)?loss", re.IGNORECASE)
_LONGEST_METRIC = 4  # words
# These are everyday words too, as in 'trained with focal loss', so they count only where they open the caption.
_EVERYDAY = {"loss", "error", "ce", "time", "fit_time", "predict_time"}
_OTHER_METRICS = re.compile(
    r"\b(?:[WCE]ER|BLEU|NMI|ARI|MRR|NDCG|PSNR|SSIM|FID|MAPE|ROUGE|mAP|mIoU|(?i:(?:ranking|hamming) loss|one-error))\b"
)
# Words of the first sentence that make the numbers something else than the metric beside them.
_DERIVED = re.compile(
    r"(?i)^[^.;]*\b(drops?|gaps?|decrease|degradation|change|difference|misclassification(?! rate))\b"
)
_DIRECTIONS = {
    higher: rf"\({arrow}\)|\b(?:{words})(?: \w+){{0,2}},? (?:is|are|the|means?|indicates?) better"
    for higher, arrow, words in ((True, "↑", "higher|larger|bigger"), (False, "↓", "lower|smaller"))
}
_OPENERS = {"mean", "average", "test", "validation", "classification", "running", "the"}


@dataclass(frozen=True)
class Runs:
    """How many runs a mean is taken over, and their design in the form of --design. Either may be unknown."""

    count: int | None = None
    design: str | None = None


def runs_in(caption: str) -> Runs:
    """'Over five seeds', '5×2-fold cross-validation', '10 random 70/30 splits'."""
    text = _LABEL.sub("table:", caption).casefold().replace("–", "-")
    text = _NUMBER_WORD.sub(lambda word: str(_NUMBERS[word[1]]), text).replace("twice", "2 times")
    found = []
    for pattern, folds_at in ((_PRODUCT, 2), (_REPEATS_FIRST, 2), (_FOLDS_FIRST, 1)):
        found += [_cv(int(match[1]) * int(match[2]), int(match[folds_at])) for match in pattern.finditer(text)]
        text = pattern.sub(";", text)
    for folds in map(int, _PLAIN_CV.findall(text)):
        found.append(_cv(None if "repeated" in text else folds, folds))
    found += [_holdout(*map(int, numbers)) for numbers in _HOLDOUT.findall(text)]
    found += [Runs(int(count)) for count in _PLAIN_RUNS.findall(_HOLDOUT.sub(";", text))]
    found = found or [Runs(count) for count in map(int, _BARE_N.findall(text)) if count <= MOST_BARE_N]
    counts = {runs.count for runs in found if runs.count}
    designs = {runs.design for runs in found if runs.design}
    if len(counts) > 1 or len(designs) > 1 or 1 in counts:
        return Runs()
    return Runs(min(counts, default=None), min(designs, default=None))


def _cv(count: int | None, folds: int) -> Runs:
    return Runs(count, f"cv:{folds}") if folds > 1 else Runs()


def _holdout(count: int, train: int, test: int) -> Runs:
    return Runs(count, f"holdout:{test / 100:g}") if train + test == 100 and test else Runs(count)


def spread_in(caption: str) -> str | None:
    """The kind of spread that follows the caption's ±, or else the only one named."""
    if _OTHER_SPREAD.search(caption):
        return OTHER_INTERVAL
    for before in (r"(?:±|\+/?-) ?(?:(?:the|one|1) )?", ""):
        named = [kind for kind, words in _SPREADS.items() if re.search(f"{before}(?:{words})", caption, re.IGNORECASE)]
        if len(named) == 1:
            return named[0]
    return None


def metric_named_in(caption: str) -> str | None:
    """The key of the one known metric that the caption names."""
    named = metrics_in(caption)
    if len(named) != 1 or not all(named.values()) or _DERIVED.search(_LABEL.sub("", caption).lstrip(".: ")):
        return None
    higher = describe_metric(min(named)).higher_is_better
    return min(named) if direction_in(caption) in (None, higher) else None


def direction_in(caption: str) -> bool | None:
    """Whether the caption says that higher is better, or lower; None where it says neither or both."""
    said = [higher for higher, words in _DIRECTIONS.items() if re.search(words, caption, re.IGNORECASE)]
    return said[0] if len(said) == 1 else None


def metrics_in(caption: str) -> dict[str, bool]:
    """The keys of the known metrics that the caption has a word for, and whether that word surely means one."""
    words = words_of(_NO_METRIC.sub(" ", _LABEL.sub("", caption)))
    places: dict[str, int] = {}
    start = 0
    while start < len(words):
        size = 1
        for length in range(_LONGEST_METRIC, 0, -1):
            if metric := known_metric(" ".join(words[start : start + length])):
                places.setdefault(metric.key, start)
                size = length
                break
        start += size
    if (others := _OTHER_METRICS.findall(caption)) and _EVERYDAY.issuperset(places):
        return dict.fromkeys(others, True)
    return {key: key not in _EVERYDAY or _OPENERS.issuperset(words[:place]) for key, place in places.items()}
