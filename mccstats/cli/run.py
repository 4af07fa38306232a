"""`mccstats run`."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

import mccstats as ms
from mccstats.cli.report import announce
from mccstats.cli.report import report as write_reports
from mccstats.display.words import printable
from mccstats.errors import InputError
from mccstats.files import command_line

Jobs = Annotated[int | None, Option(metavar="N", help="Processes.  [default: all cores]")]
Seed = Annotated[int | None, Option(metavar="N", help="The scores depend on this alone.  [default: 0]")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]

_DATA_HELP = "Files, folders, the collections keel64, medical or multiclass, or one experiment.toml."
_GROUPS_HELP = "Keep rows with the same value on one side of each split.  [default: subjects and copies, if found]"
_TEST_HELP = "Train on all the data, and test on this file. Its predictions are saved, for the report."
_METHODS_HELP = (
    "With commas: mcc-classifier, mcc-bayes, svm-imba, kernel-mcc, mcs-acc, mcs-oaerp, mcs-oarp, mcs-mcc, majority, "
    "logistic, naive-bayes, knn, svm, "
    "tree, random-forest, extra-trees, gradient-boosting, or [name=]module.Class(parameter=value)."
)


@contextmanager
def resumable() -> Iterator[None]:
    """Print warnings plainly, and say after Ctrl-C that nothing is lost."""
    with warnings.catch_warnings(action="default", category=UserWarning):
        warnings.showwarning = lambda message, *_, **__: print(printable(str(message)), file=sys.stderr)
        try:
            yield
        except KeyboardInterrupt:
            print("\nStopped. Finished fits are kept: run the same command to go on.", file=sys.stderr)
            raise typer.Exit(130) from None


def run(
    data: Annotated[list[str], typer.Argument(metavar="DATA...", help=_DATA_HELP, show_default=False)],
    methods: Annotated[list[str] | None, Option("--methods", "-m", metavar="A,B", help=_METHODS_HELP)] = None,
    cv: Annotated[str | None, Option(metavar="RxK", help="R repeats of K-fold cross-validation, as 10x10.")] = None,
    holdout: Annotated[
        str | None, Option(metavar="RxS", help="R splits that test a share S.  [default: 10x0.3]")
    ] = None,
    test: Annotated[Path | None, Option(metavar="FILE", help=_TEST_HELP)] = None,
    groups: Annotated[str | None, Option(metavar="COLUMN|none", help=_GROUPS_HELP)] = None,
    time: Annotated[str | None, Option(metavar="COLUMN", help="Train on the past and test on the future.")] = None,
    seed: Seed = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="CSV", help="[default: results.csv]")] = None,
    predictions: Annotated[Path | None, Option(metavar="CSV", help="Save each test row's label and score.")] = None,
    report: Annotated[bool, Option("--report", help="Go on to reports/<name>.html and .pdf.")] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="A fit that takes longer fails.")] = None,
    target: Annotated[str | None, Option(metavar="COLUMNS", help="The class column; each file's, with commas.")] = None,
    positive: Annotated[str | None, Option(metavar="LABEL", help="The positive class.  [default: minority]")] = None,
    drop: Annotated[list[str] | None, Option(metavar="COLUMNS", help="Columns that are not features.")] = None,
    keep: Annotated[list[str] | None, Option(metavar="COLUMNS", help="Features that look like IDs or dates.")] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None,
    raw: Annotated[bool, Option("--no-preprocess", help="Do not impute, scale or encode the features.")] = False,
) -> None:
    """Run classifiers on datasets and write a results file. The same command resumes a stopped run."""
    settings: dict[str, Any] = {"data": data, "output": Path("results.csv")}
    if experiments := [name for name in data if name.casefold().endswith(".toml")]:
        if len(data) > 1:
            raise InputError(
                f"{experiments[0]} describes a whole experiment. Give it alone, with the data named in it."
            )
        settings |= {"data": []} | ms.read_experiment(data[0])
    if cv or holdout or test:
        settings |= {"cv": cv, "holdout": holdout, "test": test}
    flags: dict[str, Any] = {"methods": methods, "seed": seed, "output": output, "jobs": jobs, "scheduler": scheduler}
    flags |= {
        "target": target,
        "positive": positive,
        "drop": drop,
        "sheet": sheet,
        "preprocess": False if raw else None,
    }
    flags |= {"groups": groups, "time": time, "keep": keep, "timeout": timeout, "predictions": predictions}
    settings |= {name: value for name, value in flags.items() if value is not None}
    if not settings.keys() & {"methods", "factors"}:
        raise InputError("Say which classifiers to run, as in --methods mcc-classifier,svm-imba. --help lists them.")
    to_report = settings["output"]
    if settings.get("test"):  # one score for each method cannot be tested, but the rows behind it can
        to_report = settings.setdefault("predictions", to_report.with_name(f"{to_report.stem}-predictions.csv"))
    with resumable():
        ms.run(**settings)
    for written in filter(None, (settings["output"], settings.get("predictions"))):
        announce(written)
    if report:
        write_reports([to_report])
    else:
        print(f"Next: {printable(command_line('mccstats', 'report', to_report))}")
