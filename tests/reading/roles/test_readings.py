"""What the reader does where a table is unclear, and the exports and habits that it knows."""

import io
import json
import pickle
import shlex
import sys

import numpy as np
import pandas as pd
import pytest
from helpers import make_results, means_of
from pytest import approx

import mccstats as ms

UNCLEAR = "zq,wv,mcc\n" + "".join(f"{d},{m},0.{5 + i}{j}\n" for i, d in enumerate("xyz") for j, m in enumerate("PQ"))
ROWS = "alder,0.81,0.79\nbirch,0.74,0.70\ncedar,0.92,0.91\ndogwood,0.66,0.61\nelm,0.88,0.85\n"
FIVE = ["alder", "birch", "cedar", "dogwood", "elm"]


def refusal(source, **options):
    with pytest.raises(ms.InputError) as raised:
        ms.read_results(source, **options)
    return raised.value


def test_an_offer_says_what_it_compares_and_gives_a_command_that_works(cli, save):
    code, _, error = cli("report", save(UNCLEAR, "my results.csv").name, "-o", "r.md", "--alpha", "0.1")
    lines = error.splitlines()
    assert (code, lines[1]) == (2, "  1. 2 methods (P and Q) on 3 datasets (x, y and z), by mcc")
    assert lines[2].strip() == "mccstats report 'my results.csv' -o r.md --alpha 0.1 --method-col wv --dataset-col zq"
    assert [cli(*shlex.split(line)[1:])[0] for line in lines[2::2]] == [0, 0, 0]


def test_readings_hold_the_keywords_that_were_given(save):
    error = refusal(save(UNCLEAR), where={"zq!": "z"})
    assert error.readings[0] == {"where": {"zq!": "z"}, "method_col": ["wv"], "dataset_col": ["zq"]}
    assert error.offers[0].endswith("--where 'zq!=z' --method-col wv --dataset-col zq")
    assert pickle.loads(pickle.dumps(error)).readings == error.readings
    assert refusal(save("")).readings == ()


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("typed", "code", "start"), [("7\n2\n", 0, "3 methods"), ("\n", 2, ""), ("", 2, "")])
def test_in_a_terminal_a_number_picks_one(cli, save, monkeypatch, typed, code, start):
    monkeypatch.setattr(sys, "stdin", Terminal(typed))
    monkeypatch.setattr(sys, "stderr", Terminal())
    status, out, _ = cli("compare", save(UNCLEAR))
    assert (status, out.removeprefix("results.csv: ").startswith(start), bool(out)) == (code, True, bool(start))


def test_standard_input_is_read_once_for_all_trials(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(UNCLEAR.encode())))
    assert "mccstats compare - --method-col wv --dataset-col zq" in cli("compare", "-")[2]


@pytest.mark.parametrize(
    "footer",
    ["平均,0.802,0.772", "Mittel,0.802,0.772\nStreuung,0.105,0.119", "Bilanz,5/0/0,0/0/5"],
)
def test_summary_rows_in_any_language(save, footer):
    assert ms.read_results(save(f"dataset,A,B\n{ROWS}{footer}\n")).datasets == FIVE


@pytest.mark.parametrize("name", ["total", "gain", "Max", "Size", "rank"])
def test_a_dataset_is_no_summary_for_its_name_alone(save, name):
    assert name in ms.read_results(save("dataset,A,B\n" + ROWS.replace("birch", name))).datasets


def test_a_last_row_that_may_be_either_is_asked_about(save):
    path = save(f"dataset,A,B\n{ROWS}total,0.85,0.71\n")
    assert [len(ms.read_results(path, **keywords).datasets) for keywords in refusal(path).readings] == [5, 6]


@pytest.mark.parametrize("column", ["epoch", "k", "stamp"])
def test_settings_and_times_are_not_taken_for_datasets_or_resamples(save, column):
    values = ["2031-01-0" + day for day in "1234"] if column == "stamp" else [1, 2, 3, 4]
    rows = "".join(f"{m},{value},0.{7 + j}{i}\n" for j, m in enumerate("AB") for i, value in enumerate(values))
    path = save(f"method,{column},mcc\n{rows}")
    assert ms.read_results(path, **refusal(path).readings[0]).datasets == ["data"]


