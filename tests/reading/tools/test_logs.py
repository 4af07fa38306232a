"""The logs of lm-evaluation-harness, Inspect and MTEB. The expected figures are those that the tools printed."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import mccstats as ms

DATA = Path(__file__).parents[2] / "data" / "tools"
LM_EVAL = {
    ("sums", "demo/model-1"): (0.5833, 0.1486),
    ("products", "demo/model-1"): (0.5, 0.1508),
    ("differences", "demo/model-1"): (0, 0),
    ("sums", "demo/model-2"): (0.3333, 0.1421),
    ("products", "demo/model-2"): (0.3333, 0.1421),
    ("differences", "demo/model-2"): (0, 0),
}
INSPECT = {
    ("sums", "mockllm/keen"): (0.7, 0.153),
    ("products", "mockllm/keen"): (1, 0),
    ("sums", "mockllm/lazy"): (0.3, 0.153),
    ("products", "mockllm/lazy"): (0.4, 0.1),
}


def scores_and_errors(results, metric):
    """From the items if the results have them, and else as stated."""
    found = {}
    for rows in results.test_sets:
        for method, (run,) in rows.runs.items():
            found[rows.dataset, method] = (run.item_scores[metric].mean(), stats.sem(run.item_scores[metric]))
    stated = results.frame.set_index(["dataset", "method"])
    found = found or {key: (row[metric], row[f"{metric}_se"]) for key, row in stated.iterrows()}
    return {key: approx(pair, abs=5e-4) for key, pair in found.items()}


@pytest.fixture
def logs(tmp_path):
    return shutil.copytree(DATA, tmp_path / "logs")


def edit(path, change, to=None):
    log = json.loads(path.read_text())
    change(log)
    (to or path).write_text(json.dumps(log))


def one(folder, pattern):
    return min(folder.glob(pattern))


@pytest.mark.parametrize(("pattern", "by_item"), [("lm_eval", 3), ("*/*/results*", 0), ("*/*/samples*", 3)])
def test_lm_eval_has_the_printed_scores_and_no_group(pattern, by_item):
    results = ms.read_results(sorted(DATA.glob(pattern)))
    assert scores_and_errors(results, "acc") == LM_EVAL
    assert set(results.metrics) == {"acc", "acc_norm", "exact_match,lenient"}
    assert len(results.test_sets) == by_item


def test_the_command_says_what_it_did_with_the_logs(cli):
    code, out, error = cli("compare", str(DATA / "lm_eval"))
    assert code == 0
    assert "Groups are left out, and their subtasks used: arithmetic_quiz." in out + error
    assert "counts as acc on differences" in out + error


def test_a_dict_names_the_methods():
    folders = dict(zip("AB", sorted((DATA / "lm_eval").iterdir()), strict=True))
    assert ms.read_results(folders).methods == ["A", "B"]


@pytest.mark.parametrize("kept", [0, 11])
def test_missing_samples_leave_the_standard_errors(logs, kept):
    path = one(logs, "lm_eval/*/samples_sums*")
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:kept]))
    if not kept:
        path.unlink()
    results = ms.read_results(logs / "lm_eval")
    assert not results.test_sets
    assert scores_and_errors(results, "acc") == LM_EVAL
    assert any("Scores by item are not used" in note and "'sums'" in note for note in results.notes)


def rerun(logs, change):
    """Read the results files, with a changed copy of the first model's."""
    path = one(logs, "lm_eval/*1/results*")
    edit(path, change, path.with_name("results_0.json"))
    return ms.read_results(sorted(logs.glob("lm_eval/*/results*")))


def test_the_latest_of_two_like_runs_counts(logs):
    def later(log):
        log["date"] += 1
        log["results"]["sums"]["acc,none"] = 0.25

    results = rerun(logs, later)
    assert results.frame.set_index(["dataset", "method"])["acc"]["sums", "demo/model-1"] == 0.25
    assert "Only the latest" in results.warnings[0]


def test_checkpoints_are_methods_and_no_key_is_shown(logs):
    results = rerun(logs, lambda log: log["config"]["model_args"].update(revision="step9", api_key="hush"))
    assert set(results.methods) == {"demo/model-1", "demo/model-1 (revision=step9)", "demo/model-2"}


def test_seeds_are_repeats(logs):
    frame = rerun(logs, lambda log: log["config"].update(fewshot_seed=7)).frame
    assert set(frame.loc[frame["method"] == "demo/model-1", "repeat"]) == {"1", "7"}


def test_models_with_other_shots_get_a_warning(logs):
    edit(one(logs, "lm_eval/*1/results*"), lambda log: log["n-shot"].update(sums=5))
    assert ms.read_results(logs / "lm_eval").warnings == ("The runs differ in their shots on 'sums'.",)


