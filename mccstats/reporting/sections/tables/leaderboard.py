"""The leaderboard as a table."""

from dataclasses import replace

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.display.numbers import decimals_for, fixed, interval
from mccstats.display.table import Table, text_column
from mccstats.display.words import capital
from mccstats.reporting.sections.tables.columns import numbers
from mccstats.reporting.wording.terms import terms, unit_name

_FIGURES = {"elo": ("Elo", 0), "win_rate": ("Win rate", 2), "score": ("Normalised", 2), "iqm": ("IQM", 2)}


def why_elo_differs(a: Analysis, methods: list[str]) -> str:
    """Say why Elo does not order these methods as the ranking does, or else that some of them lost runs."""
    places = [a.methods.index(method) for method in methods]
    missing = bool(a.board.missing[places].any())
    if (np.diff(a.board.merit[places]) > 0).any():
        losses = ", and missing ones as losses" if missing else ""
        return f" Elo counts single runs{losses}, so its order differs from the ranking's."
    return " Elo counts failed or missing runs as losses." if missing else ""


def leaderboard_table(a: Analysis) -> Table:
    """Make the table of each method's figures, in the order of the ranking, which the headline speaks of."""
    rows = a.leaderboard.set_index("method").loc[a.methods]
    columns = [text_column("Method", a.methods)]
    for name, (heading, decimals) in _FIGURES.items():
        column = numbers(heading, rows[name], decimals)
        if a.board.has_intervals:
            ends = zip(column.cells, rows[f"{name}_low"], rows[f"{name}_high"], strict=True)
            cells = [f"{cell} {interval(low, high, decimals, sign=False)}" for cell, low, high in ends]
            column = replace(column, cells=cells)
        columns.append(column)
    note = (
        f"This describes, and decides nothing.{why_elo_differs(a, a.methods)} Normalised: 1 is a resample's "
        f"{terms(a.metric).best} score and 0 its last. IQM: its mean over the middle half of the datasets."
    )
    if a.board.has_intervals:
        note += f" Brackets are {a.level} intervals from a bootstrap of {unit_name(a)}s; their overlap is no test."
    if rows["missing"].any():
        columns.append(numbers("Missing", rows["missing"], 3))
        note += " Missing: the share of runs."
    if rows["time"].notna().any():
        times = numbers(capital(a.board.times[0].label), rows["time"], 0)
        cells = [fixed(time, decimals_for([time])) for time in rows["time"]]
        columns.append(replace(times, cells=cells, bold=rows["frontier"].tolist()))
        note += " Times are geometric means. Bold: no other method is both as fast and as high in Elo."
    return Table(f"Leaderboard by {a.metric.label}", columns, note)
