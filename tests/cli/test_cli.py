import json
import os
import subprocess
import sys

import pytest
from helpers import TABLE5, make_results
from pypdf import PdfReader

import mccstats as ms
from mccstats.reporting.formats.typesetter import pango_install_line


def test_report_writes_html_and_pdf_by_default(cli, tmp_path):
    code, out, _ = cli("report", TABLE5)
    assert code == 0
    assert "No method is shown to be better" in out
    assert sorted(path.name for path in (tmp_path / "reports").iterdir()) == ["table5-mcc.html", "table5-mcc.pdf"]


def test_flags_reach_the_comparison(cli, save, tmp_path):
    path = save(make_results(metrics=["mcc", "f1"]).to_csv(index=False))
    flags = ["--metric", "F1", "--reference", "B", "--alpha", "0.1", "--ir-bins", "1,9", "--design", "fixed-split"]
    assert cli("report", path, "-o", "r.json", "--exclude", "C", *flags)[0] == 0
    content = json.loads((tmp_path / "r.json").read_bytes())
    assert [content[key] for key in ("metric", "reference", "alpha")] == ["f1", "B", 0.1]
    assert {row["ir_low"] for row in content["by_imbalance"]} == {1, 9}
    assert (content["design"]["kind"], len(content["ranking"])) == ("fixed-split", 2)


def test_compare_prints_the_findings_and_how_the_file_was_read(cli):
    code, out, _ = cli("compare", TABLE5)
    assert code == 0
    assert all(
        words in " ".join(out.split()) for words in ("from only 15 sources", "Wide table", "MCC (higher is better)")
    )


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["report", "nowhere.csv"], "Cannot read nowhere.csv"),
        (["report", TABLE5, "-o", "r.docx"], "the extension picks the format"),
        (["compare", TABLE5, "--reference", "svm"], "SVM-imba"),
    ],
)
def test_refusals_exit_with_2(cli, tmp_path, args, message):
    code, _, err = cli(*args)
    assert (code, list(tmp_path.iterdir())) == (2, [])
    assert message in err


def test_an_input_is_never_overwritten(cli, save, tmp_path):
    path = save(TABLE5.read_bytes())
    (tmp_path / "link.html").symlink_to(path)
    code, _, err = cli("report", path, "-o", "link.html")
    assert (code, path.read_bytes()) == (2, TABLE5.read_bytes())
    assert "is an input" in err


def test_a_failed_write_keeps_the_old_report(cli, save, tmp_path, monkeypatch):
    old = save("old", "r.json")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    code, _, err = cli("report", TABLE5, "-o", old)
    assert (code, old.read_text(), list(tmp_path.iterdir())) == (1, "old", [old])
    assert "No space left" in err


def test_without_pango_the_html_is_still_written(save, tmp_path):
    save("raise OSError(\"cannot load library 'libpango-1.0-0'\")", "broken/weasyprint.py")
    command = [sys.executable, "-m", "mccstats", "report", TABLE5, "-o", tmp_path / "r.pdf", "-o", tmp_path / "r.html"]
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": f"{tmp_path}/broken"}
    )
    assert (done.returncode, [path.name for path in tmp_path.glob("r.*")]) == (1, ["r.html"])
    assert pango_install_line() in done.stderr
    assert "Traceback" not in done.stderr


def test_a_second_process_sets_the_same_pdf(cli, tmp_path):
    modules = loaded_by("report", TABLE5, "-o", tmp_path / "second.pdf")
    assert ("weasyprint" in modules) == (os.cpu_count() == 1)
    ms.write_report(TABLE5, tmp_path / "own.pdf")
    second, own = ([page.extract_text() for page in PdfReader(name).pages] for name in ("second.pdf", "own.pdf"))
    assert second == own


def test_full_and_width_reach_the_files(cli, save, tmp_path):
    path = save(make_results(3, "AB").to_csv(index=False))
    assert cli("report", path, "--full", "--width", "3.3", "-o", "r.pdf", "-o", "r.svg", "--figures", "f")[0] == 0
    assert "Pairs of methods" in " ".join(page.extract_text() for page in PdfReader("r.pdf").pages)
    assert 'width="237.6pt"' in (tmp_path / "r.svg").read_text(encoding="utf-8")
    assert PdfReader("f/ranks.pdf").pages[0].mediabox.width == pytest.approx(3.3 * 72)
    assert "in inches" in cli("report", path, "--width", "84", "-o", "r.svg")[2]


@pytest.mark.parametrize(
    ("system", "release", "line"),
    [("Darwin", {"ID": ""}, "brew install"), ("Linux", {"ID": "ubuntu", "ID_LIKE": "debian"}, "apt install")],
)
def test_the_install_line_fits_the_system(monkeypatch, system, release, line):
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr("platform.freedesktop_os_release", lambda: release)
    assert line in pango_install_line()


def loaded_by(*args, **options):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "mccstats", *args], capture_output=True, text=True, **options
    )
    assert result.returncode == 0
    return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}


def test_only_what_a_call_needs_is_imported(tmp_path):
    assert not loaded_by("report", "--help") & {"numpy", "pandas", "matplotlib"}
    modules = loaded_by("report", TABLE5, "-o", tmp_path / "r.html")
    assert "pandas" in modules
    assert not modules & {"sklearn", "weasyprint", "matplotlib", "scipy.stats", "statsmodels"}


def test_the_hash_seed_changes_nothing(tmp_path):
    for seed in "12":
        loaded_by("report", TABLE5, "-o", tmp_path / f"{seed}.json", env=os.environ | {"PYTHONHASHSEED": seed})
    assert (tmp_path / "1.json").read_bytes() == (tmp_path / "2.json").read_bytes()
