"""Whole processes, and the output formats."""

import os
import sys
from pathlib import Path

import pandas as pd

import mccstats as ms
from benchmarks import inputs
from benchmarks.analysis import SIZES
from benchmarks.harness import COMMAND, Sides, Skipped, case, process, within


def saved(rng, folder, size, name="results.csv"):
    inputs.results(rng, *size).to_csv(folder / name, index=False)
    return folder / name


def against_the_script(*args):
    def build(rng, folder, size):
        path, share = saved(rng, folder, size), 1 if size[1] < 20 else 0.05
        script = process(sys.executable, Path(__file__).with_name("usual_script.py"), path, folder / "x.png", share)
        os.chdir(folder)  # where the reports go; each side has a process of its own
        return Sides(process(COMMAND, *args, path), lambda: Skipped(script().stdout.splitlines()[-1]))

    return build


case("mccstats report, HTML and PDF", "the usual script, no PDF", SIZES, [3, 10, 150])(against_the_script("report"))
case("mccstats report -o x.html", "the usual script", SIZES, [2, 8, 50])(against_the_script("report", "-o", "x.html"))
case("mccstats report --full -o x.pdf", "the usual script, no PDF", SIZES[:2])(
    against_the_script("report", "--full", "-o", "x.pdf")
)
case("mccstats compare", "the usual script", SIZES[:1])(against_the_script("compare"))
case("mccstats check", "the usual script", SIZES[:1])(against_the_script("check"))


@case("mccstats report, HTML and PDF, beside evaluma", "`evaluma report` on the means", SIZES[:2], 2)
def against_evaluma(rng, folder, size):
    path = saved(rng, folder, size)
    means = pd.read_csv(path).groupby(["dataset", "method"], as_index=False)["mcc"].mean()
    means.assign(metric="mcc").to_csv(folder / "means.csv", index=False)
    os.chdir(folder)
    peer = [Path(COMMAND).with_name("evaluma"), "report", "means.csv", "--model", "method", "--score", "mcc"]
    return Sides(process(COMMAND, "report", path), process(*peer))


def reported_within(seconds, frame, folder, *flags):
    frame.to_csv(folder / "results.csv", index=False)
    os.chdir(folder)
    return Sides(process(COMMAND, "report", "results.csv", *flags), within(seconds))


@case("mccstats report, mean ± SD, datasets × methods", "its target", [(400, 50)], 1)
def typed_spreads(rng, folder, size):
    cells = inputs.results(rng, *size, 10).groupby(["dataset", "method"])["mcc"].agg(["mean", "std"])
    typed = (cells["mean"].map("{:.3f} ± ".format) + cells["std"].map("{:.3f}".format)).unstack().reset_index()
    return reported_within(2, typed, folder, "--metric", "mcc", "--runs", 10, "--design", "cv")


@case("mccstats report, predictions, rows × methods × classes", "its target", [(200_000, 10, 50)], 1)
def many_predictions(rng, folder, size):
    return reported_within(4, inputs.predictions(rng, *size), folder)


@case("mccstats report, 30 × 8 × 10, metrics", "its target", [150], 1)
def many_metrics(rng, folder, size):
    frame = inputs.results(rng, 30, 8, 10)
    others = {f"f1_class{i}": (frame["mcc"] + rng.normal(0, 0.03, len(frame))).round(4) for i in range(size - 1)}
    return reported_within(4, frame.join(pd.DataFrame(others)), folder)


@case("mccstats --help", "`import scipy.stats`", [""], 5)
def help_text(rng, folder, size):
    return Sides(process(COMMAND, "--help"), process(sys.executable, "-c", "import scipy.stats"))


@case("mccstats report, HTML and PDF of the example's 16 metrics", "`mccstats compare`", [""])
def example(rng, folder, size):
    path = Path(__file__).parents[1] / "examples" / "results.csv"
    outputs = ("-o", folder / "x.html", "-o", folder / "x.pdf")
    return Sides(process(COMMAND, "report", path, *outputs), process(COMMAND, "compare", path))


@case("mccstats report, tenfold rows", "a tenth of the datasets, × 10", [(3_000, 10, 100)], 10 / 12)
def growth(rng, folder, size):
    large, small = saved(rng, folder, size), saved(rng, folder, (size[0] // 10, *size[1:]), "small.csv")
    return Sides(*(process(COMMAND, "report", path, "-o", folder / "x.html") for path in (large, small)), 0.1)


def export(suffix, write):
    """Both sides write a finished comparison. The peer is pandas, on the tables that ours shows in that format."""

    def build(rng, folder, size):
        c, path = ms.compare(inputs.results(rng, *size)), folder / f"x{suffix}"
        tables = {name: table for name, table in c.tables().items() if len(table)}
        if suffix != ".json":
            tables["per_dataset"] = (
                c.per_dataset
                if suffix == ".xlsx"
                else c.per_dataset.query(f"test == 'corrected' and method_a == '{c.methods[0]}'")
            )
        return Sides(lambda: ms.write_report(c, path), lambda: write(tables, path))

    return build


def as_text(method, **options):
    return lambda tables, path: path.write_text("".join(getattr(t, method)(**options) for t in tables.values()))


def as_workbook(tables, path):
    with pd.ExcelWriter(path) as book:
        for name, table in tables.items():
            table.to_excel(book, sheet_name=name)


case("write .tex", "`to_latex`", SIZES[:2])(export(".tex", as_text("to_latex")))
case("write .md", "`to_markdown`", SIZES[:2])(export(".md", as_text("to_markdown")))
case("write .xlsx", "`to_excel`", SIZES[:2])(export(".xlsx", as_workbook))
case("write .json", "`to_json`, 15 digits", SIZES[::2])(
    export(".json", as_text("to_json", orient="records", double_precision=15))
)


@case("write the diagram as .png", "autorank's `plot_stats`", SIZES[1:2])
def diagram(rng, folder, size):
    from autorank import autorank, plot_stats

    c = ms.compare(inputs.results(rng, *size))
    ranked = autorank(c.summary.pivot(index="dataset", columns="method", values="mean"), force_mode="nonparametric")
    return Sides(
        lambda: ms.write_report(c, folder / "x.png"),
        lambda: plot_stats(ranked, allow_insignificant=True).figure.savefig(folder / "y.png", dpi=300),
    )
