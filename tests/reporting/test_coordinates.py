"""Each figure is read as a person reads it, by its ticks and labels, and must give back the data."""

import re
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from helpers import make_results
from matplotlib.figure import Figure
from pytest import approx
from scipy import special
from sklearn import metrics
from sklearn.calibration import calibration_curve

import mccstats as ms
from mccstats.comparison import analysis_of
from mccstats.reporting.drawing.axes import draw_chart
from mccstats.reporting.drawing.chart import BETTER, GREY, INK, PALE, PENS, WIDTH, WORSE
from mccstats.reporting.drawing.lettering import FONT_SIZE
from mccstats.reporting.sections.registry import FIGURES, figures

COLORS = {method: pen.color for method, pen in zip("ABC", PENS, strict=False)}
OUTCOME_COLORS = (BETTER, WORSE, GREY)
NUMBER = re.compile(r"−?[0-9.]+")


@dataclass
class Picture:
    """Places are in points, rightwards and upwards. Lines and dots have a row for each corner or centre."""

    texts: pd.DataFrame
    lines: list[tuple[str, np.ndarray]]
    dots: list[tuple[str, np.ndarray]]
    upright_label: str

    def place_of(self, text):
        ((x, y),) = self.texts.loc[self.texts["text"] == text, ["x", "y"]].to_numpy()
        return x, y

    def line(self, color):
        """Give the longest line of this colour."""
        return max((places for own, places in self.lines if own == color), key=len)

    def dots_in(self, *colors):
        """Give the dots of these colours from left to right, without those of the legend."""
        top = max(places[:, 1].max() for _, places in self.lines)
        places = np.vstack([places for own, places in self.dots if own in colors])
        places = places[places[:, 1] <= top]
        return places[places[:, 0].argsort()]

    def values(self, places, side, scale=float):
        """Read places off the numbers along the bottom ('x') or the left ('y'), which must rise with them."""
        numbers = self.texts[self.texts["text"].map(NUMBER.fullmatch).notna()]
        ticks = numbers[numbers["anchor"] == ("middle" if side == "x" else "end")]
        ticks = ticks[ticks["y"] == ticks["y"].min()] if side == "x" else ticks
        slope, start = np.polyfit(ticks[side], [scale(float(text.replace("−", "-"))) for text in ticks["text"]], 1)
        assert slope > 0
        return start + slope * np.asarray(places)[:, "xy".index(side)]

    def rows(self, places, names):
        """Name the row that each place is nearest to."""
        heights = np.array([self.place_of(name)[1] for name in names])
        return [names[np.abs(heights - y).argmin()] for y in places[:, 1]]


def from_svg(drawing):
    root, lines, dots = ElementTree.fromstring(drawing.render("svg")), [], []
    for element in root:
        paths = [one.get("d") for one in element.iter() if one.get("d")]
        places = np.array(re.findall(r"[ML](\S+) (-?[0-9.]+)", "".join(paths)), dtype=float).reshape(-1, 2) * (1, -1)
        if paths and element.get("fill") == "none":
            lines.append((element.get("stroke"), places))
        elif paths and "m" in paths[0]:
            dots.append((element.get("stroke") or element.get("fill"), places))
    samples = sum(pen.width > 0 for _, pen in drawing.chart(WIDTH).legend)  # the legend's lines come last
    texts = [
        (one.text, float(one.get("x")), 0.35 * FONT_SIZE - float(one.get("y")), one.get("text-anchor"))
        for one in root.findall("{*}text")
    ]
    upright = root.findtext("{*}g[@transform]/{*}text", "")
    return Picture(pd.DataFrame(texts, columns=["text", "x", "y", "anchor"]), lines[: -samples or None], dots, upright)


def from_matplotlib(drawing):
    chart = drawing.chart(WIDTH)
    ax = draw_chart(chart, Figure(figsize=(WIDTH / 72, chart.height / 72), dpi=72).add_axes((0, 0, 1, 1)))
    place, lines, dots = ax.transData.transform, [], []
    anchors = {"left": "start", "center": "middle", "right": "end"}
    texts = [(one.get_text(), *place(one.get_position()), anchors[one.get_ha()]) for one in ax.texts]
    for line in ax.lines:
        places = place(line.get_xydata())
        if (places := places[np.isfinite(places).all(axis=1)]).size:
            is_dots = line.get_linestyle() == "None"
            (dots if is_dots else lines).append((line.get_mec() if is_dots else line.get_color(), places))
    if chart.axes:
        lines.append(("frame", ax.bbox.corners()))
        texts += [(one.get_text(), place(one.get_position())[0], -10, "middle") for one in ax.get_xticklabels()]
        texts += [(one.get_text(), -10, place(one.get_position())[1], "end") for one in ax.get_yticklabels()]
        texts += [(ax.get_xlabel(), WIDTH / 2, -20, "middle")]
    return Picture(pd.DataFrame(texts, columns=["text", "x", "y", "anchor"]), lines, dots, ax.get_ylabel())


