"""A `Comparison` as JSON, with every number unrounded."""

from pathlib import Path
from typing import Any

import orjson
import pandas as pd

from mccstats.reporting.outline import Look
from mccstats.reporting.sections.tables.provenance import versions
from mccstats.reporting.wording.design import describe_design, how_read
from mccstats.reporting.wording.worded import Worded

_BLOCK = 10_000  # rows at a time


def _records(table: pd.DataFrame) -> orjson.Fragment:
    """NaN and infinity, which JSON lacks, become null."""
    names, blocks = list(table.columns), []
    for start in range(0, len(table), _BLOCK):
        columns = [column.tolist() for _, column in table[start : start + _BLOCK].items()]
        blocks.append(_dump([dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)])[1:-1])
    return orjson.Fragment(b"[%b]" % b",".join(blocks))


def _dump(value: Any) -> bytes:
    return orjson.dumps(value, default=str, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)


def of_comparison(c: Worded, path: Path, look: Look) -> bytes:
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
        "design": {"kind": c.design.kind, "description": describe_design(c.design)},
        "groups": c.groups,
        "inputs": [{"name": origin.name, "sha256": origin.sha256} for origin in c.results.origins],
        "how_read": how_read(c),
        "options": c.options,
        "versions": versions(),
    }
    tables = {name: _records(table) for name, table in c.tables().items()}
    return _dump(content | tables)
