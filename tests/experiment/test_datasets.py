import gzip

import numpy as np
import pandas as pd
import pytest
from helpers import DATA

import mccstats as ms
from mccstats.experiment.fitting.preparation import prepare
from mccstats.experiment.splits import Split

CASES = DATA / "cases" / "datasets"
ROWS = ["1.5,red,no", "2.5,blue,no", "?,red,no", "4,?,yes", "5,blue,yes"]
CSV = "size,colour,class\n" + "\n".join(ROWS)
ARFF = "@relation r\n@attribute size real\n@attribute colour {red, blue} % {a}\n@attribute c {no,yes}\n@data\n"
FILES = {
    "d.csv": CSV,
    "semicolons.csv": "Survey\n\n" + CSV.replace(",", ";").replace(".", ","),
    "headless.csv": "\n".join(ROWS),
    "indexed.csv": "\n".join(f"{i - 1 if i else ''},{line}" for i, line in enumerate(CSV.split("\n"))),
    "class first.csv": "\n".join(",".join(np.roll(line.split(","), 1)) for line in CSV.split("\n")),
    "d.csv.gz": gzip.compress(CSV.encode()),
    "d.arff": "% a comment\n@RELATION r\n@ATTRIBUTE 'the size' NUMERIC\n@ATTRIBUTE colour {red,blue}\n"
    "@ATTRIBUTE sick {no,yes}\n@DATA\n% another\n" + "\n".join(ROWS).replace("red", "'red'"),
    "spaces.arff": ARFF + "\n".join(ROWS).replace(",", "  "),
    "remarks.arff": ARFF + "\n".join(f"{row}, {{0.5}} % it's 100%" for row in ROWS),
    "sparse.arff": ARFF + "{0 1.5}\n{0 2.5,1 'blue'}\n{0 ?}\n{0 4, 1 ?, 2 yes}, {2}\n{0 5,1 blue,2 yes} % last",
    "d.dat": "@relation r\r\n@attribute size real[1, 5]\r\n@attribute colour{red, blue}\r\n"
    "@attribute Class {yes, no}  \r\n"
    "@inputs size,,colour\r\n@output Class\r\n@data\r\n" + "\r\n".join(ROWS).replace(",", ", ").replace("?", "<null>"),
}


def check(dataset):
    np.testing.assert_array_equal(dataset.X, [[1.5, 1], [2.5, 0], [np.nan, 1], [4, np.nan], [5, 0]])
    assert (list(dataset.y), dataset.classes[dataset.positive], dataset.imbalance_ratio) == (
        [0, 0, 0, 1, 1],
        "yes",
        1.5,
    )
    assert list(dataset.categorical) == [False, True]


@pytest.mark.parametrize("name", FILES)
def test_kinds_of_file(save, name):
    check(*ms.load_datasets(save(FILES[name], name)))


def test_frames_pairs_parquet_and_folders(save, tmp_path):
    frame = pd.read_csv(save(CSV, "data/a.csv"), na_values="?")
    frame.to_parquet(tmp_path / "data" / "b.parquet")
    save("About the data", "data/README.md")
    datasets = ms.load_datasets([tmp_path / "data", frame, (frame.iloc[:, :2].to_numpy(), frame["class"])])
    assert [dataset.name for dataset in datasets] == ["a", "b", "data2", "data3"]
    for dataset in datasets:
        check(dataset)


def test_target_positive_and_drop(save):
    text = "ID,sick,size,leak\n" + "".join(f"{i},{i // 3},{i}.5,{i // 3}\n" for i in range(5))
    (dataset,) = ms.load_datasets(save(text), target="Sick", positive=0, drop="leak")
    assert (dataset.features, dataset.positive) == (["size"], 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV.replace("2.5", "2.5x"), "row 3, column 'size': '2.5x' is not a number"),
        (CSV.replace("4,?,yes", "4,red,"), "row 5, column 'class': the class is missing"),
        (CSV + "\n6,red,yse", "row 7, column 'class': class 'yse' has only this row"),
        (CSV.replace("yes", "no"), "every row has the class 'no'"),
        ("a,price\n" + "".join(f"1,{i}.5\n" for i in range(30)), "not classes.*--target"),
        ("@relation r\n@attribute a real\n@attribute c {a,b}\n@data\n1,a\n2,3,b\n", "row 6: there are more cells"),
        ("@relation r\n@attribute a real\n", "no '@data'"),
        (ARFF + "{0 1, 3 yes}", "row 6: a sparse row holds pairs of a place from 0 to 2"),
        (ARFF + "{0 1, 2}", "row 6: a sparse row"),
        ("+1 1:2 2:3\n-1 1:x\n", "cannot be read as LIBSVM"),
    ],
)
def test_bad_data(save, text, message):
    with pytest.raises(ms.InputError, match=message):
        ms.load_datasets(save(text))