@pytest.fixture(params=[from_svg, from_matplotlib])
def look(request):
    """Give the first drawing of a figure, as one of the two formats has it."""
    return lambda comparison, name: request.param(figures(analysis_of(comparison), name)[0])


def near(expected):
    """The SVG has one decimal of a point, which is about a thousandth of an axis."""
    expected = np.asarray(expected, dtype=float)
    return approx(expected, abs=0.005 * np.ptp(expected))


RESULTS = make_results(12, folds=4, step=0.015)
MEANS = RESULTS.pivot_table("mcc", "dataset", "method")
RATIOS = RESULTS.groupby("dataset")["imbalance_ratio"].first()
LEADS = (MEANS["A"] - MEANS["B"]).sort_values()


@pytest.fixture(scope="module")
def several():
    return ms.compare(RESULTS)


def test_every_figure_is_read_here():
    read = {name.removeprefix("test_").partition("__")[0].replace("_", "-") for name in globals()}
    assert set(FIGURES) <= read


def test_ranks(look, several):
    picture = look(several, "ranks")
    stems = [places for color, places in picture.lines if color == GREY]
    for method, rank in MEANS.rank(axis="columns", ascending=False).mean().items():
        stem = min(stems, key=lambda places: np.hypot(*(places[-1] - picture.place_of(method))))
        assert picture.values(stem[:1], "x") == approx([rank], abs=0.01)


def test_leaders(look, several):
    picture, board = look(several, "leaders"), several.leaderboard[::-1]
    dots = picture.dots_in(INK, *OUTCOME_COLORS)
    assert picture.rows(dots, "BC")[:2] == list(board["method"][:2])  # A's name is in the legend too
    assert dots[2, 1] > dots[1, 1]
    assert picture.values(dots, "x") == near(board["elo"])
    assert picture.values(picture.line(PALE), "x") == near(several.leaderboard[["elo_low", "elo_high"]].stack())


def test_frontier(look):
    c = ms.compare(RESULTS.assign(fit_time=RESULTS["method"].map({"A": 20, "B": 300, "C": 0.5})))
    picture, elo = look(c, "frontier"), c.leaderboard.set_index("method")["elo"]
    dots = picture.dots_in(INK, *OUTCOME_COLORS)
    assert picture.values(dots, "x", np.log10) == near(np.log10([0.5, 20, 300]))
    assert picture.values(dots, "y") == near(elo[["C", "A", "B"]])
    assert picture.line(GREY)[[0, -1]] == approx(dots[:2], abs=0.1)
    assert picture.place_of("C") == approx(dots[0], abs=12)


def test_profile(look, several):
    x, y = curve_of(look(several, "profile"), "Normalised MCC", "Share of datasets above")
    runs = RESULTS.pivot_table("mcc", ["dataset", "fold"], "method")
    own = ((runs["A"] - runs.min(axis=1)) / (runs.max(axis=1) - runs.min(axis=1))).groupby("dataset").mean()
    for score in (0.2, 0.7, 0.9):
        assert np.interp(score, x, y) == approx((own > score).mean(), abs=0.005)


def test_matrix(look):
    picture = look(ms.compare(make_results(step=0.1)), "matrix")
    columns = {method: picture.place_of(str(i + 1))[0] for i, method in enumerate("ABC")}
    width = columns["B"] - columns["A"]
    for color, cells in ((BETTER, {"AB", "AC", "BC"}), (WORSE, {"BA", "CA", "CB"})):
        dots = picture.dots_in(color)
        across = [next(method for method, middle in columns.items() if x < middle + width / 2) for x in dots[:, 0]]
        assert {row + column for row, column in zip(picture.rows(dots, "ABC"), across, strict=True)} == cells
    leads = picture.texts[picture.texts["text"].str.match("[+−]0")]
    rows = picture.rows(leads[["x", "y"]].to_numpy(), "ABC")
    assert sorted(leads["text"].str[0] + rows) == ["+A", "+A", "+B", "−B", "−C", "−C"]


def test_simplex(look):
    picture = look(ms.compare(make_results(12, "AB", step=0.1)), "simplex")
    corners = picture.texts[picture.texts["text"].str.match("worse|as good|better")]
    distances = np.hypot(*(corners[["x", "y"]] - picture.line(BETTER).mean(axis=0)).to_numpy().T)
    assert corners["text"].iloc[distances.argmin()].startswith("worse")


def test_differences__of_many_datasets(look, several):
    picture = look(several, "differences")
    assert picture.values(picture.dots_in(*OUTCOME_COLORS), "y") == near(LEADS)


def test_differences__of_few_datasets(look):
    leads = LEADS[::2]
    picture = look(ms.compare(RESULTS[RESULTS["dataset"].isin(leads.index)], reference="A"), "differences")
    dots = picture.dots_in(*OUTCOME_COLORS)
    assert (picture.values(dots, "x"), picture.rows(dots, leads.index)) == (near(leads), list(leads.index))


def test_by_source(look):
    sources = pd.Series(["north", "south", "east"] * 4, MEANS.index)
    picture = look(ms.compare(RESULTS.assign(group=RESULTS["dataset"].map(sources))), "by-source")
    dots = picture.dots_in(*OUTCOME_COLORS)
    assert picture.values(dots, "x") == near(LEADS)
    assert picture.rows(dots, sources.unique()) == list(sources[LEADS.index])


