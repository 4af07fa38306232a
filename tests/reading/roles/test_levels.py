"""A second factor: --within."""

import io
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mccstats import read_results
from mccstats.errors import InputError

DESIGNS = Path(__file__).parents[2] / "data/cases/designs"
FACTORIAL = DESIGNS / "factorial.csv"
TABLE = pd.read_csv(FACTORIAL, keep_default_na=False)
RESAMPLERS, CLASSIFIERS = ["none", "RUS", "SMOTE"], ["DT", "LR", "SVM"]
KEYS = ["dataset", "method", "repeat", "fold"]
RUS_SVM = (TABLE["resampler"] == "RUS") & (TABLE["classifier"] == "SVM")


def scores(frame):
    return frame.astype(dict.fromkeys(KEYS, str)).set_index(KEYS)["mcc"].sort_index()


@pytest.mark.parametrize("source", [FACTORIAL, TABLE], ids=["file", "frame"])
@pytest.mark.parametrize(
    ("within", "other", "levels", "methods"),
    [("classifier", "resampler", CLASSIFIERS, RESAMPLERS), ("resampler", "classifier", RESAMPLERS, CLASSIFIERS)],
)
def test_levels_and_their_mean(source, within, other, levels, methods):
    results = read_results(source, within=within)
    assert (list(results.levels), results.methods) == (levels, methods)
    table = TABLE.rename(columns={other: "method"})
    pd.testing.assert_series_equal(scores(results.frame), scores(table.groupby(KEYS)["mcc"].mean().reset_index()))
    for name, level in results.levels.items():
        assert level.datasets == results.datasets
        pd.testing.assert_series_equal(scores(level.frame), scores(table[table[within] == name]))
    assert f"'{within}' is a second factor with 3 levels" in results.notes[-1]


SHAPES = {
    "combined names": TABLE.assign(method=TABLE["resampler"] + " + " + TABLE["classifier"]),
    "a stray column": TABLE.assign(host=np.where(TABLE["fold"] > 2, "a", "b")),
    "a total": pd.concat([TABLE, pd.DataFrame({"dataset": ["Total"], "mcc": [9.0]})]),
    "wide": TABLE.pivot(index=["dataset", "classifier", "repeat", "fold"], columns="resampler", values="mcc"),
    "metric column": pd.concat([TABLE.assign(metric=m) for m in ("mcc", "f1")]).rename(columns={"mcc": "value"}),
    "a file for each level": [rows for _, rows in TABLE.groupby("classifier")],
    "a file for each method": {name: rows.drop(columns="resampler") for name, rows in TABLE.groupby("resampler")},
}


@pytest.mark.parametrize("source", SHAPES.values(), ids=SHAPES)
def test_other_shapes(source):
    got, expected = (read_results(s, within="classifier", metric="mcc") for s in (source, TABLE))
    pd.testing.assert_series_equal(scores(got.frame), scores(expected.frame))
    pd.testing.assert_series_equal(scores(got.levels["LR"].frame), scores(expected.levels["LR"].frame))


def test_a_score_that_one_level_lacks_has_no_mean():
    gaps = TABLE.assign(mcc=TABLE["mcc"].mask(TABLE.index == 0)).drop(index=1)
    assert read_results(gaps, within="classifier").frame["mcc"].isna().sum() == 2


def test_a_level_may_lack_a_dataset():
    lacking = (TABLE["dataset"] == TABLE["dataset"][0]) & (TABLE["classifier"] == "DT")
    frame = read_results(TABLE[~lacking], within="classifier").frame
    assert frame["mcc"].isna().equals(frame["dataset"] == TABLE["dataset"][0])


def test_the_mean_keeps_facts_and_annotations_but_no_sds():
    table = TABLE.assign(n_train=80, n_test=20, ir=3.0, group="g", mcc_sd=0.1, failure=np.where(RUS_SVM, "Error", ""))
    table["undefined"] = table["classifier"].map({"DT": "mcc", "LR": "f1 mcc"})
    results = read_results(table, within="classifier")
    frame = results.frame
    assert frame.loc[0, ["n_train", "n_test", "imbalance_ratio", "group"]].tolist() == [80, 20, 3, "g"]
    assert frame["failure"].notna().equals(frame["method"] == "RUS")
    assert list(frame["undefined"].cat.categories) == ["mcc f1"]
    assert "mcc_sd" not in frame
    assert "mcc_sd" in results.levels["DT"].frame


