"""Results with a known truth, in random layouts under headings that say nothing. Each is read right or offers that."""

import json
import os

import numpy as np
import pandas as pd
import pytest

import mccstats as ms

DRAWS = int(os.environ.get("MCCSTATS_LAYOUTS", "6"))  # for each layout
HEADINGS = [
    ("Veri", "Yöntem", "Katman", "Başarı"),
    ("Datensatz", "Verfahren", "Durchgang", "Güte"),
    ("数据", "方法", "折", "得分"),
    ("c1", "c2", "c3", "c4"),
    ("zq", "wv", "jj", "kx"),
    ("dataset", "wv", "jj", "mcc"),
    ("zq", "model", "fold", "kx"),
]
MEANS = ["Ortalama", "Mittel", "平均", "Média", "xx"]


class Truth:
    def __init__(self, rng, resamples=True):
        self.rng = rng
        n, k, folds = rng.integers(3, 13), rng.integers(2, 7), rng.integers(2, 7) if resamples else 1
        words = ["".join(rng.choice(list("bfghjkwz") if i % 2 else list("aeiou")) for i in range(6)) for _ in range(40)]
        words = list(dict.fromkeys(words))
        self.datasets, self.methods = words[:n], [word.title() for word in words[n : n + k]]
        self.d, self.m, self.f, self.s = HEADINGS[rng.integers(len(HEADINGS))]
        scale, decimals = [(1, 3), (1, 4), (100, 1), (100, 2)][rng.integers(4)]
        scores = (
            rng.uniform(0.55, 0.88, (n, 1, 1)) + rng.normal(0, 0.02, (1, k, 1)) + rng.normal(0, 0.012, (n, k, folds))
        )
        index = pd.MultiIndex.from_product([self.datasets, self.methods, range(folds)], names=[self.d, self.m, self.f])
        self.decimals = decimals
        self.long = pd.DataFrame({self.s: (scale * scores.ravel()).round(decimals)}, index).reset_index()
        self.table = (
            self.long.pivot_table(self.s, self.d, self.m).loc[self.datasets, self.methods].rename_axis(columns=None)
        )

    def with_extras(self, frame):
        """IDs, times, constants and settings, and the columns in any order."""
        rng, n = self.rng, len(frame)
        extras = {
            "uid": [f"{rng.integers(2**60):015x}" for _ in range(n)],
            "zeit": pd.date_range("2031-03-05", periods=n, freq="61s").astype(str),
            "host": "node7",
            "bs": 64,
        }
        if self.m in frame:
            extras["tiefe"] = frame[self.m].map({method: rng.choice([3, 8, 20]) for method in self.methods}).to_numpy()
        frame = frame.assign(**{name: values for name, values in extras.items() if rng.random() < 0.4})
        return frame[rng.permutation(frame.columns)] if rng.random() < 0.5 else frame

    def with_mean(self, table):
        if self.rng.random() < 0.5:
            return table
        table = table.copy()
        table.loc[self.rng.choice(MEANS)] = table.mean().round(self.decimals + 1)
        return table

    def is_read_in(self, results):
        if (set(results.datasets), set(results.methods)) != (set(self.datasets), set(self.methods)):
            return False
        tables = [results.frame.pivot_table(m, "dataset", "method", observed=True) for m in results.metrics]
        return len(tables) == 1 and np.allclose(tables[0].loc[self.datasets, self.methods], self.table)


def long(t):
    return t.with_extras(t.long.sample(frac=1, random_state=0)).to_csv(index=t.rng.random() < 0.3)


def long_means(t):
    return t.with_extras(t.long.drop(columns=t.f)).to_csv(index=False)


def datasets_down(t):
    return t.with_mean(t.table).rename_axis(t.rng.choice([t.d, ""])).to_csv()


def methods_down(t):
    return t.with_mean(t.table).T.rename_axis(t.rng.choice([t.m, ""]), columns=None).to_csv()


def with_a_setting(t):
    values = t.rng.choice([[16, 32, 128, 512], [0.001, 0.01, 0.0003, 0.003], [0.5, 2, 250.5, 1000]])
    return t.table.assign(qq=t.rng.choice(values, len(t.table))).to_csv()


def folds_down(t):
    return t.long.pivot_table(t.s, [t.d, t.f], t.m).to_csv()


def grouped(t):
    return t.long.groupby([t.d, t.m])[[t.s]].agg(["mean", "std"]).to_csv()


def nested(t):
    outer, inner = t.rng.permutation([t.d, t.m])
    groups = t.long.groupby(outer)
    return json.dumps({a: {b: {t.s: list(g[t.s])} for b, g in own.groupby(inner)} for a, own in groups})


def latex(t):
    table = t.with_mean(t.table)
    cells = table.map(lambda score: f"${score:.{t.decimals + 1}f}_{{\\pm 0.01}}$")
    cells = cells.T if t.rng.random() < 0.5 else cells
    rows = [["", *cells.columns], *([name, *row] for name, row in cells.iterrows())]
    return "".join(" & ".join(row) + " \\\\\n" for row in rows)


WITH_RESAMPLES = [long, folds_down, grouped, nested]
OF_MEANS = [long_means, datasets_down, methods_down, with_a_setting, latex]


@pytest.mark.parametrize("layout", [*WITH_RESAMPLES, *OF_MEANS], ids=lambda layout: layout.__name__)
def test_scores_are_read_right_or_the_right_reading_is_offered(layout, save):
    for seed in range(DRAWS):
        truth = Truth(np.random.default_rng([seed, len(layout.__name__)]), resamples=layout in WITH_RESAMPLES)
        path = save(layout(truth))
        try:
            readings = [ms.read_results(path)]
        except ms.InputError as error:
            readings = [ms.read_results(path, **keywords) for keywords in error.readings]
        assert any(map(truth.is_read_in, readings)), (seed, readings, path.read_text(encoding="utf-8")[:600])


@pytest.mark.parametrize("by_column", [True, False], ids=["a column for each model", "a row for each model"])
@pytest.mark.parametrize("with_scores", [True, False], ids=["probabilities", "labels"])
def test_predictions_under_any_names(by_column, with_scores, save):
    for seed in range(DRAWS):
        rng = np.random.default_rng(seed)
        n, names = rng.integers(60, 200), ["Heron", "Ibis", "Jay", "Kite"][: rng.integers(2, 5)]
        y = rng.random(n) < 0.35
        chances = {name: 1 / (1 + np.exp(-rng.normal(2 * y - 1.0, 0.9))) for name in names}
        classes = np.array([0, 1] if with_scores or rng.random() < 0.5 else ["sano", "malato"])
        outputs = {name: own.round(4) if with_scores else classes[1 * (own > 0.5)] for name, own in chances.items()}
        frame = pd.DataFrame({"zq": [f"r{i}" for i in range(n)], "wv": classes[1 * y], **outputs})
        frame = frame if by_column else frame.melt(["zq", "wv"], var_name="jj", value_name="kx")
        path = save(frame[rng.permutation(frame.columns)].to_csv(index=False))
        try:
            readings = [ms.read_results(path)]
        except ms.InputError as error:
            readings = [ms.read_results(path, **keywords) for keywords in error.readings]
        expected = {name: pytest.approx(((own.round(4) > 0.5) == y).mean(), abs=0.02) for name, own in chances.items()}
        found = [r.frame.set_index("method")["accuracy"].to_dict() for r in readings if r.test_sets]
        assert expected in found, (seed, readings)
