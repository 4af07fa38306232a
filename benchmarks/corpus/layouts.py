"""Made-up results in random layouts. They teach the model what is plain, which real tables seldom repeat enough."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.corpus.entries import Entry

FAMILIAR = {
    "method": [
        ["SVM", "kNN", "Random Forest", "MLP", "XGBoost", "Ours"],
        ["Baseline", "SMOTE", "ADASYN", "RUS", "ROS", "Proposed"],
        ["A", "B", "C", "D", "E", "F"],
        ["svm", "rf", "knn", "tree", "logreg", "nb"],
    ],
    "dataset": [
        ["iris", "wine", "glass", "yeast", "pima", "sonar", "ecoli", "vowel", "heart", "credit", "spam", "adult"],
        ["MNIST", "CIFAR-10", "SVHN", "Cora", "Citeseer", "Pubmed", "IMDB", "Yelp", "SST-2", "QQP", "RTE", "COCO"],
        [f"d{number}" for number in range(1, 13)],
    ],
    "repeat": [[str(n) for n in range(start, start + 6)] for start in (0, 1)] + [[f"Fold{n}" for n in range(1, 7)]],
    "condition": [
        ["10%", "20%", "50%", "100%"],
        ["1-shot", "5-shot", "10-shot", "20-shot"],
        ["0.1", "0.2", "0.4", "0.8"],
        ["k=3", "k=5", "k=10", "k=20"],
        ["96", "192", "336", "720"],
        ["easy", "hard", "medium", "clean"],
        ["ResNet-18", "ResNet-50", "ViT", "VGG"],
    ],
    "metric": [
        ["Accuracy", "F1", "Recall"],
        ["mcc", "auc", "f1"],
        ["NDCG@10", "HR@10", "MRR"],
        ["BLEU", "ROUGE", "chrF"],
        ["Dev Accuracy", "Test Accuracy", "Test F1"],
        ["STAB", "SIM", "COV"],
    ],
    "partition": [["test", "train"]],
}
HEADINGS = {
    "method": ["method", "Method", "model", "Model", "algorithm", "classifier"],
    "dataset": ["dataset", "Dataset", "task", "Data set"],
    "repeat": ["fold", "seed", "run", "repeat"],
    "condition": ["noise", "train_share", "Horizon", "Setting", "backbone", "shots"],
    "metric": ["metric", "Metric", "Measure"],
    "partition": ["split", "set", "stage"],
}
SIZES = {"method": (2, 7), "dataset": (3, 13), "repeat": (3, 7), "condition": (2, 5), "metric": (2, 4)}
# How often a table has each factor, and how far each moves the scores.
CHANCES = {"dataset": 0.8, "condition": 0.2, "method": 1, "repeat": 0.25, "metric": 0.3, "partition": 0.05}
EFFECTS = {"method": 0.02, "dataset": 0.09, "repeat": 0.003, "condition": 0.04, "metric": 0.06, "partition": 0.05}
NOISE = 0.01


@dataclass
class Study:
    """A study has the labels of each of its factors, and a score for each combination of them."""

    rng: np.random.Generator
    labels: dict[str, list[str]]
    scores: pd.DataFrame

    def happens(self, chance: float) -> bool:
        return bool(self.rng.random() < chance)


def made_up_tables(count: int, folder: Path) -> Iterator[tuple[Entry, Path]]:
    """Write each table in the folder, and give it with its true reading."""
    for seed in range(count):
        study = _study(np.random.default_rng(seed))
        printed = "repeat" not in study.labels and study.happens(0.4)
        path = folder / f"table{seed}.{'md' if printed else 'csv'}"
        path.write_text(_markdown(study) if printed else _csv(study), encoding="utf-8")
        yield _entry(study, path), path


def small_tables(count: int, folder: Path) -> Iterator[tuple[Entry, Path | list[Path]]]:
    """Write tables of a few methods and datasets as people type them by hand, some with a file for each method."""
    for seed in range(count):
        rng = np.random.default_rng([seed, 1])
        short = [list("xyzw"), ["d1", "d2", "d3", "d4"], ["fjord", "mesa", "delta", "dune"], FAMILIAR["dataset"][0]]
        short.append([f"{_word(rng).title()}{number}" for number in range(10)])
        labels = {
            "dataset": short[rng.integers(len(short))][: rng.choice([2, 3, 4, 10])],
            "method": [list("ABCD"), ["Heron", "Fern", "Otter", "Wren"]][rng.integers(2)][: rng.integers(2, 5)],
        }
        study = _with_scores(rng, labels)
        path = folder / f"small{seed}.csv"
        if study.happens(0.2):
            (folder / path.stem).mkdir(exist_ok=True)
            files = {folder / path.stem / f"{name}.csv": rows for name, rows in study.scores.groupby("method")}
            headings = [rng.choice(["name", ""]), "mcc"]
            for file, rows in files.items():
                rows.drop(columns="method").set_axis(headings, axis="columns").to_csv(file, index=False)
            yield _entry(study, path), list(files)
        else:
            down, across = rng.permutation(list(labels))
            study.scores.pivot_table("score", down, across, sort=False).to_csv(path)
            yield _entry(study, path), path


def _word(rng: np.random.Generator) -> str:
    return "".join(rng.choice(list("aeiou" if place % 2 else "bfgjkmvz")) for place in range(rng.integers(4, 8)))


def _study(rng: np.random.Generator) -> Study:
    labels = {}
    for factor in (factor for factor, chance in CHANCES.items() if rng.random() < chance):
        names = FAMILIAR[factor][rng.integers(len(FAMILIAR[factor]))]
        if factor in ("method", "dataset") and rng.random() < 0.45:
            capitalised = rng.random() < (0.7 if factor == "method" else 0.3)
            names = list(dict.fromkeys(_word(rng).title() if capitalised else _word(rng) for _ in names))
        size = rng.integers(*SIZES.get(factor, (2, 3)))
        labels[factor] = [*names[: size - 1], names[-1]] if factor == "method" else names[:size]
    return _with_scores(rng, labels)


def _with_scores(rng: np.random.Generator, labels: dict[str, list[str]]) -> Study:
    scores = pd.MultiIndex.from_product(list(labels.values()), names=list(labels)).to_frame(index=False)
    values = 0.68 + rng.normal(0, NOISE, len(scores))
    for factor, names in labels.items():
        values += scores[factor].map(dict(zip(names, rng.normal(0, EFFECTS[factor], len(names)), strict=True)))
    scale, decimals = [(1, 3), (1, 4), (100, 1), (100, 2)][rng.integers(4)]
    return Study(rng, labels, scores.assign(score=(scale * values.clip(0.05, 0.99)).round(decimals)))


def _entry(study: Study, path: Path) -> Entry:
    scores, labels = study.scores, study.labels
    if "partition" in labels:
        scores = scores[scores["partition"] == "test"]
    by_metric = scores.groupby("metric") if "metric" in labels else [("score", scores)]
    return Entry(
        id=path.stem,
        repository=f"made-up/{path.stem}",
        commit="",
        path=path.name,
        field="",
        language="",
        n_datasets=len(labels.get("dataset", [""])),
        n_resamples=len(labels.get("repeat", [""])),
        levels=labels.get("condition", []),
        metrics={str(name): rows.groupby("method")["score"].mean().to_dict() for name, rows in by_metric},
        traps=[],
    )


def _laid_out(study: Study, scores: pd.DataFrame, across: list[str], joint: str = " ~ ") -> pd.DataFrame:
    """Put some factors in the headings and the others in columns, under usual headings or unknown ones."""
    down = [factor for factor in study.labels if factor not in across]
    table = scores.rename(columns={"score": study.rng.choice(["mcc", "accuracy", "score", _word(study.rng)])})
    if across:
        table = scores.pivot_table("score", down, across, aggfunc="first", sort=False)
        table.columns = [joint.join(name) if len(across) > 1 else name for name in table.columns]
        table = table.reset_index()
    usual = study.happens(0.65)
    names = {factor: study.rng.choice(HEADINGS[factor]) if usual else _word(study.rng) for factor in down}
    if len(down) == 1 and across and study.happens(0.25):
        names[down[0]] = ""
    return table.rename(columns=names)


def _across(study: Study, most: int) -> list[str]:
    factors = [factor for factor in study.labels if factor not in ("repeat", "partition")]
    chances = np.array([{"metric": 8, "method": 3}.get(factor, 1.5) for factor in factors])
    size = min(study.rng.integers(1, most + 1), len(study.labels) - 1, len(factors))
    chosen = study.rng.choice(factors, size, replace=False, p=chances / chances.sum())
    return [factor for factor in factors if factor in chosen]


def _csv(study: Study) -> str:
    across = _across(study, 1) if study.happens(0.6) else []
    if across == ["metric"] and study.labels["metric"][0] in ("mcc", "Accuracy") and study.happens(0.4):
        across = ["metric", "method"][: len(study.labels) - 1]  # as in 'mcc_SVM'
    table = _laid_out(study, study.scores, across, "_")
    if across == ["method"] and list(study.labels) == ["dataset", "method"] and study.happens(0.3):
        table.loc[len(table)] = [study.rng.choice(["Mean", _word(study.rng)]), *table.iloc[:, 1:].mean().round(4)]
    if not across and study.happens(0.3):
        table["host"] = "node7"
        table["uid"] = [f"{study.rng.integers(2**60):015x}" for _ in range(len(table))]
    return table.to_csv(index=not across and study.happens(0.2))


def _markdown(study: Study) -> str:
    scores = study.scores
    contests = [factor for factor in study.labels if factor != "method"]
    best = scores.groupby(contests)["score"].transform("max") if contests else scores["score"].max()
    texts = scores["score"].astype(str)
    if study.happens(0.5):
        texts = texts.mask(scores["score"] == best, "**" + texts + "**")
    table = _laid_out(study, scores.assign(score=texts), _across(study, 2))
    levels = [heading.split(" ~ ") for heading in table.columns]
    headings = [[own[min(depth, len(own) - 1)] for own in levels] for depth in range(max(map(len, levels)))]
    rows = [headings[0], ["---"] * len(levels), *headings[1:], *table.to_numpy().tolist()]
    caption = "Results." if "metric" in study.labels or study.happens(0.4) else "Accuracy of each method."
    if "dataset" not in study.labels and study.happens(0.5):
        caption = f"{caption[:-1]} on the {_word(study.rng).title()} dataset."
    return f"Table 1: {caption}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)
