import io

import numpy as np
import pandas as pd
import pytest
from helpers import ODD_NAMES, make_results, means_of
from pytest import approx

import mccstats as ms

LONG = "dataset,method,fold,mcc\niris,Forêt,1,0.5\niris,Forêt,2,-0.25\niris,NA,1,0.75\niris,NA,2,0.25\n"
LONG_MEANS = {("iris", "Forêt"): 0.125, ("iris", "NA"): 0.5}
WIDE = "dataset,A,B\niris,0.5,0.25\nwine,0.75,1\n"
WIDE_MEANS = {("iris", "A"): 0.5, ("iris", "B"): 0.25, ("wine", "A"): 0.75, ("wine", "B"): 1}

SAVED_AS = {
    "clean": lambda t: t,
    "semicolons and decimal commas": lambda t: t.replace(",", ";").replace(".", ","),
    "tabs": lambda t: t.replace(",", "\t"),
    "pipes": lambda t: t.replace(",", "|"),
    "spaces": lambda t: t.replace(",", " "),
    "sep line": lambda t: "sep=;\n" + t.replace(",", ";"),
    "BOM": lambda t: t.encode("utf-8-sig"),
    "UTF-16": lambda t: t.encode("utf-16"),
    "Windows": lambda t: t.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": lambda t: t.replace("\n", "\r"),
    "title": lambda t: "Table 2: results\n\n" + t,
    "padded title": lambda t: "Results,,\n,,\n" + t,
    "empty rows": lambda t: t.replace("\n", "\n\n,,\n"),
    "empty columns": lambda t: "".join(f",{line},,\n" for line in t.splitlines()),
    "index": lambda t: "".join(f"{i - 1 if i else ''},{line}\n" for i, line in enumerate(t.splitlines())),
    "R row names": lambda t: "".join(f"{i}," * bool(i) + line + "\n" for i, line in enumerate(t.splitlines())),
    "stray spaces": lambda t: t.replace(",", " , ").replace("\n", " \n"),
    "capitals": lambda t: t.replace("dataset", "Data Set").replace("method,fold,mcc", "METHOD,Fold,MCC"),
    "Unicode minus": lambda t: t.replace("-", "−"),
    "quotes": lambda t: "".join('"' + line.replace(",", '","') + '"\n' for line in t.splitlines()),
    "header twice": lambda t: t + t.splitlines()[0] + "\n",
    "remark": lambda t: t + "\nSource: our runs\n",
}


