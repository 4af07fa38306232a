"""The review of a whole paper, by the words that a referee sees."""

import re
import shlex
from dataclasses import replace

import pytest
from helpers import make_results, wide

import mccstats as ms
from mccstats.comparison import analysis_of
from mccstats.paper_review import own_method, tables
from mccstats.paper_review.doubts import doubt_about
from mccstats.paper_review.outline import command_text
from mccstats.sheets.printed import PrintedTable

SIZES = """Table 1: Statistics of the datasets.

| Dataset | Samples | Features |
|---|---|---|
| fjord | 768 | 8 |
| mesa | 214 | 9 |
| tundra | 1484 | 8 |
"""
RESULTS = """Table 2: Accuracy of each method. The best is in bold.

| Dataset | Heron | Fern (ours) | Otter |
|---|---|---|---|
| fjord | 76.9 | **89.5** | 85.0 |
| mesa | **70.7** | 85.2 | 74.7 |
| tundra | 82.5 | **85.5** | 61.1 |
| delta | 67.2 | **78.5** | 65.1 |
| atoll | 70.6 | **72.0** | 63.0 |
| steppe | 60.4 | 64.3 | **81.5** |
| dune | 71.3 | **77.7** | 70.2 |
"""
SECOND = """Table 3: F1 of each method.

| Dataset | Fern | Lynx |
|---|---|---|
| fjord | 0.71 ± 0.04 | 0.70 ± 0.03 |
| mesa | 0.65 ± 0.05 | 0.62 ± 0.02 |
| tundra | 0.58 ± 0.02 | 0.66 ± 0.02 |
"""
UNCLEAR = """Table 4: Results.

| | K1 | K2 | K3 |
|---|---|---|---|
| Q1 | 71.5 | 74.2 | 72.9 |
| Q2 | 74.1 | 71.8 | 73.0 |
| Q3 | 72.6 | 73.3 | 74.4 |
"""
PLACES = ["fjord", "mesa", "tundra", "atoll"]


@pytest.fixture
def paper(save):
    return save("\n\nSome prose.\n\n".join(["# A paper", SIZES, RESULTS, SECOND, UNCLEAR]), "paper.md")


def test_each_table_gets_a_verdict_or_a_reason(paper):
    review = ms.review(paper)
    assert [(bool(t.comparison), t.unsure) for t in review.tables] == [
        (False, False),
        (True, False),
        (True, False),
        (False, True),
    ]
    assert review.headline == (
        "We checked 2 tables of results and found a fault in Table 2, with a query on Table 3. "
        "We are not sure how to read 1 more."
    )
    # Fern is ahead of Heron on all 7 datasets: p = 2/2⁷, doubled for two pairs.
    verdicts = review.tables[1].comparison.verdicts.set_index("method_b")
    assert (verdicts["p_adjusted"]["Heron"], verdicts["outcome"]["Otter"]) == (pytest.approx(4 / 128), "tie")


def test_the_questions_quote_the_table_and_put_faults_first(paper):
    first, *rest = ms.review(paper).questions
    assert first == (
        "1. Table 2: The bold on mesa marks Heron (the worst score, 70.7), but Fern (ours) has 85.2. "
        "Could you check the bold against the caption?"
    )
    assert [question.split(".")[0] for question in rest] == ["2", "3", "4", "5"]
    assert "the proposed method from Otter (Table 2), or from Lynx (Table 3)" in rest[0]
    assert "Fern leads Lynx on fjord by 0.01, with a spread of ± 0.04" in rest[1]
    assert rest[2].startswith("4. Table 2 gives scores without a spread.")
    assert rest[3].startswith("5. Could the caption of Table 3 state the number of runs")
    assert not [question for question in rest if "--" in question or not question.endswith("?")]


def test_a_reference_need_not_be_in_every_table(paper):
    def references(**options):
        return [table.analysis.reference for table in ms.review(paper, **options).tables if table.comparison]

    assert references() == ["Fern (ours)", "Fern"]
    assert references(reference="lynx") == ["Fern (ours)", "Lynx"]
    assert references(reference=["Otter", "Lynx"]) == ["Otter", "Lynx"]
    with pytest.raises(ms.InputError, match="Did you mean 'Lynx'"):
        references(reference="Linx")
    with pytest.raises(ms.InputError, match="--alpha"):
        references(alpha=5)