def test_preparation_learns_from_training_rows_only():
    frame = pd.DataFrame({"x": [1, 3, 1000, None], "c": ["a", "b", "new", "a"], "class": [0, 1, 0, 1]})
    train, test = prepare(*ms.load_datasets(frame), Split(1, 1, np.array([0, 1]), np.array([2, 3]), 0))
    assert (train.tolist(), test.tolist()) == ([[-1, 1, 0], [1, 0, 1]], [[998, 0, 0], [0, 1, 0]])


def check_against_table_4(datasets):
    table = pd.read_csv(DATA / "published" / "table4-datasets.csv", index_col=0)
    assert {dataset.name for dataset in datasets} == set(table.index)
    for d in datasets:
        unknown = np.isnan(d.X).any(axis=1).sum()
        assert (len(d.y) - unknown - 1, len(d.features)) == tuple(table.loc[d.name, ["# samples", "# features"]])
        assert d.classes[d.positive] == "positive" or d.name == "ecoli-0_vs_1"


def test_the_keel64_collection():
    datasets = ms.load_datasets("keel64")
    check_against_table_4(datasets)
    assert sum(dataset.group == "ecoli" for dataset in datasets) == 19


def test_the_papers_own_files(shared):
    check_against_table_4(ms.load_datasets(shared / "keel"))


def test_the_medical_collection_keeps_its_missing_values():
    datasets = {dataset.name: dataset for dataset in ms.load_datasets("medical")}
    assert (len(datasets), datasets["spectf"].X.shape, datasets["hepatitis"].X.shape) == (10, (267, 44), (155, 19))
    assert np.isnan(datasets["hepatitis"].X).sum() == 167  # as UCI documents


def test_each_file_may_have_its_own_target_and_ids_are_no_features(save):
    rows = "".join(f"c{i},{i % 2},{i % 7}\n" for i in range(30))
    paths = [save(f"customer,{name},x\n{rows}", f"{name}.csv") for name in ("churn", "left")]
    assert [(d.target, d.features) for d in ms.load_datasets(paths, target="left,churn")] == [
        ("churn", ["x"]),
        ("left", ["x"]),
    ]


@pytest.mark.parametrize("name", ["trailing_comment.arff", "weights.arff", "tabs.arff"])
def test_arff_as_weka_reads_it(name):
    (dataset,) = ms.load_datasets(CASES / name)
    assert (dataset.classes, dataset.X.shape, dataset.X[0].tolist()) == (["n", "p"], (30, 2), [0.844, 0.758])


def test_declared_values_are_not_missing():
    (dataset,) = ms.load_datasets(CASES / "nominal_none.arff")
    assert list(dataset.frame()["a"][:4]) == ["none", "-", "NA", "some"]


def test_omitted_values_are_zero_or_the_first_declared():
    sparse, libsvm = ms.load_datasets([CASES / "sparse.arff", CASES / "libsvm.txt"])
    assert (sparse.X[:2].tolist(), sparse.classes, list(sparse.y[:2])) == (
        [[1.43, 0], [-0.04, 0]],
        ["no", "yes"],
        [1, 0],
    )
    assert (libsvm.X[3].tolist(), set(libsvm.classes), libsvm.categories) == ([3.37, 0, 1], {"-1", "1"}, {})


def test_a_column_outside_the_declared_inputs_is_no_feature():
    assert ms.load_datasets(CASES / "inputs.dat")[0].features == ["b"]


def test_a_guessed_class_is_called_a_guess(save):
    (dataset,) = ms.load_datasets(save(CSV.replace("class", "sick")))
    assert "The class is a guess: 'sick' is the last column. --target" in repr(dataset)
    assert "guess" not in repr(*ms.load_datasets(save(CSV)))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("class_not_last.csv", "doubtful guess.*--target Churned or --target port"),
        ("mixed_codes.csv", "'K/0 300' is not a number.*--drop voucher"),
        ("dates_and_text.csv", r"Left out: joined \(dates\) and note \(free text\)"),
    ],
)
def test_messages_name_the_flag(name, message):
    with pytest.raises(ms.InputError, match=message):
        ms.load_datasets(CASES / name)


def test_an_id_without_a_heading_is_left_out_and_named(save):
    lines = (CASES / "headerless_id.data").read_text().splitlines()
    for order in (lines, np.random.default_rng(0).permutation(lines)):
        (dataset,) = ms.load_datasets(save("\n".join(order), "d.data"))
        assert (dataset.features, "x1 (an ID)" in repr(dataset)) == (["x2"], True)
    assert ms.load_datasets(CASES / "headerless_id.data", keep="x1")[0].features == ["x1", "x2"]


