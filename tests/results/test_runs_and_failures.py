import numpy as np
import pandas as pd
import pytest

import mccstats as ms


def failures(results):
    failed = results.frame.dropna(subset="failure")
    assert failed[results.metrics[0]].isna().all()
    assert failed["failure"].dtype == "category"
    return {(row.dataset, row.method): row.failure for row in failed.itertuples()}


@pytest.mark.parametrize(
    "word", ["OOM", "DNF", "timeout", "T/O", "T.O.", "TLE", "Failed", "error", "crash", "diverged"]
)
@pytest.mark.parametrize(
    "table",
    [
        "dataset,A,B\niris,0.5,{}\nwine,-,0.7\n",
        "Dataset A B\nred wine - 0.7\niris 0.5 {}\n",
        "| Method | iris | wine |\n|-|-|-|\n| A | 0.5 ± 0.1 | NA |\n| B | {} | 0.7 ± 0.1 |\n",
        "dataset,method,mcc\niris,A,0.5\niris,B,{}\nwine,A,\nwine,B,0.7\n",
        "dataset,method,metric,value\niris,A,f1,0.5\niris,B,f1,{}\niris,A,mcc,0.5\niris,B,mcc,0.7\n",
        "dataset,A_f1,A_mcc,B_f1,B_mcc\niris,0.5,0.4,{},\nwine,,,0.7,0.6\n",
        "dataset,A_fold1,A_fold2,B_fold1,B_fold2\niris,0.5,0.4,0.3,{}\nwine,,,0.7,0.6\n",
    ],
)
def test_a_word_for_a_failed_run_is_recorded_and_a_gap_is_not(save, table, word):
    assert failures(ms.read_results(save(table.format(word)))) == {("iris", "B"): word}


@pytest.mark.parametrize("table", ["dataset,A,B\nx,0.5,failed\ny,0.6,OOM\n", "method,x,y\nA,0.5,0.6\nB,failed,OOM\n"])
def test_a_method_that_always_fails_is_kept(save, table):
    assert failures(ms.read_results(save(table))) == {("x", "B"): "failed", ("y", "B"): "OOM"}


def test_a_file_of_nothing_but_failures_joins_the_others(save):
    files = [save("dataset,mcc\nx,0.5\n", "A.csv"), save("dataset,mcc\nx,OOM\n", "B.csv")]
    assert failures(ms.read_results(files)) == {("x", "B"): "OOM"}


def test_such_words_elsewhere_are_names_and_remarks(save):
    results = ms.read_results(save("dataset,A,Crash,status\nerror,0.5,0.6,failed\ntimeout,0.6,0.7,\n"))
    assert (results.datasets, results.methods) == (["error", "timeout"], ["A", "Crash"])
    assert "failure" not in results.frame


def test_a_failure_column_comes_before_the_cells(save):
    results = ms.read_results(save("dataset,method,mcc,failure\nx,A,0.5,\nx,B,error,singular\nx,C,OOM,\n"))
    assert failures(results) == {("x", "B"): "singular", ("x", "C"): "OOM"}


def test_rows_with_empty_scores_stay(save):
    frame = ms.read_results(save("dataset,method,fold,mcc\nx,A,1,0.5\nx,B,1,0.4\nx,A,2,0.6\nx,B,2,\n")).frame
    assert frame["mcc"].isna().tolist() == [False, False, False, True]
    assert "failure" not in frame


@pytest.mark.parametrize("dialect", [{}, {"sep": ";", "decimal": ","}])
def test_a_long_file_with_a_late_failure(save, dialect):
    scores = np.random.default_rng(0).random(12_000).round(6)
    scores[-1] = np.nan
    table = pd.DataFrame({"dataset": "x", "method": "A", "fold": range(scores.size), "mcc": scores})
    results = ms.read_results(save(table.to_csv(index=False, na_rep="crash", **dialect)))
    assert failures(results) == {("x", "A"): "crash"}
    np.testing.assert_allclose(results.frame["mcc"], scores)
