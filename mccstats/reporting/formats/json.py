"""A `Comparison` as JSON, with every number unrounded."""

from pathlib import Path
from typing import Any

import orjson
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.reporting.data_tables import data_tables
from mccstats.reporting.outline import Look
from mccstats.reporting.sections.tables.input import versions
from mccstats.reporting.wording.caveats import limits_of
from mccstats.reporting.wording.design import describe_design, how_read
from mccstats.reporting.wording.findings import findings_of
from mccstats.reporting.wording.firmness import firmness_of
from mccstats.reporting.wording.headline import headline_of

_BLOCK = 10_000  # rows at a time


def _records(table: pd.DataFrame) -> orjson.Fragment:
    """Write a table as a JSON list of rows. NaN and infinity, which JSON lacks, become null."""
    names, blocks = list(table.columns), []
    for start in range(0, len(table), _BLOCK):
        columns = [column.tolist() for _, column in table[start : start + _BLOCK].items()]
        blocks.append(_dump([dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)])[1:-1])
    return orjson.Fragment(b"[%b]" % b",".join(blocks))


def _dump(value: Any) -> bytes:
    return orjson.dumps(value, default=str, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)


def of_comparison(a: Analysis, path: Path, look: Look) -> bytes:
    content = {
        "headline": headline_of(a),
        "findings": findings_of(a),
        "firmness": firmness_of(a),
        "limits": limits_of(a),
        "metric": a.metric.name,
        "metrics": [{"name": m.name, "higher_is_better": m.higher_is_better, "assumed": m.assumed} for m in a.metrics],
        "alpha": a.alpha,
        "rope": a.rope,
        "reference": a.reference,
        "test": a.test,
        "family_size": a.family_size,
        "design": {"kind": a.design.kind, "description": describe_design(a.design)},
        "groups": a.groups,
        "inputs": [{"name": origin.name, "sha256": origin.sha256} for origin in a.results.origins],
        "how_read": how_read(a),
        "options": a.options,
        "versions": versions(),
    }
    tables = {name: _records(table) for name, table in data_tables(a).items()}
    return _dump(content | tables)
