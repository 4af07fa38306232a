"""Page one fits, and suits the evidence."""

import re

import numpy as np
import pandas as pd
import pypdfium2
import pytest
from helpers import DATA, ROOT, make_results
from pypdf import PdfReader

import mccstats as ms
from mccstats.comparison import analysis_of
from mccstats.reporting.document import Document, Items, Panels
from mccstats.reporting.drawing.figure import Drawing
from mccstats.reporting.formats.pdf import of_document
from mccstats.reporting.outline import TITLE
from mccstats.reporting.page_one import page_one
from mccstats.reporting.wording.caveats import caveats

DESIGNS = DATA / "cases" / "designs"
SHARES = ["mcc", "f1", "accuracy", "recall", "precision"]
CURVES = ["roc-curves", "pr-curves", "calibration", "thresholds"]


def predictions(scores=True):
    rng = np.random.default_rng(0)
    y, frames = 1 * (rng.random(300) < 0.2), []
    for method, gap in (("forest", 4), ("logistic", 3), ("stump", 2)):
        p = 1 / (1 + np.exp(-gap * (y - 0.6) - 2 * rng.normal(size=y.size)))
        frames.append(pd.DataFrame({"method": method, "y_true": y, "y_pred": 1 * (p > 0.5), "y_score": p}))
    return pd.concat(frames).drop(columns=[] if scores else "y_score")


def faulty():
    frame = make_results(12, "ABCD", metrics=SHARES)
    frame.loc[3, SHARES] = -7
    return frame.drop(range(20, 25))


def wordy(n):
    return [f"{i} Boosting of Chen et al. 2016 WITH TUNED WEIGHTS " + "and so on " * 20 + "." for i in range(n)]


# Input, options, and the figures that suit it.
CASES = {
    "40 methods": (
        make_results(14, [f"m{i}" for i in range(40)], step=0.004),
        {},
        ["leaders", "bins"],
    ),
    "30 wordy methods with times": (
        pd.read_csv(ROOT / "examples" / "benchmark.csv").replace("-bagged", " (tuned + ensemble)", regex=True),
        {},
        ["leaders", "frontier"],
    ),
    "long names": (make_results(12, wordy(9)).drop(index=[7, 60]), {}, None),
    "other scripts": (
        make_results(12, ["随机森林模型" * 4, "יער אקראי", "Ours"]),
        {},
        ["ranks", "bins", "differences-2"],
    ),
    "long numbers": (make_results(5, ["W" * 16, "M" * 40, "B"], metrics=["f1"]).eval("f1 = f1 / 1e8"), {}, None),
    "faults and gaps": (faulty(), {}, ["ranks", "bins", "differences-2"]),
    "a reference, no direction": (make_results(12, "ABCDEFGHIJ", metrics=["zork"]), {"reference": "J"}, None),
    "one dataset": (make_results(1, "ABCD"), {}, ["own-scores"]),
    "mean ± SD": (DESIGNS / "mean_sd.tex", {"design": "fixed-split"}, ["ranks", "differences-2", "differences-3"]),
    "factors": (DESIGNS / "factorial.csv", {"within": "classifier"}, ["ranks", "by-level-2", "by-level-3"]),
    "scores": (predictions(), {}, CURVES),
    "labels": (predictions(scores=False), {}, ["own-scores"]),
}


def figure_names(page):
    blocks = [one for block in page.verdict for one in (block.figures if isinstance(block, Panels) else [block])]
    return [block.name for block in blocks if isinstance(block, Drawing)]


@pytest.mark.parametrize(("results", "options", "figures"), CASES.values(), ids=CASES)
def test_it_fits_and_suits_the_evidence(results, options, figures, tmp_path):
    page = page_one(analysis_of(ms.compare(results, **options)), TITLE)
    (tmp_path / "x.pdf").write_bytes(of_document(Document(TITLE, page.subtitle, page.around(page.verdict), []), None))
    (printed,) = PdfReader(tmp_path / "x.pdf").pages
    assert len(printed.extract_text().split()) <= 330
    text = pypdfium2.PdfDocument(tmp_path / "x.pdf")[0].get_textpage()
    assert max(text.get_rect(i)[2] for i in range(text.count_rects())) < 541  # the right margin
    assert all(len(box.items) <= 3 for box in page.caveats)
    assert figure_names(page) == figures if figures else figure_names(page)


def test_the_example(tmp_path):
    c = ms.write_report(ROOT / "examples" / "results.csv", tmp_path / "x.pdf")
    first, *rest = (" ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "x.pdf").pages)
    assert len(first.split()) <= 330
    assert 1 + len(rest) <= 6
    assert c.headline in first
    assert re.search(r"mcc-bayes 0.592±0.284 better \+0.086 .* 23/41/0 39/23/2", first)
    assert re.search("Before you rely on this.{1,3}The metric matters. svm-imba ranks first", first)
    assert "Imbalance ratio" in first
    text = " ".join(rest)
    assert all(name in text for name in c.datasets["dataset"])
    places = [
        text.index(title)
        for title in ("How firm are", "The metrics compared", "Corrected t-test 7/57/0", "Results The")
    ]
    assert places == sorted(places)
    assert "54 for mcc-bayes, 11 for mcc-classifier and 6 for 2 other methods" in c.limits[0]


def test_faults_come_first_and_those_left_out_are_counted(tmp_path):
    c = ms.write_report(faulty(), tmp_path / "x.md")
    page = page_one(analysis_of(c), TITLE)
    box = page.around(page.verdict)[0]
    assert isinstance(box, Items)
    assert list(box.leads) == ["Fault in the input"] * 3
    assert "for 2 more faults and" in box.note
    listed = (tmp_path / "x.md").read_text(encoding="utf-8").partition("### All limits")[2].replace("\\", "")
    assert all(limit in listed for limit in c.limits)


def test_the_usual_trade_of_recall_against_specificity_is_no_caveat():
    frame = make_results(12, "AB", step=0.1)
    c = ms.compare(frame.assign(recall=frame["mcc"] + 0.01, specificity=1 - frame["mcc"]))
    assert c.metric_agreement["same_leader"].tolist() == [True, False]
    assert "The metric matters" not in [caveat.title for caveat in caveats(analysis_of(c))]


def test_a_reversal_is_the_first_thing_said():
    frame = make_results(12, "AB", step=0.1)
    c = ms.compare(frame.assign(f1=frame["mcc"] + 0.01, kappa=1 - frame["mcc"]))
    assert c.firmness[0].startswith("The lead of A over B is reversed on kappa. ")
    assert "It is also shown by all 3 other tests." in c.firmness[0]
    assert "The lead of A over B is reversed on kappa." in page_one(analysis_of(c), TITLE).caveats[0].items
