from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mccstats as ms
from mccstats.reading.roles.caption import Runs, metric_named_in, runs_in, spread_in

DESIGNS = Path(__file__).parents[2] / "data" / "cases" / "designs"
MEANS = "dataset,A,B\niris,0.50 ± 0.02,0.60 ± 0.04\nwine,0.70 ± 0.01,0.80 ± 0.03\n"
SPREADS = np.array([0.02, 0.01, 0.04, 0.03])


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


@pytest.mark.parametrize(
    ("caption", "runs"),
    [
        ("Accuracy over n=5 seeds.", Runs(5)),
        ("Table 3 5 runs on 12 datasets", Runs(5)),
        ("Five random seeds", Runs(5)),
        ("10 repetitions of each", Runs(10)),
        ("Mean ± SD (n = 5)", Runs(5)),
        ("5 runs on a 70/30 split", Runs(5)),
        ("10-fold cross-validation", Runs(10, "cv:10")),
        ("Tenfold stratified CV", Runs(10, "cv:10")),
        ("5×2-fold", Runs(10, "cv:2")),
        ("5x2cv (10 runs)", Runs(10, "cv:2")),
        ("10 times 10-fold", Runs(100, "cv:10")),
        ("3 runs of stratified 5-fold CV", Runs(15, "cv:5")),
        ("5-fold cross-validation, repeated ten times", Runs(50, "cv:5")),
        ("Repeated 10-fold CV", Runs(None, "cv:10")),
        ("10 random 70/30 splits", Runs(10, "holdout:0.3")),
        ("20 stratified 80%/20% train/test splits", Runs(20, "holdout:0.2")),
        ("5 seeds for ours and 3 seeds for the rest", Runs()),
        ("10-fold CV and 5 seeds", Runs()),
        ("3-5 seeds", Runs()),
        ("3 or 5 seeds", Runs()),
        ("twenty-five runs", Runs()),
        ("A 3-fold speed-up (n = 500)", Runs()),
    ],
)
def test_runs_in_a_caption(caption, runs):
    assert runs_in(caption) == runs


@pytest.mark.parametrize(
    ("caption", "spread", "metric"),
    [
        ("Accuracy ± standard error", "se", "accuracy"),
        ("Balanced accuracy (SEM)", "se", "balanced_accuracy"),
        ("Average precision with 95% confidence intervals", "ci95", "average_precision"),
        ("ROC AUC ± SD; bold is within one standard error", "sd", "roc_auc"),
        ("Table 2: Test error, significant at the 95% confidence level", None, "error"),
        ("SE-ResNet with focal loss", None, None),
        ("Accuracy and F1", None, None),
    ],
)
def test_spread_and_metric_in_a_caption(caption, spread, metric):
    assert (spread_in(caption), metric_named_in(caption)) == (spread, metric)


def test_a_latex_caption_gives_the_runs_and_the_metric():
    results = ms.read_results(DESIGNS / "mean_sd.tex")
    assert (results.metrics, results.design) == (("accuracy",), None)
    assert set(results.frame["n_runs"]) == {5}
    assert "sd_rounding" not in results.frame
    assert "Each mean is of 5 runs, as the caption says." in results.notes
    assert ms.read_results(DESIGNS / "mean_sd.tex", metric="f1").metrics == ("f1",)


@pytest.mark.parametrize(
    "text",
    [
        "MCC over 5x2-fold CV\n" + MEANS,
        '"MCC, mean ± SD, 5x2-fold CV",,\n,,\n' + MEANS,
        "Over 3 seeds.\n\n**MCC**, 5x2-fold CV\n\n|dataset|A|B|\n|-|-|-|\n|x|0.5 ± 0.1|0.6 ± 0.1|\n",
        "|dataset|A|B|\n|-|-|-|\n|x|0.5 ± 0.1|0.6 ± 0.1|\n\n_MCC, 5x2-fold CV_\n",
        r"\begin{figure}\caption{3 seeds}\end{figure}\begin{table}\begin{tabular}{lcc}dataset & A & B \\ "
        r"x & 0.5 $\pm$ 0.1 & 0.6 $\pm$ 0.1 \end{tabular}\caption{\textbf{MCC}, $5\times2$-fold CV}\end{table}",
    ],
)
def test_where_a_caption_stands(save, text):
    results = ms.read_results(save(text))
    assert (results.metrics, results.design, set(results.frame["n_runs"])) == (("mcc",), "cv:2", {10})


