"""What stands behind a mean ± spread: the number of runs, and the SD that the spread implies.

With n runs, SD = SE·√n, and SD = h·√n / 1.96 for the half-width h of a 95% interval.
"""

from dataclasses import replace

import numpy as np

from mccstats.display.numbers import rounding_of
from mccstats.reading.options import FEWEST_RUNS, ReadOptions
from mccstats.reading.roles.caption import MOST_BARE_N, OTHER_INTERVAL, runs_in, spread_in
from mccstats.reading.roles.names import stem_of
from mccstats.reading.roles.sheet_results import Part
from mccstats.reading.roles.view import View
from mccstats.results import sd_column
from mccstats.sheets.cells import read_numbers, resample_label
from mccstats.sheets.headings import RUN_COUNTS, is_spread, squash
from mccstats.sheets.numbers import has_spread
from mccstats.sheets.sheet import Sheet, clean_text, distinct_cells

_HEADINGS = [*RUN_COUNTS, "seeds", "n"]  # the last two may also be a dataset, and a dataset's size
_STANDARD_ERRORS = {"se": 1.0, "ci95": 1.96}  # in one spread
_SPREAD_NAMES = {"se": "a standard error", "ci95": "half a 95% confidence interval"}
_SAMPLE = 200  # rows


def with_run_counts(view: View) -> View:
    """Give its role to the column that counts the runs, in a table of means and spreads."""
    named = [column for column in view.others if squash(column) in _HEADINGS]
    if not named or view.roles.keys() & {"repeat", "fold"} or not _shows_spreads(view):
        return view
    counts = [column for column in named if _counts_runs(view.sheet, column)]
    counts.sort(key=lambda column: _HEADINGS.index(squash(column)))
    return view.with_roles(n_runs=counts[:1])


def _shows_spreads(view: View) -> bool:
    if any(map(is_spread, view.others)):
        return True
    typed = view.sheet.cells[view.others].head(_SAMPLE).select_dtypes(exclude="number")
    return any(has_spread(clean_text(cell)) for cell in typed.to_numpy().flat)


def _counts_runs(sheet: Sheet, column: str) -> bool:
    if any(is_spread(other) and stem_of(other) == stem_of(column) for other in sheet.columns):
        return False
    labels = (resample_label(clean_text(cell)) for cell in distinct_cells(sheet.cells[column])[1])
    if not all(label.isdecimal() for label in labels if label):
        return False
    counts = read_numbers(sheet, [column]).values
    too_large = squash(column) == "n" and (counts > MOST_BARE_N).any()
    return bool((counts >= FEWEST_RUNS).any() and not too_large)


def with_runs(part: Part, options: ReadOptions, column: str | None) -> Part:
    """Fill `n_runs`, and turn any other spread into an SD. `column` is the one from which `n_runs` was read."""
    spreads = [sd_column(metric) for metric in part.metrics if sd_column(metric) in part.frame]
    if not spreads or {"repeat", "fold"} & set(part.frame):
        frame = part.frame.drop(columns="n_runs", errors="ignore")
        return replace(part, frame=frame, idle_flag=options.spread_flag)
    return _as_sds(_with_count(part, options, column), options, spreads)


def _with_count(part: Part, options: ReadOptions, column: str | None) -> Part:
    frame, notes = part.frame, list(part.notes)
    stated = runs_in(part.sheet.caption)
    if options.runs:
        frame = frame.assign(n_runs=float(options.runs))
        notes.append(f"Each mean is of {options.runs:,} runs, as --runs says.")
    elif "n_runs" in frame:
        frame = frame.assign(n_runs=frame["n_runs"].where(frame["n_runs"] >= FEWEST_RUNS))
        notes.append(f"The number of runs behind each mean is from the column '{column}'.")
    elif stated.count:
        frame = frame.assign(n_runs=float(stated.count))
        notes.append(f"Each mean is of {stated.count:,} runs, as the caption says.")
    if stated.design and not part.design:
        notes.append(f"The caption gives the design as {stated.design}.")
    return replace(part, frame=frame, notes=notes, design=part.design or stated.design)


def _as_sds(part: Part, options: ReadOptions, spreads: list[str]) -> Part:
    kind = options.spread or spread_in(part.sheet.caption) or "sd"
    if kind == "sd":
        return part
    if kind == OTHER_INTERVAL:
        return _without(
            part, spreads, "The caption's spreads are no SDs, standard errors or 95% intervals, so they are not used."
        )
    name = _SPREAD_NAMES[kind]
    if "n_runs" not in part.frame and options.spread:
        raise part.sheet.refuse(
            f"--spread {kind} needs the number of runs behind each mean.", mend="Give it, as in --runs 5."
        )
    if "n_runs" not in part.frame:
        note = f"The caption says that each ± is {name}, but not of how many runs, so it is not used. Add --runs."
        return _without(part, spreads, note)
    factor = np.sqrt(part.frame["n_runs"].to_numpy()) / _STANDARD_ERRORS[kind]
    typed = {column: part.frame[column].to_numpy() for column in spreads}
    rounding = max(map(rounding_of, typed.values()))
    frame = part.frame.assign(**{c: values * factor for c, values in typed.items()}, sd_rounding=rounding * factor)
    source = "--spread" if options.spread else "the caption"
    note = f"Each ± is {name}, as {source} says, and is converted to an SD."
    return replace(part, frame=frame, notes=[*part.notes, note])


def _without(part: Part, spreads: list[str], note: str) -> Part:
    frame = part.frame.drop(columns=[*spreads, "n_runs"], errors="ignore")
    return replace(part, frame=frame, notes=[*part.notes, note])
