import pytest
from helpers import SHARED

from mccstats.cli import main


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("other people's files are not beside the checkout, in ../shared")
    return SHARED


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file and return its path."""

    def write(content, name="results.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run the command in an empty folder; returns its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        return stop.value.code, *capsys.readouterr()

    return run


def pytest_make_parametrize_id(val, argname):
    """Bytes are named for their argument: archives hold the time, and every worker must collect the same names."""
    return argname if isinstance(val, bytes) else None
