"""The record of one fit, as a worker gives it and the checkpoint holds it."""

import base64
from typing import Any

import numpy as np

from mccstats.arrays import Floats, Ints

Record = dict[str, Any]
Key = tuple[str, str, int, int]

_TYPES = {"rows": "<i4", "labels": "u1", "scores": "<f8"}


def key_of(record: Record) -> Key:
    return record["dataset"], record["method"], record["repeat"], record["fold"]


def packed_predictions(rows: Ints, labels: Ints, scores: Floats | None) -> dict[str, str]:
    """The test rows' places, their predicted classes' places and their scores, each as Base64."""
    arrays = {"rows": rows, "labels": labels, "scores": np.empty(0) if scores is None else scores}
    return {name: base64.b64encode(values.astype(_TYPES[name]).tobytes()).decode() for name, values in arrays.items()}


def unpacked_predictions(packed: dict[str, str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The scores have a row for each test row, and no column if the method gave none."""
    rows, labels, scores = (np.frombuffer(base64.b64decode(packed[name]), kind) for name, kind in _TYPES.items())
    return rows, labels, scores.reshape(rows.size, -1)
