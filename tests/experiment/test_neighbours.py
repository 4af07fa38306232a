"""The test for leaks by the values. Where the labels are random, an honest MCC is about 0."""

import pickle
import shlex

import numpy as np
import pandas as pd
import pytest
from helpers import DATA
from pytest import approx
from sklearn.model_selection import KFold, TimeSeriesSplit

import mccstats as ms

CASES = DATA / "cases" / "datasets"
ROWS = np.arange(400)
SUBJECT, VISIT = np.divmod(ROWS, 5)


def subjects(spread, seed=0, **columns):
    """80 subjects with five rows each. `spread` is the SD within a subject, against 1 between them."""
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(80, 6))[SUBJECT] + spread * rng.normal(size=(400, 6))
    table = pd.DataFrame(features).add_prefix("x").assign(**columns, label=rng.integers(2, size=80)[SUBJECT])
    return table.sample(frac=1, random_state=seed)


def independent(seed, n=400):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(n, 4))).add_prefix("x")
    return table.assign(label=table["x0"] + rng.normal(size=n) > 0)


def groups_are_the_subjects(table, **options):
    groups = ms.load_datasets(table, **options)[0].groups
    return groups is not None and list(groups) == list(pd.factorize(SUBJECT[table.index])[0])


@pytest.mark.parametrize("name", ["subject_in_file_name", "near_copies", "copies_but_for_batch"])
def test_random_labels_get_honest_scores_with_no_flag(name):
    def mcc(**options):
        return ms.run(CASES / f"{name}.csv", "knn(n_neighbors=1)", jobs=1, progress=False, **options).frame["mcc"]

    assert mcc().mean() == approx(0, abs=0.2)
    assert mcc(groups="none").mean() > 0.3