@pytest.mark.parametrize("gain", ["({:+.1f})", "({:.1f})", "(↑{:.1f})", "_{{{:+.1f}}}"])
def test_a_gain_in_brackets_is_no_sd(save, gain):
    pairs = [(70.2, 72.5), (81.0, 81.7), (64.4, 68.3)]
    rows = "".join(f"d{i},{a},{b}{gain.format(b - a)}\n" for i, (a, b) in enumerate(pairs))
    c = ms.compare(save(f"dataset,Base,New\n{rows}"))
    assert (c.summary["sd"].isna().all(), c.ranking["mean"][0]) == (True, approx(222.5 / 3))


@pytest.mark.parametrize("token", ["OOR", ">3days", "24h+", "too slow", "×", "/"])
def test_any_token_for_a_run_that_did_not_finish(save, token):
    frame = ms.read_results(save("dataset,A,B\n" + ROWS.replace("0.70", token))).frame
    assert frame["score"].isna().sum() == 1
    assert list(frame.get("failure", pd.Series()).dropna()) == [token] * any(map(str.isalpha, token))


MEANS = {("iris", "SVM"): 0.5, ("iris", "RF"): 0.25, ("wine", "SVM"): 0.75, ("wine", "RF"): 0.95}
AS_PAPERS_SET_THEM = {
    "± in its own column": "Dataset & SVM & & & RF & & \\\\ iris & .5 & ± & .1 & .25 & ± & .1 \\\\\n"
    "wine & .75 & ± & .1 & .95 & ± & .1 \\\\\n",
    "SDs under a heading": "dataset,SVM,±,RF,±\niris,.5,.1,.25,.1\nwine,.75,.1,.95,.1\n",
    "SDs in the next row": "dataset,SVM,RF\niris,.5,.25\n,(.1),(.1)\nwine,.75,.95\n,(.1),(.1)\n",
    "sections": "| Method | iris | wine |\n|-|-|-|\n| Linear | | |\n| SVM | .5 | .75 |\n| Trees | | |\n"
    "| RF | .25 | .95 |\n",
    "units": "Method,iris,wine,Size\n,(%),(%),(MB)\nSVM,.5,.75,.3\nRF,.25,.95,.8\n",
    "three header rows": ",Test,Test,Test,Test\n,iris,iris,wine,wine\nMethod,MCC,F1,MCC,F1\nSVM,.5,0.1,.75,0.2\n"
    "RF,.25,0.3,.95,0.4\n",
    "halves": "| Dataset | SVM | RF | Dataset | SVM | RF |\n|-|-|-|-|-|-|\n| iris | .5 | .25 | wine | .75 | .95 |\n",
    "blocks": "| Method | iris | x |\n|-|-|-|\n| SVM | .5 | .1 |\n| RF | .25 | .2 |\n| Method | wine | y |\n"
    "| SVM | .75 | .3 |\n| RF | .95 | .4 |\n",
    "two scores to a cell": "Method & iris & wine \\\\\n & MCC/F1 & MCC/F1 \\\\\nSVM & 0.5/0.1 & 0.75/0.2 \\\\\n"
    "RF & 0.25/0.3 & 0.95/0.4 \\\\\n",
    "a group that stands once": "dataset,method,mcc\niris,SVM,.5\n,RF,.25\nwine,SVM,.75\n,RF,.95\n",
    "a title with commas": "Accuracy, our runs, final\ndataset,SVM,RF\niris,.5,.25\nwine,.75,.95\n",
}


@pytest.mark.parametrize("text", AS_PAPERS_SET_THEM.values(), ids=AS_PAPERS_SET_THEM)
def test_tables_as_papers_set_them(save, text):
    c = ms.compare(save(text))
    means = means_of(c.results, c.metric.name)
    assert {key: mean for key, mean in means.items() if key[0] not in "xy"} == approx(MEANS)


