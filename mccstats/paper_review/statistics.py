"""The statistics that a paper reports, worked out again."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import special

from mccstats.analysis.analyse import Analysis
from mccstats.display.words import count
from mccstats.paper_review.claims import Claim, Outcome
from mccstats.paper_review.facts import Facts
from mccstats.paper_review.running_text import Sentence
from mccstats.paper_review.tables import ReviewedTable
from mccstats.stats.omnibus import friedman_test
from mccstats.stats.posthoc import critical_difference

_FIGURE = r"([0-9]{1,6}\.[0-9]{1,9})"
_CRITICAL = re.compile(rf"(?:\bCD|[Cc]ritical (?:difference|distance)(?: \(CD\))?) ?(?:=|≈|of|is|was) ?{_FIGURE}")
_FRIEDMAN = re.compile(rf"Friedman.{{0,80}}?(?:statistic|χ ?\^?2 ?_?F?|\bF ?_?F) ?(?:=|of|is|was) ?{_FIGURE}")
_WITH_P = re.compile(
    rf"(?<![A-Za-z])(t|F|χ ?\^?2) ?\(([1-9][0-9]{{0,5}})(?:, ?([1-9][0-9]{{0,5}}))?\) ?= ?[-−]?{_FIGURE}[,;] ?"
    r"[pP] ?([=<]) ?(0?\.[0-9]{1,9})(?![0-9]| ?[×xe·])"
)
_ADJUSTED = re.compile(r"adjust|correct(?:ed|ion)|bonferroni|\bholm\b|tukey|greenhouse|\bFDR\b", re.IGNORECASE)
_LEVELS = (0.05, 0.1, 0.01)
_FEWEST_RANKED = 3  # methods, and datasets
_TABULATED = 0.005  # the share by which a critical value from a printed table may be off
_FROM_ROUNDED_RANKS = 0.05  # the share by which a statistic from rounded mean ranks may be off
_MARKS = "•◦∘○●"
_CHECK = "Could you check it, or say how it was computed?"


def statistics_of(facts: Facts, tables: Sequence[ReviewedTable]) -> Iterator[Claim]:
    """Recompute each critical difference, Friedman statistic and p-value that the text gives."""
    ranked = [(t, a) for t in tables if (a := t.analysis) and min(len(a.methods), a.n_ranked) >= _FEWEST_RANKED]
    is_one_design = len({(len(a.methods), a.n_ranked) for _, a in ranked}) == 1
    is_located = is_one_design and not any(table.unsure or table.skipped for table in tables)
    for sentence in facts.sentences:
        found = [_of_p(sentence, match, facts) for match in _WITH_P.finditer(sentence.text)]
        if match := _CRITICAL.search(sentence.text):
            found.append(_of_critical_difference(sentence, match[1], ranked, is_located))
        if match := _FRIEDMAN.search(sentence.text):
            found.append(_of_friedman(sentence, match[1], ranked, is_located))
        yield from filter(None, found)


def _unit(figure: str) -> float:
    """Give the worth of a printed figure's last digit."""
    return 10.0 ** -len(figure.partition(".")[2])


def _of_critical_difference(
    sentence: Sentence, figure: str, ranked: list[tuple[ReviewedTable, Analysis]], is_located: bool
) -> Claim | None:
    """Try both of Demšar's tests at the usual levels. Fewer methods, or the tables pooled, excuse any other figure."""

    def fitting(k: int, n: int) -> Iterator[str]:
        for alpha in _LEVELS:
            for test, against in (("Nemenyi's test", False), ("the Bonferroni–Dunn test", True)):
                size = critical_difference(k, n, alpha=alpha, against_reference=against).cd
                if abs(size - float(figure)) <= _unit(figure) + _TABULATED * size:
                    yield f"For {k} methods on {n} datasets, {test} at α = {alpha:g} gives {size:.3f}."

    designs = list(dict.fromkeys((len(a.methods), a.n_ranked) for _, a in ranked))
    if evidence := next((words for design in designs for words in fitting(*design)), None):
        return Claim(sentence, Outcome.BORNE_OUT, evidence)
    if not is_located:
        return None
    (k, n), n_columns = designs[0], sum(len(a.metrics) for _, a in ranked)
    others = [*((fewer, n) for fewer in range(_FEWEST_RANKED, k)), (k, n * len(ranked)), (k, n * n_columns)]
    if any(any(fitting(*design)) for design in others):
        return None
    nemenyi, dunn = (critical_difference(k, n, against_reference=against).cd for against in (False, True))
    evidence = (
        f"For the {k} methods and {n} datasets of {ranked[0][0].name}, at α = 0.05, Nemenyi's test gives {nemenyi:.3f} "
        f"and the Bonferroni–Dunn test {dunn:.3f}."
    )
    return Claim(sentence, Outcome.DIFFERS, evidence, _CHECK)


