"""Figures at any width."""

import io
import re
import warnings

import numpy as np
import pytest
from helpers import make_results
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from pypdf import PdfReader

import mccstats as ms
from mccstats.comparison import analysis_of
from mccstats.reporting.drawing.axes import draw_chart, families_for
from mccstats.reporting.drawing.chart import Axis
from mccstats.reporting.drawing.lettering import FONT, labels_for, text_width, wrapped
from mccstats.reporting.drawing.svg import to_svg
from mccstats.reporting.sections.registry import all_figures

NAMES = ["HistGradientBoosting", "SMOTE + RandomForest (depth 12)", "ResNet-152", "svm_rbf_C=1000", "LR", "kNN-15"]
COLUMN = 3.3 * 72


@pytest.fixture(scope="module")
def drawings():
    return all_figures(analysis_of(ms.compare(make_results(14, NAMES))))


@pytest.mark.parametrize("name", ["ranks", "matrix", "simplex", "differences-2", "bins", "windows", "trend"])
def test_in_one_column_no_text_is_small_cut_off_or_overlapped(drawings, name):
    chart = drawings[name].chart(COLUMN)
    (left, bottom, right, _), height = chart.margins, chart.full_height
    figure = Figure(figsize=(3.3, height / 72), dpi=288)
    ax = figure.add_axes((left / COLUMN, bottom / height, 1 - (left + right) / COLUMN, chart.height / height))
    FigureCanvasAgg(figure)
    draw_chart(chart, ax).figure.canvas.draw()
    on_axes = [*ax.get_xticklabels(), *ax.get_yticklabels(), *(ax.get_legend().texts if chart.legend else [])]
    texts = [*ax.texts, *(on_axes if chart.axes else [])]
    boxes = [text.get_window_extent().padded(-3) for text in texts]
    assert min(text.get_size() for text in texts) >= 7
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    assert not [texts[i] for i, box in enumerate(boxes) if box.count_overlaps(boxes[:i])]


def test_the_narrow_diagram_has_every_name_in_whole_words(drawings):
    text = PdfReader(io.BytesIO(drawings["ranks"].render("pdf", COLUMN))).pages[0].extract_text()
    assert all(word in text for name in NAMES for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", name))
    assert wrapped("ResNet-152 with mixup", 50) == "ResNet-152\nwith mixup"
    assert len(set(labels_for([f"{'a' * 40}{i}{'b' * 40}" for i in range(3)], 60))) == 3


def test_the_estimate_of_a_width_is_safe_and_close():
    font = FontProperties(family=FONT, size=7.5)
    for text in [*NAMES, "−0.005", "WWW MMM", "illicit", "Ансамбль", "ecoli-0-1-4-7_vs_2-3-5-6"]:
        real = text_to_path.get_text_width_height_descent(text, font, False)[0]
        assert 0.95 * real <= text_width(text) <= 1.25 * real, text


def test_an_axis_holds_its_values_and_has_distinct_round_ticks():
    rng = np.random.default_rng(0)
    for _ in range(300):
        values = (rng.choice([0, 1, -300]) + rng.normal(size=rng.integers(1, 4))) * 10.0 ** rng.integers(-12, 12)
        axis = Axis.around([*values, np.nan, np.inf], most_ticks=4)
        assert axis.start < values.min() <= values.max() < axis.end
        assert 2 <= len(set(axis.texts)) == len(axis.ticks) <= 6
        assert [float(text.replace("−", "-")) for text in axis.texts] == pytest.approx([at for at, _ in axis.ticks])


def test_a_letter_that_the_font_lacks_is_taken_from_another():
    name = "ᶁ\N{MATHEMATICAL BOLD CAPITAL A}"  # not in DejaVu Sans, but in other fonts that matplotlib ships
    assert len(families_for([name])) > len(families_for(["Ours", "יער"]))
    ax = ms.plot_ranks(ms.compare(make_results(methods=[name, "יער"])), Figure().add_subplot())
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Matplotlib currently does not support")
        warnings.filterwarnings("error", "Glyph")
        ax.figure.savefig(io.BytesIO(), format="png")


def test_a_letter_that_no_font_has_is_named(monkeypatch):
    monkeypatch.setattr("mccstats.reporting.drawing.axes._fonts", list)
    with pytest.warns(UserWarning, match=r"No font here has U\+13080"):
        families_for(["\N{EGYPTIAN HIEROGLYPH D010}"])


def test_in_print_a_hebrew_name_is_left_to_the_text_engine():
    chart = all_figures(analysis_of(ms.compare(make_results(methods=["יער", "B"]))))["ranks"].chart(COLUMN)
    picture, _, labels = to_svg(chart, for_print=True).partition("</svg>")
    assert ("יער" in picture, "יער" in labels, ">B</text>" in picture) == (False, True, True)


@pytest.mark.parametrize(("metric", "lead"), [("rmse", 20), ("error_rate", None)])
def test_a_lead_is_positive_where_lower_is_better(metric, lead):
    frame = make_results(4, "AB", metrics=[metric], step=0)
    frame.loc[frame["method"] == "A", metric] = 0.8 * frame.loc[frame["method"] == "B", metric].to_numpy()
    ax = ms.plot_differences(ms.compare(frame), Figure().add_subplot())
    (wins,) = (line.get_xdata() for line in ax.lines if line.get_marker() == "^")
    means = frame[frame["method"] == "B"].groupby("dataset")[metric].mean()
    assert sorted(wins) == pytest.approx([lead] * 4 if lead else sorted(0.2 * means))
