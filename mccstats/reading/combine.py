"""Several parts as one `Results`."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.limits import MAX_DATASETS, MAX_METHODS, MAX_METRICS, MAX_ROWS, within
from mccstats.metrics.catalog import match_metric
from mccstats.reading.roles.names import RESAMPLE
from mccstats.reading.roles.sheet_results import Part
from mccstats.results import (
    ANNOTATIONS,
    KEYS,
    UNNAMED_DATASET,
    Origin,
    Results,
    Stated,
    describe_key,
    repeated_keys,
    sd_column,
    se_column,
)
from mccstats.sheets.cells import categorical, constant

_HUGE_GRID, _PLACES_TO_A_ROW = 1_000_000, 100
_LEAST_FAVOURABLE = {"n_runs": "min", "sd_rounding": "max"}  # where the metrics of one row differ in these


def combine(parts: Sequence[Part], origins: Sequence[Origin]) -> Results:
    name = listing([origin.name for origin in origins], 3)
    within(sum(len(part.frame) for part in parts), MAX_ROWS, "rows", name, "Select fewer with --where.")
    if all(part.idle_flag for part in parts):
        flag = parts[0].idle_flag
        raise InputError(
            f"{name}: {flag} describes a mean ± SD for each dataset and method, and there is none here. "
            f"Drop {flag}, or type the scores as 0.68 ± 0.07."
        )
    metrics: list[str] = []
    named_in: dict[str, str] = {}
    frames = []
    for part in parts:
        from_others = [metric for metric in metrics if named_in[metric] != part.sheet.name]  # 'LR+' is not 'LR-'
        matches = {own: match_metric(own, from_others) for own in part.metrics}
        same = {own: other for own, other in matches.items() if other and other not in part.metrics}
        named_in = dict.fromkeys(part.metrics, part.sheet.name) | named_in
        metrics += [metric for metric in part.metrics if metric not in same and metric not in metrics]
        frames.append(
            part.frame.rename(columns=same | {of(a): of(b) for a, b in same.items() for of in (sd_column, se_column)})
        )
    frame = frames[0] if len(frames) == 1 else _merge(frames, parts)
    frame = frame[[*(key for key in KEYS if key in frame), *(c for c in frame.columns if c not in KEYS)]]
    within(len(frame["method"].cat.categories), MAX_METHODS, "methods", name, "Check --method-col, or use --where.")
    within(len(frame["dataset"].cat.categories), MAX_DATASETS, "datasets", name, "Check --dataset-col, or use --where.")
    _refuse_scattered_scores(frame, name)
    within(len(metrics), MAX_METRICS, "metrics", name, "If the columns are methods, add --layout wide.")
    return Results(
        frame.reset_index(drop=True),
        tuple(metrics),
        tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        tuple(origins),
        tuple(_stated(parts, metrics)),
        tuple(dict.fromkeys(warning for part in parts for warning in part.warnings)),
        parts[0].unnamed if len({part.unnamed for part in parts}) == 1 else None,
        tuple(own for part in parts for own in part.test_sets),
        directions={metric: up for part in parts for metric, up in part.directions.items() if metric in metrics},
        design=parts[0].design if len({part.design for part in parts}) == 1 else None,
        bold=frozenset().union(*(part.bold for part in parts)),
        caption=parts[0].sheet.caption if len(origins) == 1 else "",
    )


def _refuse_scattered_scores(frame: pd.DataFrame, name: str) -> None:
    """A huge grid that is nearly empty comes of a wrong key, and would take long to refuse later."""
    n_datasets, n_methods = (len(frame[role].cat.categories) for role in ("dataset", "method"))
    if n_datasets * n_methods > max(_HUGE_GRID, _PLACES_TO_A_ROW * len(frame)):
        raise InputError(
            f"{len(frame):,} rows name {n_methods:,} methods and {n_datasets:,} datasets, so hardly any two methods "
            "meet on a dataset.",
            "Check --method-col and --dataset-col.",
            [name],
        )


def _stated(parts: Sequence[Part], metrics: list[str]) -> Iterator[Stated]:
    for part in parts:
        own = part.metrics[0] if len(metrics) > 1 else ""
        yield from (replace(stated, metric=stated.metric or own) for stated in part.stated)


def checksum(parts: Sequence[Part]) -> str:
    """For input that has no bytes: a digest of the values read, whatever the order of rows and columns."""
    rows = [pd.util.hash_pandas_object(part.frame[sorted(part.frame.columns)], index=False) for part in parts]
    return hashlib.sha256(np.sort(np.concatenate(rows)).tobytes()).hexdigest()


def _merge(frames: list[pd.DataFrame], parts: Sequence[Part]) -> pd.DataFrame:
    """Stack the frames. Two may share a key only where they hold different metrics."""
    columns = dict.fromkeys(column for frame in frames for column in frame.columns)
    stacked = pd.DataFrame({column: _stack(frames, column) for column in columns}, copy=False)
    if repeated_keys(stacked) is None:
        return stacked
    owner = np.repeat(np.arange(len(frames)), [len(frame) for frame in frames])
    for metric in sorted({metric for part in parts for metric in part.metrics} & columns.keys()):
        has = np.array([metric in frame for frame in frames])[owner]
        if (same := repeated_keys(stacked[has])) is not None:
            rows = np.concatenate([frame.index for frame in frames])[has][same]
            places = [f"{parts[i].sheet.name}, row {row}" for i, row in zip(owner[has][same], rows, strict=True)]
            raise InputError(
                f"{listing(places)}: all have {describe_key(stacked[has], same)}. "
                "Give each file once, or give the methods different names."
            )
    keys = [key for key in KEYS if key in stacked]
    grouped = stacked.groupby(keys, observed=True, dropna=False, as_index=False)
    merged = grouped.first()
    for column, cautious in _LEAST_FAVOURABLE.items():
        if column in merged:
            merged[column] = grouped[column].agg(cautious)[column]
    return merged


def _stack(frames: list[pd.DataFrame], column: str) -> Any:
    if column not in (*KEYS, *ANNOTATIONS):
        return np.concatenate([f[column] if column in f else np.full(len(f), np.nan) for f in frames])
    labels: list[str] = []
    codes = []
    for frame in frames:
        own = frame[column].cat.codes.to_numpy().astype(np.int32) if column in frame else np.full(len(frame), -1)
        codes.append(np.where(own < 0, -1, own + len(labels)))
        labels += list(frame[column].cat.categories) if column in frame else []
    return categorical(np.concatenate(codes), labels)


def keyed_by_file(parts: Sequence[Part]) -> Sequence[Part]:
    """Files that name no dataset and hold the same rows are each a dataset; or a repeat, if they are only numbered."""
    stems = list(dict.fromkeys(part.sheet.stem for part in parts))
    if len(stems) < 2 or any(list(part.frame["dataset"].cat.categories) != [UNNAMED_DATASET] for part in parts):
        return parts
    firsts = Counter((*part.frame.iloc[0].reindex(KEYS).dropna(), *part.metrics) for part in parts)
    if max(firsts.values()) < 2:
        return parts
    runs = all(RESAMPLE.search(stem) for stem in stems) or len({re.sub(r"\d+", "", stem) for stem in stems}) == 1
    role = "repeat" if runs and not re.match("data", stems[0], re.IGNORECASE) else "dataset"
    if role == "repeat" and any("repeat" in part.frame for part in parts):
        return parts
    stale = list(_LEAST_FAVOURABLE) if role == "repeat" else []
    return [
        replace(
            part,
            frame=part.frame.drop(columns=stale, errors="ignore").assign(
                **{role: constant(part.sheet.stem, len(part.frame))}
            ),
            test_sets=tuple(
                replace(own, dataset=part.sheet.stem) if role == "dataset" else own for own in part.test_sets
            ),
            notes=[*part.notes, f"Each file is taken as a {role}, under the file's name."],
        )
        for part in parts
    ]
