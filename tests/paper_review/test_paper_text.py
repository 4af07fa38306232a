"""What a review takes from a paper's text, and what it makes of the claims and of several tables."""

import re
import shutil
from pathlib import Path

import pytest
from scipy import stats

import mccstats as ms
from mccstats.comparison import analysis_of
from mccstats.paper_review.doubts import doubt_about
from mccstats.paper_review.facts import Facts
from mccstats.paper_review.own_method import is_named, own_names
from mccstats.paper_review.running_text import Sentence

CASES = Path(__file__).parents[1] / "data/cases/reviews"
SOUND = (CASES / "sound_paper.md").read_text(encoding="utf-8")
ACCURACY = SOUND[SOUND.index("Table 1:") : SOUND.index("Table 2:")]
OPENING = "We propose Fern, a learner for skewed classes. It is simple.\n\n"


def words(review):
    return " ".join(str(review).split())


@pytest.fixture
def review_of(save):
    return lambda text, tables=ACCURACY: ms.review(save(f"{OPENING}{text}\n\n{tables}", "paper.md"))


@pytest.mark.parametrize(
    ("name", "asked", "said"),
    [
        ("sound_paper.md", [], "On accuracy, Fern is better than Lynx, Otter and Heron"),
        ("overstated_gain.md", ["claim"], "Table 1 gives Fern 0.612 and Heron 0.587 on tundra, a gain of 2.5 points"),
        ("wrong_critical_difference.md", ["claim"], "Nemenyi's test gives 1.658"),
        ("claim_not_shown.md", ["significance"], "Not shown: “Fern significantly outperforms all baselines.”"),
        ("rows_copied.md", ["recurring"], "the same means and spreads on dune and mesa"),
        ("tables_disagree.md", ["two-values"], "on atoll is 0.839 in Table 1 and 0.870 in Table 2, although 7"),
        ("spread_in_appendix.md", [], "Table 2 gives their spreads."),
        ("own_variants.md", [], "Its own method. Margin, Taper and Blend:"),
        ("bullet_marks.tex", [], "Its own method. FERN."),
        ("sigma_column.md", [], "Otter has the best"),
        ("second_heading_row.md", [], "on 3 of 3 datasets"),
        ("seeds_read_as_splits.md", [], "better than all 11 other methods on this split"),
        ("plug_in_rows.md", [], "We are not sure how to read 1 table"),
        ("training_fractions.md", [], "We are not sure how to read 2 tables"),
        ("stage_rows.tex", [], "We are not sure how to read 1 table"),
    ],
)
def test_each_small_case(name, asked, said):
    review = ms.review(CASES / name)
    assert [re.sub("(?<=claim)-.*", "", question.key) for question in review.asked] == asked
    assert said in words(review)


@pytest.mark.parametrize(
    ("name", "doubt"),
    [("training_fractions.md", "These look like settings of one"), ("stage_rows.tex", "Its bold never marks the best")],
)
def test_a_reading_with_the_columns_as_datasets_is_doubted(name, doubt):
    table = ms.find_tables(CASES / name)[0]
    assert doubt_about(analysis_of(ms.compare(table, dataset_col="header")), table).startswith(doubt)


def test_variants_that_the_text_proposes_are_no_rivals():
    (table,) = ms.review(CASES / "own_variants.md").tables
    assert (sorted(table.own), table.rivals) == (["Blend", "Margin", "Taper"], ["Baseline"])


def test_sigma_is_the_sd():
    summary = ms.review(CASES / "sigma_column.md").tables[0].comparison.summary
    assert dict(zip(summary["method"], summary["sd"], strict=True)) == {"Otter": 0.248, "Heron": 0.255, "Fern": 0.262}


def test_marks_of_significance_are_recomputed(save, tmp_path):
    assert stats.ttest_ind_from_stats(0.727, 0.026, 10, 0.719, 0.030, 10, equal_var=False).pvalue > 0.05
    source = (CASES / "bullet_marks.tex").read_text(encoding="utf-8").replace("0.030 &", r"0.030$\bullet$ &")
    ms.review(save(source, "paper.tex")).write(tmp_path / "review.md")
    assert "confirms 7 of the table's 8 marks" in (tmp_path / "review.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Fern: Gated priors", ("Fern",)),
        ("In this paper, we introduce Fern, a learner.", ("Fern",)),
        ("We propose a gated prior learner (GPL) for skewed classes.", ("GPL",)),
        ("We develop a variant of SMOTE, called Gated Prior Learner (GPL).", ("GPL",)),
        ("We propose a learner based on synthetic oversampling (SMOTE).", ()),
        ("We propose a convolutional network (CNN).", ()),
        ("Others proposed Fern, a learner.", ()),
        ("We propose Moss, which no table has.", ()),
        ("We present Fern, as Fern [3] and Fern [4] do.", ()),
    ],
)
def test_the_name_that_the_text_claims(text, names):
    assert own_names([Sentence(text)], ["Fern-L", "GPL", "SMOTE", "CNN"]).names == names


