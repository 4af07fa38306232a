"""A `Comparison` as JSON, with every number unrounded."""

import json
from typing import Any

import numpy as np
import pandas as pd

from mccstats.analysis.comparison import Comparison
from mccstats.analysis.overview import how_read
from mccstats.reporting.provenance import versions


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """JSON has no NaN and no infinity, so both become null."""
    columns = []
    for _, column in table.items():
        present = np.isfinite(column) if pd.api.types.is_float_dtype(column) else column.notna()
        columns.append(np.where(present, column.to_numpy(dtype=object), np.array(None)).tolist())
    names = list(table.columns)
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def render_json(c: Comparison) -> bytes:
    content = {
        "headline": c.headline,
        "findings": c.findings,
        "firmness": c.firmness,
        "limits": c.limits,
        "metric": c.metric.name,
        "metrics": [{"name": m.name, "higher_is_better": m.higher_is_better, "assumed": m.assumed} for m in c.metrics],
        "alpha": c.alpha,
        "rope": c.rope,
        "reference": c.reference,
        "test": c.test,
        "family_size": c.family_size,
        "design": {"kind": c.design.kind, "description": c.design.description},
        "groups": c.groups,
        "inputs": [{"name": origin.name, "sha256": origin.sha256} for origin in c.results.origins],
        "how_read": how_read(c),
        "options": c.options,
        "versions": versions(),
    }
    tables = {name: _records(table) for name, table in c.tables().items()}
    return json.dumps(content | tables, ensure_ascii=False, allow_nan=False, default=str).encode()
