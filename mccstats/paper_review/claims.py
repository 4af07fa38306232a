"""The claims of a paper's text, each held against its tables.

A claim is questioned only where it is plain which cells it speaks of, and no reasonable reading of it fits them.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.units import is_share, scale_of
from mccstats.display.numbers import fixed, rounding_of
from mccstats.display.words import listing
from mccstats.paper_review.facts import Facts, all_text
from mccstats.paper_review.own_method import unmarked
from mccstats.paper_review.running_text import Sentence
from mccstats.paper_review.tables import ReviewedTable, tables_named
from mccstats.reporting.wording.quoting import quoted_score
from mccstats.results import UNNAMED_DATASET

_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_WHOLE = rf"([0-9]{{1,3}}|{'|'.join(_WORDS)})"
_OURS = r"\b[Oo]ur (?:[\w-]+ ){0,2}?(?:method|model|approach|algorithm|framework|system)|\b[Tt]he proposed\b|\bOurs\b"
_BEATS = re.compile(
    r"\b(?:out-?perform(?:s|ed|ing)?(?! by| in)|surpass(?:es|ing)?|beats|superior|better(?= (?:\w+ ){0,2}than)"
    r"|(?<!one of the )(?:best|highest|lowest)(?= (?:\w+ )?(?:performance|result|score|accura|on |in |among))"
    r"|improve[sd]?|improvements?|gains?|(?:achiev|obtain)\w+ (?:the |new )?state-of-the-art)\b"
)
_HEDGED = re.compile(
    r"\b(?:not|no|cannot|may|might|could|would|should|if|whether|expect\w*|only|except\w*|but|while|whereas|although"
    r"|however|when|worse|Fig\w*|faster|speed|time|memory|cost|compression"
    r"|efficien\w+|compara\w+|competitive|together|these|them)\b|n['’]t\b",
    re.IGNORECASE,
)
_OF_OTHERS = re.compile(
    r"\b(?:baselines?|state.?of.?the.?art|competitors?|rivals?|(?:other|existing|compar\w+|competing|previous) "
    r"(?:[\w-]+ ){0,3}(?:methods|models|approaches|algorithms|classifiers))\b",
    re.IGNORECASE,
)
_SIGNIFICANT = re.compile(r"\bsignificant(?:ly)? (?:out-?perf|better|improv|superior|surpass)")
_GAIN = re.compile(
    r"(?:\bby|\b(?:improvement|gain|increase|margin)s? of) "
    r"(?P<bound>at least |more than |over |about |around |nearly )?"
    r"(?:up to )?\+?(?P<size>[0-9]{1,3}(?:\.[0-9]+)?) ?(?P<unit>%|(?:percentage |absolute )?points?\b|pp\b)"
)
_COUNT = re.compile(rf"\b(?:on|in) {_WHOLE} (?:out )?of (?:the )?{_WHOLE} (?:[\w-]+ )?(?:data ?sets|tasks|bench)", re.I)
_MOST_NAMED = 3
_BY_CHANCE = 0.5


class Outcome(StrEnum):
    """How a claim fares against the tables, the gravest first."""

    DIFFERS = "Does not fit"
    NOT_SHOWN = "Not shown"
    BORNE_OUT = "Borne out"
    AHEAD = "Ahead as printed"
    IN_PART = "Ahead in part"
    UNCHECKED = "Not checked"


@dataclass(frozen=True)
class Claim:
    """A `sentence` of the paper, its `outcome`, the `evidence` for that, and any `request` to the authors."""

    sentence: Sentence
    outcome: Outcome
    evidence: str
    request: str = ""


class _Contest(NamedTuple):
    """One metric of one table, with the rows of the datasets and the columns of the methods that a claim speaks of."""

    table: ReviewedTable
    a: Analysis
    scores: Scores
    rows: list[int]
    own: list[int]
    rivals: list[int]

    @property
    def good(self) -> np.ndarray:
        """The scores on those datasets, turned so that higher is better."""
        return self.scores.metric.sign * self.scores.mean[self.rows]


def claims_of(facts: Facts, tables: Sequence[ReviewedTable], names: Sequence[str]) -> list[Claim]:
    """Find the sentences that say that the paper's own method does better, and hold each against the tables."""
    ours = re.compile("|".join([_OURS, *(rf"\b{re.escape(name)}\b" for name in names)]))
    claims: dict[str, Claim] = {}
    last_named: dict[int, list[str]] = {}  # the tables that each paragraph has come to
    for sentence in facts.sentences:
        if sentence.tables:
            last_named[sentence.paragraph] = sentence.tables
        beats = _BEATS.search(sentence.text)
        is_ours = beats and ours.search(sentence.text[: beats.start()])
        if is_ours and sentence.is_whole and not facts.is_caption(sentence):
            numbers = last_named.get(sentence.paragraph)
            meant = [table for table in tables if not numbers or table.printed.number.rstrip("abcdefgh") in numbers]
            if claim := _held(sentence, facts, meant):
                claims.setdefault(sentence.text, claim)
    return list(claims.values())