@pytest.mark.parametrize("change", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize(("text", "means"), [(LONG, LONG_MEANS), (WIDE, WIDE_MEANS)], ids=["long", "wide"])
def test_files_as_people_save_them(save, text, means, change):
    assert means_of(ms.read_results(save(change(text)))) == means


@pytest.mark.parametrize(
    "cell",
    ["0.68 ± 0.07", "0.68±0.07", "0.68 +/- 0.07", "0.68(0.07)", "**0.68** (±0.07)", '"0,68 ± 0,07"', ".68 ± .07*"],
)
def test_cells_with_an_sd(save, cell):
    summary = ms.compare(save(f"dataset,A,B\niris,{cell},0.5 ± 0\n")).summary
    assert summary[["mean", "sd", "n"]].to_numpy().tolist() == [[0.68, 0.07, 1], [0.5, 0, 1]]


@pytest.mark.parametrize(("other", "expected"), [("70%", 68), ("70", 68), ("0.7", 0.68)])
def test_a_percentage_takes_its_neighbours_scale(save, other, expected):
    assert means_of(ms.read_results(save(f"dataset,A,B\niris,68%,{other}\n")))["iris", "A"] == expected


@pytest.mark.parametrize("cell", ["", "NA", "n/a", "NaN", "null", "-", "—", "?", "#N/A", " na "])
def test_spellings_of_missing(save, cell):
    assert np.isnan(means_of(ms.read_results(save(WIDE.replace("0.25", cell))))["iris", "B"])


def test_names_stay_text(save):
    frame = make_results(2, ODD_NAMES).replace({"dataset": {"d0": "007", "d1": "null"}})
    results = ms.read_results(save(frame.to_csv(index=False)))
    assert (set(results.methods), results.datasets) == (set(ODD_NAMES), ["007", "null"])


def test_data_frames_with_an_index():
    table = pd.read_csv(io.StringIO(WIDE), index_col=0)
    assert means_of(ms.read_results(table)) == means_of(ms.read_results(table.rename_axis(None))) == WIDE_MEANS
    assert means_of(ms.read_results(table.T.rename_axis("model"))) == WIDE_MEANS
    assert means_of(ms.read_results(table.T.rename_axis(None), transpose=True)) == WIDE_MEANS


def test_a_data_frame_is_left_as_it_was():
    frame = make_results()
    before = frame.copy()
    ms.compare(frame, rename="A=Z", exclude="B")
    pd.testing.assert_frame_equal(frame, before)


def test_settings_and_ids_are_not_metrics():
    frame = make_results(metrics=["mcc", "wobble"])
    extra = {"seed": range(len(frame)), "run_id": 0.5, "learning_rate": 0.1, "leaves": 31, "note": "ok"}
    results = ms.read_results(frame.assign(shrink=frame["method"].map({"A": 0.1, "B": 0.2, "C": 0.3}), **extra))
    assert results.metrics == ("mcc", "wobble")
    assert "'learning_rate'" in results.notes[-1]


def test_summary_rows_and_columns_are_not_data(save):
    text = "Dataset,# samples,A,B,Mean\niris,150,0.5,0.25,0.38\nwine,178,0.75,1,0.88\nAverage,,0.6,0.6,\nWins,,1,1,\n"
    results = ms.read_results(save(text))
    assert means_of(results) == WIDE_MEANS
    assert "'Average' and 'Wins'" in str(results)


def test_mean_and_sd_columns(save):
    summary = ms.compare(save("task,clf,mcc_mean,mcc_std\niris,A,0.5,0.1\niris,B,0.4,0.2\n")).summary
    assert list(summary["sd"]) == [0.1, 0.2]


def test_flags_name_columns_and_select_rows(save):
    text = "db,net,opt,part,acc\n" + "".join(f"x,N,{o},{p},{v}\n" for o, p, v in ["a1.", "a22", "b13", "b24"])
    results = ms.read_results(save(text), dataset_col="DB", method_col="net,opt", where="part=2")
    assert means_of(results) == {("x", "N / a"): 2, ("x", "N / b"): 4}


def test_several_files(save):
    first, second = save(WIDE, "a.csv"), save("dataset,C\nwine,0.1\n", "b.csv")
    assert means_of(ms.read_results([first, second])) == WIDE_MEANS | {("wine", "C"): approx(0.1)}
    with pytest.raises(ms.InputError, match=r"a\.csv, row 2 and a\.csv, row 2"):
        ms.read_results([first, first])


def test_the_file_name_is_only_a_hint(save):
    assert ms.compare(save(WIDE, "table-mcc.csv")).metric.key == "mcc"
    assert ms.compare(save(WIDE, "time_series_results.csv")).metric.higher_is_better
    assert ms.compare(save(WIDE, "focal_loss.csv")).metric.assumed
    assert ms.compare(ms.read_results(save(WIDE, "focal_loss.csv")), metric="f1").metric.direction == "higher is better"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("dataset,method,mcc\n", "no rows under the header"),
        (LONG.replace("0.75", "0.7o"), r"results\.csv, row 4, column 'mcc': '0.7o' is not a number\. Type"),
        ("Title\n\n" + WIDE.replace("0.75", "O.75"), r"row 5, column 'A': 'O.75'"),
        (LONG.replace("0.75", "inf"), "row 4, column 'mcc'.*finite"),
        (LONG.replace("iris,NA,2", "iris,,2"), "row 5, column 'method': the method is missing"),
        (LONG.replace("0.75", "0,75"), "row 4: there are more cells"),
        (LONG + 'iris,"B,1,0.5\n', "quote"),
        (LONG + "iris,NA,2,0.25\n", "rows 5 and 6: all have dataset 'iris', method 'NA', fold '2'.*copies"),
        ("method,split,mcc\nA,train,1\nA,test,0.5\n", "--where split=test"),
        ("method,mcc\nA,1\nA,0.5\n", "--repeat-col 'row order'"),
        ("dataset,A,A\nx,1,2\n", "'A' twice"),
        ("dataset,A,,B\nx,1,2,3\n", "no heading"),
        ("iris,0.5,0.25\nwine,0.75,1\n", "not with a header"),
        ("dataset,A,B,IR\nx,1,2,0.2\n", "row 2, column 'IR'.*majority"),
        ("dataset,method,mcc,IR\nx,A,1,2\nx,B,1,20\n", "dataset 'x' has the imbalance ratio 2.0 in one row"),
        ("dataset;A;B\nx;1,234;2,500\n", "decimals or thousands"),
        (bytes(range(256)), "not (a )?text"),
    ],
)
def test_bad_input_names_the_place_and_the_mend(save, text, message):
    with pytest.raises(ms.InputError, match=message):
        ms.compare(save(text))


