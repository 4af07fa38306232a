"""Every public function and class has an example in its docstring, and the example prints what it says."""

import doctest

import pytest
from matplotlib import pyplot

import mccstats as ms

PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (ms, ms.compose, ms.metrics, ms.classifiers, ms.studies)
    for name in module.__all__
    if callable(getattr(module, name))
}


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    """Keep the examples' files in a temporary folder, and their figures off the screen."""
    monkeypatch.chdir(tmp_path)
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


def test_the_public_names_are_found():
    expected = {"HTest", "compare", "compose.Table", "metrics.mcc", "classifiers.MCCClassifier", "studies.mcc_study"}
    assert {f"mccstats.{name}" for name in expected} <= set(PUBLIC)


@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_holds(name, empty_folder):
    public = PUBLIC[name]
    # An example may use the name that it documents. It imports any other.
    test = doctest.DocTestParser().get_doctest(public.__doc__ or "", {public.__name__: public}, name, None, 0)
    assert any(example.want for example in test.examples), f"{name} has no example that shows a result."
    outcome = doctest.DocTestRunner(verbose=False).run(test)
    assert outcome.attempted > 0
    assert outcome.failed == 0
