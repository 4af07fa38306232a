"""Hossin et al. (2011), run again."""

from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

import pandas as pd

import mccstats as ms
from mccstats.compose import Block, Items, Section, fixed, p_text, tables
from mccstats.studies.common import (
    ALPHA,
    FREE_SPLITS,
    Claim,
    Pair,
    Study,
    Verdict,
    datasets_table,
    holds_if,
    row_of,
    verdict_of,
)
from mccstats.studies.oaerp_examples import example_claims, example_tables

_PAPER = (
    "Hossin et al. (2011). OAERP: A better measure than accuracy in discriminating a better solution for "
    "stochastic classification training. Data: the UCI and KEEL repositories."
)
_OLD, _NEW = "mcs-acc", "mcs-oaerp"
_METHODS = [_OLD, _NEW, "mcs-oarp", "mcs-mcc"]
_PUBLISHED = {"accuracy": (0.8464, 0.8158), "oaerp": (0.8438, 0.8117)}  # selection by OAERP, and by accuracy
_SET_UP = [
    "The paper's text does not name its nine medical datasets. These are ten from the UCI and KEEL repositories that "
    "fit its description, so the means themselves cannot be compared; the differences between methods can.",
    "OAERP is rebuilt from the paper's prose: accuracy − RI/10, where RI = |Σp − Σr| / (Σp + Σr) over each class's "
    "precision and recall. A precision of 0/0 counts as 0. The examples are rebuilt from the prose as well.",
    "Monte Carlo sampling draws 500 sets of prototypes, one more than there are classes and every class among them, "
    "and keeps the first set with the best score on the training rows. All selection metrics see the same 500 sets.",
    "Cross-validation is stratified: {design}. Min-max scaling, medians for missing values and one-hot categories "
    "are learnt on the training rows alone.",
    FREE_SPLITS,
    "The classic t-test is the paper's, over the means of the repeats. Repeats share their data, so it finds "
    "differences that are not there; the corrected test stands beside it.",
    "Over all datasets the paper uses a paired t-test. Our verdicts come from Wilcoxon's test, with typical "
    "differences (Hodges–Lehmann), or where that decides nothing from a test on these datasets alone.",
]


def oaerp_study(
    folder: str | PathLike[str] = "reports",
    *,
    quick: bool = False,
    seed: int = 0,
    jobs: int = -1,
    scheduler: str | None = None,
    progress: bool = True,
) -> list[Path]:
    """Run the experiments of Hossin et al. (2011) again, and report which of the paper's claims hold.

    Parameters
    ----------
    folder : path
        Where the files go. A stopped study resumes from the fits in its subfolder `.fits`.
    quick : bool, default False
        Whether to run only a few datasets and splits, which shows that the study works and tests nothing.
    seed : int
        The seed of the splits and the simulations.
    jobs, scheduler, progress
        As for `run`.

    Returns
    -------
    list of Path
        The results file, and the report as HTML and PDF.

    Examples
    --------
    >>> import mccstats as ms
    >>> [path.suffix for path in ms.studies.oaerp_study("reports", quick=True, jobs=1, progress=False)]
    ['.csv', '.html', '.pdf']
    """
    study = Study("oaerp", folder, quick, seed)
    medical, multiclass = (ms.load_datasets(name)[: 3 if quick else None] for name in ("medical", "multiclass"))
    fits = study.fit(
        [*medical, *multiclass],
        _METHODS,
        cv="2x5" if quick else "10x10",
        jobs=jobs,
        scheduler=scheduler,
        progress=progress,
    )
    binary, several = (fits[fits["dataset"].isin([d.name for d in datasets])] for datasets in (medical, multiclass))
    two = binary[binary["method"].isin([_OLD, _NEW])]
    compared = {metric: ms.compare(two, metric=metric, reference=_NEW) for metric in _PUBLISHED}
    design = "2 × 5 folds" if quick else "10 × 10 folds"
    sections = [
        Section(
            "Set-up",
            [
                Items([choice.format(design=design) for choice in _SET_UP]),
                datasets_table(
                    [*medical, *multiclass], "The paper's Table 2, and the multiclass datasets of the extension."
                ),
            ],
        ),
        Section("The worked examples", list(example_tables())),
        Section(
            "Selection by OAERP against selection by accuracy",
            [block for c in compared.values() for block in _replication(c)],
        ),
        Section("Extension: selection by OARP and by MCC", _extension(binary)),
        Section("Extension: more than two classes", _extension(several)),
    ]
    remarks = [
        "The datasets are not known to be the paper's, and its equations are rebuilt from its prose. Section 1 lists "
        "each choice made here; a difference may come from them.",
        _agreement(two),
        *compared["accuracy"].firmness[:1],
    ]
    found = [*example_claims(), *_claims(compared)]
    return study.write(
        "The OAERP metric, replicated", _PAPER, found, Items(remarks, "limits", "How to read this"), sections
    )