@pytest.mark.parametrize("label", ["Mean ± SD", "Average (all)", "Geometric mean", "Avg. MCC rank", "Mean of 2"])
def test_spellings_of_a_footer(save, label):
    assert means_of(ms.read_results(save(f"{WIDE}{label},0.6,0.6\n"))) == WIDE_MEANS


@pytest.mark.parametrize("column", ["#Inst.", "Attr", "A rank", "B_se", "cases"])
def test_columns_that_are_not_methods(save, column):
    text = f"dataset,A,B,{column}\niris,0.5,0.25,150\nwine,0.75,1,178\n"
    assert means_of(ms.read_results(save(text))) == WIDE_MEANS


def test_a_rule_called_average_is_a_method(save):
    assert ms.read_results(save("dataset,A,B,Average,Max\nx,0.5,0.3,0.9,0.5\n")).methods == ["A", "Average", "B"]


@pytest.mark.parametrize("name", ["Ours★", "−", "é", "Ã©", "†", "数", "ß", "±", "’", "😀"])
@pytest.mark.parametrize("rows", [1, 9_000])
def test_valid_utf_8_is_read_as_utf_8(save, name, rows):
    text = "dataset,method,mcc\n" + "".join(f"d{i},A,0.5\n" for i in range(rows)) + f"d0,x{name},0.4\n"
    assert ms.read_results(save(text)).methods == ["A", f"x{name}"]


def test_from_frame_guesses_nothing():
    frame = pd.DataFrame({"dataset": ["x", "y", "Average"], "method": "A", "k": [1, 3, 2], "mcc": 0.5, "seed": 1})
    results = ms.Results.from_frame(frame, "k")
    assert means_of(results) == {("x", "A"): 1, ("y", "A"): 3, ("Average", "A"): 2}
    assert list(results.frame) == ["dataset", "method", "k"]
    whole = make_results()
    assert ms.compare(ms.Results.from_frame(whole, ["mcc"])).verdicts.equals(ms.compare(whole).verdicts)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.rename(columns={"method": "model"}), "no column 'method'"),
        (lambda f: f.drop(columns="fold"), "row 0: dataset 'd0', method 'A', repeat '0' occurs twice"),
        (lambda f: f.assign(mcc="good"), "row 0, column 'mcc': 'good' is not a number"),
        (lambda f: f.assign(fold=f["fold"].where(f.index != 3)), "row 3, column 'fold': the fold is missing"),
    ],
)
def test_from_frame_validates(change, message):
    with pytest.raises(ms.InputError, match=message):
        ms.Results.from_frame(change(make_results()), "mcc")
