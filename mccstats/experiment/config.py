"""An experiment in a TOML file, whose keys are the keywords of `run`."""

import sys
import tomllib
from pathlib import Path
from typing import Any

from mccstats.display.words import choices
from mccstats.errors import InputError
from mccstats.experiment.data.collections import COLLECTIONS

_KEYS: dict[str, tuple[type, ...]] = {
    "data": (str, list, dict),
    "methods": (str, list, dict),
    "factors": (dict,),
    "cv": (str, int),
    "holdout": (str, float),
    "test": (str,),
    "groups": (str,),
    "time": (str,),
    "seed": (int,),
    "output": (str,),
    "predictions": (str,),
    "timeout": (int, float),
    "jobs": (int,),
    "scheduler": (str,),
    "target": (str,),
    "positive": (str, int),
    "drop": (str, list),
    "keep": (str, list),
    "sheet": (str,),
    "preprocess": (bool,),
}
_TOML_NAMES = {
    str: "text in quotes",
    list: "a list",
    dict: "a table",
    int: "a whole number",
    float: "a decimal number",
    bool: "true or false",
}


def read_experiment(path: str | Path) -> dict[str, Any]:
    """Read an experiment's TOML file as keywords for `run`.

    Paths and modules are looked for beside the file. It names code to import, so run only files that you trust.

    Parameters
    ----------
    path : str or Path
        The file. Its keys are the keywords of `run`.

    Returns
    -------
    dict
        The keywords, for ``run(**keywords)``.

    Examples
    --------
    >>> import tempfile
    >>> from pathlib import Path
    >>> import mccstats as ms
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "experiment.toml")
    ...     _ = path.write_text('data = "medical"\\nmethods = ["logistic", "tree"]\\ncv = "5x2"')
    ...     ms.read_experiment(path)
    {'data': 'medical', 'methods': ['logistic', 'tree'], 'cv': '5x2'}
    """
    path = Path(path)
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except ValueError as error:
        raise InputError(f"{path.name} is not TOML in UTF-8: {error}.") from None
    for key, value in settings.items():
        if key not in _KEYS:
            raise InputError(f"{path.name}: there is no setting '{key}'. {choices(key, _KEYS)}")
        if not isinstance(value, _KEYS[key]):
            raise InputError(f"{path.name}: '{key}' must be {' or '.join(_TOML_NAMES[kind] for kind in _KEYS[key])}.")

    def beside(item: Any) -> Any:
        if isinstance(item, list):
            return [beside(one) for one in item]
        if isinstance(item, dict):
            return {name: beside(one) for name, one in item.items()}
        return item if item in COLLECTIONS else path.parent / str(item)

    sys.path.append(str(path.parent.resolve()))
    return settings | {
        key: beside(settings[key]) for key in ("data", "test", "output", "predictions") if key in settings
    }
