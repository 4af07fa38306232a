"""A review's overview, and the cells that it shows."""

import pytest
from helpers import DATA
from pypdf import PdfReader

import mccstats as ms

PAPER = DATA / "cases/reviews/averages_and_bold.md"


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "review.md"
    ms.review(PAPER).write(path)
    return path.read_text(encoding="utf-8").split("\n## ")


def test_the_cells_include_the_papers_averages_and_gains(parts):
    assert "'Average' gives 86.7 for Fern" in parts[0]
    assert "| atoll | 67.2 | 78.5 | 65.1 |\n| Average | 74.3 | 86.7 | 71.5 |" in parts[2]
    assert "| Method | fjord | mesa | tundra | Avg. |" in parts[1]
    assert "| **0.66** | 0.72 |\n| Improvement | 0.05 | 0.07 | 0.09 |" in parts[1]


def test_wrong_bold_that_is_no_question_is_still_said(parts):
    lines = [line for line in parts[0].splitlines() if "some bold is not on the best score" in line]
    assert [line[:5] for line in lines] == ["| 3 |"]
    assert "The bold on mesa marks Heron (the worst score, 70.1), but Fern has 85.3." in parts[3]


def test_the_pdfs_overview_links_to_the_tables_that_it_has(tmp_path):
    ms.review(PAPER).write(tmp_path / "review.pdf")
    reader = PdfReader(tmp_path / "review.pdf")
    (link,) = (one.get_object() for one in reader.pages[0]["/Annots"])
    text = reader.pages[reader.get_destination_page_number(reader.named_destinations[link["/Dest"]])].extract_text()
    assert text.replace(" ", "").startswith("Table2")
    assert "Average 74.3 86.7 71.5" in text
