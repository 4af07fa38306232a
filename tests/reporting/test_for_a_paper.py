"""The paragraphs and the caption that an author pastes into a paper."""

import pytest
from helpers import DATA, make_results, wide
from scipy import stats
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

import mccstats as ms
from mccstats.comparison import analysis_of
from mccstats.reporting.wording.methods import methods_text, results_paragraph

SOURCES = sorted([*(DATA / "pinned").glob("*.csv"), *(DATA / "cases" / "evidence").glob("*.csv")])


def paragraphs(comparison):
    a = analysis_of(comparison)
    return methods_text(a, None).paragraph, results_paragraph(a)


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.stem)
def test_they_keep_to_their_words_and_name_the_same_tests(source):
    c = ms.compare(source)
    methods, results = paragraphs(c)
    assert len(methods.split()) <= 150
    assert len(ms.paper_table(c).caption.split()) <= 50
    assert ("Friedman" in methods) == ("Friedman" in results)
    assert " ." not in methods + results


def test_the_fullest_design_keeps_to_its_words():
    frame = make_results(16, "ABCDEF", step=0.01)
    frame = frame.assign(split_design="cv", run_steps="prepared tuned", group=frame["dataset"].str[-1])
    frame.loc[3, "mcc"] = None
    c = ms.compare(ms.Results.from_frame(frame, "mcc"), reference="C")
    methods, table = paragraphs(c)[0], ms.paper_table(c)
    assert "stratified by class. Scaling, imputation, encoding and the tuning of 6 methods used only" in methods
    assert len(methods.split()) <= 150
    assert len(table.caption.split()) <= 50
    assert table.note in table.markdown.replace("\\", "")
    assert "Where resamples are missing" in table.note


def test_results_gives_friedmans_test_and_each_lead():
    scores = {"A": [9, 8, 9.5, 7, 8.6, 9.9, 7.7], "B": [8, 7.5, 7, 6.8, 8.3, 9.1, 7.1], "C": [5, 7.7, 6, 5.1, 6, 8, 4]}
    expected = stats.friedmanchisquare(*scores.values())
    results = paragraphs(ms.compare(wide(**scores), metric="accuracy"))[1]
    assert f"the 3 methods differ (χ² = {expected.statistic:.1f} with 2 df; p = {expected.pvalue:.4f})." in results
    assert "Typically, A leads B by 0.6" in results
    assert " and leads C by " in results
    behind = paragraphs(ms.compare(wide(**scores), metric="accuracy", reference="B"))[1]
    assert "B trails A by 0.6" in behind


@pytest.mark.parametrize(
    ("preprocess", "steps"), [(True, "Scaling, imputation, encoding and the tuning"), (False, "The tuning")]
)
def test_methods_says_what_the_run_did(preprocess, steps):
    data = make_classification(80, 4, random_state=0)
    methods = {"tuned": GridSearchCV(DecisionTreeClassifier(), {"max_depth": [1, 2]}, cv=2), "plain": "naive-bayes"}
    results = ms.run(data, methods, cv="1x3", jobs=1, progress=False, preprocess=preprocess)
    said = f"The splits were stratified by class. {steps} of tuned used only the training rows."
    assert said in paragraphs(ms.compare(results))[0]