def test_options_reach_the_levels():
    facts = pd.DataFrame({"dataset": TABLE["dataset"].unique(), "ir": 4.0})
    first = read_results(TABLE[~RUS_SVM], within="classifier", where="classifier!=DT", exclude="RUS")
    results = read_results(first, rename={"none": "plain"}, datasets=facts)
    assert list(results.levels) == ["LR", "SVM"]
    for own in (results, *results.levels.values()):
        assert own.methods == ["plain", "SMOTE"]
        assert (own.frame["imbalance_ratio"] == 4).all()


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FACTORIAL.read_bytes())))
    assert read_results("-", within="classifier").methods == RESAMPLERS


def test_predictions_at_each_level():
    rows = pd.read_csv(DESIGNS / "clustered_predictions.csv").rename(columns={"model": "loss"})
    results = read_results(pd.concat([rows.assign(net=name) for name in "xy"]), within="net")
    assert (results.methods, list(results.levels), results.test_sets) == (["A", "B"], ["x", "y"], ())


@pytest.mark.parametrize("name", ["none", "None"])
@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_none_is_a_name(tmp_path, name, suffix):
    table, path = TABLE[TABLE["fold"] == 1].replace({"none": name}), tmp_path / f"scores.{suffix}"
    if suffix == "jsonl":
        table.to_json(path, orient="records", lines=True)
    else:
        (table.to_csv if suffix == "csv" else table.to_excel)(path, index=False)
    for source in (path, table):
        assert name in read_results(source, within="resampler").levels
        assert name in read_results(source, within="classifier").methods
        assert f"{name} / DT" in read_results(source, method_col="resampler,classifier").methods


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (TABLE, {"within": "clf"}, "no column 'clf' for --within"),
        (TABLE, {"where": "classifier=LR"}, "two or more levels, but there is only 'LR'"),
        (TABLE.assign(classifier=TABLE.index % 51), {}, "51 levels are more than the limit of 50"),
        (TABLE[~RUS_SVM], {"include": "RUS,none"}, "'RUS' has no scores where 'classifier' is 'SVM'.*--exclude RUS"),
        (TABLE[~RUS_SVM], {"include": "RUS"}, "'RUS' has no scores"),
        (TABLE.assign(mcc=TABLE["mcc"].mask(RUS_SVM)), {"include": "RUS,none"}, "'RUS' has no scores"),
        (TABLE, {"method_col": "resampler,classifier"}, "--within and --method-col both name it"),
        (TABLE, {"dataset_col": "classifier"}, "--within and --dataset-col both name it"),
        (TABLE, {"within": "dataset"}, "this names the datasets"),
        (TABLE.assign(classifier=TABLE["classifier"].mask(RUS_SVM)), {}, "the level is missing"),
        (pd.concat([TABLE, TABLE.head(1)]), {"method_col": "resampler"}, "They are copies"),
    ],
)
def test_refusals(source, options, message):
    with pytest.raises(InputError, match=message):
        read_results(source, **{"within": "classifier"} | options)


def test_either_of_two_crossed_factors_is_offered_as_the_condition():
    with pytest.raises(InputError) as raised:
        read_results(FACTORIAL)
    assert {keywords.get("within") for keywords in raised.value.readings} >= {"classifier", "resampler"}


def test_minus_and_plus_may_be_headings(save):
    names = ["iris", "wine", "pima"]
    rows = "".join(rf"{name} & 6{at}.3 & 6{at}.9 & 7{at}.1 & 7{at}.8 \\" for at, name in enumerate(names))
    head = r" & \multicolumn{2}{c}{SVM} & \multicolumn{2}{c}{kNN} \\ Dataset & - & + & - & + \\"
    paper = save(rf"\begin{{tabular}}{{lcccc}}{head}{rows}\end{{tabular}}", "paper.tex")
    results = read_results(paper, metric="accuracy", method_col=["header 1", "header 2"], dataset_col="Dataset")
    assert set(results.methods) == {"SVM / -", "SVM / +", "kNN / -", "kNN / +"}
