"""The flags that several subcommands share. Each is a keyword of `compare` under the same name."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

F = TypeVar("F", bound=Callable[..., None])

Files = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="Results files or folders; - is standard input.", show_default=False),
]

_TEXT, _TEXTS = str | None, list[str] | None
# Keyword → type, default, placeholder and help.
_FLAGS: dict[str, tuple[Any, object, str | None, str]] = {
    "metric": (_TEXT, None, "NAME", "The main metric (MCC where present), or the name of a table's only one."),
    "reference": (_TEXT, None, "METHOD", "A method chosen beforehand, to compare with each other one."),
    "alpha": (float, 0.05, "LEVEL", "The significance level of every test."),
    "design": (_TEXT, None, "DESIGN", "How the data were split: cv, cv:10, holdout:0.3 or fixed-split."),
    "direction": (_TEXTS, None, "[METRIC=]WAY", "Whether 'higher' or 'lower' is better."),
    "ir_bins": (_TEXT, None, "EDGES", "Lower edges of the imbalance bins.  [default: 1,3,9,20,50]"),
    "rope": (
        float | None,
        None,
        "SIZE",
        "Differences up to this size are practically none; 0 skips this.  [default: 0.01]",
    ),
    "detect": (float | None, None, "SIZE", "Say how many datasets this difference needs.  [default: the rope]"),
    "also": (_TEXTS, None, "TESTS", "Add nemenyi, bonferroni-dunn, friedman-z, an adjustment such as hommel, or all."),
    "independent": (bool, False, None, "Count every dataset as its own source."),
    "class_sizes": (_TEXTS, None, "[DATASET=]POS:NEG", "A test set's class sizes, to check its scores exactly."),
    "datasets": (Path | None, None, "FILE", "A table with each dataset's imbalance ratio or group."),
    "method_col": (_TEXTS, None, "COLUMNS", "The column or columns that name the method."),
    "dataset_col": (_TEXTS, None, "COLUMNS", "The column or columns that name the dataset."),
    "repeat_col": (_TEXTS, None, "COLUMNS", "The column or columns that name the repeat."),
    "fold_col": (_TEXTS, None, "COLUMNS", "The column or columns that name the cross-validation fold."),
    "ir_col": (_TEXT, None, "COLUMN", "The column with the imbalance ratio."),
    "truth_col": (_TEXT, None, "COLUMN", "The column with the true class of each predicted row."),
    "item_col": (_TEXT, None, "COLUMN", "The column with the test item that each row scores."),
    "test_rows": (_TEXTS, None, "[DATASET=]N", "The size of the test set behind each accuracy."),
    "cluster_col": (_TEXT, None, "COLUMN", "The column with the subject of each predicted row, or none."),
    "within": (_TEXT, None, "COLUMN", "Subgroups of the test rows, or a second factor such as the classifier."),
    "runs": (int | None, None, "N", "The number of runs behind each mean ± SD."),
    "spread": (_TEXT, None, "sd|se|ci95", "What follows a ±.  [default: sd]"),
    "positive": (_TEXT, None, "LABEL", "The positive class of per-row predictions.  [default: minority]"),
    "threshold": (_TEXT, None, "T", "Where scores become labels: 0.15, specificity:0.9 or sensitivity:0.9."),
    "sheet": (_TEXT, None, "NAME", "The sheet of a workbook, or several with like columns."),
    "table": (_TEXT, None, "N", "The table of a paper, by its number."),
    "layout": (_TEXT, None, "long|wide", "Whether the columns of numbers are metrics (long) or methods (wide)."),
    "transpose": (bool, False, None, "Swap a wide table's datasets and methods."),
    "where": (_TEXTS, None, "COLUMN=VALUE", "Keep only these rows; != drops them. May be repeated."),
    "include": (_TEXTS, None, "METHODS", "Keep only these methods."),
    "exclude": (_TEXTS, None, "METHODS", "Leave these methods out."),
    "exclude_datasets": (_TEXTS, None, "DATASETS", "Leave these datasets out."),
    "rename": (_TEXTS, None, "OLD=NEW", "Rename a method. May be repeated."),
}


def with_compare_flags(command: F) -> F:
    """Give a command's `**options` the shared flags."""
    signature = inspect.signature(command)
    shared = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=default,
            annotation=Annotated[kind, typer.Option(f"--{name.replace('_', '-')}", metavar=placeholder, help=text)],
        )
        for name, (kind, default, placeholder, text) in _FLAGS.items()
    ]
    own = [parameter for parameter in signature.parameters.values() if parameter.kind != parameter.VAR_KEYWORD]
    vars(command)["__signature__"] = signature.replace(parameters=[*own, *shared])
    return command