@pytest.mark.parametrize(
    ("methods", "caption", "own"),
    [
        (["SVM", "Ours"], "", "Ours"),
        (["SVM", "Proposed method"], "", "Proposed method"),
        (["GCN (this paper)", "GCN (rand. splits)"], "", "GCN (this paper)"),
        (["Ours w/o attention", "Ours", "SVM"], "", "Ours"),
        (["Fern-S (ours)", "Fern-L (ours)"], "", None),
        (["Proposed in [3]", "Tours", "24 hours"], "", None),
        (["SVM", "Fern", "Fern+"], "The proposed Fern against SVM.", "Fern"),
        (["SVM", "Fern"], "Unlike our method, SVM needs labels.", None),
    ],
)
def test_the_papers_own_method(methods, caption, own):
    assert own_method.plainest(own_method.marked(methods, caption)) == own


def test_markdown_has_page_one_then_each_table(paper, tmp_path):
    ms.review(paper).write(tmp_path / "review.md")
    front, *sections = (tmp_path / "review.md").read_text(encoding="utf-8").split("\n## ")
    assert re.search(r"\| 2 \| .*Fern.* \| Fault: a bold score is not the best\. \|", front)
    assert re.search(r"\| 4 \| No verdict\. \w.*\. To test it, pick one of the . commands in its section\. \|", front)
    assert "\n1. Table 2: The bold" in front
    assert "not adjusted across tables" in front
    assert [section.splitlines()[0] for section in sections][:3] == ["Table 2", "Table 3", "Table 4"]
    assert "| fjord | 76.9 | **89.5** | 85.0 |\n| mesa | **70.7** | 85.2 | 74.7 |" in sections[0]
    assert "| tundra | 0.58 ± 0.02 | 0.66 ± 0.02 |" in sections[1]


def test_each_offered_reading_works(paper, cli):
    unsure = ms.review(paper).tables[3]
    assert len(unsure.readings) > 1
    for reading in unsure.readings:
        assert cli("compare", paper, "--table", "4", *reading.flags)[0] == 0


def test_the_command_writes_beside_reports_and_never_over_the_paper(paper, cli, tmp_path):
    pypdf = pytest.importorskip("pypdf")
    code, out, _ = cli("review", paper)
    assert (code, "found a fault in Table 2" in out) == (0, True)
    assert "Table 1." not in re.sub(
        r"checked: Table 1\.|<li>Table 1", "", (tmp_path / "reports/paper-review.html").read_text("utf-8")
    )
    first, second, *_ = (" ".join(p.extract_text().split()) for p in pypdf.PdfReader("reports/paper-review.pdf").pages)
    assert "5. Could the caption" in first
    assert "not adjusted across tables" in first
    assert second.startswith("Table 2")
    before = paper.read_bytes()
    assert "will not be overwritten" in cli("review", paper, "-o", paper)[2]
    assert "is written as .pdf, .html or .md" in cli("review", paper, "-o", "x.json")[2]
    assert paper.read_bytes() == before


def test_page_one_stays_one_page_for_a_thesis(save, tmp_path):
    pypdf = pytest.importorskip("pypdf")
    thesis = save("\n\n".join(RESULTS.replace("Table 2", f"Table {n}") for n in range(1, 13)), "thesis.md")
    review = ms.review(thesis)
    review.write(tmp_path / "review.pdf")
    pages = [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(tmp_path / "review.pdf").pages]
    assert "not adjusted across tables" in pages[0]
    assert pages[1].startswith("Further questions")
    assert f"{len(review.questions)}. Tables 1, 2" in " ".join(pages)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("Accuracy of each method", "Error rate", "mostly marks the highest error rate"),
        (" | 7", " | 17", "lies outside"),
    ],
)
def test_a_reading_that_its_checks_speak_against_gets_no_verdict(save, old, new, reason):
    review = ms.review(save(RESULTS.replace(old, new), "paper.md"))
    assert (review.tables[0].unsure, reason in review.tables[0].reason, review.questions) == (True, True, [])


def test_a_table_of_ranks_holds_no_results(save):
    review = ms.review(save(RESULTS.replace("Accuracy of each method", "Average ranks by accuracy"), "paper.md"))
    assert ("speaks of 'ranks'" in review.tables[0].reason, review.questions) == (True, [])