EXPORTS = {
    "Weights & Biases": '"Name","State","Created","Runtime","lr","val_acc"\n'
    '"calm-sun-1","finished","2031-01-01T10:00","61","0.1","0.8"\n'
    '"icy-oak-2","finished","2031-01-01T11:00","75","0.01","0.7"\n'
    '"red-bee-3","crashed","2031-01-01T12:00","5","0.5",""\n',
    "PyCaret": ",Model,Accuracy,AUC,TT (Sec)\nlr,calm-sun-1,0.8,0.9,0.3\ndt,icy-oak-2,0.7,0.6,0.1\n",
    "AutoGluon": "model,score_test,score_val,eval_metric,fit_time,stack_level,fit_order\n"
    "calm-sun-1,0.8,0.1,accuracy,3.2,1,2\nicy-oak-2,0.7,0.9,accuracy,1.5,1,1\n",
    "mljar": "name,model_type,metric_type,metric_value,train_time\ncalm-sun-1,Linear,auc,-0.8,3.1\n"
    "icy-oak-2,Linear,auc,-0.7,2.2\n",
    "MLflow, no name": "run_id,experiment_id,status,metrics.acc,params.group,params.n_test,tags.mlflow.runName\n"
    "calm-sun-1,0,FINISHED,0.8,a,-1,\nr2,0,FINISHED,0.7,b,-1,icy-oak-2\n",
    "JSON with folds": json.dumps(
        {
            "date": "today",
            "runs": {m: {"acc": v, "acc_cv": [v - 0.1, v + 0.1]} for m, v in (("calm-sun-1", 0.8), ("icy-oak-2", 0.7))},
        }
    ),
    "numbered runs": "name,acc\ncalm-sun-1_fold0,.7\ncalm-sun-1_fold1,.9\nicy-oak-2_fold0,.6\nicy-oak-2_fold1,.8\n",
}


@pytest.mark.parametrize("text", EXPORTS.values(), ids=EXPORTS)
def test_exports(save, text):
    c = ms.compare(save(text))
    assert dict(zip(c.methods, c.ranking["mean"], strict=True)) == approx({"calm-sun-1": 0.8, "icy-oak-2": 0.7})


def test_pandas_grouped_means_and_sds(save, tmp_path):
    grouped = (
        make_results(metrics=("mcc", "f1")).groupby(["dataset", "method"])[["mcc", "f1"]].agg(["mean", "std", "count"])
    )
    grouped.to_excel(tmp_path / "g.xlsx")
    for source in (
        grouped,
        grouped.reset_index(),
        save(grouped.to_csv()),
        tmp_path / "g.xlsx",
        save(grouped.unstack().to_csv(), "u.csv"),
    ):
        frame = ms.read_results(source).frame.set_index(["dataset", "method"]).sort_index()
        assert frame[["mcc", "mcc_sd", "n_runs"]].to_numpy() == approx(grouped["mcc"].to_numpy())


@pytest.mark.parametrize("role", ["dataset", "method"])
def test_a_sheet_for_each(tmp_path, role):
    frame, path = make_results(4).drop(columns=["repeat", "imbalance_ratio"]), tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        for name, rows in frame.groupby(role):
            rows.drop(columns=role).to_excel(book, sheet_name=name, index=False)
    keywords = refusal(path).readings[0] if role == "dataset" else {}
    assert means_of(ms.read_results(path, **keywords)) == approx(means_of(ms.read_results(frame)))


def test_one_name_under_two_spellings(save):
    text = "dataset,method,metric,value\nIris,A,mcc,1\niris.,B,MCC,2\nIris,C,mcc,3\nTotal,,,6\n"
    assert means_of(ms.read_results(save(text))) == {("Iris", "A"): 1, ("Iris", "B"): 2, ("Iris", "C"): 3}
    assert ms.read_results(save("method,mcc\nsvm,1\nSVM,2\n")).methods == ["SVM", "svm"]


