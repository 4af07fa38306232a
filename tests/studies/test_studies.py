import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, TABLE5, make_results
from pypdf import PdfReader

import mccstats as ms
from mccstats.studies import mcc_claims, oaerp, oaerp_examples, theory
from mccstats.studies.common import Pair


def first_page(path):
    return " ".join(PdfReader(path).pages[0].extract_text().split())


def test_the_mcc_study_runs_on_a_folder_replaces_old_files_and_resumes(cli, save, tmp_path):
    rng = np.random.default_rng(0)
    for name, rare in (("one", 12), ("two", 20)):
        y = np.arange(70) < rare
        save(
            pd.DataFrame({"x": rng.normal(2 * y), "z": rng.normal(size=70), "class": y}).to_csv(index=False),
            f"data/{name}.csv",
        )
    old = save("from a clone", "reports/mcc-study-quick.csv")
    args = "study", "mcc", "--quick", "--data", "data", "--jobs", 1
    assert cli(*args)[0] == 0
    results = old.read_bytes()
    assert len(ms.read_results(old).frame) == 2 * 7 * 3
    page = first_page(tmp_path / "reports" / "mcc-study-quick.pdf")
    assert "does not test the paper" in page
    assert "20 of 20 draws 20 of 20 draws holds" in page
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mccstats.studies.common.write_document", lambda *_: None)
        assert "Resuming after 42 finished fits" in cli(*args)[2]
    assert old.read_bytes() == results


def test_the_oaerp_study_runs(tmp_path):
    paths = ms.studies.oaerp_study(tmp_path, quick=True, jobs=1, progress=False)
    assert [path.name for path in paths] == [f"oaerp-study-quick.{kind}" for kind in ("csv", "html", "pdf")]
    assert "0.8464 against 0.8158" in first_page(paths[2])


def test_the_published_table_bears_out_its_own_means():
    fits = ms.read_results(
        TABLE5, rename={"MCC-bayes": "mcc-bayes", "MCC-classifier": "mcc-classifier", "SVM-imba": "svm-imba"}
    ).frame
    fits["fit_time"] = (
        fits["method"].map({method: seconds for method, (seconds, _) in mcc_claims.TABLE_8.items()}).astype(float)
    )

    def verdicts(fits):
        return [
            claim.verdict for claim in mcc_claims.claims(fits, ms.compare(fits), ms.compare(fits, metric="fit_time"))
        ]

    assert verdicts(fits) == [*["holds"] * 3, "not shown", "not shown", "holds", "not shown", "holds", "not shown"]
    worse = fits.assign(mcc=fits["mcc"] - 0.3 * (fits["method"] == "mcc-classifier"), fit_time=1.0)
    # The datasets of high imbalance have too few sources for a general verdict, and equal times give no interval.
    assert verdicts(worse) == ["holds", "differs", "holds", *["differs"] * 3, "not shown", "differs", "not shown"]


@pytest.mark.parametrize(("gain", "verdict"), [(0.04, "holds"), (-0.04, "differs")])
def test_the_oaerp_verdicts_follow_the_run(gain, verdict):
    fits = make_results(10, ["mcs-oaerp", "mcs-acc"], 5, 5, ("accuracy", "oaerp"), step=gain)
    compared = {metric: ms.compare(fits, metric=metric, reference="mcs-oaerp") for metric in ("accuracy", "oaerp")}
    assert {claim.verdict for claim in oaerp._claims(compared)} == {verdict}


def test_a_pair_is_turned_with_its_interval():
    c = ms.compare(make_results(10, ["a", "b"], 5, 5, ("accuracy",), step=0.04))
    ahead, behind = Pair.of(c, "a", "b"), Pair.of(c, "b", "a")
    assert ahead.words.startswith("better in general, p = ")
    assert behind.words.startswith("worse in general, p = ")
    assert (behind.estimate, behind.low, behind.high) == (-ahead.estimate, -ahead.high, -ahead.low)


def test_a_gain_on_too_few_datasets_for_a_general_claim_says_its_scope():
    fits = make_results(4, ["mcs-oaerp", "mcs-acc"], 5, 5, ("accuracy", "oaerp"), step=0.1)
    compared = {metric: ms.compare(fits, metric=metric, reference="mcs-oaerp") for metric in ("accuracy", "oaerp")}
    claim = next(oaerp._claims(compared))
    assert claim.verdict == "holds"
    assert claim.tested.startswith("better on these datasets")


def test_the_mcc_conclusions_follow_the_sources_and_not_the_count_of_datasets():
    fits = pd.read_csv(ROOT / "reports" / "mcc-study.csv").query("method in @mcc_claims.METHODS")

    def lead(**options):
        c, timed = (ms.compare(fits, metric=metric, **options) for metric in ("mcc", "fit_time"))
        return next(claim for claim in mcc_claims.claims(fits, c, timed) if "only a little" in claim.text)

    by_source, by_dataset = lead(), lead(independent=True)
    assert (by_source.verdict, by_dataset.verdict) == ("not shown", "holds")
    assert by_source.tested.startswith("undecided in general")
    assert by_source.measured == by_dataset.measured


def test_the_worked_examples():
    assert oaerp_examples.order("oaerp", oaerp_examples.BALANCED) == "F > E > D > C > B > A"
    assert oaerp_examples.order("accuracy", oaerp_examples.IMBALANCED) == "A = B = C = D = E = F"
    assert oaerp_examples.n_distinct("accuracy", 100, [5]) == (101, 6 * 96)


def test_theorem_1_fails_with_another_threshold(monkeypatch):
    assert theory.theorem_1(np.random.default_rng(5))[1][0].verdict == "holds"
    monkeypatch.setattr(theory, "delta_star", lambda *_: 0.5)
    assert theory.theorem_1(np.random.default_rng(5))[1][0].verdict == "differs"


@pytest.mark.parametrize("name", ["mcc", "oaerp"])
def test_the_committed_report_is_of_the_committed_results(name):
    digest = ms.read_results(ROOT / "reports" / f"{name}-study.csv").origins[0].sha256
    assert digest in "".join(
        page.extract_text() for page in PdfReader(ROOT / "reports" / f"{name}-study.pdf").pages[-2:]
    )
