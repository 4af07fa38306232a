"""The HTML report in headless Chromium."""

import shutil

import pytest
from helpers import make_results
from playwright.sync_api import sync_playwright

import mccstats as ms

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("browser") / "report.html"
    methods = ["A", "<script>alert(1)</script>", "a_very_long_name_" * 4]
    frame = make_results(12, methods, metrics=("mcc", "f1", "log_loss"))
    ms.write_report(frame.assign(mcc=frame["mcc"] - 0.6), path)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser, path.as_uri()
        browser.close()


@pytest.mark.parametrize("script", [True, False])
@pytest.mark.parametrize("width", [1280, 375])
def test_it_fits_fetches_nothing_and_switches_metrics(report, width, script):
    browser, address = report
    page = browser.new_page(viewport={"width": width, "height": 800}, java_script_enabled=script, offline=True)
    events = []
    for kind in ("request", "console", "pageerror", "dialog"):
        page.on(kind, lambda event: events.append(getattr(event, "url", event)))
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for name, label in (("Log loss", "log loss"), ("MCC", "MCC")):
        page.locator("label", has_text=name).click()
        assert f"Ranking by {label}" in page.locator(".view:visible").inner_text()
    assert bool(page.locator("th button").count()) == script
    assert events == [address]


def test_tables_sort(report):
    browser, address = report
    page = browser.new_page()
    page.goto(address)
    table = page.locator(".table", has_text="MCC on each dataset").first

    def means():
        return [float(text.split()[0].replace("−", "-")) for text in table.locator("td:nth-child(3)").all_inner_texts()]

    first = means()
    assert min(first) < 0 < max(first)
    for expected in (sorted(first), sorted(first, reverse=True), first):
        table.get_by_role("button").nth(2).click()
        assert means() == expected