def _of_friedman(
    sentence: Sentence, figure: str, ranked: list[tuple[ReviewedTable, Analysis]], is_located: bool
) -> Claim | None:
    """Try χ² and Iman and Davenport's F. Scores that tie as printed may not have tied, so they excuse any figure."""
    evidence, has_ties = [], False
    for table, scores in ((table, scores) for table, a in ranked for scores in a.all_scores):
        n, k = scores.ranks.shape
        if min(n, k) < _FEWEST_RANKED:
            continue
        has_ties |= any(len(set(row)) < k for row in scores.ranks.tolist())
        chi2 = float(friedman_test(scores.ranks).statistic)
        f = (n - 1) * chi2 / (n * (k - 1) - chi2) if chi2 < n * (k - 1) else np.inf
        evidence.append(f"The ranks of {table.name} give χ² = {chi2:.2f}, and Iman and Davenport's F = {f:.2f}.")
        if any(abs(one - float(figure)) <= _unit(figure) + _FROM_ROUNDED_RANKS * float(figure) for one in (chi2, f)):
            return Claim(sentence, Outcome.BORNE_OUT, evidence[-1])
    is_plain = is_located and len(evidence) == 1 and not has_ties and "aligned" not in sentence.text.casefold()
    return Claim(sentence, Outcome.DIFFERS, evidence[0], _CHECK) if is_plain else None


def _of_p(sentence: Sentence, match: re.Match[str], facts: Facts) -> Claim | None:
    """A t-test may be one-sided, and a p-value that is too large may be adjusted."""
    kind, df, second_df, figure, relation, stated = match.groups()
    if (kind == "F") != bool(second_df):
        return None
    statistics = np.maximum(float(figure) + _unit(figure) * np.array([1, 0, -1]), 0)
    if kind == "t":
        tails = 2 * special.stdtr(int(df), -statistics)
    elif kind == "F":
        tails = special.fdtrc(int(df), int(second_df), statistics)
    else:
        tails = special.chdtrc(int(df), statistics)
    least, p, most = tails
    least /= 2 if kind == "t" else 1
    too_small = float(stated) + (_unit(stated) if relation == "=" else 0) < least
    too_large = relation == "=" and float(stated) - _unit(stated) > most and not facts.mentions(_ADJUSTED)
    if not (too_small or too_large):
        return None
    sides = f", or {p / 2:.2g} if one-sided" if kind == "t" else ""
    return Claim(sentence, Outcome.DIFFERS, f"A statistic of {figure} gives p = {p:.2g} there{sides}.", _CHECK)


def marks_recomputed(table: ReviewedTable) -> str:
    """Hold the marks of a t-test against Welch's test of the printed means and SDs, or say nothing.

    The authors' test may be paired, which the cells do not show, so a mark that differs is no ground for a question.
    """
    a, rows = table.analysis, table.printed.rows
    if not (a and a.reference and a.design.summarised and re.search(r"\bt.?test", table.printed.caption)):
        return ""
    scores, n = a.paired.scores, float(a.results.frame["n_runs"].max())
    marked = {(row[0], rows[0][j]) for row in rows for j, cell in enumerate(row) if set(cell) & set(_MARKS)}
    has_mark = np.array([[bool({(d, m), (m, d)} & marked) for m in scores.methods] for d in scores.datasets])
    own = [a.methods.index(a.reference)]
    variance = scores.sd**2 + scores.sd[:, own] ** 2
    if not has_mark.any() or has_mark[:, own].any() or not (variance > 0).all():
        return ""
    df = (n - 1) * variance**2 / (scores.sd**4 + scores.sd[:, own] ** 4)
    p = 2 * special.stdtr(df, -np.abs(scores.mean - scores.mean[:, own]) / np.sqrt(variance / n))
    return (
        f"An unpaired t-test of the printed means and SDs, at α = {a.alpha:g}, confirms "
        f"{(has_mark & (p <= a.alpha)).sum()} of the table's {count(int(has_mark.sum()), 'mark')} of significance."
    )