def test_by_level(look):
    steps = {"small": 0.1, "large": -0.05, "medium": 0.02}
    frame = pd.concat(make_results(1, "AB", step=step).assign(backbone=level) for level, step in steps.items())
    means = frame.pivot_table("mcc", "backbone", "method")
    leads, picture = (means["A"] - means["B"]).sort_values(), look(ms.compare(frame, within="backbone"), "by-level")
    dots = picture.dots_in(*OUTCOME_COLORS)
    assert (picture.values(dots, "x"), picture.rows(dots, leads.index)) == (near(leads), list(leads.index))


def test_bins(look, several):
    picture, means = look(several, "bins"), MEANS.groupby(np.digitize(RATIOS, [3, 9, 20, 50])).mean()
    for method, color in COLORS.items():
        assert picture.values(picture.dots_in(color), "y") == near(means[method])


def test_windows(look, several):
    picture, starts = look(several, "windows"), range(1, 41)
    means = pd.DataFrame({start: MEANS[RATIOS.between(start, start + 10)].mean() for start in starts}).T.dropna()
    for method, color in COLORS.items():
        dots = picture.dots_in(color)
        assert (picture.values(dots, "x"), picture.values(dots, "y")) == (near(means.index), near(means[method]))


def test_trend(look, several):
    picture, logs = look(several, "trend"), np.log2(RATIOS.sort_values())
    dots, leads = picture.dots_in(GREY), LEADS[logs.index]
    assert (picture.values(dots, "x", np.log2), picture.values(dots, "y")) == (near(logs), near(leads))
    fitted = np.polyval(np.polyfit(logs, leads, 1), logs.iloc[[0, -1]])
    assert picture.values(picture.line(BETTER), "y") == approx(fitted, abs=3e-4)


def test_own_scores(look):
    frame = make_results(1, step=0.05)
    picture, means = look(ms.compare(frame), "own-scores"), frame.groupby("method")["mcc"].mean().sort_values()
    dots = picture.dots_in(BETTER)
    assert (picture.values(dots, "x"), picture.rows(dots, means.index)) == (near(means), list(means.index))
    assert picture.values(picture.dots_in(GREY), "x") == near(frame["mcc"].sort_values())
    sds = frame.groupby("method")["mcc"].std()
    assert np.sort(picture.values(picture.line(PALE), "x")) == near(sorted([*(means - sds), *(means + sds)]))


@pytest.fixture(scope="module")
def curves():
    """Give the true labels, the better model's probabilities, and the comparison of the two models."""
    rng = np.random.default_rng(0)
    truth = 1 * (rng.random(600) < 0.35)
    scores = {m: special.expit(gap * (truth - 0.5) + rng.normal(size=600)).round(2) for m, gap in (("A", 2), ("B", 1))}
    frame = pd.concat(pd.DataFrame({"method": m, "y_true": truth, "y_score": s}) for m, s in scores.items())
    return truth, scores["A"], ms.compare(frame)


def curve_of(picture, x_label, y_label):
    assert (x_label in set(picture.texts["text"]), picture.upright_label) == (True, y_label)
    return (picture.values(picture.line(COLORS["A"]), side) for side in "xy")


def test_roc_curves(look, curves):
    truth, scores, comparison = curves
    x, y = curve_of(look(comparison, "roc-curves"), "False positive rate", "Recall")
    false_rate, recall, _ = metrics.roc_curve(truth, scores, drop_intermediate=False)
    assert (x, y) == (near(false_rate), near(recall))


def test_pr_curves(look, curves):
    truth, scores, comparison = curves
    x, y = curve_of(look(comparison, "pr-curves"), "Recall", "Precision")
    assert np.trapezoid(y, x) == approx(metrics.average_precision_score(truth, scores), abs=0.003)
    assert (x[-1], y[-1]) == approx((1, truth.mean()), abs=0.003)


def test_calibration(look, curves):
    truth, scores, comparison = curves
    x, y = curve_of(look(comparison, "calibration"), "Predicted probability", "Share positive")
    shares, means = calibration_curve(truth, scores, n_bins=10)
    assert (x, y) == (near(means), near(shares))


def test_decision_curves(look, curves):
    truth, scores, comparison = curves
    x, y = curve_of(look(comparison, "decision-curves"), "Risk at which one acts", "Net benefit")
    for risk in (0.1, 0.3):
        benefits = (scores >= risk) * np.where(truth, 1, -risk / (1 - risk))
        assert np.interp(risk, x, y) == approx(benefits.mean(), abs=0.003)


def test_thresholds(look, curves):
    truth, scores, comparison = curves
    x, y = curve_of(look(comparison, "thresholds"), "Threshold", "MCC")
    for threshold in (0.205, 0.505, 0.755):
        expected = metrics.matthews_corrcoef(truth, scores >= threshold)
        assert np.interp(threshold, x[::-1], y[::-1]) == approx(expected, abs=0.005)
