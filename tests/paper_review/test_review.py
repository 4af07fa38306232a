"""The review of a whole paper, by the words that a referee sees."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import make_results, wide

import mccstats as ms
from mccstats.comparison import analysis_of
from mccstats.paper_review import own_method, tables
from mccstats.paper_review.answers import Answers
from mccstats.paper_review.doubts import doubt_about
from mccstats.paper_review.facts import Facts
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
CASES = Path(__file__).parents[1] / "data/cases/reviews"
PLACES = ["fjord", "mesa", "tundra", "atoll"]


def reviewed(table):
    return tables.review_tables(Facts([], [table]), [], Answers(), 0.05)[0]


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
        "We checked 2 tables of results, found a fault in Table 2, and have 1 question for the authors. "
        "We are not sure how to read 1 more."
    )
    # Fern is ahead of Heron on all 7 datasets: p = 2/2⁷, doubled for two pairs.
    verdicts = review.tables[1].comparison.verdicts.set_index("method_b")
    assert (verdicts["p_adjusted"]["Heron"], verdicts["outcome"]["Otter"]) == (pytest.approx(4 / 128), "tie")


def test_a_question_quotes_the_table(paper):
    assert ms.review(paper).questions == [
        "1. Table 2: The bold on mesa marks Heron (the worst score, 70.7), but Fern (ours) has 85.2. "
        "Could you check the bold against the caption?"
    ]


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
    assert re.search(r"\| 2 \| .*Fern.* Fault: a bold score is not the best\. \|", front)
    assert "Not checked: Tables 1 and 4." in front
    assert "mccstats report paper.md --table 4 --" in sections[2]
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
    assert "mccstats review paper.md --answers" in (tmp_path / "reports/paper-review.html").read_text("utf-8")
    pages = [" ".join(page.extract_text().split()) for page in pypdf.PdfReader("reports/paper-review.pdf").pages]
    first, second, *_ = pages
    assert "1. Table 2: The bold" in first
    assert not re.search(r"--|mccstats re", " ".join(pages))
    assert "not adjusted across tables" in first
    assert second.startswith("Table 2")
    before = paper.read_bytes()
    assert "will not be overwritten" in cli("review", paper, "-o", paper)[2]
    assert "is written as .pdf, .html or .md" in cli("review", paper, "-o", "x.json")[2]
    assert paper.read_bytes() == before


def test_a_fault_that_many_tables_share_is_asked_about_once(save):
    thesis = save("\n\n".join(RESULTS.replace("Table 2", f"Table {n}") for n in range(1, 6)), "thesis.md")
    (question,) = ms.review(thesis).questions
    assert re.fullmatch(r"1\. Table 1: .* Table 2: .* We found 3 more such cases\. Could you check .*", question)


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


def test_one_wrong_average_is_the_papers_but_a_whole_row_of_them_may_be_our_reading(save):
    (table,) = ms.find_tables(save(f"{RESULTS}| Average | 71.4 | 79.0 | 73.5 |\n".replace("*", ""), "paper.md"))
    one_row_lost = replace(table, rows=table.rows[:1] + table.rows[2:], lines=table.lines[1:])
    whole, short = ms.compare(table), ms.compare(one_row_lost)
    assert "unsupported_summary" in set(whole.checks["kind"])
    assert doubt_about(analysis_of(whole), table) is None
    assert "lost or added" in doubt_about(analysis_of(short), table)


def test_a_table_that_breaks_the_reader_does_not_stop_the_others(paper, monkeypatch):
    monkeypatch.setattr(tables, "read_results", lambda t, **_: {}["x"] if t.number == "3" else ms.read_results(t))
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
    assert not re.search(r"(?m)^(?!    ).*(?<!\\)<img", (tmp_path / "review.md").read_text(encoding="utf-8"))


def test_a_paper_without_results_says_so(save, tmp_path):
    review = ms.review(save(SIZES, "paper.md"))
    review.write(tmp_path / "review.html")
    assert (review.headline.endswith("nothing was checked."), review.questions) == (True, [])


@pytest.mark.parametrize(
    ("caption", "is_asked"),
    [
        ("The best among the compared methods is in bold", True),
        ("The best among the methods that use no labels is in bold", False),
        ("Ten runs", True),
    ],
)
def test_wrong_bold_is_held_against_what_the_caption_says(save, caption, is_asked):
    review = ms.review(save(RESULTS.replace("The best is in bold", caption), "paper.md"))
    assert ("found a fault in Table 2" in review.headline, bool(review.questions)) == (is_asked, is_asked)


def close_contest(first, second, third="Lynx"):
    rows = [f"| {name} | 0.8{at}17 ± 0.02 | 0.8{at}03 ± 0.03 | 0.6{at}51 ± 0.01 |" for at, name in enumerate(PLACES)]
    return "\n".join(["Table 1: F1 over 10 runs.\n", f"| Dataset | {first} | {second} | {third} |", "|---" * 4, *rows])


@pytest.mark.parametrize(
    ("names", "is_asked"),
    [
        (["Fern-kNN", "Fern-SVM"], False),
        (["Fern (ours)", "Moss (ours)"], False),
        (["Fern", "Fern w/o attention"], False),
        (["Heron", "Otter"], False),
        (["Fern", "Moss"], True),
        (["ResNet + Fern", "ResNet + Moss", "ResNet + Lynx"], True),
    ],
)
def test_only_the_own_methods_lead_over_a_rival_is_queried(save, names, is_asked):
    review = ms.review(save(f"We propose Fern. It is new.\n\n{close_contest(*names)}", "paper.md"))
    questions = " ".join(review.questions)
    assert review.tables[0].analysis.focus == names[0]
    assert bool(re.search(r"by 0\.0014, which is under its SD\. That holds on 4 of the 4", questions)) == is_asked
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
    table = reviewed(PrintedTable("1", caption, 4, (), (), doubts=("No cells.",)))
    assert table.unsure == is_listed


def test_a_metric_without_a_name_is_not_called_score(save):
    better = RESULTS.replace("Accuracy of each method", "Savings").replace(" (ours)", "")
    better = better.replace("64.3 | **81.5**", "**84.3** | 81.5")
    assert "Table 2: Fern ranks first on this table's scores." in str(ms.review(save(better, "paper.md")))


def test_the_likelier_direction_is_offered_first():
    rows = [("Dataset", "Method", "Drift error")]
    rows += [(name, method, f"1{at}.{len(method)}") for at, name in enumerate(PLACES) for method in ("SVM", "Forest")]
    table = reviewed(PrintedTable("1", "Results", None, tuple(rows), tuple(range(9))))
    assert table.reason == "We do not know whether a higher or a lower 'Drift error' is better."
    assert [reading.flags for reading in table.readings] == [["--direction", "lower"], ["--direction", "higher"]]


def test_the_command_for_a_table_repeats_its_verdict(cli, tmp_path):
    paper = CASES / "claim_not_shown.md"
    review = ms.review(paper)
    review.write(tmp_path / "review.md")
    flags = re.search(r"mccstats report \S+ (.*)", (tmp_path / "review.md").read_text(encoding="utf-8"))[1]
    assert review.tables[0].comparison.headline in " ".join(cli("compare", paper, *flags.split())[1].split())


@pytest.mark.parametrize("kind", ["md", "html"])
def test_a_review_does_not_show_the_reviewers_folder(paper, save, tmp_path, kind):
    copy = save(paper.read_text(encoding="utf-8"), "secret/paper.md")
    ms.review(copy).write(tmp_path / f"review.{kind}")
    text = (tmp_path / f"review.{kind}").read_text(encoding="utf-8")
    assert "paper.md" in text
    assert "secret" not in text
