"""The answer, in one sentence. It says what was shown, and never that two methods are equal."""

from mccstats.analysis.evidence import Evidence
from mccstats.display.words import listing

_MOST_NAMED = 3
_NAME_ROOM = 90  # characters of names in one list; beyond it they are counted


def headline(e: Evidence) -> str:
    metric = e.metric.label
    if len(e.methods) == 1:
        return f"There is only one method, {e.focus}, so there is nothing to test."
    if e.procedure is None:
        return "There is one value for each method, so no difference can be tested."
    beaten, ahead, undecided = _rivals(e, "win"), _rivals(e, "loss"), _rivals(e, "tie", "untested")
    if not beaten and not ahead:
        if e.procedure.too_few_datasets:
            return f"There are too few datasets to show that any method is better in general on {metric}."
        if not e.reference and not e.verdicts["outcome"].isin(["win", "loss"]).any():
            return f"No method is shown to be better than another on {metric}."
    by_rank = bool(e.n_ranked and not e.reference)
    if ahead and by_rank:
        return (
            f"There is no clear winner on {metric}: {e.focus} ranks first, but head to head "
            f"it is worse than {_names(e, ahead)}."
        )
    shown = [f"is {word} than {_names(e, names)}" for word, names in (("better", beaten), ("worse", ahead)) if names]
    clauses = [" and ".join(shown)] if shown else []
    if undecided:
        verb = "to be better than" if by_rank else "to differ from"
        clauses.append(f"is not shown {verb} {_names(e, undecided, any_of=True, remaining=bool(shown))}")
    link = "and" if shown else "but"
    opening = f"{_first_place(e)} {link}" if by_rank else f"On {metric}, {e.focus}"
    return f"{opening} {', but '.join(clauses)}."


def _rivals(e: Evidence, *outcomes: str) -> list[str]:
    return list(e.focus_verdicts["method_b"][e.focus_verdicts["outcome"].isin(outcomes)])


def _first_place(e: Evidence) -> str:
    shared = (e.ranking["mean_rank"] == e.ranking["mean_rank"].min()).sum() > 1
    return f"{e.focus} ranks {'joint first' if shared else 'first'} on {e.metric.label}"


def _names(e: Evidence, names: list[str], *, any_of: bool = False, remaining: bool = False) -> str:
    others = len(e.methods) - 1
    if len(names) == 1 or (len(names) <= _MOST_NAMED and sum(map(len, names)) <= _NAME_ROOM):
        return listing(names, last="or" if any_of else "and")
    if len(names) == others:
        return f"{'any of the' if any_of else 'all'} {others} other methods"
    return f"the remaining {len(names)}" if remaining else f"{len(names)} of the {others} other methods"