def test_exclude_datasets():
    results = ms.read_results(make_results(3), exclude_datasets="D1")
    assert (results.datasets, results.notes[-1]) == (["d0", "d2"], "Left out on request: d1.")
    assert "Did you mean 'd1'" in str(refusal(make_results(3), exclude_datasets="dd1"))


def test_an_offer_names_mlflows_columns_as_the_file_does(save):
    rows = [f"r{i}{j},0,FINISHED,0.{5 + j}{i},{m},{d}\n" for i, m in enumerate("PQ") for j, d in enumerate("xyz")]
    path = save("run_id,experiment_id,status,metrics.acc,params.wv,params.zq\n" + "".join(rows))
    assert refusal(path).readings[0] == {"method_col": ["params.wv"], "dataset_col": ["params.zq"]}


def test_each_methods_own_mean_is_no_method(save):
    path = save("model,fold,acc\nA,1,0.71\nA,2,0.75\nB,1,0.61\nB,2,0.69\nA Average,3,0.73\nB Average,3,0.65\n")
    assert ms.read_results(path).methods == ["A", "B"]


def test_rows_that_cross_with_the_methods_under_an_unknown_heading_may_be_datasets(save):
    rows = [f"| {s} | {m} | 0.{7 + i}{j}1 | 0.{6 + i}{j}2 |" for i, s in enumerate("xyz") for j, m in enumerate("PQ")]
    error = refusal(save("\n".join(["| Stream | Classifier | U | V |", "|-|-|-|-|", *rows])))
    assert "what to make of 'Stream', 'Classifier' and the headings" in str(error)


@pytest.mark.parametrize("decimals", [2, 3])
def test_real_lines_near_the_mean_are_kept(decimals):
    for seed in range(40):
        rng = np.random.default_rng(seed)
        n, k = rng.integers(4, 13), rng.integers(3, 9)
        scores = rng.uniform(0.65, 0.95, (n, 1)) + rng.normal(0, 0.015, (n, k)) + rng.normal(0, 0.007, k)
        table = pd.DataFrame(scores.round(decimals)).add_prefix("m").add_prefix("d", axis=0).rename_axis("dataset")
        assert len(ms.read_results(table).frame) == n * k, seed


def test_keeping_all_brings_back_a_row_that_equals_the_mean(save):
    assert len(ms.read_results(save(f"dataset,A,B\n{ROWS}xx,0.802,0.772\n"), exclude_datasets="").datasets) == 6


def test_a_method_may_score_whole_numbers(save):
    text = "dataset,A,B,C,Majority\nw,96.7,93.3,100,50\nx,91.7,92.2,100,50\ny,92.8,93.9,98,50\nz,89.1,88.5,100,50\n"
    assert ms.read_results(save(text)).methods == ["A", "B", "C", "Majority"]


def test_a_gain_under_any_name_is_no_method(save):
    rows = "".join(f"{row},{float(row[-9:-5]) - float(row[-4:]):.2f}\n" for row in ROWS.splitlines())
    assert ms.read_results(save(f"dataset,A,B,Ganancia\n{rows}")).methods == ["A", "B"]


def test_a_pivot_with_the_methods_down(save):
    frame = make_results(metrics=("mcc", "f1"))
    results = ms.read_results(save(frame.pivot_table(["mcc", "f1"], "method", "dataset").to_csv()))
    assert means_of(results, "mcc") == approx(means_of(ms.read_results(frame), "mcc"))


@pytest.mark.parametrize(
    ("caption", "direction"),
    [
        ("Accuracy under attack.", "higher is better"),
        ("Drop in accuracy under attack (lower is better).", "lower is better"),
        ("Accuracy gap (↓).", "lower is better"),
        ("Test misclassification. Our method improves accuracy.", "higher is better, assumed"),
    ],
)
def test_a_caption_never_turns_a_metric_round(save, caption, direction):
    assert ms.compare(save(f'"{caption}"\ndataset,A,B\n{ROWS}')).metric.direction == direction


