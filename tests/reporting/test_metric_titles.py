"""The PDF and the workbook name their metric."""

import re

import pandas as pd
import pytest
from helpers import make_results
from pypdf import PdfReader

import mccstats as ms
from mccstats.comparison import analysis_of
from mccstats.display.table import Table, text_column
from mccstats.reporting.metric_titles import OF_NO_ONE_METRIC, with_metric
from mccstats.reporting.outline import SCREEN, Look, Outline


@pytest.fixture(scope="module")
def comparison():
    return ms.compare(make_results(6, ["kernel-mcc", "MCC net"], metrics=("mcc", "f1")))


@pytest.mark.parametrize(
    ("title", "added"),
    [("Ranks by MCC", ""), ("Pairs", " (MCC)"), ("Against kernel-mcc", " (MCC)"), ("Against MCC net", " (MCC)")],
)
def test_a_methods_name_does_not_name_the_metric(comparison, title, added):
    table = Table(title, [text_column("Method", ["A"])])
    assert with_metric(analysis_of(comparison), table, "MCC").title == title + added


def test_the_sections_of_no_one_metric_are_known_by_their_titles(comparison):
    assert set(OF_NO_ONE_METRIC) <= Outline(analysis_of(comparison), SCREEN, Look())._long().keys()


def test_the_pdfs_tables_name_the_metric(comparison, tmp_path):
    ms.write_report(comparison, tmp_path / "x.pdf")
    text = "\n".join(page.extract_text() for page in PdfReader(tmp_path / "x.pdf").pages)
    titles = re.findall(r"(?m)^T ?able \d+\. (.*)", text)
    assert [title for title in titles if "MCC" not in title] == [
        "Each method on each metric",
        "Input, options and versions",
    ]
    assert len(titles) > 3


def test_each_sheet_of_results_names_its_metric(comparison, tmp_path):
    ms.write_report(comparison, tmp_path / "x.xlsx")
    sheets = pd.read_excel(tmp_path / "x.xlsx", sheet_name=None, engine="openpyxl")
    assert [name for name, sheet in sheets.items() if "metric" not in sheet] == ["findings", "datasets"]
    assert (set(sheets["verdicts"]["metric"]), set(sheets["by_metric"]["metric"])) == ({"mcc"}, {"mcc", "f1"})
