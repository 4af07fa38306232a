"""Every public name from `mccstats.stats` has an example in its docstring, and the example prints what it says."""

import doctest

import pytest

import mccstats as ms

NAMES = [name for name in ms.__all__ if getattr(getattr(ms, name), "__module__", "").startswith("mccstats.stats.")]


def test_the_public_names_are_found():
    assert {"HTest", "t_test", "wilcoxon_test"} <= set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_the_example_holds(name):
    example = doctest.DocTestParser().get_doctest(getattr(ms, name).__doc__, {}, name, None, 0)
    outcome = doctest.DocTestRunner(verbose=False).run(example)
    assert outcome.attempted > 1
    assert outcome.failed == 0
