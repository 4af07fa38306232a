"""The logs of Inspect, as `.eval` or `.json`, and the table from its `evals_df`."""

import json
import re
import sys
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from mccstats.display.words import listing, printable
from mccstats.errors import InputError
from mccstats.limits import MAX_MARKUP_BYTES, within
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.view import View
from mccstats.reading.tools.columns import asked_column, columns_named, has_columns, with_tool_roles
from mccstats.reading.tools.logs import Harness, Remarks, Run, each_log, is_number, read_documents
from mccstats.sheets.cells import read_labels, read_numbers

_JSON_LOG = re.compile(rb'\s*\{\s*"version":\s*\d+,\s*"status":\s*"\w+",\s*"eval":')
_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}  # correct, partly correct, incorrect, no answer
_SPREADS = ("stderr", "bootstrap_stderr", "std", "var", "bootstrap_std")


def _wrote(path: Path, head: bytes) -> bool:
    return (path.suffix.lower() == ".eval" and head.startswith(b"PK")) or bool(_JSON_LOG.match(head))


def _read(paths: list[Path], remarks: Remarks) -> Iterator[Run]:
    runs = list(each_log(paths, _of_log))
    if unscored := [printable(path.name) for path, run in zip(paths, runs, strict=True) if not run.scores]:
        remarks.warnings.append(f"Not used, as the run did not finish or was not scored: {listing(unscored, 3)}.")
    return iter(runs)


def _of_log(path: Path) -> Iterator[Run]:
    """The first scorer's metrics keep their names, and another's are like 'includes_accuracy'.

    A log's `reductions` have each sample's score over all its epochs, of which Inspect takes its own metrics.
    """
    log = _unpacked(path) if path.suffix.lower() == ".eval" else read_documents(path)[0]
    if log.get("status") != "success" or not log.get("results"):
        yield Run(method="", dataset="", scores={})
        return
    spec, results = log["eval"], log["results"]
    reductions = log.get("reductions") or results.get("sample_reductions") or []
    headline = results.get("headline") or {}
    scorers = sorted(results["scores"], key=lambda scorer: scorer["name"] != headline.get("score"))
    scores, errors, items = dict[str, float](), {}, {}
    for scorer in scorers:
        values = {name: own["value"] for name, own in scorer["metrics"].items() if is_number(own["value"])}
        prefix = "_".join(filter(None, [scorer["name"], scorer.get("reducer")])) + "_" if scores else ""
        metrics = sorted((m for m in values if m not in _SPREADS), key=lambda m: m != headline.get("metric"))
        scores |= {prefix + metric: values[metric] for metric in metrics}
        for metric in {"accuracy", "mean"}.intersection(metrics):  # a standard error is that of the mean
            errors[prefix + metric] = values.get("stderr", values.get("bootstrap_stderr"))
            items[prefix + metric] = _item_scores(scorer, reductions)
    solver = spec.get("solver") or "+".join(step["solver"] for step in log.get("plan", {}).get("steps", []))
    generation = dict(spec.get("model_generate_config") or {})
    yield Run(
        method=spec["model"],
        dataset=spec["task"],
        scores=scores,
        errors={metric: error for metric, error in errors.items() if error is not None},
        n_test=results["completed_samples"] // (spec["config"].get("epochs") or 1),
        items=items,
        directions={metric: True for metric in scores if metric.endswith("_accuracy")},
        seed=generation.pop("seed", None),
        settings={"solver": solver, **spec.get("model_args", {}), **generation},
        setup={"version": spec.get("task_version"), "limit": spec["config"].get("limit"), **spec.get("task_args", {})},
        started=spec["created"],
    )


def _item_scores(scorer: dict[str, Any], reductions: list[dict[str, Any]]) -> dict[str, float]:
    """A scorer that gives a dict for each sample has a score for each of its keys."""
    items: dict[str, Any] = {}
    for reduction in reductions:
        if reduction["scorer"] == scorer["scorer"] and reduction.get("reducer") == scorer.get("reducer"):
            for sample in reduction["samples"]:
                value = sample["value"].get(scorer["name"]) if isinstance(sample["value"], dict) else sample["value"]
                items[str(sample["sample_id"])] = _GRADES.get(str(value), value)
    return {item: float(value) for item, value in items.items() if is_number(value)}


def _unpacked(path: Path) -> dict[str, Any]:
    """Read the header and the reductions, and none of the transcripts. A run that was cut short has neither."""
    name = printable(path.name)
    if sys.version_info >= (3, 14):
        import zipfile

        from compression.zstd import ZstdError
    else:
        from backports.zstd import ZstdError, zipfile
    parts = {}
    try:
        with zipfile.ZipFile(path) as archive:
            for member in {"header.json", "reductions.json"}.intersection(archive.namelist()):
                size = archive.getinfo(member).file_size
                within(size, MAX_MARKUP_BYTES, "unpacked bytes", name, "Give the table from evals_df.")
                parts[member] = json.loads(archive.read(member))
    except (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"it cannot be unpacked ({error}).", "Check that it was saved in full.", [name]) from None
    return {**parts.get("header.json", {}), "reductions": parts.get("reductions.json")}


def evals_df(view: View, options: ReadOptions) -> View:
    """Recognise the table with a row for each log, and take each task's headline score."""
    if not has_columns(view, "eval_id task_name model score_headline_metric score_headline_value"):
        return view
    sheet = view.sheet
    metrics = read_labels(sheet, columns_named(view, "score_headline_metric")).categories
    metric = str(metrics[0]) if len(metrics) == 1 else "score"
    columns: dict[str, Any] = {metric: sheet.cells[columns_named(view, "score_headline_value")[0]]}
    if errors := columns_named(view, "score_headline_stderr"):
        columns[f"{metric}_stderr"] = read_numbers(sheet, errors).values
    view = replace(view.with_columns(columns), of_a_tool=True)
    view = with_tool_roles(view, options, method="model", dataset="task_name")
    return view.only([*columns, *asked_column(view, options)]).noting("Inspect's evals_df: each task's headline score.")


HARNESS = Harness("Inspect", _wrote, _read)