def _names(text: str, name: str) -> bool:
    plain = re.sub(r" ?(?:\[[^\]]*\]|\([^()]*\(?[12][0-9]{3}[a-z]?\){1,2})", "", unmarked(name))
    if len(plain) < 2 or plain.casefold() not in text.casefold():
        return False
    return bool(re.search(rf"(?<![\w-]){re.escape(plain)}(?![\w-])", text, re.IGNORECASE if len(plain) > 3 else 0))


def _contests(sentence: Sentence, tables: Sequence[ReviewedTable]) -> list[_Contest]:
    """Narrow the tables down to the datasets, metrics and rivals that the sentence names."""
    text, contests = sentence.text, []
    for table in tables:
        if a := table.analysis:
            for scores in (scores for scores in a.all_scores if not scores.metric.assumed):
                own = [j for j, method in enumerate(scores.methods) if method in table.own]
                rivals = [j for j, method in enumerate(scores.methods) if method not in table.own]
                if own and rivals:
                    contests.append(_Contest(table, a, scores, list(range(len(scores.datasets))), own, rivals))
    on_datasets = [c._replace(rows=_named_rows(text, c)) for c in contests]
    contests = [c for c in on_datasets if c.rows] or contests
    contests = [c for c in contests if _names_metric(text, c)] or contests
    of_rivals = [c._replace(rivals=[j for j in c.rivals if _names_rival(text, c.scores.methods[j])]) for c in contests]
    means_all = re.search(r"\ball\b(?! (?:the )?(?:\S+ ){0,2}(?:data|metric|case|task))", text)
    return contests if means_all else [c for c in of_rivals if c.rivals] or contests


def _names_rival(text: str, method: str) -> bool:
    return _names(text, method) and not _OF_OTHERS.fullmatch(method)


def _named_rows(text: str, contest: _Contest) -> list[int]:
    return [i for i, name in enumerate(contest.scores.datasets) if name != UNNAMED_DATASET and _names(text, name)]


def _names_metric(text: str, contest: _Contest) -> bool:
    return _names(text, contest.scores.metric.label) or _names(text, contest.scores.metric.name)


def _held(sentence: Sentence, facts: Facts, tables: Sequence[ReviewedTable]) -> Claim | None:
    text, contests = sentence.text, _contests(sentence, tables)
    is_located = not any(table.unsure or table.skipped for table in tables)
    is_plain = not _HEDGED.search(text)
    if gain := _GAIN.search(text):
        return _of_gain(sentence, gain, contests, is_located and is_plain and not _elsewhere(gain["size"], facts))
    if counted := _COUNT.search(text):
        return _of_count(sentence, counted, contests, is_located and is_plain)
    names_rival = any(_names_rival(text, c.scores.methods[j]) for c in contests for j in c.rivals)
    is_general = not re.search(r"[0-9] ?%|[0-9]\.[0-9]", text)  # a sentence with figures speaks of particular cells
    if is_plain and is_general and (names_rival or _OF_OTHERS.search(text)):
        return _of_lead(sentence, [c for c in contests if c.scores.metric.kind != "time"], facts)
    return None


def _elsewhere(size: str, facts: Facts) -> bool:
    """Tell whether a table prints the figure itself, as a column of gains does."""
    return any(re.search(rf"(?<![0-9.]){re.escape(size)}(?![0-9])", all_text(table)) for table in facts.tables)


def _unchecked(sentence: Sentence) -> Claim:
    return Claim(sentence, Outcome.UNCHECKED, "We could not tie it to cells that we read.")


class _Gain(NamedTuple):
    """The own method's lead in one reading. `slack` is how far the rounding of the cells may have moved it."""

    size: float
    slack: float
    in_points: bool
    words: str