@pytest.mark.parametrize(
    "form", ["%d.%m.%Y", "%m/%d/%y", "%Y-%m-%d %H:%M", "%d %b %Y", "%B %d, %Y", "%Y-%m-%dT%H:%M:%SZ"]
)
def test_dates_are_no_features_and_can_order_the_rows(form, save):
    days = np.random.default_rng(0).integers(400, size=60)
    when = (pd.Timestamp("2020-01-03") + pd.to_timedelta(days, "D")).strftime(form)
    path = save(pd.DataFrame({"seen": when, "x": np.arange(60) ** 0.5, "class": days % 2}).to_csv(index=False))
    assert ms.load_datasets(path)[0].left_out == {"seen": "dates"}
    times = ms.load_datasets(path, time="seen")[0].timeline.values
    assert list(times) == list(pd.Series(days).rank(method="dense"))


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (["01/02/2020", "02/01/2020", "03/01/2020", "01/03/2020"], "the day or the month could come first"),
        (["2020-01-01", "2020-01-02", "soon", "2020-01-04"], "row 2, column 'day': 'soon' is not a date"),
        (["2020-01-01", "2020-01-02", None, "2020-01-04"], "row 2, column 'day': the time is missing"),
    ],
)
def test_unclear_times(dates, message):
    with pytest.raises(ms.InputError, match=message):
        ms.load_datasets(pd.DataFrame({"day": dates, "x": [0.5, 1, 2, 3], "y": [0, 1, 0, 1]}), time="day")


def test_measurements_in_whole_numbers_are_features():
    rng = np.random.default_rng(0)
    columns = {"income": rng.integers(20_000, 99_000, 300), "patient_age": rng.integers(20, 80, 300)}
    columns |= {"patient": rng.integers(2, size=300), "region_id": rng.integers(4, size=300)}
    (dataset,) = ms.load_datasets(pd.DataFrame(columns | {"class": columns["patient_age"] > 60}))
    assert (dataset.features, dataset.grouping) == (list(columns), None)


def test_many_categories_on_many_rows_stay_small_and_carry_no_class(monkeypatch):
    monkeypatch.setattr("mccstats.experiment.fitting.preparation.MAX_ONE_HOT_CELLS", 0)
    rng = np.random.default_rng(0)
    codes = rng.integers(100, size=(3000, 20))
    frame = pd.DataFrame(codes).map("v{}".format).add_prefix("c")
    (dataset,) = ms.load_datasets(frame.assign(label=rng.random(3000) < np.where(codes[:, 0] % 2, 0.8, 0.1)))
    train, test = prepare(dataset, Split(1, 1, np.arange(2000), np.arange(2000, 3000), 0))
    assert (train.shape, test.shape) == ((2000, 20), (1000, 20))
    telling, *noise = np.corrcoef(dataset.y[:2000], train.T)[0, 1:]
    assert (telling > 0.6, max(noise) < 0.1, np.corrcoef(dataset.y[2000:], test[:, 0])[0, 1] > 0.6) == (True,) * 3


def test_dates_as_numbers_are_left_out_and_versions_are_not():
    i = np.arange(40)
    columns = {"x": i / 7, "date": 20200101 + i % 20, "timestamp": 1_600_000_000 + i**3, "y": i % 2}
    versions = pd.Categorical([f"1.{n % 3}.10" for n in i])
    assert ms.load_datasets(pd.DataFrame(columns | {"app": versions}))[0].features == ["x", "app"]


def test_months_order_the_rows():
    table = pd.DataFrame({"when": ["Mar 2020", "Jan 2021", "Apr 2020"] * 2, "x": np.arange(6) / 7, "y": [0, 1] * 3})
    assert list(ms.load_datasets(table, time="when")[0].timeline.values[:3]) == [1, 3, 2]


def test_a_declared_id_is_no_feature_and_hides_no_copies():
    (dataset,) = ms.load_datasets(CASES / "declared_id.arff")
    assert (dataset.left_out, dataset.groups.max() + 1) == ({"Instance_name": "an ID"}, 100)


def test_empty_columns_are_neither_the_class_nor_features(save):
    (dataset,) = ms.load_datasets(CASES / "empty_last_columns.csv", target="Valley")
    assert (dataset.features, dataset.left_out) == (["u", "v"], {"Spare1": "empty", "Spare2": "empty"})
    with pytest.raises(ms.InputError, match="--target Valley or --target v"):
        ms.load_datasets(CASES / "empty_last_columns.csv")
    (dataset,) = ms.load_datasets(save("x,gap,region,notes\n1.5,?,AS,\n2.5,?,EU,\n3.5,,EU,\n4.5,?,AS,\n"))
    assert (dataset.target, dataset.features) == ("region", ["x"])


def test_a_workbooks_sheet_can_be_chosen(cli):
    path = CASES / "two_sheets.xlsx"
    assert "--sheet" in cli("run", path, "-m", "tree")[2]
    code, _, err = cli("run", path, "-m", "tree", "--sheet", "autumn")
    assert (code, "class in 'label'" in err) == (0, True)
    assert ms.load_datasets(path, sheet="Spring")[0].features == ["u", "v"]
