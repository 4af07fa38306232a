"""What a referee checks in a printed table: each fault is found, and its sound look-alikes are left alone."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import wide

import mccstats as ms
from mccstats.comparison import analysis_of
from mccstats.reporting.wording.caveats import input_remarks_of
from mccstats.results import Stated

CELLS = {
    "Heron": [76.9, 70.7, 82.5, 67.2, 70.6, 67.4],
    "Lynx": [89.5, 85.2, 85.5, 78.5, 72.0, 64.3],
    "Otter": [85.0, 74.7, 61.1, 65.1, 63.0, 81.5],
}
NAMES = {name[0]: name for name in CELLS}


def found(results, **options):
    return {
        (remark.severity, remark.kind): remark.message
        for remark in input_remarks_of(analysis_of(ms.compare(results, **options)))
    }


def table(metric="accuracy", **cells):
    return ms.read_results(wide(**cells or CELLS), metric=metric)


def with_bold(marks, results=None, **fields):
    """`marks` has a word for each dataset, made of the initials of the methods in bold."""
    results = results or table()
    cells = {(f"d{i}", NAMES[letter]) for i, word in enumerate(marks.split()) for letter in word.strip("-")}
    return replace(results, bold=frozenset((results.metrics[0], *cell) for cell in cells), **fields)


@pytest.mark.parametrize(
    ("marks", "caption", "expected"),
    [
        ("L L L L L O", "", None),
        ("L - - - - O", "", None),
        ("L H L L L O", "", ("fault", "wrong_bold")),
        ("L H L L L O", "Best in bold, second best underlined.", ("fault", "wrong_bold")),
        ("L H L L L O", "Bold: not significantly different from the best.", ("warning", "wrong_bold")),
        ("L H L L L O", "Bold marks a significant gain over Otter.", None),
        ("L L L L L H", "", ("warning", "wrong_bold")),  # Otter is never bold, so it may be out of the contest
        ("L LH L L L O", "", ("warning", "wrong_bold")),
        ("L LH L L L O", "The best, and those within one SD, are bold.", None),
        ("LO LO LO LO LO HO", "", ("note", "bold_throughout")),
        ("LO LO LH LH LH OH", "", None),  # the best of two blocks
        ("L L L L L L", "", ("note", "bold_throughout")),
        ("L L L L L L", "The best results are in bold.", ("warning", "bold_throughout")),
        ("H H O O O L", "", ("warning", "reversed_bold")),
        ("O O H H H H", "", ("note", "unexplained_bold")),
        ("O - H - - -", "", ("warning", "unexplained_bold")),  # the best of each method
    ],
)
def test_bold(marks, caption, expected):
    assert list(found(with_bold(marks, caption=caption))) == ([expected] if expected else [])


def test_wrong_bold_is_named_with_both_scores():
    assert found(with_bold("L H L L L O"))["fault", "wrong_bold"] == (
        "The bold on d1 marks Heron (the worst score, 70.7), but Lynx has 85.2. In 5 other places, bold marks the best."
    )


def test_a_second_bold_score_is_called_so():
    assert "on d1 also marks Heron" in found(with_bold("L LH L L L O"))["warning", "wrong_bold"]


def test_a_baseline_may_stand_outside_the_blocks():
    cells = CELLS | {"Base": [50.1, 51.2, 52.3, 53.4, 54.5, 90.6]}
    assert not found(with_bold("LO LO LH LH LH OH", table(**cells)))


def test_scores_that_tie_as_printed_may_be_bold():
    tied = table(Heron=[70.1, 70.2, 60.3], Lynx=[70.14, 70.2, 61.25])
    assert not found(with_bold("H L L", tied))
    assert not found(with_bold("L H L", tied))


def test_bold_on_an_unknown_metric_only_questions_the_direction():
    assert list(found(with_bold("H H O O O L", table("savings")))) == [("warning", "reversed_bold")]


def with_row(kind, label, texts, results=None):
    results = results or table()
    row = zip(NAMES.values(), texts.split(), strict=False)
    return replace(results, stated=tuple(Stated(kind, label, m, float(text), text) for m, text in row if text != "-"))


@pytest.mark.parametrize(
    ("kind", "label", "texts", "severity"),
    [
        ("mean", "Average", "72.6 79.2 71.7", None),
        ("mean", "Average", "72.5 79.1 71.7", None),  # cut off
        ("mean", "Average", "73 79 72", None),
        ("mean", "Average", "72.35 78.66 71.15", None),  # geometric
        ("mean", "Average", "72.6 80.1 71.7", "fault"),
        ("mean", "Average", "72.55 79.20 71.73", None),
        ("mean", "Average", "72.55 79.10 71.73", "warning"),  # 79.1, padded
        ("mean", "Average", "74.0 82.1 70.3", "warning"),  # perhaps weighted
        ("other", "Median", "70.65 81.85 69.9", None),
        ("other", "Median", "70.65 83.85 69.9", "fault"),
        ("other", "Ranking", "2.33 1.33 2.33", None),
        ("other", "Rank", "2 1 3", None),
        ("other", "Rank", "14 8 14", None),
        ("other", "Ranking", "2.833 1.000 2.167", "fault"),
        ("mean_rank", "Avg. rank", "2.27 1.46 2.27", "warning"),  # perhaps over folds
        ("wins", "Wins", "0 5 1", None),
        ("wins", "Wins", "5 - 5", None),  # those of Lynx over each
        ("wins", "Wins", "4 10 4", None),  # over all others together
        ("wins", "Wins", "0 6 1", "fault"),
        ("wins", "Wins", "0 3 0", "warning"),  # perhaps the significant ones
    ],
)
def test_summary_rows(kind, label, texts, severity):
    assert list(found(with_row(kind, label, texts))) == ([(severity, "unsupported_summary")] if severity else [])


def test_one_set_of_weights_may_give_the_averages():
    cells = {
        f"m{j}": row for j, row in enumerate([[61.4, 44.1], [50.8, 37.7], [69.1, 57.9], [9.7, 27.5], [73.8, 59.7]])
    }

    def averages(shift):
        means = {m: round(0.3 * a + 0.7 * b + shift * (m == "m2"), 1) for m, (a, b) in cells.items()}
        return replace(table(**cells), stated=tuple(Stated("mean", "Overall", m, x) for m, x in means.items()))

    assert not found(averages(0))
    assert list(found(averages(1))) == [("warning", "unsupported_summary")]


def test_a_value_out_of_range_in_a_paper_may_be_our_reading():
    results = table(A=[99.5, 101.2, 98.1], B=[99.1, 98.0, 97.2])
    assert list(found(results)) == [("fault", "out_of_range")]
    assert "another metric" in found(replace(results, caption="Relative accuracy"))["warning", "out_of_range"]


def test_a_gap_may_be_our_own_so_its_average_is_no_fault():
    gappy = table(**CELLS | {"Lynx": [*CELLS["Lynx"][:5], None]})
    said = found(with_row("mean", "Average", "72.6 79.2 71.7", gappy))
    assert said["warning", "unsupported_summary"].startswith("'Average' gives 79.2 for Lynx, but its cells give 82.14.")


def test_ranks_that_count_from_the_worst_are_no_fault():
    assert list(found(with_row("mean_rank", "Mean rank", "1.67 2.67 1.67"))) == [("warning", "reversed_summary")]


@pytest.mark.parametrize("seed", range(6))
def test_figures_worked_out_before_rounding_are_never_questioned(seed):
    rng = np.random.default_rng(seed)
    true = rng.uniform(60, 90, (8, 1)) + rng.normal(0, 0.3, (8, 3))
    results = table(**{name: true[:, j].round(rng.integers(3)) for j, name in enumerate(CELLS)})
    ranks, gains = 3 - true.argsort().argsort(), 100 * (true[:, 0] / true[:, 1:].max(axis=1) - 1)
    rows = {"mean": true.mean(axis=0), "mean_rank": ranks.mean(axis=0), "wins": (ranks == 1).sum(axis=0)}
    stated = [
        Stated(k, k, m, round(x, 2), f"{x:.2f}") for k, row in rows.items() for m, x in zip(CELLS, row, strict=True)
    ]
    stated += [Stated("gain", "Gain", "", round(x, 2), f"{x:.2f}", dataset=f"d{i}") for i, x in enumerate(gains)]
    marks = " ".join("HLO"[j] for j in true.argmax(axis=1))
    assert not found(with_bold(marks, results, stated=tuple(stated)))


def with_gains(texts):
    gains = (Stated("gain", "Gain", "", float(t), t, dataset=f"d{i}") for i, t in enumerate(texts.split()))
    return replace(table(), stated=tuple(gains))


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ("4.5 10.5 3.0 11.3 1.4 -17.2", None),  # over the best of the others
        ("16.4 20.5 3.6 16.8 2.0 -4.6", None),  # over Heron, in percent
        ("54.5 49.5 17.1 34.5 4.8 -9.5", None),  # the share of Heron's error
        ("4.5 10.5 3.0 11.3 2.4 -17.2", ("fault", "unsupported_gain")),
        ("4.5 10.5 5.0", ("warning", "unsupported_gain")),
        ("41.11 42.22 43.33 44.44 45.55 46.66", ("note", "unexplained_gain")),
    ],
)
def test_gains(texts, expected):
    assert list(found(with_gains(texts))) == ([expected] if expected else [])


def test_a_wrong_gain_is_named_with_the_right_one():
    (message,) = found(with_gains("4.5 10.5 3.0 11.3 2.4 -17.2")).values()
    assert message.startswith("'Gain' gives 2.4 on d4, but the difference of Lynx and Heron is 1.4.")


def test_a_lead_smaller_than_its_spread():
    cells = {"A": ["80.3 ± 1.5", "70.9 ± 2.0", "65.0 ± 1.0"], "B": ["80.1 ± 0.1", "70.0 ± 2.0", "60.0 ± 1.0"]}
    assert found(table(**cells))["warning", "lead_within_spread"] == (
        "The lead of A is smaller than its own spread on 2 of the 3 datasets where it is first. "
        "A leads B on d0 by 0.2, with a spread of ± 1.5."
    )
    many_runs = found(wide(**cells), metric="accuracy", runs=100, design="fixed-split")
    assert list(many_runs) == [("note", "lead_within_spread")]
    assert not found(table(A=["80.3 ± 0.2", "70.9 ± 0.9"], B=["80.1 ± 3.0", "70.0 ± 2.0"]))


def test_zero_plus_minus_zero():
    cells = {"A": ["0.871 ± 0.041", "0.660 ± 0.040"], "B": ["0.655 ± 0.037", "0.000 ± 0.000"]}
    assert found(table("auc", **cells))["warning", "zero_cell"].startswith(
        "B has 0.000 ± 0.000 on d1. That looks like a failed run."
    )
    assert "always predicts one class" in found(table("f1", **cells))["warning", "zero_cell"]
    assert ("warning", "zero_cell") not in found(table("error_rate", **cells))
    assert not found(table("f1", A=cells["A"], ZeroR=cells["B"]))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(20))
def test_any_marks_and_figures_on_any_table_get_words(seed):
    rng = np.random.default_rng(seed)
    cells = rng.choice([0, 0.5, 0.71, 0.72, 0.9, 1, np.nan], (rng.integers(1, 6), rng.integers(2, 5)))
    cells[0] = np.nan_to_num(cells[0])
    results = table(str(rng.choice(["f1", "error", "x"])), **{f"m{j}": column for j, column in enumerate(cells.T)})
    places = [(dataset, method) for dataset in results.datasets for method in results.methods]
    bold = frozenset((results.metrics[0], *place) for place in places if rng.random() < 0.4)
    kinds = {"Mean": "mean", "Rank": "other", "Median": "other", "Wins": "wins"}
    stated = [Stated(kind, label, m, rng.integers(4) / 2) for label, kind in kinds.items() for m in results.methods]
    stated += [Stated("gain", "Gain", "", rng.integers(3) / 2, dataset=dataset) for dataset in results.datasets]
    messages = found(replace(results, bold=bold, stated=tuple(stated))).values()
    assert messages
    assert not [message for message in messages if "nan" in message or "∞" in message or " – " in message]


def at_levels(**changed):
    rows = ["|Share|Dataset|Heron|Lynx|Otter|", "|---|---|---|---|---|"]
    for share, step in (("10%", 0), ("50%", 3)):
        for name, scores in zip(("fjord", "mesa", "tundra", "steppe"), zip(*CELLS.values(), strict=True), strict=False):
            cells = [f"**{x + step:.1f}**" if x == max(scores) else f"{x + step:.1f}" for x in scores]
            rows.append(f"|{share}|{name}|{changed.get(name + share[0], '|'.join(cells))}|")
    return "Table 1: Accuracy. The best is in bold.\n\n" + "\n".join(rows)


def test_a_sound_table_with_levels_has_nothing_wrong(save):
    assert not found(save(at_levels(), "paper.md"), within="Share")


def test_the_bold_is_checked_at_each_level(save):
    (message,) = found(save(at_levels(mesa5="73.7|88.2|**77.7**"), "paper.md"), within="Share").values()
    assert message.startswith("At the level '50%': The bold on mesa marks Otter (77.7), but Lynx has 88.2.")


def test_a_mean_over_levels_hides_no_impossible_score():
    scores = wide(A=[0.5, 0.6, 0.7], B=[0.4, 0.3, 0.5]).melt("dataset", var_name="method", value_name="mcc")
    noisy = scores.assign(noise="high", mcc=[0.3, 1.2, 0.4, 0.1, 0.2, 0.3])
    said = found(pd.concat([scores.assign(noise="low"), noisy]), within="noise")
    assert said["fault", "out_of_range"].startswith("At the level 'high': The MCC of A on d1, 1.2, lies outside")


def test_p_and_r_beside_f1_are_held_against_it(save):
    rows = [
        "|Model|P|R|F1|",
        "|---|---|---|---|",
        "|SVM|80.0|70.0|74.7|",
        "|CRF|60.0|70.0|85.0|",
        "|MLP|90.0|60.0|72.0|",
    ]
    said = found(save("Table 1: Results.\n\n" + "\n".join(rows), "paper.md"))
    assert said["fault", "impossible_together"].startswith("CRF has F1 85, but with precision 60 and recall 70")
