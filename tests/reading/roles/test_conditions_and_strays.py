"""Conditions that are found with no flag, the main metric, and rows and cells that are no results."""

import numpy as np
import pandas as pd
import pytest
from helpers import DATA

import mccstats as ms
from mccstats.reading.roles.model import Model

CASES = DATA / "cases" / "roles"


def means(results, metric=None):
    return results.frame.groupby("method", observed=True)[metric or results.metrics[0]].mean().to_dict()


def markdown(caption, *rows):
    lines = [rows[0], "|".join("---" for _ in rows[0].split("|")), *rows[1:]]
    return f"Table 1: {caption}\n\n" + "".join(f"|{line}|\n" for line in lines)


def first_reading(path):
    try:
        return ms.read_results(path)
    except ms.InputError as error:
        return ms.read_results(path, **error.readings[0])


SHARES = markdown("Accuracy.", "Method|10%|50%|100%", "SVM|60.0|70.0|77.0", "MLP|58.0|71.0|81.0", "Ours|64.0|73.0|82.0")


def test_training_shares_in_the_headings_are_levels(save):
    comparison = ms.compare(save(SHARES, "paper.md"))
    assert list(comparison.results.levels) == ["10%", "50%", "100%"]
    assert means(comparison.results) == pytest.approx({"SVM": 69, "MLP": 70, "Ours": 73})
    assert means(comparison.results.levels["10%"]) == {"SVM": 60, "MLP": 58, "Ours": 64}


def test_within_names_the_headings(save):
    results = ms.read_results(save(SHARES, "paper.md"), within="header", where="header!=100%")
    assert means(results) == pytest.approx({"SVM": 65, "MLP": 64.5, "Ours": 68.5})


def test_learners_with_and_without_a_component_are_two_methods(save):
    rows = ["Model|Cora|Pubmed", "GCN|81.0|79.0", "+ ours|83.0|80.0", "GAT|82.0|78.0", "GAT + ours|84.0|81.0"]
    results = ms.read_results(save(markdown("Accuracy.", *rows), "paper.md"))
    assert (list(results.levels), results.datasets) == (["GAT", "GCN"], ["Cora", "Pubmed"])
    assert means(results) == pytest.approx({"plain": 80, "+ ours": 82})


def test_a_heading_may_hold_a_method_and_a_metric(save):
    text = "dataset,acc_svm,time_svm,acc_knn,time_knn,speedup\niris,0.9,4.5,0.8,1.5,3\nwine,0.7,5.0,0.6,2.5,2\n"
    assert means(ms.read_results(save(text)), "acc") == pytest.approx({"svm": 0.8, "knn": 0.7})


def test_the_mean_of_some_columns_is_a_summary(save):
    scores = np.random.default_rng(0).uniform(50, 90, (6, 5)).round(1)
    table = pd.DataFrame(scores, pd.Index(list("ABCDEF"), name="method"), ["iris", "wine", "pima", "glass", "yeast"])
    table.insert(3, "Klein", table.iloc[:, :3].mean(axis="columns").round(1))
    assert ms.read_results(save(table.to_csv())).datasets == ["glass", "iris", "pima", "wine", "yeast"]


def test_a_fact_about_the_datasets_does_not_win():
    assert first_reading(CASES / "density.csv").methods == ["Ours", "SVM"]


def test_a_dataset_that_happens_to_be_the_median_is_read():
    assert ms.read_results(CASES / "named_dataset_doubted.csv").datasets == list("wxyz")


def test_a_heading_above_the_header_does_not_rename_the_metric():
    assert ms.read_results(CASES / "heading_above_header.csv").metrics == ("mcc",)


@pytest.mark.parametrize("name", ["total_in_predictions.csv", "letter_case_in_predictions.csv"])
def test_a_stray_row_of_predictions_is_no_method(name):
    rows = pd.read_csv(CASES / name).query("method != 'Total'")
    right = (rows["y_true"] == rows["y_pred"]).groupby(rows["method"].str.title()).mean().to_dict()
    results = ms.read_results(CASES / name)
    assert means(results, "accuracy") == pytest.approx(right)
    assert [test_set.n_rows for test_set in results.test_sets] == [60]


def test_cycles_are_resamples_and_kinds_of_split_are_levels(save):
    keys = [["A", "B"], ["random", "scaffold"], range(3), range(20)]
    rows = pd.MultiIndex.from_product(keys, names=["method", "split", "cv_cycle", "id"]).to_frame(index=False)
    rows = rows.assign(y_true=rows["id"] % 2, y_pred=np.random.default_rng(0).integers(2, size=len(rows)))
    results = ms.read_results(save(rows.to_csv(index=False)))
    assert list(results.levels) == ["random", "scaffold"]
    assert list(results.frame["repeat"].cat.categories) == ["0", "1", "2"]


@pytest.mark.parametrize("index", [True, False], ids=["numbered rows", "plain"])
@pytest.mark.parametrize("wide", [True, False], ids=["wide", "long"])
def test_one_repeated_row_is_named(save, wide, index):
    table = pd.DataFrame({"dataset": ["iris", "wine", "pima"], "SVM": [0.9, 0.8, 0.7], "kNN": [0.85, 0.82, 0.65]})
    table = table if wide else table.melt("dataset", var_name="method", value_name="mcc")
    with pytest.raises(ms.InputError, match=r"rows 3 and \d.*wine.*They are copies"):
        ms.read_results(save(pd.concat([table, table[1:2]], ignore_index=True).to_csv(index=index)))


def test_a_spoilt_cell_stops_only_the_main_metric(save):
    text = "method,mcc,f1\nA,0.61,0.7o\nB,0.55,0.66\nC,0.52,0.64\n"
    results = ms.read_results(save(text))
    assert results.metrics == ("mcc",)
    assert "'0.7o' is not a number" in results.warnings[0]
    with pytest.raises(ms.InputError, match=r"'0\.7o' is not a number"):
        ms.read_results(save(text), metric="f1")


def test_the_first_of_several_scores_in_a_cell_is_used_with_a_note(save):
    rows = ["Model|MNLI|SQuAD|RTE", "BERT|84.0|80.0/88.5|70.0", "Ours|86.0|82.0/89.9|75.0"]
    results = ms.read_results(save(markdown("Results.", *rows), "paper.md"))
    assert means(results) == pytest.approx({"BERT": 78, "Ours": 81})
    assert any("'SQuAD', the first is used" in note for note in results.notes)


def test_probabilities_are_the_softmax_of_the_points():
    model = Model({"a": np.log(3), "b": -1}, threshold=0.9)
    assert model.probabilities([{"a": 1, "unknown": 5}, {}]) == pytest.approx([0.75, 0.25])


def test_rows_that_each_have_their_own_dataset_and_method_are_refused():
    names = [f"n{i}" for i in range(5000)]
    with pytest.raises(ms.InputError, match="5,000 rows name 5,000 methods and 5,000 datasets"):
        ms.read_results(pd.DataFrame({"dataset": names, "method": names, "mcc": 0.5}))


def test_plain_and_an_added_component_across_learners_are_two_methods(save):
    rows = [" |SVM|RF|KNN", "plain|81.0|86.0|79.0", "+Fern|85.0|89.0|84.0"]
    results = first_reading(save(markdown("AUC.", *rows), "paper.md"))
    assert list(results.levels) == ["KNN", "RF", "SVM"]
    assert means(results) == pytest.approx({"plain": 82, "+Fern": 86})