def test_the_variants_of_a_name():
    methods = ["Fern", "FERN-L", "SVM + Fern", "FernXL", "Fern w/o gate", "w/o Fern", "Fernando", "Infern"]
    assert [method for method in methods if is_named(method, "Fern")] == methods[:5]


@pytest.mark.parametrize(
    ("texts", "count"),
    [
        (["All results are averaged over 10 runs of 5-fold cross-validation."], 50),
        (["Each experiment is repeated five times."], 5),
        (["We report the mean of 3 seeds.", "Parameters are selected by 5-fold cross-validation."], 3),
        (["We report the mean of 3 seeds.", "The large sets have 10 runs."], None),
        (["For the ablation we report the mean of 3 seeds."], None),
        (["Table 4 reports the mean of 3 seeds."], None),
        (["The experiments should be repeated 50 times."], None),
    ],
)
def test_a_count_of_runs_is_used_only_where_it_covers_the_whole_paper(texts, count):
    runs = Facts([Sentence(text) for text in texts], []).runs
    assert (runs and runs[1].count) == count


def test_a_standard_error_in_the_text_becomes_an_sd(review_of):
    a = review_of("We report the mean and standard error of 4 runs.").tables[0].analysis
    assert a.results.frame["accuracy_sd"].max() == pytest.approx(2 * 0.016)


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("On tundra, Fern improves accuracy by 2.5%.", "Borne out"),
        ("On tundra, Fern improves accuracy by 4.3%.", "Borne out"),  # 0.612 / 0.587
        ("On tundra, Fern improves accuracy over Lynx by 3.5 points.", "Borne out"),
        ("On tundra, Fern improves accuracy by 4.3 points.", "Does not fit"),
        ("On tundra, Fern improves accuracy by 14%.", "Does not fit"),
        ("On tundra, Fern improves recall by 14%.", "Not checked"),
        ("On tundra, Fern improves accuracy by 14% when labels are noisy.", "Not checked"),
        ("Fern improves accuracy by 14%.", "Not checked"),
        ("Fern has the best accuracy on eight of 8 datasets.", "Borne out"),
        ("Fern has the best accuracy on 6 of 8 datasets.", "Does not fit"),
        ("Fern has the best accuracy on 12 of 15 datasets.", "Not checked"),
        ("Fern significantly outperforms all baselines.", "Borne out"),
        ("Heron improves accuracy by 14% on tundra.", None),
        ("Fern does not outperform the baselines.", None),
        ("With the Bonferroni-Dunn test, CD = 1.55.", "Borne out"),  # Demšar's 2.394 × √(20 / 48)
        ("Fern differs from Lynx, t(9) = 2.26, p = 0.05.", None),  # R: qt(0.975, 9) is 2.262
        ("Fern differs from Lynx, t(9) = 1.83, p = 0.05.", None),  # one-sided
        ("Fern differs from Lynx, t(9) = 1.20, p < 0.05.", "Does not fit"),
        ("They differ, F(3, 21) = 3.07, p = 0.05.", None),  # R: qf(0.95, 3, 21) is 3.072
        ("They differ, F(3, 21) = 3.07, p = 0.005.", "Does not fit"),
    ],
)
def test_a_claim_is_questioned_only_where_no_reading_fits(review_of, claim, outcome):
    review = review_of(f"Each score is the mean of 10-fold cross-validation. {claim}")
    assert [one.outcome for one in review.claims] == [outcome] * bool(outcome)
    assert bool(review.questions) == (outcome == "Does not fit")


def test_a_claim_is_not_questioned_while_a_table_is_unread(review_of):
    unclear = "Table 2: Results.\n\n| | K1 | K2 |\n|---|---|---|\n| Q1 | 71.5 | 74.2 |\n| Q2 | 74.1 | 71.8 |\n"
    review = review_of("On tundra, Fern improves accuracy by 14% in ten runs.", ACCURACY + unclear)
    assert ([claim.outcome for claim in review.claims], review.questions) == (["Not checked"], [])