def test_datasets_that_may_be_metrics_and_folds_that_may_be_classes():
    def doubt(frame, caption="F1"):
        return doubt_about(analysis_of(ms.compare(frame, metric="f1")), PrintedTable("1", caption, None, (), ())) or ""

    frame = wide(SVM=[0.61, 0.85], kNN=[0.70, 0.92])
    assert not doubt(frame.assign(dataset=["AP News", "Reuters"]))
    assert "may be metrics" in doubt(frame.assign(dataset=["F1 at dusk", "F1 at dawn"]))
    folds = make_results(n_datasets=1, metrics=("f1",))
    assert "runs or folds" in doubt(folds, "F1 of each class")
    assert not doubt(folds, "F1 of each fold")


@pytest.mark.parametrize(("last", "is_ours"), [("71.5", True), ("73.5", False)])
def test_an_average_that_only_our_reading_breaks_is_not_held_against_the_paper(save, last, is_ours):
    (table,) = ms.find_tables(save(f"{RESULTS}| Average | 71.4 | 79.0 | {last} |\n".replace("*", ""), "paper.md"))
    one_row_lost = ms.compare(replace(table, rows=table.rows[:1] + table.rows[2:], lines=table.lines[1:]))
    assert "unsupported_summary" in set(one_row_lost.checks["kind"])
    assert ("lost or added" in (doubt_about(analysis_of(one_row_lost), table) or "")) == is_ours


def test_a_table_that_breaks_the_reader_does_not_stop_the_others(paper, monkeypatch):
    monkeypatch.setattr(tables, "read_results", lambda t: {}["x"] if t.number == "3" else ms.read_results(t))
    review = ms.review(paper)
    assert review.tables[1].comparison
    assert review.tables[2].reason.endswith("a bug of mccstats: KeyError('x').")


def test_an_unknown_metric_needs_a_sign_of_a_contest(save):
    unnamed = RESULTS.replace("Accuracy of each method. The best is in bold", "Savings").replace(" (ours)", "")
    assert ms.review(save(unnamed, "bold.md")).tables[0].comparison.metric.direction == "higher is better"
    assert ms.review(save(unnamed.replace("*", ""), "plain.md")).tables[0].unsure


def test_names_stay_text(save, tmp_path):
    review = ms.review(save(RESULTS.replace("Heron", r"\<img src=x\>"), "paper.md"))
    review.write([tmp_path / "review.html", tmp_path / "review.md"])
    assert "&lt;img src=x&gt;" in (page := (tmp_path / "review.html").read_text(encoding="utf-8"))
    assert "<img" not in page
    assert not re.search(r"(?<!\\)<img", (tmp_path / "review.md").read_text(encoding="utf-8"))


def test_a_paper_without_results_says_so(save, tmp_path):
    review = ms.review(save(SIZES, "paper.md"))
    review.write(tmp_path / "review.html")
    assert (review.headline.endswith("nothing was checked."), review.questions) == (True, [])


@pytest.mark.parametrize(
    ("caption", "found", "asked"),
    [
        ("The best among the compared methods is in bold", "a fault in", "against the caption?"),
        ("The best among the methods that use no labels is in bold", "no sure fault, but have a query on", "caption?"),
        ("Ten runs", "a fault in", "or say in the caption what it marks?"),
    ],
)
def test_wrong_bold_is_held_against_what_the_caption_says(save, caption, found, asked):
    review = ms.review(save(RESULTS.replace("The best is in bold", caption), "paper.md"))
    assert review.headline == f"We checked 1 table of results and found {found} Table 2."
    assert next(question for question in review.questions if "The bold" in question).endswith(asked)


def test_no_fault_is_not_the_whole_headline_while_there_are_questions(save):
    review = ms.review(save(RESULTS.replace("*", ""), "paper.md"))
    assert review.headline.endswith("found no fault, but have 2 questions for the authors.")


def close_contest(first, second, third="Lynx"):
    rows = [f"| {name} | 0.8{at}17 ± 0.02 | 0.8{at}03 ± 0.03 | 0.6{at}51 ± 0.01 |" for at, name in enumerate(PLACES)]
    return "\n".join(["Table 1: F1 over 10 runs.\n", f"| Dataset | {first} | {second} | {third} |", "|---" * 4, *rows])


