"""The review of a paper, and the exact check of scores beside mlscorecheck.

`python -m benchmarks.review` counts how often the two checks agree.
"""

import logging

import numpy as np

import mccstats as ms
from benchmarks import inputs
from benchmarks.harness import COMMAND, Sides, case, process

PEER_NAMES = {
    "accuracy": "acc",
    "balanced_accuracy": "bacc",
    "recall": "sens",
    "specificity": "spec",
    "precision": "ppv",
    "f1": "f1p",
    "g_mean": "gm",
    "kappa": "kappa",
    "mcc": "mcc",
}
TEST_SETS = [(50, 200), (500, 2_000), (10_000, 90_000)]
TOLERANCE = 0.001


def printed_scores(rng, positives, negatives, n):
    """Four scores of a matrix each, with three decimals. In every other set, one is 0.004 too low."""
    for i in range(n):
        tp, tn = (int(size * rng.uniform(0.5, 0.99)) for size in (positives, negatives))
        names = map(str, rng.choice(list(PEER_NAMES), 4, replace=False))
        scores = {name: round(score_of(name, tp, tn, positives, negatives), 3) for name in names}
        scores[next(iter(scores))] -= 0.004 * (i % 2)
        yield scores


def score_of(name, tp, tn, positives, negatives):
    return float(ms.metrics.from_counts(name, tp=tp, fp=negatives - tn, fn=positives - tp, tn=tn))


def ours(scores, positives, negatives):
    return ms.metrics.find_confusion_matrix(scores, positives=positives, negatives=negatives, tolerance=TOLERANCE)


def peer(scores, positives, negatives):
    from mlscorecheck.check.binary import check_1_testset_no_kfold

    logging.disable(logging.INFO)
    named = {PEER_NAMES[name]: value for name, value in scores.items()}
    return check_1_testset_no_kfold({"p": positives, "n": negatives}, named, TOLERANCE)


@case("find_confusion_matrix, 40 sets of scores, classes", "mlscorecheck", TEST_SETS, 2)
def exact_check(rng, folder, size):
    sets = list(printed_scores(rng, *size, 40))
    return Sides(*((lambda check=check: [check(scores, *size) for scores in sets]) for check in (ours, peer)))


STYLE = "<style>section { break-before: page; font-size: 9pt } td { white-space: nowrap; padding: 0 6pt }</style>"
PROSE = "<p>" + "The methods were compared on the same splits, and each score is a mean over ten runs. " * 12 + "</p>"


def paper(rng, path, n_pages, every=3):
    """Pages of two columns of prose. By default every third has a table of 12 datasets × 6 methods."""
    from weasyprint import HTML

    pages = []
    for page in range(n_pages):
        rows = ["<tr><th>Dataset" + "".join(f"<th>{name}" for name in ("SVM", "RF", "kNN", "MLP", "LR", "Ours"))]
        for i, scores in enumerate(rng.uniform(60, 90, (12, 1)) + rng.normal(0, 2, (12, 6))):
            cells = (f"<td>{'<b>' * int(x == scores.max())}{x:.2f} ± 1.20</b>" for x in scores)
            rows.append(f"<tr><td>{'abcdefghijkl'[i] * 4}{''.join(cells)}")
        table = f"<p>Table {page // every + 1}: Accuracy over 10 runs.</p><table>{''.join(rows)}</table>"
        body = f"{table * (page % every == every - 1)}<div style='columns: 2; margin-top: 2em'>{PROSE * 4}</div>"
        pages.append(f"<section>{body}</section>")
    if not path.exists():
        HTML(string=STYLE + "".join(pages)).write_pdf(path)
        assert all(table.comparison for table in ms.review(path).tables)
    return path


def reviewing(path):
    return process(COMMAND, "review", path, "-o", path.with_suffix(".md"))


@case("mccstats review -o x.md, pages", "`mccstats compare` on a small CSV", [12], 1 / 3)
def short_paper(rng, folder, size):
    inputs.results(rng, 10, 4, 10).to_csv(folder / "small.csv", index=False)
    return Sides(reviewing(paper(rng, folder / "paper.pdf", size)), process(COMMAND, "compare", folder / "small.csv"))


@case("mccstats review -o x.md, pages", "half the pages, × 2", [300], 10 / 12)
def thesis(rng, folder, size):
    return Sides(*(reviewing(paper(rng, folder / f"{n}.pdf", n)) for n in (size, size // 2)), 0.5)


@case("mccstats review -o x.html -o x.pdf, tables", "`mccstats compare` on a small CSV", [80], 1 / 5)
def many_tables(rng, folder, size):
    """The small CSV takes about a second, so the target is 5 s."""
    inputs.results(rng, 10, 4, 10).to_csv(folder / "small.csv", index=False)
    path = paper(rng, folder / "tables.pdf", size, every=1)
    both = process(COMMAND, "review", path, "-o", folder / "x.html", "-o", folder / "x.pdf")
    return Sides(both, process(COMMAND, "compare", folder / "small.csv"))


def agreement(n=300):
    """Where the two differ, the peer's own matrix is scored again, to see who is right."""
    rng = np.random.default_rng(0)
    for size in TEST_SETS:
        tally = dict.fromkeys(["agree", "the peer's matrix misses a score", "otherwise"], 0)
        for scores in printed_scores(rng, *size, n):
            found, answer = ours(scores, *size), peer(scores, *size)
            if (found is None) == answer["inconsistency"]:
                tally["agree"] += 1
                continue
            matrix = answer["evidence"]
            missed = matrix and any(
                abs(score_of(name, matrix["tp"], matrix["tn"], *size) - value) > TOLERANCE
                for name, value in scores.items()
            )
            tally["the peer's matrix misses a score" if missed else "otherwise"] += 1
        print(size, tally)


if __name__ == "__main__":
    agreement()
