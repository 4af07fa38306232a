"""The results of MTEB: `MODEL/REVISION/TASK.json`, or `MODEL/TASK.json`."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mccstats.display.words import printable
from mccstats.errors import InputError
from mccstats.reading.tools.logs import Harness, Remarks, Run, each_log, read_documents

_META = "model_meta.json"
_REVISION = re.compile(r"[0-9a-f]{40}|\d+|no_revision_available|external")


def _wrote(path: Path, head: bytes) -> bool:
    if path.name == _META:
        return b'"revision"' in head and b'"release_date"' in head
    return b'"dataset_revision"' in head and (b'"hf_subset"' in head or b'"mteb_dataset_name"' in head)


def _read(paths: list[Path], remarks: Remarks) -> Iterator[Run]:
    remarks.notes.append("A task's score is the mean main_score of its subsets, on the test split if it has one.")
    return each_log([path for path in paths if path.name != _META], _of_task)


def _of_task(path: Path) -> Iterator[Run]:
    log = read_documents(path)[0]
    if "mteb_dataset_name" in log:
        problem = "MTEB wrote this before its version 1.11, and did not say which score is the main one."
        mend = "Load it with MTEB's TaskResult.from_disk, and save it again with to_disk."
        raise InputError(problem, mend, [printable(path.name)])
    splits = ["test"] if log["scores"].get("test") else sorted(log["scores"])
    subsets = [subset for split in splits for subset in log["scores"][split]]
    folder = path.resolve().parent
    has_revision = _REVISION.fullmatch(folder.name) or ("__" in folder.parent.name and "__" not in folder.name)
    yield Run(
        method=(folder.parent if has_revision else folder).name.replace("__", "/"),
        dataset=log["task_name"],
        scores={"main_score": float(np.array([subset["main_score"] for subset in subsets], dtype=float).mean())},
        directions={"main_score": True},
        settings={"revision": folder.name},
        setup={"splits": splits, "subsets": sorted(subset["hf_subset"] for subset in subsets)},
    )


HARNESS = Harness("MTEB", _wrote, _read)
