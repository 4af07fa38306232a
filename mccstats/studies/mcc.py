"""Boughorbel, Jarray and El-Anbari (2017), run again."""

from dataclasses import replace
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

import mccstats as ms
from mccstats.compose import SERIES, Block, Column, Items, Plot, Section, Table, figure, numbers, tables, text_column
from mccstats.studies import extension, theory
from mccstats.studies.common import FREE_SPLITS, Study, datasets_table
from mccstats.studies.mcc_claims import METHODS, TABLE_7, TABLE_8, claims

_PAPER = (
    "Boughorbel, S., Jarray, F. and El-Anbari, M. (2017). Optimal classifier for imbalanced data using Matthews "
    "Correlation Coefficient metric. PLOS ONE 12(6), e0177678. Data: the KEEL repository."
)
_QUICK_DATASETS = 8
_SET_UP = [
    "The paper gives no split ratio. Each dataset gets {n} stratified 70/30 splits, the same for all methods.",
    "It gives no scaling. Features are standardised, and missing values set to the median, from training rows alone.",
    "It gives no penalty for the logistic regression. This is scikit-learn's default, C = 1, for both plug-in methods.",
    "It gives no ratio of S₁ to S₂. mcc-classifier fits on 70% of the training rows, and takes the exact best "
    "threshold on the other 30%, in place of a grid.",
    "It gives no grid for the SVM. C is 0.1, 1, 10 or 100 and γ is 0.1, 1 or 10 over the number of features, chosen "
    "by MCC in three folds. The minority gets the larger penalty, by the class ratio. Its time includes this search.",
    "It runs no test, and compares means and counts. Our verdicts count the datasets of one source together, and "
    "their differences are typical ones (Hodges–Lehmann) where they are general.",
    FREE_SPLITS,
    "An MCC that divides by zero counts as 0. Times are from other hardware and software than the paper's, so only "
    "their ratios can be compared.",
]


