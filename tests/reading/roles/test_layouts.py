"""Each layout and container, on a small file of its kind."""

import gzip
import io
import json
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import make_results, means_of
from pytest import approx
from sklearn import metrics as sk
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold, ShuffleSplit, cross_validate
from sklearn.naive_bayes import GaussianNB

import mccstats as ms
from mccstats.comparison import analysis_of
from mccstats.reporting.wording.design import describe_design

MEANS = {("iris", "A"): 0.5, ("iris", "B"): 0.25, ("wine", "A"): 0.75, ("wine", "B"): 1}
TABLE = pd.DataFrame({"dataset": ["iris", "wine"], "A": [0.5, 0.75], "B": [0.25, 1]})
LONG = TABLE.melt("dataset", var_name="method", value_name="mcc")
X, Y = make_classification(90, 4, weights=[0.7], random_state=0)

SAME_TABLE = {
    "metric and value": "dataset,model,metric,value\niris,A,mcc,0.5\niris,B,mcc,.25\nwine,A,mcc,.75\nwine,B,mcc,1\n"
    "iris,A,f1,0.1\n",
    "melted": "dataset,model,variable,value\niris,A,mcc,0.5\niris,B,mcc,.25\nwine,A,mcc,.75\nwine,B,mcc,1\n"
    "iris,A,f1,0\n",
    "wide by metric": "dataset,metric,A,B\niris,MCC,0.5,0.25\niris,AUC,0,0\nwine,MCC,0.75,1\nwine,AUC,0,0\n",
    "methods as rows": "Method,iris,wine,Avg.\nA,0.5,0.75,0.6\nB,0.25,1,0.6\n",
    "folds as columns": "dataset,method,fold1,fold2,mean\niris,A,.4,.6,9\niris,B,.2,.3,9\nwine,A,.7,.8,9\n"
    "wine,B,1,1,9\n",
    "method and fold in the header": "dataset,A_fold1,A_fold2,B_fold1,B_fold2\niris,.4,.6,.2,.3\nwine,.7,.8,1,1\n",
    "method and metric in the header": "dataset,A_mcc,A_time,B_mcc,B_time\niris,.5,9,.25,9\nwine,.75,9,1,9\n",
    "two header rows": ",A,A,B,B\n,mcc,f1,mcc,f1\ndataset,,,,\niris,.5,0,.25,0\nwine,.75,0,1,0\n",
    "mean and sd under each method": "dataset,A,,B,\n,mean,sd,mean,sd\niris,.5,0,.25,0\nwine,.75,0,1,0\n",
    "aeon's means": "Estimators:,A,B\niris,0.5,0.25\nwine,0.75,1\n",
    "pasted": "Table 3\nData set\tA\tB\niris\t0.50 (0.1)\t0.25 (0.1)†\nwine\t0.75 (0.1)\t1.00 (0.0)\nWins\t1\t1\n",
    "Markdown": "# Results\n\n| Dataset | A | **B** |\n|:--|--:|--:|\n| `iris` | **0.5** | 0.25 |\n"
    "| wine | 0.75 | __1__ |\n\nText.",
    "bare Markdown": "Dataset | A | B\n--- | --- | ---\niris | 0.5 | 0.25\nwine | 0.75 | 1",
    "LaTeX": r"""\begin{table}\caption{MCC, in \% & more}
        \begin{tabular}{@{}l*{2}{c}@{}}\toprule
        Dataset & \textsc{A}~\cite{a} & B \\ \midrule % 1 & 2 \\
        iris & $\mathbf{0.5 \pm 0.1}^{*}$ & 0.25{\scriptsize$\pm$0.1} \\[2pt]
        \rowcolor{gray!10} wine & 0.75$_{\pm 0.1}$ & \textcolor{red}{\bf 1} \\ \hline
        Average & 0.6 & 0.6 \\ \bottomrule
        \end{tabular}\end{table}""",
    "LaTeX rows": "Dataset & A & B \\\\\niris & 0.5 & 0.25 \\\\\nwine & 0.75 & 1",
    "LaTeX, two levels": r"""\begin{tabular}{lcccc}
        \multirow{2}{*}{Method} & \multicolumn{2}{c}{iris} & \multicolumn{2}{c}{wine} \\ \cmidrule(lr){2-3}
        & MCC & F1 & MCC & F1 \\ A & .5 & 0 & .75 & 0 \\ B & .25 & 0 & 1 & 0 \\ \end{tabular}""",
    "LaTeX, rows that span": r"""\begin{tabular}{llc} Dataset & Method & MCC \\
        \multirow{2}{*}{iris} & A & .5 \\ & B & .25 \\ \multirow{2}{*}{wine} & A & .75 \\ & B & 1 \end{tabular}""",
    "copied from a PDF": "Table 2: Results\nData set A B\niris 0.50 ± 0.1 0.25 ± 0.1\nwine 0.75 ± 0.1 1.00 ± 0.0\n",
    "SDs and ranks": "dataset,A,B\niris,0.5±0.1 (1),0.25±0.1 (2)\nwine,0.75±0.1 (2),1±0 (1)\nAvg. time (s),3,4\n",
    "subscripts": "| Dataset | A | B |\n|-|-|-|\n| iris | 0.5<sub>±0.1</sub> | 0.25 |\n| wine | 0.75 | 1 |",
    "LaTeX, kinds of method": r"""\multirow{2}{*}{No.} & \multirow{2}{*}{Dataset} & \multicolumn{2}{c}{Trees} \\
        & & A & B \\ 1 & iris & 0.5\std{0.1} & .25 \\ 2 & wine & .75 & 1 \\
        \multicolumn{2}{l}{Friedman rank} & 1.5 & 1.5 \\""",
    "JSON Lines": LONG.to_json(orient="records", lines=True),
    "JSON records": LONG.to_json(orient="records", indent=1),
    "JSON columns": LONG.to_json(),
    "nested JSON": "\n".join(
        json.dumps({"dataset": d, "method": m, "metrics": {"mcc": v}}) for (d, m), v in MEANS.items()
    ),
    "gzip": gzip.compress(TABLE.to_csv(index=False).encode()),
    "Parquet": LONG.to_parquet(),
    "mlr3": "nr,task_id,learner_id,resampling_id,iteration,classif.mcc\n"
    + "".join(f"{i},{d},{m},cv,1,{v}\n" for i, ((d, m), v) in enumerate(MEANS.items())),
    "AutoML benchmark": "task,framework,fold,result,metric,seed,mcc,logloss\niris,A,0,.5,mcc,1,.5,\n"
    "iris,B,0,.25,mcc,2,.25,\n"
    "wine,A,0,-3,neg_logloss,3,.75,3\nwine,B,0,-2,neg_logloss,4,1,2\n",
    "MLflow": "run_id,experiment_id,status,metrics.mcc,params.model,params.dataset,params.eta,tags.mlflow.runName\n"
    + "".join(f"r{i},0,FINISHED,{v},{m},{d},0.{i}1,run-{i}\n" for i, ((d, m), v) in enumerate(MEANS.items())),
}


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_the_same_table_in_every_layout(save, content):
    summary = ms.compare(save(content, "table")).summary
    assert summary.set_index(["dataset", "method"])["mean"].to_dict() == approx(MEANS)


