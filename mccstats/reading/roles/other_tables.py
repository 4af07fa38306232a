"""A paper's tables that hold no results, such as those of its datasets' sizes and of its settings."""

import re

from mccstats.metrics.catalog import describe_metric, names_a_metric
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.caption import metrics_in
from mccstats.reading.roles.names import describes_dataset, is_a_cost, is_setting
from mccstats.sheets.headings import role_of
from mccstats.sheets.numbers import has_spread, looks_like_a_score
from mccstats.sheets.sheet import Sheet, clean_text

_NEVER_RESULTS = re.compile(
    r"\b(statistics|characteristics|descriptions?|properties|notations?|search space|confusion matri\w+|p-values?"
    r"|^(the )?(average )?number of"
    r"|critical values?|post-?hoc|wilcoxon|holm|correlations?|data ?sets? (used|information|summary|overview|details)"
    r"|(summary|overview|details|information|list) (of|on|about) (\w+ ){0,3}data ?sets?)\b",
    re.IGNORECASE,
)
_OF_TESTS = re.compile(r"(?:the |average |mean )*(ranks|rankings|p-values?|wilcoxon|friedman|holm)\b", re.IGNORECASE)
_OF_SETTINGS = re.compile(r"\b(hyper-?parameters?|configurations?|parameter (settings?|values|ranges?))\b", re.I)
_OF_RESULTS = re.compile(r"\b(results?|performances?|compar\w+|scores?)\b", re.IGNORECASE)
_FIRST_SENTENCE = re.compile(r"(?<=[a-z)]{2})\.\s")


def refuse_other_tables(sheet: Sheet, options: ReadOptions) -> None:
    """Naming the metric or the layout says that the table holds results."""
    if sheet.printed and not (options.metric or options.layout or options.transpose) and (reason := _reason(sheet)):
        raise sheet.refuse(
            f"this seems to hold no results, as {reason}.", mend="If it does, name its metric with --metric."
        )


def _reason(sheet: Sheet) -> str | None:
    texts = [[clean_text(cell) for cell in sheet.cells[column].head(200).dropna()] for column in sheet.columns]
    cells = [cell for column in texts for cell in column]
    names = [part for column in sheet.columns for part in sheet.levels.get(column, [column])] + texts[0]
    title = _FIRST_SENTENCE.split(sheet.caption)[0]
    if test := _OF_TESTS.match(title):
        return f"it speaks of '{test[1]}'"
    has_metric = any(_is_a_score(name) for name in names) or any(metrics_in(title).values())
    if has_metric or any("±" in cell and has_spread(cell) for cell in cells):
        return None
    says_results = _OF_RESULTS.search(title)
    if found := _NEVER_RESULTS.search(" ".join([title, *sheet.columns * (not says_results)])) or (
        not says_results and _OF_SETTINGS.search(title)
    ):
        return f"it speaks of '{found[0]}'"
    if not says_results and (_are_sizes(sheet.columns[1:]) or _are_sizes(texts[0])):
        return "it lists sizes or settings"
    if not says_results and sheet.caption and not any(map(looks_like_a_score, cells)):
        return "it has no numbers with decimals"
    return None


def _are_sizes(names: list[str]) -> bool:
    facts = [name for name in names if describes_dataset(name) or (is_setting(name) and len(name) > 2)]
    facts += [name for name in names if role_of(name) == "imbalance_ratio"]
    metrics = [name for name in names if names_a_metric(name) and not is_a_cost(name)]
    return (2 * len(facts) >= len(names) > 0 or len(facts) > 2) and not metrics


def _is_a_score(name: str) -> bool:
    metric = describe_metric(name)
    return not is_a_cost(name) and bool(metric.key or (names_a_metric(name) and metric.sign > 0 and not metric.assumed))
