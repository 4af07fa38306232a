"""What a paper's text says of its experiments. Each fact keeps the sentence that states it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from mccstats.paper_review.running_text import Sentence
from mccstats.reading.roles.caption import Runs, runs_in, spread_in
from mccstats.sheets.printed import PrintedTable

RUNS = re.compile(r"\b(runs?|seeds?|trials?|times|splits?|repe[at]\w+|reps?)(\b|[0-9_])|fold", re.IGNORECASE)
_WITH_A_SECOND_FIGURE = re.compile(r"[0-9]%? ?(?:[(\[]|_\{)[0-9.]+(?:[,–-] ?[0-9.]+)?%?[)\]}]")
_SPREAD = re.compile(
    r"±|\+/?-|σ|\b(std|sd|s\.d|stdev|deviations?|variances? (?:over|across|of the res)|"
    r"standard errors?|error bars?|confidence intervals?|ci|box ?plots?)\b",
    re.IGNORECASE,
)
_TEST = re.compile(
    r"\bt[ -]?tests?\b|wilcoxon|friedman(?:'s|’s)? (?:\w+ )?(?:test|stat|rank)|nemenyi|mcnemar|anova|delong"
    r"|mann.whitney|kruskal|tukey|bonferroni|\bholm\b|signed.rank|\bsign test"
    r"|(?:permutation|randomi[sz]ation|bootstrap) test|statistical(?:ly)? (?:test|significan)"
    r"|paired bootstrap|\bp[ -]?values?\b|\bp ?[<≤] ?0?\.[0-9]|\bp ?= ?0?\.0|significance (?:test|level)"
    r"|critical (?:difference|distance)|hypothesis test",
    re.IGNORECASE,
)
_OF_TUNING = re.compile(r"select|\btun(e|ed|ing)\b|parameter|grid|search|\binner\b|nested|chosen|optimi[sz]", re.I)
_OF_REPORTING = re.compile(r"\b(report\w*|averaged?|means?|scores?|(all|each|every) (the )?experiments?)\b", re.I)
_OF_A_PART = re.compile(
    r"\b(except|unless|should|would|Fig\w*|markers?|plots?|curves?|et al)\b|^(For|On|In) (?!each|all|every|this)"
)
_REPEATED = re.compile(r"\b(?:repeat\w*|run|ran)\b.{0,60}? (\w+) times", re.IGNORECASE)
_FIXED_SPLIT = re.compile(r"\b(?:fixed|official|predefined) (?:[\w/-]+ ){0,2}(?:test sets?|splits?)\b", re.IGNORECASE)
_LABEL = re.compile(r"(?:Table|TABLE|Figure|Fig\.) ?[0-9IVX.]+[:.]")
_ENGLISH = re.compile(r"\b(?:the|we|is|of)\b", re.IGNORECASE)
_IMBALANCE = re.compile(r"ir|imb(?:alance|\.)? ratio(?: \(ir\))?", re.IGNORECASE)
_TEST_SIZE = re.compile(r"(?:# ?|no\. of )?test(?:ing)?(?: set)?(?: (?:size|samples|examples|instances|images))?", re.I)


def all_text(table: PrintedTable) -> str:
    """Give the caption and the cells, one to a line."""
    return "\n".join([table.caption, *(cell for row in table.rows for cell in row)])


@dataclass(frozen=True)
class Protocol:
    """What stands behind a table's ±, where the caption leaves it open, and the sentences that say so."""

    runs: int | None = None
    design: str | None = None
    spread: str | None = None
    sentences: tuple[Sentence, ...] = ()


@dataclass(frozen=True)
class DatasetFact:
    """A column of the paper's table of datasets: its number, and the values by dataset in lower case."""

    table: str
    values: dict[str, float]