def test_latex_names_come_out_as_they_print(save):
    text = r"\begin{tabular}{lccc} & a\_b \& c\% & $k$-NN$_{3}$ & Na\"ive $\alpha$ \\ x & 1 & 2 & --- \end{tabular}"
    assert ms.read_results(save(text)).methods == ["a_b & c%", "k-NN3", "Naïve α"]


def test_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAME_TABLE["Markdown"].encode())))
    assert cli("compare", "-")[1].startswith("standard input: 2 methods on 2 datasets")


def test_workbooks(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        pd.DataFrame({"About": ["our runs"]}).to_excel(book, sheet_name="Notes", index=False)
        TABLE.to_excel(book, sheet_name="MCC", index=False, startrow=2, startcol=1)
    assert means_of(ms.read_results(path)) == MEANS
    with pd.ExcelWriter(path, mode="a", engine="openpyxl") as book:
        TABLE.assign(A=[0.1, "0.7o"]).to_excel(book, sheet_name="F1", index=False, startrow=2)
    with pytest.raises(ms.InputError, match="row 5 of sheet 'F1', column 'A'"):
        ms.read_results(path)
    with pytest.raises(ms.InputError, match="sheet 'F1', row 5, column 'A'"):
        ms.read_results(path, sheet="f1")


@pytest.mark.parametrize(
    "files",
    [
        {
            "A_mcc.csv": "Resamples:,0,1\niris,.4,.6\nwine,.7,.8\n",
            "B_mcc.csv": "Resamples:,0,1\nwine,1,1\niris,.2,.3\n",
        },
        {"A.csv": "dataset,mcc\niris,.5\nwine,.75\n", "B.csv": "dataset,MCC\niris,.25\nwine,1\n"},
        {"A/results.csv": "dataset,mcc\niris,.5\nwine,.75\n", "B/results.csv": "dataset,mcc\niris,.25\nwine,1\n"},
        {"iris.csv": "method,mcc\nA,.5\nB,.25\n", "wine.csv": "method,mcc\nA,.75\nB,1\n"},
        {"mcc.csv": TABLE.to_csv(index=False), "f1.csv": TABLE.assign(A=0).to_csv(index=False)},
    ],
    ids=["tsml", "by method", "by folder", "by dataset", "by metric"],
)
def test_a_folder(save, tmp_path, files):
    for name, text in files.items():
        save(text, name)
    assert means_of(ms.read_results(tmp_path), "mcc") == approx(MEANS)


def test_numbered_files_are_repeats_and_not_datasets(save):
    results = ms.read_results([save(f"method,mcc\nA,.{i}\nB,.1\n", f"seed{i}.csv") for i in (2, 4)])
    assert means_of(results) == approx({("data", "A"): 0.3, ("data", "B"): 0.1})


def test_a_row_for_each_metric_is_one_run(save):
    c = ms.compare(save(",SVM,RF\naccuracy,.1,.2\nprecision,.1,.2\nrecall,.1,.2\nf1,.1,.2\nauc,.1,.2\nmcc,.1,.2\n"))
    assert (analysis_of(c).test, len(analysis_of(c).metrics)) == (None, 6)


def test_a_column_that_mixes_metrics_is_never_averaged(save):
    path = save(SAME_TABLE["AutoML benchmark"])
    assert ms.read_results(path).metrics == ("logloss", "mcc")
    with pytest.raises(ms.InputError, match="'result' mixes logloss and mcc"):
        ms.compare(path, metric="result")


def test_a_search(save):
    search = GridSearchCV(LogisticRegression(), {"C": [0.01, 1]}, scoring=["f1", "neg_log_loss"], refit=False).fit(X, Y)
    for source in (search, search.cv_results_, save(pd.DataFrame(search.cv_results_).to_csv())):
        means = ms.compare(source, metric="f1").ranking.set_index("method")["mean"]
        assert list(means[["{'C': 0.01}", "{'C': 1}"]]) == approx(list(search.cv_results_["mean_test_f1"]))


def test_cross_validate(save):
    runs = {"lr": cross_validate(LogisticRegression(), X, Y), "nb": cross_validate(GaussianNB(), X, Y)}
    files = [save(pd.DataFrame(run).to_csv(), f"{name}.csv") for name, run in runs.items()]
    stacked = pd.concat([pd.DataFrame(run).assign(model=name) for name, run in runs.items()])
    expected = ms.paired_t_test(runs["lr"]["test_score"], runs["nb"]["test_score"], test_train_ratio=1 / 4).p_value
    for source in (runs, files, stacked):
        c = ms.compare(source, metric="accuracy", design="cv")
        assert (c.metric.label, c.pairwise["p_value"][0]) == ("accuracy", approx(expected))


@pytest.mark.parametrize(
    "text",
    [
        '"Resample","A~Accuracy","A~Kappa","B~Accuracy","B~Kappa"\n'
        + "".join(f'"Fold{f}.Rep0{r}",0.{f}{r},0,0.5,0\n' for f in (1, 2) for r in (1, 2)),
        "wflow_id,id,id2,penalty,.metric,.estimator,.estimate,.config\n"
        + "".join(
            f"{m},Repeat{r},Fold{f},0.1,accuracy,binary,{v},pre0\n"
            for f in (1, 2)
            for r in (1, 2)
            for m, v in (("A", f"0.{f}{r}"), ("B", 0.5))
        ),
    ],
    ids=["caret", "tidymodels"],
)
def test_repeated_folds_from_r(save, text):
    c = ms.compare(save(text))
    assert dict(zip(c.methods, c.ranking["mean"], strict=True)) == approx({"B": 0.5, "A": 0.165})
    assert (c.metric.key, describe_design(analysis_of(c).design)[:12]) == ("accuracy", "2 × 2-fold c")


WEKA = ["Key_Dataset", "Key_Run", "Key_Fold", "Key_Scheme", "Key_Scheme_options", "Date_time", "Percent_correct"]
WEKA += ["Matthews_correlation", "Summary"]
WEKA_ROWS = [r"d,1,1,J48,'-M 2',2.02E7,90,0.5,'a, b\nit\'s'", "d,1,1,J48,'-M \\\"9,1\\\"',2.02E7,80,0.4,?"]
WEKA_ROWS += ["d,1,1,ZeroR,'',2.02E7,70,NaN,?"]


@pytest.mark.parametrize(
    "head", [",".join(WEKA), "@relation r\n" + "".join(f"@attribute {name} string\n" for name in WEKA) + "@data"]
)
def test_weka(save, head):
    c = ms.compare(save("\r\n".join([head, *WEKA_ROWS])))
    assert dict(zip(c.methods, c.ranking["mean"], strict=True)) == {
        "J48 / -M 2": 0.5,
        'J48 / -M "9,1"': 0.4,
        "ZeroR": 0,
    }
    assert [metric.key for metric in analysis_of(c).metrics] == ["mcc", "accuracy"]
    assert "In 1 of 3 scores, MCC divides by zero" in c.limits[0]


def test_confusion_counts(save):
    results = ms.read_results(save("method,fold,TP,FP,FN,TN\nA,1,6,2,4,88\nA,2,0,0,10,90\n"))
    row = results.frame.iloc[0]
    assert [row["mcc"], row["f1"], row["imbalance_ratio"]] == approx([520 / np.sqrt(8 * 10 * 90 * 92), 2 / 3, 9])
    assert "In 1 of 2 scores, MCC divides by zero" in str(ms.compare(results))


SCORES = {"A": 1 / (1 + np.exp(-X[:, 0])), "B": 1 / (1 + np.exp(-X[:, 1] - X[:, 2]))}
NAMED = np.array(["well", "ill"])


def stacked(**columns):
    frames = [pd.DataFrame({"model": m, **{c: f(s) for c, f in columns.items()}}) for m, s in SCORES.items()]
    return pd.concat(frames)


PREDICTIONS = {
    "labels and scores": stacked(y_true=lambda s: Y, y_pred=lambda s: 1 * (s > 0.5), y_score=lambda s: s),
    "scores alone": stacked(y_true=lambda s: Y, proba=lambda s: s),
    "the majority's scores": stacked(
        truth=lambda s: NAMED[Y], pred=lambda s: NAMED[1 * (s > 0.5)], prob=lambda s: 1 - s
    ),
    "confidences": stacked(y_true=lambda s: Y, y_pred=lambda s: 1 * (s > 0.5), score=lambda s: np.maximum(s, 1 - s)),
    "by class": stacked(truth=lambda s: NAMED[Y], **{"prob.ill": lambda s: s, "prob.well": lambda s: 1 - s}),
    "methods as columns": pd.DataFrame({"id": range(90), "y_true": Y, **SCORES}),
    "methods in the header": pd.DataFrame({"y_true": Y, "A_proba": SCORES["A"], "proba_B": SCORES["B"]}),
}


@pytest.mark.parametrize("frame", PREDICTIONS.values(), ids=PREDICTIONS)
def test_predictions(save, frame):
    rows = ms.read_results(save(frame.to_csv(index=False)), exclude="").frame.set_index("method")
    for method, scores in SCORES.items():
        expected = [sk.matthews_corrcoef(Y, scores > 0.5), sk.f1_score(Y, scores > 0.5), sk.roc_auc_score(Y, scores)]
        assert list(rows.loc[method, ["mcc", "f1", "roc_auc"]]) == approx(expected)
    assert list(rows["imbalance_ratio"]) == approx([(90 - Y.sum()) / Y.sum()] * 2)


def test_predictions_by_dataset_and_fold():
    rng = np.random.default_rng(0)
    frame = (
        make_results(2, "AB", folds=3)
        .drop(columns=["mcc", "imbalance_ratio"])
        .sample(900, replace=True, random_state=0)
    )
    frame["y_true"], frame["y_pred"] = rng.integers(np.where(frame["dataset"] == "d0", 2, 4), size=(2, 900))
    expected = [sk.matthews_corrcoef(g["y_true"], g["y_pred"]) for _, g in frame.groupby(["dataset", "method", "fold"])]
    assert list(ms.read_results(frame).frame["mcc"]) == approx(expected)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("model,y_true,score\nA,cat,0.2\nA,dog,0.9\n", "Say which with --positive"),
        ("model,y_true,y_pred\nA,yes,1\nA,no,0\n", "Spell both alike"),
        ("model,id,y_true,y_pred\nA,1,1,1\nA,1,0,0\n", "row 3, column 'id': this row is predicted twice"),
        ("method,tp,fp,fn\nA,1,2,3\n", "lack a 'tn'"),
        ("method,tp,fp,fn,tn\nA,1,-2,3,4\n", "row 2, column 'fp'"),
        ('{"method": "A", "mcc": 1}\n\n{"method": "B", "mcc": }\n', "row 3: this is not JSON"),
        ('{"method": "A", "mcc": 1}\n\n{"method": "B", "mcc": "x"}\n', "row 3, column 'mcc'"),
        (SAME_TABLE["LaTeX"] * 2, "has the tables 1 and 2"),
        (SAME_TABLE["LaTeX"].replace("0.25{", "0.2o{"), "row 4, column 'B'"),
        (SAME_TABLE["Markdown"] * 2, "has the tables 1 and 2"),
        (SAME_TABLE["gzip"][:30], "cannot be unpacked"),
        (SAME_TABLE["Parquet"][:200], "cannot be read as Parquet"),
        (b"PK\x03\x04 broken", "cannot be read as a workbook"),
    ],
)
def test_refusals(save, content, message):
    with pytest.raises(ms.InputError, match=message):
        ms.compare(save(content))