def _gains(c: _Contest) -> Iterator[_Gain]:
    """Work out each own method's lead over each rival: on each dataset and on average, in points and relative."""
    metric, means = c.scores.metric, c.scores.mean[c.rows]
    scale = scale_of(metric, c.scores.mean) if is_share(metric) else 0
    to_points = 100 if scale == 1 or (not scale and np.nanmax(means, initial=0) <= 1) else 1
    error = 2 * rounding_of(c.scores.mean)
    datasets = [c.scores.datasets[i] for i in c.rows]
    places = ["" if name == UNNAMED_DATASET else f" on {name}" for name in datasets]
    if len(c.rows) > 1:
        means, places = np.vstack([means, means.mean(axis=0)]), [*places, " on average"]
    for row, place in zip(means, places, strict=True):
        best_first = sorted((j for j in c.rivals if row[j] > 0), key=lambda j: -metric.sign * row[j])
        for j, k in ((j, k) for j in c.own for k in best_first if metric.sign * (row[j] - row[k]) > 0):
            own, rival, lead = c.scores.methods[j], c.scores.methods[k], abs(row[j] - row[k])
            own_score, rival_score = (fixed(row[at], _decimals(c, j)) for at in (j, k))
            cells = f"{c.table.name} gives {own} {own_score} and {rival} {rival_score}{place}"
            yield _Gain(lead * to_points, error * to_points, True, f"{cells}, a gain of {lead * to_points:.3g} points.")
            bases = {"a relative gain of": row[k], "a gain, relative to its own score, of": row[j]}
            bases |= {"which cuts the error by": scale - row[k]} if metric.higher_is_better else {}
            for words, base in ((words, base) for words, base in bases.items() if base > 0):
                yield _Gain(100 * lead / base, 100 * error / base, False, f"{cells}, {words} {100 * lead / base:.3g}%.")


def _decimals(c: _Contest, column: int) -> int:
    method = c.scores.methods[column]
    return len(quoted_score(c.a, c.scores.metric, method, 0).partition(".")[2])


def _of_gain(sentence: Sentence, gain: re.Match[str], contests: list[_Contest], is_located: bool) -> Claim:
    size, unit = float(gain["size"]), 10.0 ** -len(gain["size"].partition(".")[2])
    gains = [one for contest in contests for one in _gains(contest) if one.in_points or gain["unit"] == "%"]
    fitting = [one for one in gains if abs(one.size - size) <= one.slack + unit]
    text = sentence.text
    is_narrow = bool(contests) and all(_named_rows(text, c) or sentence.tables for c in contests)
    if fitting:
        nearest = min(fitting, key=lambda one: abs(one.size - size))
        is_exact = abs(nearest.size - size) <= unit / 2 + nearest.slack / 2
        n_near = sum(abs(one.size - size) <= size / 2 for one in gains)
        by_chance = n_near * (unit + nearest.slack) / max(size, unit)  # about how many readings fit any such figure
        is_telling = (is_narrow and len(contests) == 1) or by_chance < _BY_CHANCE
        return Claim(sentence, Outcome.BORNE_OUT, nearest.words) if is_exact and is_telling else _unchecked(sentence)
    is_one_cell = is_narrow and all(len(c.rows) == 1 and _names_metric(text, c) for c in contests)
    is_one_figure = len(re.findall(r"%|\bpoints?\b", text)) == 1 and not re.search(r"\b(?:average|mean)\b", text)
    if (
        gains
        and is_located
        and is_one_cell
        and is_one_figure
        and not gain["bound"]
        and not _of_variants(size, unit, contests)
    ):
        evidence = f"{gains[0].words} No other reading that we tried gives {gain['size']}."
        return Claim(sentence, Outcome.DIFFERS, evidence, "Could you say how the figure was computed?")
    return _unchecked(sentence)


def _of_variants(size: float, unit: float, contests: list[_Contest]) -> bool:
    """Tell whether the gain in points is that between any two methods, whoever they are."""
    everyone = [
        c._replace(own=list(range(len(c.scores.methods))), rivals=list(range(len(c.scores.methods)))) for c in contests
    ]
    return any(one.in_points and abs(one.size - size) <= one.slack + unit for c in everyone for one in _gains(c))


def _of_count(sentence: Sentence, counted: re.Match[str], contests: list[_Contest], is_located: bool) -> Claim:
    """Try the count as first places and as wins over each rival, with ties or without, for any own method."""
    n_won, n_all = (_WORDS.index(word.lower()) + 1 if word.isalpha() else int(word) for word in counted.groups())
    contests = [c._replace(rows=list(range(n_all))) for c in contests if len(c.scores.datasets) == n_all]
    readings = []
    for c in contests:
        good, methods = np.nan_to_num(c.good, nan=-np.inf), c.scores.methods
        ours = {methods[j]: good[:, j] for j in c.own} | {"the best own method": good[:, c.own].max(axis=1)}
        others = {"every rival": good[:, c.rivals].max(axis=1)} | {methods[j]: good[:, j] for j in c.rivals}
        others |= {"every other method": np.sort(good, axis=1)[:, -2]}
        for (own, mine), (rival, theirs) in ((x, y) for x in ours.items() for y in others.items()):
            wins, ties = int((mine > theirs).sum()), int((mine == theirs).sum())
            words = f"In {c.table.name}, {own} has a better {c.scores.metric.label} than {rival} on {wins} of {n_all}"
            readings.append((wins <= n_won <= wins + ties, words + (f", and ties on {ties}." if ties else ".")))
    if fitting := [words for fits, words in readings if fits]:
        return Claim(sentence, Outcome.BORNE_OUT, fitting[0])
    if readings and is_located and len(contests) == 1 and "significan" not in sentence.text:
        return Claim(sentence, Outcome.DIFFERS, readings[0][1], "Could you say how they were counted?")
    return _unchecked(sentence)


