import doctest

import pytest

import mccstats as ms


@pytest.mark.parametrize("name", ["run", "load_datasets", "Dataset", "read_experiment"])
def test_the_example_prints_what_it_shows(name):
    example = doctest.DocTestParser().get_doctest(getattr(ms, name).__doc__, {}, name, None, 0)
    outcome = doctest.DocTestRunner(verbose=False).run(example)
    assert (outcome.failed, outcome.attempted > 0) == (0, True)