@pytest.mark.parametrize("heading", ["n_runs", "Runs", "n_seeds", "# seeds", "seeds", "n"])
@pytest.mark.parametrize(
    "table",
    [
        "dataset,{},A,B\nx,5,50 ± 1,60 ± 1\ny,10,70 ± 1,80 ± 1\n",
        "method,x,y,{}\nA,50 ± 1,60 ± 1,5\nB,70 ± 1,80 ± 1,10\n",
        "dataset,method,mcc,mcc_sd,{}\nx,A,0.5,0.1,5\nx,B,0.6,0.1,10\n",
        "dataset,method,metric,mean,std,{}\nx,A,mcc,0.5,0.1,5\nx,B,mcc,0.6,0.1,10\nx,A,f1,0.6,0.1,7\n",
    ],
)
def test_a_column_of_runs_comes_after_the_flag_and_before_the_caption(save, table, heading):
    path = save("Over 3 seeds\n" + table.format(heading))
    results = ms.read_results(path)
    assert (results.methods, set(results.frame["n_runs"])) == (["A", "B"], {5, 10})
    assert heading not in (*results.metrics, *results.datasets)
    assert set(ms.read_results(path, runs=4).frame["n_runs"]) == {4}


def test_columns_that_do_not_count_runs(save):
    assert "n_runs" not in ms.read_results(save("dataset,n,A,B\nx,50,5 ± 1,6 ± 1\ny,150,7 ± 1,8 ± 1\n")).frame
    assert ms.read_results(save("method,iris,seeds\nA,50 ± 1,60 ± 1\nB,70 ± 1,80 ± 1\n")).datasets == ["iris", "seeds"]
    plain = ms.read_results(save("dataset,runs,A,B\nx,5,50.5,60.5\ny,5,70.5,80.5\n"))
    assert plain.methods == ["A", "B"]
    assert "n_runs" not in plain.frame


@pytest.mark.parametrize(
    ("title", "options", "factor"),
    [
        ("", {"spread": "se", "runs": 9}, 3),
        ("Standard errors of 9 runs\n", {}, 3),
        ("95% confidence intervals\n", {"runs": 9}, 3 / 1.96),
        ("Standard errors of 9 runs\n", {"spread": "ci95"}, 3 / 1.96),
    ],
)
def test_other_spreads_become_sds(save, title, options, factor):
    frame = ms.read_results(save(title + MEANS), **options).frame
    np.testing.assert_allclose(frame["score_sd"], SPREADS * factor)
    np.testing.assert_allclose(frame["sd_rounding"], 0.005 * factor)


@pytest.mark.parametrize("title", ["Mean ± SEM", "90% CI of 5 runs"])
def test_a_spread_that_gives_no_sd_is_dropped(save, title):
    results = ms.read_results(save(f"{title}\n{MEANS}"))
    assert list(results.frame) == ["dataset", "method", "score"]
    assert "not used" in results.notes[-1]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (MEANS, {"runs": 1}, "2 or more"),
        (MEANS, {"runs": 2.5}, "2 or more"),
        (MEANS, {"spread": "iqr"}, "'sd', 'se' or 'ci95'"),
        (MEANS, {"spread": "se"}, "as in --runs 5"),
        ("dataset,A,B\nx,0.5,0.6\n", {"runs": 5}, "Drop --runs"),
    ],
)
def test_refusals(save, table, options, message):
    with pytest.raises(ms.InputError, match=message):
        ms.read_results(save(table), **options)


def test_runs_apply_to_the_files_that_have_a_spread(save):
    frame = ms.read_results([save(MEANS), save("dataset,method,score\niris,C,0.5\n", "c.csv")], runs=5).frame
    assert frame["n_runs"].isna().tolist() == (frame["method"] == "C").tolist()