def _agreement(two: pd.DataFrame) -> str:
    counts = two.groupby(["dataset", "repeat", "fold"])[["tp", "fp"]].nunique()
    return (
        f"In {(counts == 1).all(axis='columns').mean():.0%} of the folds, both selections give the same confusion "
        "matrix "
        "on the test rows. OAERP is accuracy less at most 0.1, and mostly far less, so among the same candidates it "
        "seldom does more than break accuracy's ties."
    )


def _claims(compared: dict[str, ms.Comparison]) -> Iterator[Claim]:
    for metric, (new, old) in _PUBLISHED.items():
        c = compared[metric]
        means, pair = c.ranking.set_index("method")["mean"], Pair.of(c, _NEW, _OLD)
        t = row_of(c.pairwise, test="paired_t")
        yield Claim(
            f"Selection by OAERP raises the mean test {c.metric.label}",
            f"{new:.4f} against {old:.4f}: {new - old:+.4f}",
            f"{means[_NEW]:.4f} against {means[_OLD]:.4f}: {fixed(t['estimate'], 4, sign=True)}; t-test, "
            f"{p_text(t['p_value'], ALPHA)}",
            _gain_verdict(pair.outcome == "win", reaches_published=pair.high >= new - old),
            "Our test finds it better, and the 95% interval reaches the published gain. It holds in part where only "
            "the first is so, and differs where neither is.",
            f"{pair.words}; {pair.difference(4)}",
        )
    c = compared["accuracy"]
    n, pair = len(c.datasets), Pair.of(c, _NEW, _OLD)
    by_means, classic, corrected = (row_of(c.win_tie_loss, test=test) for test in ("means", "classic", "corrected"))
    verdict = verdict_of(pair.outcome)
    yield Claim(
        "Its accuracy is higher on nearly every dataset",
        "8 of 9",
        f"{by_means['wins']} of {n}, lower on {by_means['losses']}",
        "partly" if verdict == "holds" and by_means["wins"] < 0.8 * n else verdict,
        "Our test finds it better, and it is higher on 80% of the datasets; in part, where it is higher on fewer.",
        pair.words,
    )
    yield Claim(
        "It wins significantly on most datasets",
        "5 of 9",
        f"classic t-test: wins {classic['wins']} of {n}, loses {classic['losses']}",
        holds_if(2 * corrected["wins"] >= n, "not shown" if 2 * classic["wins"] >= n else "differs"),
        "The corrected t-test on accuracy gives it a win on at least half of the datasets. It differs where not even "
        "the paper's classic test does.",
        f"corrected t-test on each dataset: wins {corrected['wins']}, loses {corrected['losses']}",
    )
    t = row_of(c.pairwise, test="paired_t")
    yield Claim(
        "It is significantly better over all datasets",
        "p = 0.001",
        f"t-test: t = {fixed(t['statistic'], 2)}, {p_text(t['p_value'], ALPHA)}",
        verdict,
        "Our test finds its accuracy better. It differs where our test finds it worse.",
        pair.words,
    )


def _replication(c: ms.Comparison) -> list[Block]:
    t = row_of(c.pairwise, test="paired_t")
    overall = (
        f"By test {c.metric.label} and the paper's t-test, {_NEW} minus {_OLD} is "
        f"{fixed(t['estimate'], 4, sign=True)} over all datasets (95% interval {fixed(t['conf_low'], 4)} to "
        f"{fixed(t['conf_high'], 4)}; t = {fixed(t['statistic'], 2)}, {p_text(t['p_value'], ALPHA)}). "
        f"By our test, {_NEW} is {Pair.of(c, _NEW, _OLD).words}."
    )
    counted = [
        replace(table, title=f"{table.title}, by {c.metric.label}")
        for name in ("differences", "win_tie_loss")
        for table in tables(c, name)
    ]
    firmness = [Items(c.firmness, "limits", "How firm this is")] if c.firmness else []
    return [overall, *firmness, *tables(c, "scores"), *counted]


def _extension(fits: pd.DataFrame) -> list[Block]:
    """The paper left these for future work."""
    blocks: list[Block] = []
    for metric in ("accuracy", "mcc"):
        c = ms.compare(fits, metric=metric, reference=_OLD)
        blocks += [c.headline, *tables(c, "ranking"), *tables(c, "scores")]
    return blocks


def _gain_verdict(shown: bool, *, reaches_published: bool) -> Verdict:
    if reaches_published:
        return holds_if(shown, "not shown")
    return "partly" if shown else "differs"
