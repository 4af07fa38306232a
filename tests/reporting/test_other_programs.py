"""The files in Firefox and LibreOffice. The saved CSV needs a browser too, and is in test_browser.py."""

import shutil
import subprocess

import openpyxl
import pytest
from helpers import ODD_NAMES, make_results
from office import converted, needs_libreoffice
from PIL import Image
from pypdf import PdfReader

import mccstats as ms

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
NO_NETWORK = 'user_pref("network.dns.disabled", true);\nuser_pref("network.captive-portal-service.enabled", false);\n'
# Firefox only gives a picture here, so the page shows its state in colours.
SIGNALS = """
body:has(#pair .points path):has(.table .tools button):has(.back) .bar { background: #00ff00; }
.view[data-view="0"] .headline { background: #ff0000; }
.view[data-view="1"] .headline { background: #0000ff; }
"""


@pytest.fixture(scope="module")
def comparison():
    return ms.compare(make_results(8, ODD_NAMES, metrics=("mcc", "f1"), step=0.05))


@pytest.mark.skipif(not FIREFOX, reason="Firefox is not on the PATH")
def test_firefox_runs_the_script_and_shows_the_metric_in_the_address(comparison, save, tmp_path):
    ms.write_report(comparison, tmp_path / "report.html", template=save(SIGNALS, "look/custom.css").parent)
    profile, address = save(NO_NETWORK, "profile/user.js").parent, f"{(tmp_path / 'report.html').as_uri()}?metric=f1"
    flags = ["--headless", "--offline", "--no-remote", "--profile", profile, "--window-size=1280,800"]
    command = [FIREFOX, *flags, "--screenshot", tmp_path / "page.png", address]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    image = Image.open(tmp_path / "page.png").convert("RGB")
    colors = {color for _, color in image.getcolors(image.width * image.height)}
    assert colors & {(0, 255, 0), (255, 0, 0), (0, 0, 255)} == {(0, 255, 0), (0, 0, 255)}


@needs_libreoffice
def test_libreoffice_keeps_a_workbooks_names_and_numbers(comparison, tmp_path):
    ms.write_report(comparison, tmp_path / "report.xlsx")
    book = openpyxl.load_workbook(*converted([tmp_path / "report.xlsx"], "xlsx"))
    _, *rows = book["ranking"].values
    assert [row[0] for row in rows] == comparison.methods
    assert [row[1] for row in rows] == pytest.approx(list(comparison.ranking["mean"]))
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "e"]
    assert {cell.data_type for cell in book["ranking"]["A"]} == {"s"}


@needs_libreoffice
def test_libreoffice_prints_the_word_table(comparison, tmp_path):
    table = ms.paper_table(comparison, tmp_path / "table.docx", rows="datasets")
    (page,) = PdfReader(*converted([tmp_path / "table.docx"], "pdf")).pages
    text = "".join(page.extract_text().split())
    for words in (table.caption, *ODD_NAMES, *(f"{mean:.3f}" for mean in comparison.summary["mean"])):
        assert "".join(words.split()) in text
