"""What a run doubted is stored with its results and its predictions."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import DATA
from runs import FRAME, QUIET, Y
from sklearn.model_selection import TimeSeriesSplit

import mccstats as ms

CASES = DATA / "cases" / "datasets"


def doubts_in(frame):
    """By dataset. All the rows of one must agree."""
    if "run_doubts" not in frame:
        return {}
    rows = frame[["dataset", "run_doubts"]].astype(object).drop_duplicates()
    assert rows["dataset"].is_unique
    return {name: json.loads(text) for name, text in rows.dropna().to_numpy() if text}


def test_doubts_reach_the_results_and_the_predictions(tmp_path):
    odd = 'größe, "alt"'
    data = {
        "copy": CASES / "class_copy.csv",
        "clean": FRAME,
        "both": FRAME.drop(columns="label").assign(**{odd: Y + 0.5}, sick=Y),
    }
    expected = {"copy": {"giveaway": ["diagnosis_code"]}, "both": {"giveaway": [odd], "guessed_class": ["sick"]}}
    paths = {"output": tmp_path / "r.csv", "predictions": tmp_path / "p.csv"}
    for _ in range(2):  # the second run fits nothing
        assert doubts_in(ms.run(data, "tree,majority", **paths, **QUIET).frame) == expected
    for path in paths.values():
        assert doubts_in(pd.read_csv(path)) == doubts_in(ms.read_results(path).frame) == expected


def test_a_run_without_doubts_has_no_such_column(tmp_path):
    ms.run(CASES / "repeated_patients.csv", "tree", output=tmp_path / "r.csv", predictions=tmp_path / "p.csv", **QUIET)
    assert ["run_doubts" in pd.read_csv(tmp_path / name) for name in ("r.csv", "p.csv")] == [False, False]


@pytest.mark.parametrize("loaded", [False, True])
@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("repeated_patients", "patient_id"),
        ("subject_in_file_name", "filename"),
        ("near_copies", "copies"),
        ("copied_rows", "copies"),
        ("rows_in_time", "timestamp"),
    ],
)
def test_links_that_plain_splits_ignore_are_stored(name, link, loaded):
    data = CASES / f"{name}.csv"
    data = ms.load_datasets(data, groups="none") if loaded else data
    assert doubts_in(ms.run(data, "majority", groups="none", **QUIET).frame) == {name: {"ungrouped": [link]}}


@pytest.mark.parametrize(
    "design", [{"time": "timestamp"}, {"time": np.arange(600)}, {"cv": TimeSeriesSplit(3), "groups": "none"}]
)
def test_splits_that_follow_the_time_leave_no_doubt(design):
    assert doubts_in(ms.run(CASES / "rows_in_time.csv", "majority", progress=False, **design).frame) == {}


def test_groups_that_cut_across_the_subjects_are_doubted(capsys):
    results = ms.run(CASES / "repeated_patients.csv", "majority", groups=np.arange(600) % 50, holdout=0.3)
    assert doubts_in(results.frame) == {"repeated_patients": {"ungrouped": ["patient_id"]}}
    assert "may be too high: repeated_patients (patient_id)." in capsys.readouterr().err


def test_a_link_that_no_split_could_keep_is_a_doubt_and_no_question():
    table = pd.read_csv(CASES / "repeated_patients.csv").rename(columns={"patient_id": "Proband"})
    table.loc[:4, "outcome"] = 2  # a class of one patient
    assert doubts_in(ms.run(table, "majority", **QUIET).frame) == {"data": {"ungrouped": ["Proband"]}}