def test_limits(save, tmp_path, monkeypatch):
    monkeypatch.setattr("mccstats.reading.formats.file.MAX_BYTES", 10**6)
    with pytest.raises(ms.InputError, match="unpacks to more than"):
        ms.read_results(save(gzip.compress(b"0" * 10**7)))
    monkeypatch.setattr("mccstats.reading.formats.delimited.MAX_ROWS", 300_000)
    with pytest.raises(ms.InputError, match="400,000 rows are more than"):
        ms.read_results(save("method,mcc\n" + "A,1\n" * 400_000))
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "sparse.xlsx")
    with pytest.raises(ms.InputError, match="stray cells"):
        ms.read_results(tmp_path / "sparse.xlsx")
    with pytest.raises(ms.InputError, match="5,001 methods are more than"):
        ms.read_results(pd.DataFrame({"method": range(5001), "mcc": 0.5}))


def test_a_large_search_is_compared_with_its_best():
    c = ms.compare(make_results(1, [f"m{i}" for i in range(320)], folds=10, step=0.001))
    row = c.verdicts.sort_values("p_value").iloc[0]
    assert (len(c.verdicts), row["p_adjusted"]) == (319, approx(row["p_value"] * 320 * 319 / 2))


def test_names_that_look_like_numbers_late_in_a_long_file(save):
    text = "dataset,method,fold,mcc\n" + "".join(f"{d},A,{i},0.5\n" for d in ("x", "007") for i in range(150_000))
    assert ms.read_results(save(text)).datasets == ["007", "x"]


