import re
import shutil
import subprocess

import pytest
from helpers import make_results

import mccstats as ms
from mccstats.analysis.procedures import citations
from mccstats.comparison import analysis_of
from mccstats.reporting.formats import bibtex
from mccstats.reporting.outline import Look
from mccstats.reporting.wording.methods import methods_text


@pytest.mark.parametrize(("n_datasets", "has", "lacks"), [(8, "wilcoxon1945", "rosner"), (1, "nadeau2003", "wilcoxon")])
def test_the_file_has_just_the_works_that_the_paragraph_cites(n_datasets, has, lacks, tmp_path):
    c = ms.compare(make_results(n_datasets))
    labels = re.findall(
        r"@article\{(\w+),", bibtex.of_comparison(analysis_of(c), tmp_path / "refs.bib", Look()).decode("ascii")
    )
    years = re.findall(r"(?:, |\()((?:19|20)\d\d)[;)]", methods_text(analysis_of(c), None).paragraph)
    assert {label[-4:] for label in labels} == set(years)
    assert has in labels
    assert lacks not in " ".join(labels)


def test_one_source_gives_every_form():
    assert [work.key for work in (citations.HOLM, citations.NADEAU_BENGIO, citations.DELONG)] == [
        "Holm, 1979",
        "Nadeau and Bengio, 2003",
        "DeLong et al., 1988",
    ]
    assert citations.DEMSAR.entry.endswith("multiple data sets. Journal of Machine Learning Research 7, 1–30.")
    assert citations.ROSNER.entry.startswith("Rosner, B., Glynn, R. J. and Lee, M.-L. T. (2006). The Wilcoxon")


@pytest.mark.skipif(not shutil.which("bibtex"), reason="bibtex is not installed")
def test_bibtex_takes_every_entry_without_a_warning(tmp_path):
    (tmp_path / "refs.bib").write_text("\n".join(map(bibtex.entry, citations.ALL)), encoding="ascii")
    (tmp_path / "paper.aux").write_text("\\citation{*}\n\\bibstyle{plain}\n\\bibdata{refs}\n")
    done = subprocess.run(["bibtex", "paper"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0
    assert "Warning" not in done.stdout
    listed = " ".join((tmp_path / "paper.bbl").read_text().split())
    assert listed.count(r"\bibitem") == len(citations.ALL)
    for kept in (r"J.~Dem{\v{s}}ar", "clustered {ROC} curve", "44(3):837--845, 1988"):
        assert kept in listed