@pytest.mark.parametrize("caption", ["Accuracy (p-value)", "Accuracy (training time)", "Median accuracy (IQR)"])
def test_a_caption_says_that_brackets_hold_no_sd(save, caption):
    text = f"Table 1: {caption}\n\n| Dataset | A | B |\n|-|-|-|\n"
    text += "| x | 0.81 (0.03) | 0.72 (0.11) |\n| y | 0.64 (0.07) | 0.69 (0.02) |"
    assert ms.compare(save(text)).summary["sd"].isna().all()


def test_features_and_training_rows_among_predictions():
    rng = np.random.default_rng(0)
    y = 1 * (rng.random(200) < 0.4)
    chances = {name: (0.6 * y + 0.4 * rng.random(200)).round(3) for name in "AB"}
    both = {f"{name}_p{label}": own if label else 1 - own for name, own in chances.items() for label in (0, 1)}
    assert ms.read_results(pd.DataFrame({"y_true": y, **both})).methods == ["A", "B"]
    frame = pd.DataFrame({"y_true": y, **chances})
    assert refusal(frame.assign(sex=rng.integers(2, size=200))).readings[0] == {"exclude": ["sex"]}
    assert refusal(frame.assign(split=["train", "test"] * 100)).readings[0] == {"where": ["split=test"]}


def test_a_square_table_is_offered_both_ways_round(save):
    readings = refusal(save("zq,wv,mcc\nx,P,0.5\nx,Q,0.6\ny,P,0.7\ny,Q,0.4\n")).readings
    assert sorted(keywords["method_col"] for keywords in readings[:2]) == [["wv"], ["zq"]]


@pytest.mark.parametrize("scale", [1, 100])
def test_a_relative_gain_on_the_scale_of_the_scores_is_no_method(save, scale):
    scores = {"alder": (0.412, 0.430, 0.685), "birch": (0.457, 0.445, 0.658), "cedar": (0.380, 0.401, 0.611)}

    def table(last):
        rows = [[name, *(f"{scale * x:.4g}" for x in (*row, last(*row)))] for name, row in scores.items()]
        return save("dataset,Heron,Ibis,Jay,Delta\n" + "\n".join(map(",".join, rows)), "accuracy.csv")

    gain = ms.read_results(table(lambda a, b, best: round(best / max(a, b) - 1, 3)))
    assert set(gain.methods) == {"Heron", "Ibis", "Jay"}
    method = ms.read_results(table(lambda a, b, best: round(best - a / 9, 3)))
    assert set(method.methods) == {"Heron", "Ibis", "Jay", "Delta"}


@pytest.mark.parametrize("name", ["Improvement", "Improv.", "Impr. (%)"])
def test_an_improvement_is_no_method_even_where_it_is_wrong(save, name):
    table = f"dataset,Heron,Ibis,{name}\nalder,0.381,0.661,0.736\nbirch,0.396,0.612,0.501\n"
    assert ms.read_results(save(table, "accuracy.csv")).methods == ["Heron", "Ibis"]


def test_a_gain_is_no_method_for_any_metric(save):
    """For F1 it is on the scale of the scores and misprinted, so only the other metrics show what it is."""
    table = """dataset,metric,Heron,Ibis,Gain
        alder,auc,0.512,0.532,0.02
        birch,auc,0.613,0.653,0.04
        alder,mcc,0.514,0.544,0.03
        birch,mcc,0.615,0.665,0.05
        alder,f1,0.516,0.616,0.831
        birch,f1,0.617,0.717,0.442"""
    results = ms.read_results(save(table))
    assert results.methods == ["Heron", "Ibis"]
    assert results.frame["f1"].tolist() == approx([0.516, 0.616, 0.617, 0.717])


@pytest.mark.parametrize("seed", range(10))
def test_a_method_named_like_a_gain_stays_with_scores_of_two_digits(save, seed):
    rng = np.random.default_rng(seed)
    scores = (rng.uniform(0.55, 0.85, (5, 1)) + rng.normal(0, 0.04, (5, 4))).round(2)
    table = pd.DataFrame(scores, pd.Index(FIVE, name="dataset"), ["SVM", "RF", "kNN", "Delta"])
    assert "Delta" in ms.read_results(save(table.to_csv(), "accuracy.csv")).methods