@dataclass(frozen=True, eq=False)
class Facts:
    """The facts of one paper, each found when it is first used."""

    sentences: Sequence[Sentence]
    tables: Sequence[PrintedTable]

    @cached_property
    def is_read(self) -> bool:
        """Whether there is English prose, without which the paper's silence on a point shows nothing."""
        prose = [s for s in self.sentences if s.is_whole and s.paragraph not in self._of_floats]
        return 2 * sum(bool(_ENGLISH.search(sentence.text)) for sentence in prose) > len(prose) > 1

    @cached_property
    def _captions(self) -> list[Sentence]:
        return [Sentence(table.caption, table.page) for table in self.tables]

    def mentions(self, words: re.Pattern[str]) -> bool:
        """Tell whether these words are anywhere in the text or the tables."""
        return any(words.search(text) for text in [*(s.text for s in self.sentences), *map(all_text, self.tables)])

    @cached_property
    def reports_a_test(self) -> bool:
        """Whether the text, a caption or a heading speaks of a significance test."""
        return self.mentions(_TEST)

    @cached_property
    def reports_a_spread(self) -> bool:
        """Whether the paper speaks of a spread, or any cell may have one."""
        cells = (cell for table in self.tables for row in table.rows for cell in row)
        return self.mentions(_SPREAD) or any(map(_WITH_A_SECOND_FIGURE.search, cells))

    @cached_property
    def test(self) -> Sentence | None:
        """The first whole sentence that names a significance test."""
        return next((s for s in [*self.sentences, *self._captions] if s.is_whole and _TEST.search(s.text)), None)

    @cached_property
    def _counts(self) -> list[tuple[Sentence, Runs]]:
        """Every sentence that counts the runs or folds of an evaluation, with its count."""
        counts = []
        for sentence in self.sentences:
            if RUNS.search(sentence.text) and not _OF_TUNING.search(sentence.text):
                runs = runs_in(sentence.text)
                if (repeated := _REPEATED.search(sentence.text)) and not runs.design:
                    runs = runs_in(f"{repeated[1]} runs")
                counts += [(sentence, runs)] if runs.count or runs.design else []
        return counts

    @cached_property
    def runs(self) -> tuple[Sentence, Runs] | None:
        """The count of runs for the whole paper: stated of its results in general, and nowhere stated otherwise."""
        if len({runs for _, runs in self._counts}) != 1:
            return None
        return next(((sentence, runs) for sentence, runs in self._counts if self._is_general(sentence)), None)

    def _is_general(self, sentence: Sentence) -> bool:
        """Tell whether it speaks of the reported results as a whole, and not of one table, figure or dataset."""
        if sentence.tables or _OF_A_PART.search(sentence.text) or self.is_caption(sentence):
            return False
        return sentence.is_whole and bool(_OF_REPORTING.search(sentence.text))

    @cached_property
    def _of_floats(self) -> set[int]:
        """The paragraphs that open as a caption does."""
        return {sentence.paragraph for sentence in self.sentences if _LABEL.match(sentence.text)}

    def is_caption(self, sentence: Sentence) -> bool:
        """Tell whether the sentence belongs to the caption of a table or a figure."""
        return sentence.paragraph in self._of_floats or any(sentence.text in table.caption for table in self.tables)

    @cached_property
    def _spreads(self) -> dict[str, Sentence]:
        """Each kind of spread that the text names, with the first sentence that does."""
        named = [(spread_in(s.text), s) for s in reversed(self.sentences) if _SPREAD.search(s.text)]
        return {kind: sentence for kind, sentence in named if kind}

    def protocol_of(self, table: PrintedTable) -> Protocol:
        """Find what the text plainly says of this table's ±. The caption has the first word."""
        in_caption = runs_in(table.caption)
        if in_caption.count:
            is_fixed = _FIXED_SPLIT.search(table.caption) and "seed" in table.caption and not in_caption.design
            return Protocol(design="fixed-split" if is_fixed else None)
        of_table = [(s, runs) for s, runs in self._counts if s.tables == [table.number]]
        stated = of_table[0] if len(of_table) == 1 else self.runs
        if not stated or not stated[1].count or RUNS.search(table.caption):
            return Protocol()
        sentence, runs = stated
        design = runs.design or ("fixed-split" if _FIXED_SPLIT.search(sentence.text) else None)
        if spread_in(table.caption) or self._spreads.keys() <= {"sd"}:
            return Protocol(runs.count, design, None, (sentence,))
        if (kind := spread_in(sentence.text)) in ("sd", "se", "ci95"):
            return Protocol(runs.count, design, kind, (sentence,))
        if self._spreads.keys() == {"se"}:
            return Protocol(runs.count, design, "se", (sentence, self._spreads["se"]))
        return Protocol()

    @cached_property
    def imbalance_ratios(self) -> DatasetFact | None:
        """The imbalance ratios in the table of datasets."""
        return self._dataset_fact(_IMBALANCE)

    @cached_property
    def test_sizes(self) -> DatasetFact | None:
        """The test sizes in the table of datasets. With resampling they may not be those behind a score."""
        return None if any(runs.design for _, runs in self._counts) else self._dataset_fact(_TEST_SIZE, whole=True)

    def _dataset_fact(self, heading: re.Pattern[str], *, whole: bool = False) -> DatasetFact | None:
        """Read the only column with such a heading, in a table that has a row for each dataset."""
        number = r"[1-9][0-9]{2,8}|[1-9][0-9]{0,2}(?:,[0-9]{3})+" if whole else r"[1-9][0-9]{0,5}(?:\.[0-9]+)?"
        found = []
        for table in self.tables:
            if table.doubts or not table.rows or not re.match(r"(?i)data|name|corpus", table.rows[0][0]):
                continue
            for column in (j for j, name in enumerate(table.rows[0]) if heading.fullmatch(name)):
                cells = {row[0].casefold(): row[column] for row in table.rows[1:]}
                if len(cells) == len(table.rows) - 1 and all(re.fullmatch(number, cell) for cell in cells.values()):
                    values = {name: float(cell.replace(",", "")) for name, cell in cells.items()}
                    found.append(DatasetFact(table.number, values))
        return found[0] if len(found) == 1 else None