def test_friedmans_statistic(review_of):
    table = ACCURACY.replace("0.658 ± 0.008", "0.659 ± 0.008")
    means = review_of("", table).tables[0].analysis.paired.scores.mean
    right = stats.friedmanchisquare(*means.T).statistic
    for figure, outcome in ((right, "Borne out"), (right / 2, "Does not fit")):
        assert review_of(f"Friedman's statistic is {figure:.2f}.", table).claims[0].outcome == outcome


BARE = "Table {n}: Accuracy on {name}.\n\n| Method | Accuracy |\n|---|---|\n| Fern | 8{n}.5 |\n| SVM | 7{n}.{n} |\n"


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("", ["variation"]),
        ("Fern significantly outperforms SVM.", ["significance"]),
        ("Fern significantly outperforms SVM. We used McNemar's test.", []),
        ("The standard deviations are all under 0.1.", []),
    ],
)
def test_nothing_is_asked_that_the_text_answers(review_of, text, asked):
    assert [question.key for question in review_of(text, BARE.format(n=1, name="Fjord")).asked] == asked


def test_tables_of_one_design_are_tested_as_one(review_of):
    def paper(names):
        return review_of("", "\n".join(BARE.format(n=n, name=name) for n, name in enumerate(names, start=1)))

    joined = paper(["Fjord", "Mesa", "Tundra", "Atoll", "Dune", "Steppe"]).tables[-1]
    assert joined.name == "Tables 1, 2, 3, 4, 5 and 6 together"
    assert joined.comparison.verdicts["p_adjusted"].item() == pytest.approx(2 / 2**6)
    assert len(paper([f"Fjord with {n}0% noise" for n in range(6)]).tables) == 6


def test_the_table_of_datasets_gives_test_sizes_and_imbalance_ratios(review_of):
    sizes = "Table 1: Data.\n\n| Dataset | Test size | IR |\n|---|---|---|\n| fjord | 2,000 | 9.5 |\n| mesa | 500 | 2 |"
    scores = (
        "Table 2: Accuracy.\n\n| Dataset | Fern | SVM |\n|---|---|---|\n| Fjord | 91.5 | 85.0 |\n| Mesa | 80.2 | 79.4 |"
    )
    a = review_of("", f"{sizes}\n\n{scores}").tables[1].analysis
    assert (list(a.design.test_rows), list(a.datasets["imbalance_ratio"])) == ([2000, 500], [9.5, 2])


def test_average_precision_beside_average_recall_bounds_f1(review_of):
    rows = ["| Method | Average precision | Average recall | F1 |", "|---" * 4, "| Fern | 0.71 | 0.62 | 0.80 |"]
    review = review_of("", "\n".join(["Table 1: Results.\n", *rows, "| SVM | 0.65 | 0.55 | 0.59 |"]))
    assert "it can be at most 0.66" in review.questions[0]  # 2PR / (P + R)


def test_one_metric_under_two_names_is_no_copy(review_of):
    again = ACCURACY.replace("Table 1: Accuracy", "Table 2: F1")
    assert not review_of("Each score is the mean of 10 runs.", ACCURACY + again).questions


def test_a_reference_in_latex_is_the_tables_number(save):
    source = (CASES / "bullet_marks.tex").read_text(encoding="utf-8").replace("level.}", r"level.}\label{tab:main}")
    text = r"We propose \us{}. In Table~\ref{tab:main}, \us{} improves on Heron~\cite{a} by 11.1\%. % by 99\%"
    source = source.replace(r"\begin{document}", f"\\newcommand{{\\us}}{{\\textsc{{FERN}}}}\\begin{{document}}{text}")
    (claim,) = ms.review(save(source, "paper.tex")).claims
    assert (claim.sentence.text, claim.outcome) == ("In Table 1, FERN improves on Heron by 11.1%.", "Borne out")


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "folder"])
def test_the_text_of_a_folder_or_an_archive(save, tmp_path, kind):
    source = (CASES / "bullet_marks.tex").read_text(encoding="utf-8")
    folder = save(source, "paper/main.tex").parent
    path = folder if kind == "folder" else shutil.make_archive(str(tmp_path / "sources"), kind, folder)
    assert "Runs. “Every score comes from ten-fold cross-validation.”" in words(ms.review(path))


def test_the_text_of_a_word_file(tmp_path):
    document = pytest.importorskip("docx").Document()
    document.add_paragraph("We propose Fern, a learner.")
    document.add_paragraph("Table 1: Accuracy.")
    cells = document.add_table(3, 2)._cells
    for cell, text in zip(cells, ["Method", "Accuracy", "Fern", "81.5", "SVM", "78.2"], strict=True):
        cell.text = text
    document.save(tmp_path / "paper.docx")
    assert ms.review(tmp_path / "paper.docx").tables[0].own == ["Fern"]