def test_real_files(shared):
    expected = json.loads((shared / "results" / "expected.json").read_text(encoding="utf-8"))
    del expected["_notes"]
    for name, facts in expected.items():
        c = ms.compare(shared / "results" / name, metric="Percent_correct" if facts["layout"] == "weka" else None)
        means = c.results.frame.pivot_table(c.metric.name, "dataset", "method", observed=True).dropna().mean()
        assert means.to_dict() == approx(facts["mean_of_dataset_means"]), name
        if "partial_cell" not in set(c.checks["kind"]):  # else the ranking is on the resamples that all have
            assert list(c.ranking["mean"]) == approx(list(means[c.methods])), name
        assert (len(c.datasets), analysis_of(c).n_ranked) == (facts["n_datasets"], facts["n_datasets_complete"]), name
        assert c.metric.direction.startswith(facts["direction"]), name


@pytest.mark.parametrize(
    ("cv", "ratio"),
    [
        (None, 1 / 4),
        (2, 1),
        (RepeatedStratifiedKFold(n_splits=3, n_repeats=2), 1 / 2),
        (ShuffleSplit(4, test_size=0.2), 1 / 4),
    ],
)
def test_a_fitted_search_knows_its_design(cv, ratio):
    c = ms.compare(GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9, 1]}, cv=cv).fit(X, Y))
    assert (analysis_of(c).design.ratio[0], analysis_of(c).design.assumed) == (pytest.approx(ratio), False)


