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


def test_a_method_that_lacks_a_level_is_offered_and_then_left_out_with_a_warning(save):
    rows = ["Heron|20%|71.0", "Fern|20%|73.0", "Otter|20%|79.5", "Heron|50%|75.0", "Fern|50%|78.0"]
    path = save(markdown("Results.", "Model|Training share|Accuracy", *rows), "paper.md")
    with pytest.raises(ms.InputError) as raised:
        ms.read_results(path)
    assert raised.value.readings[0] == {"within": "Training share"}
    c = ms.compare(path, within="Training share")
    assert means(c.results) == {"Heron": 73.0, "Fern": 75.5}
    assert any("not compared: Otter at '50%'" in warning for warning in c.results.warnings)
    assert not ms.read_results(path, within="Training share", exclude="Otter").warnings


@pytest.mark.parametrize("corner", ["dataset", ""])
def test_folds_in_the_names_of_datasets_are_no_further_datasets(save, corner):
    rows = "".join(
        f"{name}_fold{i},0.{6 + j}{i},0.5{i}\n" for j, name in enumerate(["iris", "wine"]) for i in (1, 2, 3)
    )
    results = ms.read_results(save(f"{corner},SVM,kNN\n{rows}"))
    assert (results.datasets, len(results.frame)) == (["iris", "wine"], 12)


@pytest.mark.parametrize("row", [0, 3, 7])
def test_one_impossible_score_is_named_and_raises_no_doubt_about_its_dataset(row):
    table = pd.DataFrame(np.random.default_rng(8).uniform(0.4, 0.8, (8, 3)).round(2), columns=list("ABC"))
    table.loc[row, "A"] = 1.91
    checks = ms.check(table.rename(index="d{}".format).rename_axis("dataset"), metric="mcc")
    assert any(f"d{row}, 1.91" in message for message in checks["message"])


@pytest.mark.parametrize("unit", ["%", "ms"])
def test_a_unit_that_the_heading_has_changes_no_score(save, unit):
    text = f"dataset,SVM ({unit}),kNN ({unit})\niris,0.5 {unit},0.25\nwine,0.75{unit},0.5\n"
    results = ms.read_results(save(text), layout="wide")
    assert means(results) == {f"SVM ({unit})": 0.625, f"kNN ({unit})": 0.375}


def test_gains_between_the_methods_are_no_methods(save):
    scores = np.random.default_rng(0).uniform(60, 80, (6, 1)).round(1) + np.random.default_rng(1).uniform(0, 4, (6, 3))
    table = pd.DataFrame(scores.round(1), columns=["Heron", "Fern", "Otter"]).rename(index="d{}".format)
    table.insert(2, "zq", (table["Fern"] - table["Heron"]).round(1))
    table = table.assign(wv=(table["Otter"] - table["Heron"]).round(1))
    assert ms.read_results(table.rename_axis("dataset")).methods == ["Fern", "Heron", "Otter"]


def test_a_weighted_mean_under_an_unknown_name_is_asked_about():
    scores = np.random.default_rng(0).uniform(0.5, 0.9, (5, 6)).round(3)
    table = pd.DataFrame(scores, list("vwxyz"), list("ABCDEF")).rename_axis("dataset")
    table.loc["zq"] = np.average(scores, axis=0, weights=[9, 10, 11, 10, 9]).round(3)
    with pytest.raises(ms.InputError) as raised:
        ms.read_results(table)
    assert raised.value.readings[0] == {"exclude_datasets": ["zq"]}


def test_datasets_after_a_mean_are_not_dropped_unasked(save):
    rows = ["A|57.6|44.2|64.4|55.4|43.1|39.9", "B|74.5|69.1|90.7|78.1|39.5|40.4", "C|76.0|70.1|91.2|79.1|51.5|42.9"]
    path = save(markdown("Accuracy.", "Model|iris|wine|glass|UCI|pima|sonar", *rows), "paper.md")
    with pytest.raises(ms.InputError) as raised:
        ms.read_results(path)
    offered = [ms.read_results(path, **keywords).datasets for keywords in raised.value.readings]
    assert any({"pima", "sonar"} <= set(datasets) for datasets in offered)


def test_metrics_in_a_second_row_of_headings_beside_the_name_of_the_rows(save):
    rows = ["Model|acc / F1|acc / F1", "SVM|62.5 / 48.9|72.5 / 63.8", "kNN|71.5 / 63.6|78.5 / 73.4"]
    results = ms.read_results(save(markdown("Results.", "Dataset|iris|wine", *rows), "paper.md"))
    assert means(results, "acc") == {"SVM": 67.5, "kNN": 75.0}


def test_headings_under_one_metric_may_be_metrics_themselves(save):
    rows = ["Model|STAB|SIM", "Heron|0.81|0.42", "Fern|0.77|0.55", "Otter|0.70|0.61"]
    path = save(markdown("Results on the Fjord dataset.", "Model|CEP ACC|CEP ACC", *rows), "paper.md")
    try:
        readings = [ms.read_results(path)]
    except ms.InputError as error:
        readings = [ms.read_results(path, **keywords) for keywords in error.readings]
    assert any(len(results.datasets) == 1 and not results.levels for results in readings)


def test_an_offer_may_name_a_column_that_a_tool_renames():
    path = DATA / "cases" / "results" / "mlflow_dataset_in_metric.csv"
    results = ms.read_results(path, method_col="params.model", dataset_col="header")
    assert (results.methods, len(results.datasets)) == (["Heron", "Ibis", "Jay"], 6)