@pytest.mark.parametrize(
    ("names", "is_asked"),
    [
        (["Fern-NCA-kNN", "Fern-NCA-SVM"], False),
        (["Fern (ours)", "Moss (ours)"], False),
        (["Fern (ours)", "Fern w/o attention"], False),
        (["SMOTE-X", "SMOTE"], True),
        (["k-NN", "k-means"], True),
        (["ResNet + Fern", "ResNet + Moss", "ResNet + Lynx"], True),
    ],
)
def test_a_lead_over_the_authors_own_variant_is_not_queried(save, names, is_asked):
    review = ms.review(save(close_contest(*names), "paper.md"))
    questions = " ".join(review.questions)
    assert review.tables[0].analysis.focus == names[0]
    assert (f"leads {names[1]} on atoll by 0.0014, with a spread of ± 0.02." in questions) == is_asked
    assert (names[1] in questions) == is_asked


def test_figures_are_quoted_with_their_own_decimals(save, tmp_path):
    review = ms.review(save(RESULTS.replace("61.1", "61.125").replace("85.2", "85.0"), "paper.md"))
    assert "(the worst score, 70.7), but Fern (ours) has 85.0." in review.questions[0]
    review.write(tmp_path / "review.md")
    assert "| tundra | 82.5 | **85.5** | 61.125 |" in (tmp_path / "review.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("cell", ["0/8/0", "0.5/3. See 4/1"])
def test_a_referee_is_not_told_to_mend_the_paper(save, cell):
    (table,) = ms.review(save(SECOND.replace("0.70 ± 0.03", cell), "paper.md")).tables
    assert table.reason.endswith(f"'{cell}' is not a number.")


@pytest.mark.parametrize(
    ("caption", "is_listed"), [("The pseudo-code of Fern", False), ("Results on Iris", True), ("Test accuracy", True)]
)
def test_a_caption_with_no_cells_is_listed_only_if_it_speaks_of_results(caption, is_listed):
    (table,) = tables.review_tables([PrintedTable("1", caption, 4, (), (), doubts=("No cells.",))], [], 0.05)
    assert table.unsure == is_listed


def test_a_metric_without_a_name_is_not_called_score(save):
    better = RESULTS.replace("Accuracy of each method", "Savings").replace(" (ours)", "")
    better = better.replace("64.3 | **81.5**", "**84.3** | 81.5")
    assert "Table 2: Fern ranks first on this table's scores." in str(ms.review(save(better, "paper.md")))


def test_a_reason_for_no_verdict_is_told_once(save):
    review = ms.review(save(UNCLEAR + "\n" + UNCLEAR.replace("Table 4", "Table 5"), "paper.md"))
    assert "Table 5: No verdict, as for Table 4." in str(review)


def test_the_likelier_direction_is_offered_first():
    rows = [("Dataset", "Method", "Drift error")]
    rows += [(name, method, f"1{at}.{len(method)}") for at, name in enumerate(PLACES) for method in ("SVM", "Forest")]
    (table,) = tables.review_tables([PrintedTable("1", "Results", None, tuple(rows), tuple(range(9)))], [], 0.05)
    assert table.reason == "We do not know whether a higher or a lower 'Drift error' is better."
    assert [reading.flags for reading in table.readings] == [["--direction", "lower"], ["--direction", "higher"]]


def test_a_command_on_a_page_breaks_only_before_a_flag_and_still_runs(paper, cli):
    flags = ["--table", "2", "--reference", "Fern (ours)", "--exclude-datasets", ""]
    printed = command_text(["mccstats", "compare", "x" * 60, *flags], paged=True)
    assert printed.endswith(" --table 2 \\\n  --reference 'Fern (ours)' --exclude-datasets=")
    assert cli("compare", paper, *shlex.split(printed.replace("\\\n", ""))[3:])[0] == 0


@pytest.mark.parametrize("kind", ["md", "html"])
def test_a_review_does_not_show_the_reviewers_folder(paper, save, tmp_path, kind):
    copy = save(paper.read_text(encoding="utf-8"), "secret/paper.md")
    ms.review(copy).write(tmp_path / f"review.{kind}")
    text = (tmp_path / f"review.{kind}").read_text(encoding="utf-8")
    assert "paper.md" in text
    assert "secret" not in text
