"""The HTML report in headless Chromium."""

import csv
import io
import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import make_results
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader

import mccstats as ms

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")

SCRIPT, LONG = "</script><script>alert(1)</script>", "a_very_long_name_" * 4
METHODS = ["A", SCRIPT, LONG, *"DEFGH"]  # best first by MCC, and so last by log loss


@pytest.fixture(scope="module")
def frame():
    frame = make_results(40, METHODS, folds=3, metrics=("mcc", "log_loss"), step=0.03)
    return frame.assign(mcc=frame["mcc"] - 0.6, dataset=frame["dataset"].replace("d0", "=1+1"))


@pytest.fixture(scope="module")
def report(frame, tmp_path_factory):
    path = tmp_path_factory.mktemp("browser") / "report.html"
    ms.write_report(frame, path)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser, path.as_uri()
        browser.close()


@pytest.fixture
def visit(report):
    """Opens the report offline. A test fails on any request, message, error or dialog."""
    (browser, address), events, pages = report, [], []

    def open_page(width=1280, **options):
        pages.append(page := browser.new_page(viewport={"width": width, "height": 800}, offline=True, **options))
        for kind in ("request", "console", "pageerror", "dialog"):
            page.on(kind, lambda event: events.append(getattr(event, "url", event)))
        page.goto(address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert [event for event in events if not str(event).startswith((address, "data:", "blob:"))] == []


def scores(page):
    return page.locator(".table:visible", has_text="on each dataset, mean").first


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


@pytest.mark.parametrize("script", [True, False])
def test_the_switch_changes_the_verdict_the_table_and_the_diagram(visit, script):
    page = visit(java_script_enabled=script)
    expect(page.get_by_label("Metric", exact=False).first).to_be_in_viewport()
    for key, label, first in (("log_loss", "log loss", "H"), ("mcc", "MCC", "A")):
        page.locator("#metric").select_option(key)
        view = page.locator(".front .view:visible")
        assert view.locator(".headline").inner_text().startswith(f"{first} ranks first on {label}")
        assert view.locator("td").first.inner_text() == first
        assert f"Ranks by {label}" in view.locator("[data-name=ranks]").inner_text()
        assert label.lower() in scores(page).locator(".caption").inner_text().lower()


def test_the_address_keeps_the_choices_made_by_keyboard(visit):
    page = visit()
    for key in ("Tab", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    page.locator("#method-b").select_option("G")
    page.reload()
    assert page.url.endswith("?metric=log_loss&b=G")
    expect(page.locator(".headline:visible")).to_contain_text("log loss")
    expect(page.locator("#pair .caption").first).to_have_text("A against G, on log loss")


def test_any_two_methods_side_by_side(visit, frame):
    page = visit()
    page.locator("#method-a").select_option("E")
    page.locator("#method-b").select_option(SCRIPT)
    rows = [row.split("\t") for row in page.locator("#pair tbody tr").all_inner_texts()]
    means = frame.groupby(["method", "dataset"])["mcc"].mean()
    gaps = {row[0]: float(row[3].replace("−", "-")) for row in rows}
    assert gaps == pytest.approx((means["E"] - means[SCRIPT]).to_dict(), abs=5.1e-4)
    counts = ms.win_tie_loss(frame).set_index(["method_a", "method_b", "test"]).loc[SCRIPT, "E", "corrected"]
    assert counts["wins"] > counts["losses"]
    expect(page.locator("#pair")).to_contain_text(
        f"of E are {counts[['losses', 'ties', 'wins']].astype(int).astype(str).str.cat(sep='/')}."
    )


def test_the_side_by_side_plot_and_its_counts_follow_the_means(visit, frame):
    page = visit()
    page.locator("#method-a").select_option("D")
    page.locator("#method-b").select_option("E")
    for metric, side, sign in (("mcc", "Above", 1), ("log_loss", "Below", -1)):
        page.locator("#metric").select_option(metric)
        means = frame.pivot_table(metric, "dataset", "method")
        points = page.locator("#pair .points path").evaluate_all(
            "all => all.map(one => [one.textContent.split(':')[0], one.getAttribute('d')])"
        )
        names = [name for name, _ in points]
        right, down = np.array([re.match(r"M(.+?) (.+?)m", path).groups() for _, path in points], dtype=float).T
        assert np.corrcoef(right, means["E"][names])[0, 1] == pytest.approx(1)
        assert np.corrcoef(down, means["D"][names])[0, 1] == pytest.approx(-1)
        assert page.locator("#pair text[transform]").text_content() == "D"
        ahead, text = (sign * (means["D"] - means["E"]) > 0).sum(), page.locator("#pair").inner_text()
        assert f"D has the better mean on {ahead} of 40 datasets, and E on {40 - ahead}." in text
        assert f"{side} the diagonal, D is better." in text
        assert page.locator("#pair td:nth-child(2).best").count() == ahead


def test_points_name_their_dataset(visit, frame):
    page = visit()
    means = frame.groupby(["method", "dataset"])["mcc"].mean()
    gaps, figure = means["A"] - means[SCRIPT], page.locator("figure[data-name=differences-2]:visible").last
    figure.locator(".picture:visible").focus()
    page.keyboard.press("ArrowRight")
    expect(figure.locator(".tip")).to_contain_text(f"{gaps.idxmin()}:")
    figure.locator(".points path:visible", has_text=f"{gaps.idxmax()}:").hover(force=True)
    expect(figure.locator(".tip")).to_contain_text(f"{gaps.idxmax()}: +")


def test_a_long_table_sorts_filters_keeps_its_headings_and_is_saved(visit, frame):
    page = visit()
    table, means = scores(page), frame[frame["method"] == "A"].groupby("dataset")["mcc"].mean()
    assert table.locator("th").count() == 2 + len(METHODS)
    assert means.round(3).duplicated().any()  # so the rounded text could not give the order

    def names():
        return table.locator("tbody:not(.sums) tr:visible td:first-child").all_inner_texts()

    first, rising = names(), list(means.sort_values().index)
    for expected in (rising, rising[::-1], first):
        table.get_by_role("button", name="Sort by A", exact=True).press("Enter")
        assert names() == expected
    table.locator("td", has_text="d39").scroll_into_view_if_needed()
    table.locator(".scroll").evaluate("box => box.scrollIntoView({block: 'center'})")
    expect(table.locator("th").first).to_be_in_viewport()
    expect(page.get_by_text("Contents")).to_be_in_viewport()
    table.get_by_role("searchbox").fill("=1")
    assert names() == ["=1+1"]
    head, row, *_ = csv.reader(io.StringIO(saved(page, table.get_by_text("Save CSV")).decode("utf-8-sig")))
    assert (head[:4], row[:2]) == (["Dataset", "IR", "A", SCRIPT], ["'=1+1", "1.50"])


def test_a_bound_sorts_beyond_the_number_that_it_names(visit):
    table, rising = scores(visit()), ["<0.001", "0.001", "0.002", "0.999", ">0.999"]
    cells = table.locator("tbody:not(.sums) td:nth-child(3)")
    cells.evaluate_all(
        "(all, texts) => all.forEach((one, i) => { delete one.dataset.v; one.textContent = texts[i] ?? ''; })",
        rising[::-1],
    )
    table.get_by_role("button", name="Sort by A", exact=True).press("Enter")
    assert cells.all_text_contents()[: len(rising)] == rising


def test_a_figure_is_saved(visit):
    page = visit()
    figure = page.locator("figure[data-name=ranks]:visible").first
    assert "A" in ElementTree.fromstring(saved(page, figure.get_by_text("Save SVG"))).itertext()
    image = Image.open(io.BytesIO(saved(page, figure.get_by_text("Save PNG"))))
    assert (image.width, image.convert("L").getextrema()[0] < 50) == (2008, True)


def test_on_a_phone_in_the_dark(visit):
    page = visit(390, color_scheme="dark")
    expect(page.locator(".front table:visible")).to_have_class(re.compile("cards"))
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    boxes = page.locator("figure svg:visible text").evaluate_all(
        "all => all.map(one => one.getBoundingClientRect().toJSON())"
    )
    assert 0 <= min(box["left"] for box in boxes) < max(box["right"] for box in boxes) <= 390
    sizes = "all => all.map(one => one.ownerSVGElement.getScreenCTM().a * parseFloat(getComputedStyle(one).fontSize))"
    assert min(page.locator("figure svg:visible text").evaluate_all(sizes)) >= 10
    cut = "all => all.filter(one => one.scrollWidth > one.clientWidth + 1).map(one => one.parentNode.innerText)"
    assert all("Scroll sideways" in text for text in page.locator(".scroll:visible").evaluate_all(cut))
    assert Image.open(io.BytesIO(page.screenshot())).convert("L").resize((1, 1)).getpixel((0, 0)) < 70


def test_in_print_the_headings_are_on_every_page(visit):
    pages = [page.extract_text() for page in PdfReader(io.BytesIO(visit().pdf(page_ranges="1-6"))).pages]
    assert "A ranks first" in pages[0]
    assert "Save" not in "".join(pages)
    continued = next(text for text in pages if "d39" in text)
    assert "=1+1" not in continued.partition("d39")[0]
    assert "Dataset" in continued.partition("d39")[0]