def test_a_code_fence_and_decomposed_accents_change_nothing(save):
    results = ms.read_results(save("```csv\ndataset,method,mcc\ncafé,A,1\ncafe\u0301,B,0\n```\n"))
    assert means_of(results) == {("café", "A"): 1, ("café", "B"): 0}


def test_ranks_in_brackets_are_no_sds(save):
    rows = "dataset,A,B,C\nx,63.3 (2),70.1 (1),50.0 ({})\ny,80.2 (1.5),80.2 (1.5),79.0 (3)\n"
    assert ms.compare(save(rows.format(3))).summary["sd"].isna().all()
    assert ms.compare(save(rows.format(3.2))).summary["sd"].notna().all()


def test_scores_that_cannot_be_read_are_refused_and_not_passed_over(save):
    with pytest.raises(ms.InputError, match="row 2, column 'A'"):
        ms.read_results(save("dataset,A,B\nx,0.5 / 0.6,0.1\ny,0.7 / 0.8,0.2\n"))
    with pytest.raises(ms.InputError, match="1: the header has 4 words for 3 columns"):
        ms.read_results(save("Dataset SVM Our method\ncar good 0.5 0.6\nwine 0.7 0.8\n"))
    assert ms.read_results(save("Dataset A B\ncar good 0.5 0.6\nabalone 19 0.7 OOM\nx 1 1")).datasets == [
        "abalone 19",
        "car good",
        "x",
    ]