def test_lm_eval_before_filters(save):
    log = {"results": {"quiz": {"acc": 0.5, "acc_stderr": 0.1}}, "versions": {"quiz": 0}}
    paths = [save(json.dumps(log | {"config": {"model_args": f"pretrained={m},x=1"}}), f"{m}1.json") for m in "AB"]
    assert scores_and_errors(ms.read_results(paths), "acc") == {("quiz", "A"): (0.5, 0.1), ("quiz", "B"): (0.5, 0.1)}


@pytest.mark.parametrize("name", ["inspect", "evals_df.csv"])
def test_inspect_has_the_printed_scores(name):
    results = ms.read_results(DATA / name)
    assert scores_and_errors(results, "accuracy") == INSPECT
    assert set(results.metrics) <= {"accuracy", "includes_accuracy"}
    assert bool(results.test_sets) == (name == "inspect")


def test_evals_df_under_other_letter_case():
    table = pd.read_csv(DATA / "evals_df.csv").rename(columns=str.upper)
    assert scores_and_errors(ms.read_results(table), "accuracy") == INSPECT


def test_a_clustered_error_is_kept_in_place_of_the_items(logs):
    paths = sorted(logs.glob("inspect/*.json"))
    assert ms.read_results(paths).test_sets
    edit(paths[1], lambda log: log["results"]["scores"][0]["metrics"]["stderr"].update(value=0.2))
    assert scores_and_errors(ms.read_results(paths), "accuracy")["products", "mockllm/lazy"] == (0.4, 0.2)


def test_an_unfinished_run_is_named(logs):
    paths = sorted(logs.glob("inspect/*.json"))
    edit(paths[0], lambda log: log.update(status="error"), logs / "failed.json")
    assert "failed.json" in ms.read_results([*paths, logs / "failed.json"]).warnings[0]
    with pytest.raises(ms.InputError, match="no run of Inspect in it has a score"):
        ms.read_results(logs / "failed.json")


def test_a_failed_run_in_evals_df_gives_way_to_its_retry():
    table = pd.read_csv(DATA / "evals_df.csv")
    failed = table[:1].assign(status="error", score_headline_value=None, score_headline_metric=None)
    assert scores_and_errors(ms.read_results(pd.concat([failed, table], ignore_index=True)), "accuracy") == INSPECT


@pytest.mark.parametrize("pattern", ["inspect/*.eval", "inspect/*.json", "lm_eval/*/results*", "lm_eval/*/samples*"])
def test_a_log_that_was_cut_short_is_named(logs, pattern):
    path = one(logs, pattern)
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(ms.InputError, match=path.name):
        ms.read_results(path.parent)


def write_mteb(folder, task, **splits):
    scores = {
        split: [{"main_score": score, "f1": 0.1, "hf_subset": f"s{i}"} for i, score in enumerate(own)]
        for split, own in splits.items()
    }
    folder.mkdir(parents=True, exist_ok=True)
    log = {"dataset_revision": "0", "task_name": task, "mteb_version": "1.38.0", "scores": scores}
    (folder / f"{task}.json").write_text(json.dumps(log))
    (folder / "model_meta.json").write_text(json.dumps({"name": "x", "revision": "0", "release_date": None}))


@pytest.mark.parametrize("revision", ["", "no_revision_available", "ab" * 20])
def test_mteb_averages_the_subsets_of_the_test_split(tmp_path, revision):
    for model, gain in (("org__a", 0), ("org__b", 0.1)):
        write_mteb(tmp_path / model / revision, "Tweets", validation=[0.9], test=[0.2 + gain, 0.4 + gain])
        write_mteb(tmp_path / model / revision, "Search", dev=[0.5 + gain])
    comparison = ms.compare(tmp_path)
    assert dict(zip(comparison.methods, comparison.ranking["mean"], strict=True)) == approx(
        {"org/b": 0.5, "org/a": 0.4}
    )
    assert (comparison.metric.higher_is_better, comparison.metric.assumed) == (True, False)


def test_mteb_warns_of_other_subsets_and_refuses_its_old_format(tmp_path):
    write_mteb(tmp_path / "a", "Tweets", test=[0.2, 0.4])
    write_mteb(tmp_path / "b", "Tweets", test=[0.2])
    assert ms.read_results(tmp_path).warnings == ("The runs differ in their subsets on 'Tweets'.",)
    old = {"dataset_revision": "0", "mteb_dataset_name": "Old", "mteb_version": "1.0.1", "test": {"map": 0.5}}
    (tmp_path / "a" / "Old.json").write_text(json.dumps(old))
    with pytest.raises(ms.InputError, match=r"Old\.json.*before its version 1\.11"):
        ms.read_results(tmp_path)