def test_a_sentence_of_a_pdf_keeps_its_page(tmp_path):
    weasyprint = pytest.importorskip("weasyprint")
    rows = [("Dataset", "Heron", "Otter", "Fern"), *((name, 71.5, 72.5, 80.5) for name in ("fjord", "mesa", "dune"))]
    cells = "".join("<tr>" + "".join(f"<td style='padding: 0 2em'>{cell}" for cell in row) for row in rows)
    second = "<p style='break-before: page'>We propose Fern, a learner for skewed classes.</p>"
    weasyprint.HTML(string=f"<p>Table 1: Accuracy.</p><table>{cells}</table>{second}").write_pdf(tmp_path / "a.pdf")
    assert "“We propose Fern, a learner for skewed classes.” (page 2)" in words(ms.review(tmp_path / "a.pdf"))


def test_a_row_of_gains_is_no_rival_but_a_method_named_like_one_is(review_of):
    table = BARE.format(n=1, name="Fjord") + "| Gain ratio | 70.2 |\n| Reduction rate (%) | 12.5 |\n"
    assert review_of("", table).tables[0].rivals == ["SVM", "Gain ratio"]


def test_a_class_that_is_named_like_a_metric_gets_no_verdict(review_of):
    rows = ["| Method | roa | sid | wal | fen | pol | bic |", "|---" * 7]
    rows += [
        f"| {name} |" + "".join(f" {50 + i + 7 * j}.5 |" for j in range(6)) for i, name in enumerate(["Fern", "SVM"])
    ]
    assert review_of("", "\n".join(["Table 1: Results.\n", *rows])).tables[0].unsure


def test_a_misprinted_spread_is_asked_about(review_of):
    review = review_of("", ACCURACY.replace("0.678 ± 0.014", "0.678 ± 0.0.014"))
    assert review.questions == ["1. Table 1 prints “0.678 ± 0.0.014”. Could you mend the spread?"]


@pytest.mark.parametrize(("score", "is_asked"), [("79.5", True), ("71.5", False)])
def test_a_lead_beyond_both_spreads_is_not_questioned(review_of, score, is_asked):
    rows = ["| Fern | 80.5 ± 1.2 |", f"| Moss (Doe et al., 2018) | {score} ± 1.1 |", "| SVM | 80.4 ± 1.0 |"]
    table = "\n".join(["Table 1: Accuracy.\n", "| Method | Accuracy |", "|---|---|", *rows])
    review = review_of("Fern significantly outperforms Moss.", table)
    assert ("significance" in [question.key for question in review.asked]) == is_asked


@pytest.mark.parametrize(
    ("sentence", "is_quoted"),
    [
        ("We compare the methods by ANOVA.", True),
        ("We compare with the encoder of Toutanova and others.", False),
        ("Each step keeps the feature with the least p-value.", False),
    ],
)
def test_only_a_test_of_a_difference_is_called_the_authors_test(review_of, sentence, is_quoted):
    assert ("The authors' test." in words(review_of(sentence))) == is_quoted


def test_a_mean_over_levels_is_called_ours_and_has_the_tables_decimals(save):
    rows = "| Method | Shots | Accuracy |\n|---|---|---|\n" + "".join(
        f"| {method} | {shots} | {score} |\n"
        for method, scores in (("Heron", (61.1, 66.2, 70.4)), ("Fern", (63.5, 68.1, 71.2)))
        for shots, score in zip((1, 5, 10), scores, strict=True)
    )
    answers = save('[table.1]\nwithin = "Shots"', "answers.toml")
    said = words(ms.review(save(f"{OPENING}Table 1: Accuracy.\n\n{rows}", "paper.md"), answers=answers))
    assert "Fern has the best accuracy: 67.6, against 65.9 for Heron." in said
    assert "Each score is our mean over 1, 5 and 10." in said


def test_a_dataset_that_is_named_like_the_tables_metric_makes_it_unsure(review_of):
    table = "Table 1: Accuracy.\n\n| Dataset | Heron | Fern |\n|---|---|---|\n"
    rows = "| ACC | 57.0 | 64.5 |\n| STAB | 80.1 | 82.0 |\n| SIM | 71.3 | 70.2 |"
    assert not review_of("", table + rows).tables[0].comparison
