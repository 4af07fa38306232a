"""The HTML report in headless Chromium."""

import csv
import io
import re
import shutil
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import DATA, make_results
from office import converted, needs_libreoffice
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader

import mccstats as ms
from mccstats.reporting.metric_titles import OF_NO_ONE_METRIC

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
    (browser, address), events, pages, opened = report, [], [], []

    def open_page(width=1280, path=None, **options):
        opened.append(path.as_uri() if path else address)
        pages.append(page := browser.new_page(viewport={"width": width, "height": 800}, offline=True, **options))
        for kind in ("request", "console", "pageerror", "dialog"):
            page.on(kind, lambda event: events.append(getattr(event, "url", event)))
        page.goto(opened[-1])
        return page

    yield open_page
    for page in pages:
        page.close()
    assert [event for event in events if not str(event).startswith((*opened, "data:", "blob:"))] == []


def scores(page):
    return page.locator(".table:visible", has_text="on each dataset, mean").first


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value


def saved(page, button):
    return downloaded(page, button).path().read_bytes()


def saved_table(page, table):
    return pd.read_csv(io.BytesIO(saved(page, table.get_by_text("Save CSV"))), index_col=0)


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
    expect(page.locator("summary")).to_be_in_viewport()
    table.get_by_role("searchbox").fill("=1")
    assert names() == ["=1+1"]
    head, row, *_ = csv.reader(io.StringIO(saved(page, table.get_by_text("Save CSV")).decode("utf-8-sig")))
    assert (head[:4], row[:2]) == (["Dataset", "IR", "A", "A: SD"], ["'=1+1", "1.50"])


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


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A report with caveats, hostile names, a reference, and a table short enough to become cards."""
    frame = make_results(12, ["kernel-mcc", "MCC", "=1+1", "@SUM(A1)"], metrics=("mcc", "f1"), step=0.01)
    frame = frame.assign(dataset=frame["dataset"].replace({"d2": '-2+3,"x"', "d3": "=2*21"})).drop(index=range(5, 10))
    path = tmp_path_factory.mktemp("small") / "small.html"
    ms.write_report(frame, path, reference="kernel-mcc")
    return frame, path


@pytest.mark.parametrize("width", [1280, 390])
def test_the_weightiest_caveat_is_on_the_first_screen_with_the_verdict(visit, small, width):
    page = visit(width, small[1])
    for metric, title in (("mcc", ""), ("f1", " (from the report on MCC)")):
        page.locator("#metric").select_option(metric)
        box = page.locator(".front .limits:visible")
        expect(box.locator("h3")).to_have_text(f"Before you rely on this{title}")
        expect(box.locator("li").first).to_contain_text("Missing scores")
        for part in (page.locator(".headline:visible"), box.locator("li").first):
            expect(part).to_be_in_viewport(ratio=1)


def test_a_fault_and_the_verdict_share_a_phones_first_screen(visit, tmp_path):
    ms.write_report(DATA / "cases/wrong/gate_percent.csv", tmp_path / "fault.html")
    page = visit(390, tmp_path / "fault.html")
    for part in (".headline", ".fault"):
        expect(page.locator(f"{part}:visible").first).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("media", "script"), [("screen", True), ("screen", False), ("print", True)])
def test_each_table_and_figure_names_the_metric_that_is_chosen(visit, small, media, script):
    page, n_shown = visit(path=small[1], java_script_enabled=script), {}
    sections = page.locator("section")
    for title in OF_NO_ONE_METRIC:
        sections = sections.filter(has_not=page.locator("h2", has_text=title))
    for metric, label in (("mcc", "MCC"), ("f1", "F1")):
        page.emulate_media(media="screen")
        page.locator("#metric").select_option(metric)
        page.emulate_media(media=media)
        captions = sections.locator(".caption:visible").all_inner_texts()
        assert [text for text in captions if not re.search(rf"\({label}\)|(on|by|Mean) {label}|{label} on", text)] == []
        n_shown[metric] = len(captions)
    assert n_shown["mcc"] > n_shown["f1"] >= 4
    assert sections.locator(".passage:visible").count() == 0
    expect(page.get_by_text("Each method on each metric")).to_be_visible()


def test_a_folded_section_leads_back_to_the_main_metric(visit, small):
    page = visit(path=small[1])
    section = page.locator("section", has=page.locator("h2", has_text="Differences on each dataset"))
    section.locator(".table").first.evaluate("table => table.scrollIntoView()")
    expect(page.locator("nav [aria-current]")).to_contain_text("Differences on each dataset")
    page.locator("#metric").select_option("f1")
    expect(section.locator("h2")).to_be_in_viewport()
    section.get_by_role("button", name="Show MCC").click()
    expect(section.locator(".caption").first).to_be_in_viewport()
    assert (page.locator("#metric").input_value(), page.url.endswith("?metric=mcc")) == ("mcc", True)


def test_saved_files_name_their_metric(visit):
    page = visit()
    page.locator("#metric").select_option("log_loss")
    page.locator("#method-b").select_option(LONG)
    for part, kind in (("figure[data-name=bins]", "SVG"), ("#pair figure", "SVG"), ("#pair .table", "CSV")):
        file = downloaded(page, page.locator(f"{part}:visible").get_by_text(f"Save {kind}"))
        assert file.suggested_filename.endswith(f"log-loss.{kind.lower()}")
        if kind == "SVG":
            assert re.search(r"log loss\)?$", " ".join(ElementTree.parse(file.path()).getroot().itertext()))


def test_going_back_keeps_the_metric(visit, small):
    page = visit(1500, small[1])
    page.get_by_role("link", name="Dataset by dataset").click()
    page.locator("#metric").select_option("f1")
    page.go_back()
    expect(page).to_have_url(re.compile(r"html\?metric=f1$"))
    page.reload()
    expect(page.locator(".headline:visible")).to_contain_text("F1")


def test_the_filter_hides_cards_on_a_phone(visit, small):
    table = scores(visit(390, small[1]))
    expect(table.locator("table")).to_have_class(re.compile("cards"))
    table.get_by_role("searchbox").fill("d11")
    expect(table.get_by_role("status")).to_have_text("1 of 12 rows.")
    assert table.locator("tbody:not(.sums) tr:visible td:first-child").all_inner_texts() == ["d11"]


def test_the_counts_follow_the_filter_on_the_screen_and_in_the_file(visit, frame):
    page = visit()
    page.locator("#metric").select_option("log_loss")
    table, kept = scores(page), frame[frame["dataset"].str.startswith("d1")]
    of_all = table.locator(".sums").inner_text()
    table.get_by_role("searchbox").fill("d1")
    found = saved_table(page, table)
    counts = ms.win_tie_loss(kept, metric="log_loss", reference="H").set_index(["test", "method_b"])
    for test, name in (
        ("corrected", "Corrected t-test"),
        ("classic", "Classic t-test"),
        ("means", "By means, no test"),
    ):
        own = counts.loc[test, ["wins", "ties", "losses"]]
        for outcome in own:
            assert found.loc[f"{name}: {outcome} of H", own.index].tolist() == own[outcome].tolist()
        expect(table.locator(".sums tr", has_text=name)).to_contain_text("/".join(map(str, own.loc["G"])))
    means = kept[kept["method"] == "A"].groupby("dataset")["log_loss"].agg(["mean", "std"])
    assert found.loc[means.index, ["A", "A: SD"]].to_numpy() == pytest.approx(means.to_numpy(), abs=5.1e-4)
    assert set(found["A: mark"].dropna()) == {"▼"}
    table.get_by_role("searchbox").fill("")
    assert table.locator(".sums").inner_text() == of_all


def test_no_saved_table_mixes_numbers_with_signs(visit):
    texts = visit().locator("table").evaluate_all("all => all.map(asCsv)")
    tables = [pd.read_csv(io.StringIO(text)) for text in texts]
    worded = {
        cell for table in tables for _, column in table.select_dtypes(exclude="number").items() for cell in column
    }
    assert [
        cell for cell in worded if re.fullmatch(r"[-+−'<>\[\]()±%/▲▼.,\s]*\d[-+−\[\]()±%/▲▼.\d\s]*", str(cell))
    ] == []
    assert {"95% interval: low", "Wins/ties/losses: Corrected: wins", "Mean±SD: SD"} < set(tables[0])


def test_each_shape_of_cell_is_saved_as_numbers(visit):
    shapes = {
        "+0.199<i>▲</i>": {"": "0.199", "mark": '"▲"'},
        "[−1.5%, +2.0%]": {"low %": "-1.5", "high %": "2.0"},
        "[−∞, +0.2]": {"low": "-inf", "high": "0.2"},
        "&lt;0.0001": {"": "0.0001", "mark": '"<"'},
        "1,800": {"": "1800"},
        "3, 189": {"": "3", "second": "189"},
        "9 of 13": {"": "9", "out of": "13"},
        "0.7 (\u20072.50)": {"": "0.7", "in brackets": "2.50"},
        "0.7 ± –": {"": "0.7"},
        "−1.20e+09": {"": "-1.20e+09"},
        "–": {},
        "=1+1": {"": '"\'=1+1"'},
    }
    found = visit().evaluate("all => all.map(innerHTML => fieldsOf(make('td', { innerHTML })))", list(shapes))
    assert dict(zip(shapes, found, strict=True)) == shapes


@needs_libreoffice
def test_libreoffice_reads_a_saved_table_as_numbers_and_text(visit, small, tmp_path):
    frame, page = small[0], visit(path=small[1])
    downloaded(page, scores(page).get_by_text("Save CSV")).save_as(tmp_path / "scores.csv")
    (tmp_path / "unguarded.csv").write_text('"=1+1"')
    book, unguarded = converted(
        [tmp_path / "scores.csv", tmp_path / "unguarded.csv"], "xlsx", "--infilter=CSV:44,34,76"
    )
    assert openpyxl.load_workbook(unguarded).active["A1"].data_type == "f"
    sheet = openpyxl.load_workbook(book).active
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
    found = pd.read_excel(book, index_col=0, engine="openpyxl")
    means = frame[frame["method"] == "=1+1"].groupby("dataset")["mcc"].mean()
    for name in ("=2*21", '-2+3,"x"'):
        assert found.loc[f"'{name}", "'=1+1"] == pytest.approx(means[name], abs=5.1e-4)


def test_side_by_side_has_the_verdict_the_interval_and_a_key(visit, frame):
    page = visit()
    page.locator("#method-a").select_option("E")
    page.locator("#method-b").select_option("D")
    for metric, winner, loser in (("mcc", "D", "E"), ("log_loss", "E", "D")):
        page.locator("#metric").select_option(metric)
        row = ms.compare(frame, metric=metric).verdicts.set_index(["method_a", "method_b"]).loc[winner, loser]
        verdict = page.locator("#pair p").first.inner_text()
        assert f"{winner} is better than {loser}" in verdict
        ends = [float(end) for end in re.search(r"interval ([\d.]+)%? to ([\d.]+)", verdict).groups()]
        if metric == "mcc":  # log loss is told in percent
            assert ends == pytest.approx([row["conf_low"], row["conf_high"]], abs=5.1e-5)
    assert page.locator("#pair .legend text").all_text_contents() == ["win", "loss", "tie"]
    colors = page.locator("#pair .legend path").evaluate_all("all => all.map(one => one.getAttribute('fill'))")
    for color, words in zip(colors, ["▲ win", "▼ loss", "tie"], strict=True):
        assert (
            page.locator(f"#pair .points [fill='{color}']").count()
            == page.locator(f"#pair td:text-is('{words}')").count()
        )


def test_a_pair_that_was_not_tested_gets_no_verdict(visit, small):
    page = visit(path=small[1])
    page.locator("#method-a").select_option("=1+1")
    page.locator("#method-b").select_option("MCC")
    expect(page.locator("#pair p").first).to_have_text(
        "Verdict on MCC. This report has no test of the pair over all datasets."
    )


def test_the_top_bar_by_keyboard_and_pointer(visit, small):
    page = visit(path=small[1])
    menu, summary = page.locator("nav"), page.locator("summary")
    page.locator("#section-4").get_by_role("button", name="Back to the contents").press("Enter")
    expect(menu.locator("[href='#section-4']")).to_be_focused()
    place = page.evaluate("scrollY")
    page.keyboard.press("Escape")
    expect(summary).to_be_focused()
    expect(menu).to_be_hidden()
    for key in ("Tab", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    expect(menu).to_be_visible()
    assert page.evaluate("scrollY") == place > 0
    page.mouse.click(1270, 400)
    expect(menu).to_be_hidden()
    summary.press("Enter")
    menu.locator("a").last.press("Tab")
    expect(page.locator("#metric")).to_be_focused()
    expect(menu).to_be_hidden()
    summary.click()
    menu.locator("[href='#section-3']").click()
    expect(menu).to_be_hidden()
    assert 0 < page.locator("#section-3 h2").bounding_box()["y"] - page.locator(".bar").bounding_box()["height"] < 60


def test_a_review_links_to_its_tables_and_copies_its_questions(visit, tmp_path):
    review = ms.review(DATA / "cases/reviews/averages_and_bold.md")
    review.write(tmp_path / "review.html")
    page = visit(390, tmp_path / "review.html", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy the questions").click()
    expect(page.locator(".questions")).to_contain_text("Copied.")
    assert len(review.questions) > 1
    assert page.evaluate("navigator.clipboard.readText()") == "\n\n".join(review.questions)
    page.evaluate("Object.defineProperty(navigator, 'clipboard', {})")  # as on a page served without TLS
    page.get_by_role("button", name="Copy the questions").click()
    assert page.evaluate("getSelection().toString()").split() == " ".join(review.questions).split()
    page.locator(".front table").get_by_role("link", name="2").click()
    section = page.locator("section:target")
    expect(section.get_by_role("heading", name="Table 2")).to_be_in_viewport()
    assert section.locator("tbody tr").last.locator("td").all_text_contents() == ["Average", "74.3", "86.7", "71.5"]
    expect(page.locator(".front tbody tr").last).to_contain_text("some bold is not on the best score")