def beaten(table: ReviewedTable, a: Analysis) -> set[str]:
    """Find the methods that a test on the printed scores shows to be worse than one of the paper's own."""
    verdicts = a.verdicts
    won = verdicts["method_a"].isin(table.own) & (verdicts["outcome"] == "win")
    lost = verdicts["method_b"].isin(table.own) & (verdicts["outcome"] == "loss")
    return {*verdicts["method_b"][won], *verdicts["method_a"][lost]}


def _of_lead(sentence: Sentence, contests: list[_Contest], facts: Facts) -> Claim:
    """Count where the own method is ahead as printed, and see which rivals a test separates it from.

    The claim is borne out where every table's test shows it, and questioned only for a rival that none does.
    """
    printed = [c for c in contests if not c.table.parts]
    leads = np.array([lead for c in printed for lead in _leads(c)])
    if not (leads > 0).any() or (2 * (leads >= 0).sum() <= leads.size and not sentence.tables):
        return _unchecked(sentence)  # more likely than not, it speaks of other cells
    rivals = list(dict.fromkeys(c.scores.methods[j] for c in printed for j in c.rivals))
    main = [c for c in contests if c.scores.metric == c.a.metric and len(c.rows) == len(c.scores.datasets)]
    joined = {number for c in main for number in c.table.parts}
    won = [(c, beaten(c.table, c.a)) for c in main if c.table.printed.number not in joined]
    open_rivals = [rival for rival in rivals if not any(rival in shown for _, shown in won)]
    evidence = _leads_in_words(printed, rivals, leads)
    if won and all(shown.issuperset(c.scores.methods[c.rivals]) for c, shown in won) and not open_rivals:
        labels = {c.a.metric.label for c, _ in won}
        metrics = labels.pop() if len(labels) == 1 else "scores"
        return Claim(
            sentence, Outcome.BORNE_OUT, f"{evidence} A test on the printed {metrics} shows it to be better overall."
        )
    clear = {c.scores.methods[j] for c in main for j in c.rivals if _is_clear_of(c, j)}
    open_rivals = [rival for rival in open_rivals if rival not in clear]
    if _SIGNIFICANT.search(sentence.text) and main and open_rivals and not facts.reports_a_test:
        test = f"A test on the printed scores does not separate it from {listing(open_rivals, _MOST_NAMED, 'or')}"
        test = test if any(c.a.procedure for c in main) else "The printed scores alone allow no test"
        request = "Could you report a test, or say that “significant” is not meant statistically?"
        return Claim(sentence, Outcome.NOT_SHOWN, f"{evidence} {test}, and we found none in the paper.", request)
    return Claim(sentence, Outcome.AHEAD if (leads > 0).all() else Outcome.IN_PART, evidence)


def _leads_in_words(contests: list[_Contest], rivals: list[str], leads: np.ndarray) -> str:
    own = list(dict.fromkeys(unmarked(c.scores.methods[j]) or "the proposed method" for c in contests for j in c.own))
    who = own[0] if len(own) == 1 else "the best of the paper's variants"
    whom = listing(rivals) if len(rivals) <= _MOST_NAMED else "every rival"
    ties = f", and level in {(leads == 0).sum()}" if (leads == 0).any() else ""
    often = f" in {(leads > 0).sum()} of {leads.size} comparisons{ties}" if leads.size > 1 or leads[0] <= 0 else ""
    return f"In {tables_named(c.table.printed.number for c in contests)}, {who} is ahead of {whom}{often}."


def _is_clear_of(c: _Contest, rival: int) -> bool:
    """Tell whether an own method leads by more than both spreads on every dataset, which needs no question."""
    sds = c.scores.sd[c.rows]
    return any(bool((c.good[:, j] - c.good[:, rival] > sds[:, j] + sds[:, rival]).all()) for j in c.own)


def _leads(c: _Contest) -> list[float]:
    """Give the best own method's lead over the best rival, on each dataset that has both."""
    leads = np.fmax.reduce(c.good[:, c.own], axis=1) - np.fmax.reduce(c.good[:, c.rivals], axis=1)
    return list(leads[~np.isnan(leads)])
