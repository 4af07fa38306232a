"""What a reader sees of many methods, and what page one and a saved figure must never lack."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, make_results
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from pypdf import PdfReader
from pytest import approx
from sklearn.metrics import roc_auc_score

import mccstats as ms
from mccstats.comparison import analysis_of
from mccstats.display.table import Table
from mccstats.reporting.drawing.axes import draw_chart
from mccstats.reporting.drawing.chart import HALF, WIDTH, Dots
from mccstats.reporting.outline import TITLE
from mccstats.reporting.page_one import page_one

TWELVE = [f"m{i:02}" for i in range(12)]


@pytest.fixture(scope="module")
def example():
    return ms.compare(ROOT / "examples" / "benchmark.csv")


def marks_of(drawing):
    """Method → the words that the legend has for its mark."""
    chart = drawing.chart(HALF)
    words = {pen: word for word, pen in chart.legend}
    return {name: words[dots.pen] for dots in chart.marks if isinstance(dots, Dots) for name in dots.names}


def predictions(n_methods, n_seeds=1):
    rng = np.random.default_rng(0)
    y, frames = 1 * (rng.random(300) < 0.3), []
    for i, seed in np.ndindex(n_methods, n_seeds):
        p = 1 / (1 + np.exp(seed - (4 - 0.3 * i) * (y - 0.6) - 2 * rng.normal(size=y.size)))
        frames.append(pd.DataFrame({"method": f"model {i}", "seed": seed, "y_true": y, "y_score": p}))
    return pd.concat(frames).drop(columns=[] if n_seeds > 1 else "seed")


def test_thirty_methods_from_the_file_to_the_reports(example, tmp_path):
    ms.write_report(example, [tmp_path / "x.pdf", tmp_path / "x.html"])
    first, *rest = (" ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "x.pdf").pages)
    assert len(first.split()) <= 330
    assert all(words in first for words in ("Elo by accuracy", "Elo against training time", "overlap is no test"))
    assert "Mean rank" not in first
    for row in example.leaderboard.itertuples():
        assert f"{row.method} {row.elo:.0f} [{row.elo_low:.0f}, {row.elo_high:.0f}]".replace("[-", "[−") in " ".join(
            rest
        )
    assert 'data-name="profile"' in (tmp_path / "x.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["leaders", "frontier"])
@pytest.mark.parametrize("reference", [None, "forest"])
def test_each_mark_is_the_verdict(example, name, reference):
    c = ms.compare(example.results, reference=reference)
    marks, focus = marks_of(ms.compose.figure(c, name)), reference or c.methods[0]
    assert marks.pop(focus) == focus
    for row in c.verdicts[c.verdicts["method_a"] == focus].itertuples():
        word = {"win": "worse", "loss": "better", "tie": "undecided"}[row.outcome]
        assert marks[row.method_b] == word + " here" * (row.outcome != "tie" and row.scope != "general")


@pytest.mark.parametrize("name", ["leaders", "frontier"])
@pytest.mark.parametrize("width", [HALF, WIDTH])
def test_no_name_is_cut_off_or_overlapped(example, name, width):
    chart = ms.compose.figure(example, name).chart(width)
    (left, bottom, right, _), height = chart.margins, chart.full_height
    figure = FigureCanvasAgg(Figure(figsize=(width / 72, height / 72), dpi=288)).figure
    ax = figure.add_axes((left / width, bottom / height, 1 - (left + right) / width, chart.height / height))
    draw_chart(chart, ax).figure.canvas.draw()
    texts = [*ax.texts, *ax.get_xticklabels(), *ax.get_yticklabels(), *ax.get_legend().texts]
    boxes = [text.get_window_extent().padded(-3) for text in texts]
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    assert not [texts[i] for i, box in enumerate(boxes) if box.count_overlaps(boxes[:i])]


def test_an_elo_leader_that_is_not_the_focus_is_explained():
    frame = make_results(10, TWELVE, folds=5, step=0.03)
    second = frame.loc[frame["method"] == "m01", "mcc"].to_numpy()
    frame.loc[frame["method"] == "m00", "mcc"] = second + np.tile([-0.002, -0.002, -0.002, -0.002, 0.15], 10)
    c = ms.compare(frame)
    assert (c.methods[0], c.leaderboard["method"][0]) == ("m00", "m01")
    assert "m00 ranks first" in c.headline
    leaders = ms.compose.figure(c, "leaders")
    assert leaders.chart(HALF).axes[1].texts[:2] == ["m00", "m01"]
    assert marks_of(leaders)["m01"] == "worse"
    assert "Elo counts single runs, so its order differs" in leaders.note


def test_overlapping_intervals_under_a_win_over_all():
    frame = make_results(20, TWELVE, folds=1, step=0.002)
    second = frame.loc[frame["method"] == "m01", "mcc"] + 0.025
    frame.loc[second.index, "mcc"] = second
    frame.loc[frame["method"] == "m00", "mcc"] = second.to_numpy() + np.linspace(0.001, 0.002, 20)
    c = ms.compare(frame)
    assert "better than all 11" in c.headline
    assert c.leaderboard["elo_low"][0] < c.leaderboard["elo_high"][1]
    leaders = ms.compose.figure(c, "leaders")
    assert set(marks_of(leaders).values()) == {"m00", "worse"}
    assert "their overlap is no test" in leaders.note


def test_page_one_has_every_rival_that_the_headline_names():
    n_far_down = 0
    for seed in range(12):
        rng = np.random.default_rng(seed)
        frame = make_results(rng.choice([7, 16]), TWELVE, step=0.0005, seed=seed)
        frame.loc[frame["method"].isin(TWELVE[-rng.integers(1, 4) :]), "mcc"] -= 0.1
        c = ms.compare(frame, reference=[None, "m05"][seed % 2])
        (table,) = (block for block in page_one(analysis_of(c), TITLE).verdict if isinstance(block, Table))
        named = set(re.findall(r"m\d\d", c.headline))
        assert named <= set(table.columns[0].cells), c.headline
        n_far_down += c.methods[-1] in named
    assert n_far_down > 3


def test_the_html_has_the_whole_summary_and_the_pdf_every_own_interval(tmp_path):
    c = ms.write_report(predictions(11), [tmp_path / "x.html", tmp_path / "x.pdf"])
    source = (tmp_path / "x.html").read_text(encoding="utf-8")
    first_table = html.unescape(source[source.index("<table") : source.index("</table>")])
    printed = " ".join(" ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "x.pdf").pages)
    for row in c.own_scores().itertuples():
        own = f"[{row.conf_low:.3f}, {row.conf_high:.3f}]".replace("-", "−")
        assert own in first_table
        assert own in printed


@pytest.mark.parametrize(
    ("reference", "words"),
    [(None, ["not shown to differ"]), ("B", ["B (reference)", "shown to differ from B", "not shown to differ"])],
)
def test_the_saved_rank_diagram_explains_itself(reference, words, tmp_path):
    ms.write_report(make_results(step=0.003, metrics=["f1"]), tmp_path / "x.svg", reference=reference)
    texts = re.findall(r">([^<]+)</text>", (tmp_path / "x.svg").read_text(encoding="utf-8"))
    assert {"Mean rank by F1 (1 is best)", *words} <= set(texts)


@pytest.mark.parametrize("n_seeds", [1, 3])
def test_the_roc_plot_is_square_and_gives_each_auc(n_seeds):
    frame = predictions(3, n_seeds)
    drawing = ms.compose.figure(ms.compare(frame), "roc-curves")
    for width in (180, HALF, WIDTH):
        svg = drawing.render("svg", width).decode()
        frame_line = re.search(r'"M(\S+) (\S+)L\1 (\S+)L(\S+) \3" fill="none" stroke="#1a1a1a" stroke-width="0.6"', svg)
        left, top, bottom, right = map(float, frame_line.groups())
        assert right - left == approx(bottom - top, abs=0.2)
        for method, rows in frame.groupby("method"):
            runs = np.split(rows[["y_true", "y_score"]].to_numpy(), n_seeds)
            assert f"{method} AUC {np.mean([roc_auc_score(*run.T) for run in runs]):.3f}" in svg


def test_one_test_set_has_no_mean_ranks_and_no_tau(tmp_path):
    c = ms.write_report(predictions(4), [tmp_path / "x.md", tmp_path / "x.html", tmp_path / "x.svg"])
    for name in ("x.md", "x.html", "x.svg"):
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert c.methods[0] in text
        assert not re.findall(r"(?i)mean rank|kendall|τ|\([1-4]\.00\)|>[1-4]\.00<", text)