@pytest.mark.parametrize(
    "form",
    [
        "P{subject:03}S{visit}",
        "scans/{row}/case {subject}.png",
        "{visit}-{subject}",
        "C:\\ward{ward}\\bed{bed}\\{row}.dcm",
        "{hashed:x}_{row}.wav",
    ],
)
def test_a_subject_is_found_in_any_part_of_an_id(form):
    names = [
        form.format(subject=s, visit=v, row=row, ward=s % 8, bed=s // 8, hashed=s * 2654435761 % 2**32)
        for row, s, v in zip(ROWS, SUBJECT, VISIT, strict=True)
    ]
    table = subjects(0.4, source=names)
    assert groups_are_the_subjects(table)
    assert groups_are_the_subjects(table, groups="source")


def test_the_widest_id_that_leaks_is_kept_together():
    table = subjects(0.4, scan=[f"p{s}_day{v // 3}_{v}" for s, v in zip(SUBJECT, VISIT, strict=True)])
    assert groups_are_the_subjects(table)


def test_a_code_that_fixes_the_class_is_asked_about_though_its_rows_are_unlike():
    with pytest.raises(ms.InputError, match="--groups litter"):
        ms.load_datasets(subjects(100, litter=[f"L{s}" for s in SUBJECT]))


@pytest.mark.parametrize("spread", [0.001, 0.02])
def test_near_copies_are_grouped(spread):
    assert groups_are_the_subjects(subjects(spread, batch=VISIT))


def test_near_copies_of_a_rare_class_alone_are_grouped():
    table = independent(0, 2000).assign(label=np.arange(2000) < 100)
    table.iloc[50:100, :4] = table.iloc[:50, :4].to_numpy() + 0.001
    groups = ms.load_datasets(table)[0].groups
    assert list(groups[:50]) == list(groups[50:100])
    assert groups.max() > 1900


@pytest.mark.parametrize("seed", range(5))
def test_columns_that_only_look_like_links_leave_the_rows_free(seed):
    table, rng = independent(seed), np.random.default_rng(seed)
    town = rng.integers(30, size=400)
    table = table.assign(
        file=[f"batch{row % 17}_{row}.png" for row in ROWS],
        item_id=rng.integers(40, size=400),
        seen=pd.date_range("2020", periods=400).astype(str),
        age=np.round(50 + 8 * table["x0"]).astype(int),  # a measurement that another one fixes
        town=[f"town {number}" for number in town],
        latitude=rng.normal(size=30)[town],
    )
    for order in (table, table.sort_values("x0"), table.sort_values("label").assign(id=ROWS)):
        (dataset,) = ms.load_datasets(order)
        assert (dataset.grouping, dataset.links) == (None, ())


def test_rows_on_a_line_or_a_grid_are_no_near_copies():
    rng = np.random.default_rng(0)
    x = rng.normal(size=2000)
    for features in (np.c_[x, 2 * x, x**3], rng.integers(25, size=(2000, 2))):
        assert ms.load_datasets((features, x > 0))[0].links == ()


def test_a_row_may_have_many_near_copies():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(40, 5)).repeat(25, axis=0) + 0.001 * rng.normal(size=(1000, 5))
    assert list(ms.load_datasets((features, np.arange(1000) % 2))[0].groups) == list(np.arange(1000) // 25)


def test_rows_in_time_stop_with_commands_that_work(cli):
    code, _, err = cli("run", CASES / "rows_in_time.csv", "-m", "knn(n_neighbors=1)")
    by_time, freely = (shlex.split(line)[1:] for line in err.splitlines() if line.strip().startswith("mccstats run"))
    assert (code, by_time[-2:], freely[-2:]) == (2, ["--time", "timestamp"], ["--groups", "none"])
    assert (cli(*by_time)[0], cli(*freely, "-o", "free.csv")[0]) == (0, 0)
    assert pd.read_csv("results.csv")["mcc"].mean() < 0.3 < 0.7 < pd.read_csv("free.csv")["mcc"].mean()


@pytest.mark.parametrize(
    ("name", "values"), [("frame", np.arange(600)), ("t", np.arange(600) / 50), ("time", np.arange(600) ** 1.5)]
)
def test_a_clock_in_numbers_is_found(name, values):
    table = pd.read_csv(CASES / "rows_in_time.csv").drop(columns="timestamp").assign(**{name: values})
    with pytest.raises(ms.InputError, match=f"--time {name}") as stop:
        ms.load_datasets(table)
    assert pickle.loads(pickle.dumps(stop.value)).readings == [{"time": name}, {"groups": "none"}]


def test_a_users_splits_are_questioned_only_if_they_ignore_the_time():
    assert len(ms.run(CASES / "rows_in_time.csv", "tree", cv=TimeSeriesSplit(3), progress=False).frame) == 3
    with pytest.raises(ms.InputError, match="--time timestamp"):
        ms.run(CASES / "rows_in_time.csv", "tree", cv=KFold(3), progress=False)


def test_a_declared_input_is_a_feature_and_is_not_asked_about(save):
    table = subjects(0.4, make=SUBJECT)
    attributes = "".join(f"@attribute {column} real\n" for column in table)
    rows = "@data\n" + table.to_csv(header=False, index=False)
    with pytest.raises(ms.InputError, match="--groups make"):
        ms.load_datasets(save(f"@relation r\n{attributes}{rows}", "d.dat"))
    inputs = f"@inputs {', '.join(table.columns[:-1])}\n"
    assert "make" in ms.load_datasets(save(f"@relation r\n{attributes}{inputs}{rows}", "d.dat"))[0].features


def test_ten_subjects_in_two_classes_are_enough_to_be_noticed():
    rng, firm = np.random.default_rng(0), np.arange(200) // 20
    features = rng.normal(size=(10, 5))[firm] + 0.5 * rng.normal(size=(200, 5))
    with pytest.raises(ms.InputError, match="--groups firm"):
        ms.load_datasets(pd.DataFrame(features).assign(firm=firm, label=firm < 5))