def mcc_study(
    folder: str | PathLike[str] = "reports",
    *,
    quick: bool = False,
    seed: int = 0,
    data: Any = "keel64",
    jobs: int = -1,
    scheduler: str | None = None,
    progress: bool = True,
) -> list[Path]:
    """Run the experiments of Boughorbel, Jarray and El-Anbari (2017) again, and report which claims hold.

    Parameters
    ----------
    folder : path
        Where the files go. A stopped study resumes from the fits in its subfolder `.fits`.
    quick : bool, default False
        Whether to run only a few datasets and splits, which shows that the study works and tests nothing.
    seed : int
        The seed of the splits and the simulations.
    data : optional
        The datasets, such as a folder with the 64 KEEL files; by default "keel64".
    jobs, scheduler, progress
        As for `run`.

    Returns
    -------
    list of Path
        The results file, and the report as HTML and PDF.

    Examples
    --------
    >>> import mccstats as ms
    >>> smallest = sorted(ms.load_datasets("keel64"), key=lambda dataset: len(dataset.y))[:2]
    >>> [path.suffix for path in ms.studies.mcc_study("reports", quick=True, data=smallest, jobs=1, progress=False)]
    ['.csv', '.html', '.pdf']
    """
    study, datasets = Study("mcc", folder, quick, seed), ms.load_datasets(data)
    if quick:  # small ones, across the range of imbalance
        small = sorted((d for d in datasets if len(d.y) < 500), key=lambda d: (d.imbalance_ratio, d.name))
        datasets = small[:: max(len(small) // _QUICK_DATASETS, 1)] or datasets
    if len(datasets) < 2 or any(len(dataset.classes) > 2 for dataset in datasets):
        raise ms.InputError("The study needs two or more datasets with two classes each. Check --data.")
    n_splits = 3 if quick else 10
    fits = study.fit(
        datasets,
        dict(zip(METHODS, METHODS, strict=True)) | extension.METHODS,
        holdout=f"{n_splits}x0.3",
        jobs=jobs,
        scheduler=scheduler,
        progress=progress,
    )
    own = fits[fits["method"].isin(METHODS)]
    c, timed = ms.compare(own, metric="mcc"), ms.compare(own, metric="fit_time")
    rngs = np.random.default_rng(seed).spawn(4)
    simulated = [
        theory.svm_weights(rngs[0]),
        theory.uninformed(rngs[1]),
        theory.theorem_1(rngs[2]),
        theory.theorem_2(rngs[3], 8 if quick else 40),
    ]
    extended, beyond = extension.extension(fits)
    sections = [
        Section("Set-up", [Items([choice.format(n=n_splits) for choice in _SET_UP])]),
        Section("Simulations", [plot for plot, _ in simulated]),
        Section("MCC on the datasets", _scores(c)),
        Section("Training time", _times(timed)),
        Section("The published tables", _published(c)),
        extended,
        Section("The datasets", [datasets_table(datasets, "The paper's Table 4.")]),
    ]
    remarks = [
        "The paper leaves the splits, the scaling, the penalty and the SVM's grid open. Section 1 lists the choices "
        "made here; a difference may come from them. None was made with a view to the published numbers.",
        *_sources(c),
        beyond,
    ]
    found = [*(claim for _, some in simulated for claim in some), *claims(own, c, timed)]
    return study.write(
        "The MCC-optimal classifier, replicated", _PAPER, found, Items(remarks, "limits", "How to read this"), sections
    )


def _sources(c: ms.Comparison) -> list[str]:
    n_sources = c.datasets["source"].nunique()
    if n_sources == len(c.datasets):
        return []
    return [
        f"The paper runs no test. Ours counts the {len(c.datasets)} datasets by their {n_sources} sources; Section 3 "
        "also has the usual tests, which count every dataset."
    ]


def _summary(
    title: str, c: ms.Comparison, published: dict[str, tuple[float, float]], decimals: int, note: str
) -> Table:
    rows = c.ranking.set_index("method").loc[list(METHODS)]
    columns = [
        text_column("Method", METHODS),
        *(
            Column(heading, [f"{pair[i]:.{2 + (pair[i] < 0.1)}f}" for pair in published.values()], group="Published")
            for i, heading in enumerate(["Mean", "SD"])
        ),
        *(numbers(heading, rows[heading.lower()], decimals, group="Measured here") for heading in ("Mean", "SD")),
    ]
    return Table(title, columns, note)


def _windows(c: ms.Comparison, title: str, number: int) -> list[Block]:
    plots = [figure(c, "windows")] if len(c.imbalance_windows) else []
    return [replace(plot, title=title, note=f"The paper's Figure {number}. {plot.note}") for plot in plots]


def _per_dataset(c: ms.Comparison, note: str) -> list[Block]:
    return [replace(table, note=f"{note} {table.note}") for table in tables(c, "scores")]


def _scores(c: ms.Comparison) -> list[Block]:
    return [
        _summary("Mean MCC over the datasets", c, TABLE_7, 3, "The paper's Table 7."),
        Items([c.headline, *c.findings]),
        *tables(c, "ranking"),
        *tables(c, "win_tie_loss"),
        *tables(c, "other_tests"),
        figure(c, "ranks"),
        Items([*c.firmness, *c.limits], "limits", "How firm this is"),
        *_windows(c, "MCC by imbalance ratio", 4),
        *tables(c, "bins"),
        *_per_dataset(c, "The paper's Table 5."),
    ]


def _times(timed: ms.Comparison) -> list[Block]:
    return [
        _summary("Mean training time in seconds", timed, TABLE_8, 4, "The paper's Table 8."),
        *_windows(timed, "Training time in seconds by imbalance ratio", 5),
        *_per_dataset(timed, "The paper's Table 6, in seconds."),
    ]


def _published(c: ms.Comparison) -> list[Block]:
    """The published Table 5 beside this run, and what the checks find in Tables 5 and 6."""
    folder = Path(str(files("mccstats.studies") / "published"))
    paper = ms.compare([folder / "table5-mcc.csv", folder / "table6-training-time.csv"], metric="mcc")
    theirs = paper.summary.assign(method=paper.summary["method"].str.lower())
    both: pd.DataFrame = c.summary.merge(theirs, on=["dataset", "method"], suffixes=("", "_published"))

    def draw(ax: Axes) -> None:
        ax.plot([0, 1], [0, 1], color="#707070", lw=0.6)
        for method, style in zip(METHODS, SERIES, strict=False):
            rows = both[both["method"] == method]
            ax.plot(
                rows["mean_published"],
                rows["mean"],
                ls="none",
                marker=style["marker"],
                mec=style["color"],
                mfc="none",
                mew=0.7,
                label=method,
            )
        ax.set(xlabel="Published MCC", ylabel="MCC measured here")
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))

    blocks: list[Block] = [
        "Checked as any input is, the published Tables 5 and 6 raise the points below. They look like slips in "
        "setting the tables; no verdict on page one uses their cells.",
        Items(list(ms.check(paper.results).drop_duplicates(["kind", "dataset"])["message"])),
        f"From the published Table 5 itself: {paper.headline}",
    ]
    if len(both) > 2:
        note = (
            "A mark is a method on a dataset; the line is equality. r = "
            f"{both['mean'].corr(both['mean_published']):.2f}."
        )
        blocks.append(Plot("published", "This run against the published Table 5", note, draw, 210, (110, 30, 150, 6)))
    return blocks
