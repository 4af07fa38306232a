"""The readers. A peer only parses; ours also finds the layout, checks the keys and takes a checksum."""

import numpy as np
import pandas as pd

import mccstats as ms
from benchmarks import inputs
from benchmarks.harness import Sides, case


def container(name, write, read):
    def build(rng, folder, n):
        path = folder / name
        if not path.exists():
            write(inputs.results(rng, n // 1_000, 10, 100).drop(columns="imbalance_ratio"), path)
        return Sides(lambda: ms.read_results(path), lambda: read(path))

    return build


def read_arff(path):
    from scipy.io import arff

    return arff.loadarff(path)


def write_arff(frame, path):
    kinds = {c: f"{{{','.join(frame[c].unique())}}}" if c in ("dataset", "method") else "numeric" for c in frame}
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    path.write_text(f"@relation r\n{header}@data\n{frame.to_csv(index=False, header=False)}")


def write_csv(frame, path):
    frame.to_csv(path, index=False)


case("read CSV", "`read_csv`", [2_000, 1_000_000, 10_000_000], [None, None, 0.5])(
    container("r.csv", write_csv, pd.read_csv)
)
case("read gzip", "`read_csv`", [1_000_000])(container("r.csv.gz", write_csv, pd.read_csv))
case("read Parquet", "`read_parquet`", [1_000_000])(container("r.parquet", pd.DataFrame.to_parquet, pd.read_parquet))
case("read Excel", "`read_excel`", [2_000, 50_000])(
    container("r.xlsx", lambda frame, path: frame.to_excel(path, index=False), pd.read_excel)
)
case("read JSON Lines", "`read_json`", [200_000])(
    container(
        "r.jsonl", lambda f, path: f.to_json(path, orient="records", lines=True), lambda p: pd.read_json(p, lines=True)
    )
)
case("read ARFF", "`loadarff`", [200_000])(container("r.arff", write_arff, read_arff))


def pasted(name, method):
    def build(rng, folder, size):
        table = (
            pd.DataFrame(rng.random(size))
            .add_prefix("m")
            .add_prefix("d", axis=0)
            .map("{:.3f} ± 0.012".format)
            .rename_axis("dataset")
        )
        (folder / name).write_text(getattr(table.reset_index(), method)(index=False))
        table.to_csv(folder / "same.csv")

        def peer():
            cells = pd.read_csv(folder / "same.csv").melt("dataset")
            return cells["value"].str.split("±", expand=True).astype(float)

        return Sides(lambda: ms.read_results(folder / name), peer)

    return build


case("read LaTeX", "`read_csv` of the retyped table", [(300, 40)])(pasted("t.tex", "to_latex"))
case("read Markdown", "`read_csv` of the retyped table", [(300, 40)])(pasted("t.md", "to_markdown"))


@case("read predictions", "`groupby` with 8 of scikit-learn's metrics", [1_000_000])
def predictions(rng, folder, n):
    from sklearn import metrics

    y, called = (rng.random((2, n)) < 0.1).astype(int)
    keys = {"method": np.repeat(list("abcd"), n // 4), "fold": np.arange(n) % 50}
    pd.DataFrame({**keys, "y_true": y, "y_pred": called}).to_csv(folder / "p.csv", index=False)
    names = ["accuracy", "balanced_accuracy", "f1", "precision", "recall", "cohen_kappa", "jaccard"]
    functions = [metrics.matthews_corrcoef, *(getattr(metrics, f"{name}_score") for name in names)]

    def peer():
        groups = pd.read_csv(folder / "p.csv").groupby(list(keys))
        return [[f(rows["y_true"], rows["y_pred"]) for f in functions] for _, rows in groups]

    return Sides(lambda: ms.read_results(folder / "p.csv"), peer)
