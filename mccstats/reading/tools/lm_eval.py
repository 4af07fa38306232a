"""The output of lm-evaluation-harness: `results_TIME.json` and, beside it, `samples_TASK_TIME.jsonl`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from mccstats.display.words import listing
from mccstats.reading.tools.logs import Harness, Remarks, Run, each_log, is_number, read_documents

_SAMPLES = re.compile(r"samples_(?P<task>.+)_(?P<time>\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl")
_RESULTS = re.compile(rb'\s*\{\s*"results":\s*\{.*?_stderr[",]', re.DOTALL)
_VERSIONS = re.compile(rb'"versions":')
_MODERN_SCORE = re.compile(rb'_stderr,[^"]+":')
_SIZES = {"sample_len", "samples"}  # stand among a task's scores


def _wrote(path: Path, head: bytes) -> bool:
    if _SAMPLES.fullmatch(path.name):
        return b'"doc_id"' in head
    return bool(_RESULTS.match(head) and (_MODERN_SCORE.search(head) or _VERSIONS.search(head)))


def _read(paths: list[Path], remarks: Remarks) -> Iterator[Run]:
    """Samples count only if they are among the `paths`. Those that no results file claims are runs of their own."""
    samples = dict.fromkeys(path for path in paths if _SAMPLES.fullmatch(path.name))
    groups: set[str] = set()
    results = [path for path in paths if path not in samples]
    runs = list(each_log(results, lambda path: _of_results(path, samples, groups)))
    runs += each_log(samples, _of_samples)
    if groups:
        remarks.notes.append(f"Groups are left out, and their subtasks used: {listing(sorted(groups))}.")
    if filters := sorted({metric for run in runs for metric in run.scores if "," in metric}):
        remarks.notes.append(f"A metric is taken after its task's first filter. The others are {listing(filters)}.")
    matched = [run for run in runs if "acc" not in run.scores and "exact_match" in run.scores]
    if matched and any("acc" in run.scores for run in runs):
        tasks = listing(sorted({run.dataset for run in matched}))
        remarks.notes.append(f"exact_match is the share of right answers, and so counts as acc on {tasks}.")
        return map(_with_matches_as_accuracy, runs)
    return iter(runs)


def _of_results(path: Path, samples: dict[Path, None], groups: set[str]) -> Iterator[Run]:
    """Read a results file. It takes its own files out of `samples`, and adds the names of its `groups`."""
    log = read_documents(path)[0]
    config, time = log.get("config", {}), path.stem.rpartition("_")[2]
    arguments = _model_arguments(config.get("model_args") or {})
    parents = {*log.get("groups", {}), *(name for name, parts in log.get("group_subtasks", {}).items() if parts)}
    groups |= parents
    for task, reported in log["results"].items():
        if task in parents:
            continue
        names = _metric_names([key for key in reported if is_number(reported[key]) and key not in _SIZES])
        errors = {name: reported.get(re.sub(r"(?=,|$)", "_stderr", key, count=1)) for key, name in names.items()}
        higher = log.get("higher_is_better", {}).get(task, {})
        directions = {name: higher.get(key.partition(",")[0]) for key, name in names.items()}
        items: Mapping[str, Mapping[str, float]] = {}
        if (own := path.with_name(f"samples_{task}_{time}.jsonl")) in samples:
            del samples[own]
            items = next(each_log([own], _of_samples)).items
        yield Run(
            method=str(log.get("model_name") or arguments.get("pretrained") or path.stem),
            dataset=task,
            scores={name: reported[key] for key, name in names.items()},
            errors={name: error for name, error in errors.items() if is_number(error)},
            n_test=log.get("n-samples", {}).get(task, {}).get("effective"),
            items=items,
            directions={name: up for name, up in directions.items() if isinstance(up, bool)},
            settings={**arguments, "chat template": bool(log.get("chat_template"))},
            setup={
                "shots": log.get("n-shot", {}).get(task, config.get("num_fewshot")),
                "version": log.get("versions", {}).get(task),
                "limit": config.get("limit"),
            },
            seed=config.get("fewshot_seed"),
            started=str(log.get("date", "")),
        )


def _model_arguments(given: str | dict[str, Any]) -> dict[str, Any]:
    """Older versions keep them as typed, as in 'pretrained=gpt2,revision=main'."""
    return dict(re.findall(r"([^,=]+)=([^,]*)", given)) if isinstance(given, str) else given


def _metric_names(keys: list[str]) -> dict[str, str]:
    """Name each 'metric,filter' by its metric alone, if it is the first of that metric. An accuracy comes first."""
    names: dict[str, str] = {}
    for key in sorted(keys, key=lambda key: key.partition(",")[0] != "acc"):
        metric = key.partition(",")[0]
        if not metric.endswith("_stderr"):
            names[key] = key if metric in names.values() else metric
    return names


def _of_samples(path: Path) -> Iterator[Run]:
    """A line has one item's scores after one filter. The folder is named for the model."""
    scores = defaultdict[str, dict[str, float]](dict)
    for line in read_documents(path):
        fields = list(line)
        for metric in line.get("metrics", fields[fields.index("filtered_resps") :]):
            if is_number(line.get(metric)):
                scores[f"{metric},{line.get('filter', 'none')}"][str(line["doc_id"])] = float(line[metric])
    items = {name: scores[key] for key, name in _metric_names(list(scores)).items()}
    task, time = _SAMPLES.findall(path.name)[0]
    means = {name: fmean(own.values()) for name, own in items.items() if name != "perplexity"}  # log-likelihoods
    method = path.resolve().parent.name.replace("__", "/")
    yield Run(method=method, dataset=task, scores=means, items=items, started=time)


def _with_matches_as_accuracy(run: Run) -> Run:
    def renamed(by_metric: Any) -> dict[str, Any]:
        return {"acc" if metric == "exact_match" else metric: value for metric, value in by_metric.items()}

    if "acc" in run.scores:
        return run
    return replace(run, scores=renamed(run.scores), errors=renamed(run.errors), items=renamed(run.items))


HARNESS = Harness("lm-evaluation-harness", _wrote, _read)