def test_a_method_may_be_called_lr():
    frame = pd.DataFrame(
        {"id": range(90), "y_true": Y, "LR": SCORES["A"], "C": 1 * (SCORES["B"] > 0.5), "threshold": 0.5}
    )
    assert ms.read_results(frame).methods == ["C", "LR"]


def test_a_search_keeps_its_scoring():
    def search(**options):
        return GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9, 100]}, **options).fit(X, Y)

    loss = search(scoring="neg_log_loss")
    for source in (loss, pd.DataFrame(loss.cv_results_)):
        assert ms.compare(source, metric="log_loss").methods[0] == str(loss.best_params_)
    with pytest.raises(ms.InputError, match="no metric 'mcc'"):
        ms.compare(search(scoring="f1"), metric="mcc")
    assert ms.compare(search(scoring={"AUC": "roc_auc", "acc": "accuracy"}, refit="AUC")).metric.key == "roc_auc"


def test_markdown_cells_are_read_as_a_viewer_shows_them(save):
    text = "| Data | [A](u) &amp; co | my_net_v2 | a\\|b |\n|--|--|--|--|\n| *iris* | **0.5** &pm; 0.1 | `0.25` | 1 |\n"
    assert means_of(ms.read_results(save(text + "| wine | 1 | 1 | 1 |", "t.md"))) == {
        ("iris", "A & co"): 0.5,
        ("iris", "my_net_v2"): 0.25,
        ("iris", "a|b"): 1,
        **{("wine", method): 1 for method in ("A & co", "my_net_v2", "a|b")},
    }
