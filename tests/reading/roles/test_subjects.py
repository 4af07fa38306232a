"""The subject of each predicted row."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mccstats as ms
from mccstats import read_results
from mccstats.errors import InputError

DATA = Path(__file__).parents[2] / "data"
CLUSTERED = DATA / "cases/designs/clustered_predictions.csv"
RUN = DATA / "format-2/predictions.csv"
LONG = pd.read_csv(CLUSTERED)
WIDE = LONG.pivot(index=["id", "patient_id", "y_true"], columns="model", values="y_score").reset_index()
IS_B = LONG["model"] == "B"


def subjects(source, **options):
    (rows,) = read_results(source, **options).test_sets
    return dict.fromkeys(rows.runs, rows.subjects)


@pytest.mark.parametrize("source", [CLUSTERED, LONG, WIDE, LONG.drop(columns="id"), WIDE.drop(columns="id")])
def test_a_subject_column_is_found_by_its_name(source):
    results = read_results(source)
    assert results.methods == ["A", "B"]
    assert "Rows with the same 'patient_id' count as one unit: 100 subjects." in results.notes
    for own in results.test_sets:
        assert own.subject_column == "patient_id"
        assert own.subjects.tolist() == WIDE["patient_id"].astype(str).tolist()


@pytest.mark.parametrize("name", ["eye", "id", "group", "task", "run", "system"])
@pytest.mark.parametrize("frame", [LONG, WIDE], ids=["long", "wide"])
def test_the_flag_names_any_column(frame, name):
    results = read_results(frame.drop(columns="id").rename(columns={"patient_id": name}), cluster_col=name)
    assert (results.methods, results.datasets) == (["A", "B"], ["data"])
    assert len(set(results.test_sets[0].subjects)) == 100


@pytest.mark.parametrize(
    ("patient", "options"),
    [(WIDE["id"] // 5, {"cluster_col": "None"}), (WIDE["id"], {}), (1, {}), (WIDE["id"] % 2, {})],
    ids=["switched off", "no repeats", "one subject", "yes or no"],
)
def test_an_unused_subject_column_is_no_model(patient, options):
    assert subjects(WIDE.drop(columns="patient_id").assign(patient=patient), **options) == {"A": None, "B": None}


def test_headings_may_be_words():
    results = read_results(LONG.set_axis(["Model", "Id", "Patient Id", "Y True", "Y Score"], axis="columns"))
    assert results.test_sets[0].subject_column == "Patient Id"


def test_a_student_may_be_a_model():
    frame = WIDE.rename(columns={"A": "teacher", "B": "student"})
    assert read_results(frame).methods == ["student", "teacher"]


def test_a_class_may_be_called_patient():
    frame = pd.DataFrame({"obs": ["patient", "control"] * 2, "patient": [0.9, 0.2] * 2, "control": [0.1, 0.8] * 2})
    results = read_results({"A": frame})
    assert (results.frame["roc_auc"].item(), results.test_sets[0].subjects) == (1, None)


def test_without_ids_rows_pair_by_their_order_within_a_subject():
    moved = pd.concat([LONG[~IS_B], LONG[IS_B].sort_values("patient_id", ascending=False, kind="stable")])
    got, expected = (read_results(frame.drop(columns="id")).test_sets[0] for frame in (moved, LONG))
    np.testing.assert_array_equal(got.runs["B"][0].scores, expected.runs["B"][0].scores)


def test_rows_may_be_numbered_within_subjects():
    assert len(set(read_results(LONG.assign(id=LONG["id"] % 5)).test_sets[0].ids)) == 500


@pytest.mark.parametrize("dropped", [[], ["id"]])
def test_a_blank_is_its_own_subject(dropped):
    found = subjects(LONG.assign(patient_id=LONG["patient_id"].where(LONG["id"] >= 10)).drop(columns=dropped))
    assert len(set(found["A"])) == 98 + 10
    np.testing.assert_array_equal(found["A"], found["B"])


def test_the_coarsest_column_with_enough_subjects_is_used():
    results = read_results(LONG.assign(household=LONG["id"] // 25, client=LONG["id"] // 125))
    assert results.test_sets[0].subject_column == "household"
    assert any("'household' is the coarsest" in note for note in results.notes)


def test_one_file_may_give_the_subjects_for_all():
    bare = LONG[IS_B].drop(columns="patient_id").iloc[::-1]
    assert ms.compare([bare, LONG[~IS_B]]).verdicts.equals(ms.compare(LONG).verdicts)


MOVED = LONG.assign(patient_id=LONG["patient_id"].mask(IS_B & (LONG["id"] == 7), 50))


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (LONG, {"cluster_col": "patient"}, "no column 'patient' for --cluster-col"),
        (LONG, {"cluster_col": "model", "method_col": "model"}, "--cluster-col and --method-col both name it"),
        (LONG.assign(site=1), {"cluster_col": "site"}, "column 'site': all rows have one subject"),
        (DATA / "format-2/results.csv", {"cluster_col": "dataset"}, "needs a row for each prediction"),
        (MOVED, {}, "ID '7' has the subject '1' for 'A' and '50' for 'B'"),
        ([MOVED[~IS_B], MOVED[IS_B]], {}, "ID '7' has the subject '1' for 'A' and '50' for 'B'"),
        (MOVED.drop(columns="id"), {}, "test row 8 has the subject"),
    ],
)
def test_refusals(source, options, message):
    with pytest.raises(InputError, match=message):
        read_results(source, **options)


def test_one_split_of_a_run_keeps_its_rows():
    results = read_results(RUN, where={"repeat": 1, "fold": 1})
    assert not {"repeat", "fold"} & set(results.frame)
    assert results.test_sets[0].subject_column == "subject"


def test_several_splits_keep_no_rows():
    by_fold = [rows for _, rows in pd.read_csv(RUN).groupby(["repeat", "fold"])]
    for source in (RUN, by_fold):
        results = read_results(source, cluster_col="subject")
        assert not results.test_sets
        assert "fold" in results.frame
        assert "--cluster-col has no effect" in results.notes[-1]
