"""One name under two spellings, such as 'Iris' and 'iris.'."""

from dataclasses import replace
from unicodedata import normalize

import numpy as np

from mccstats.reading.roles.sheet_results import Part, quoted
from mccstats.results import repeated_keys
from mccstats.sheets.cells import categorical


def plainest(name: str) -> str:
    return normalize("NFKC", name).casefold().removesuffix(".")


def with_one_spelling(part: Part) -> Part:
    """Two spellings are one name unless both have a score in the same place. The commoner one stays."""
    for role in ("dataset", "method"):
        labels = part.frame[role].cat
        names, codes = list(labels.categories), labels.codes.to_numpy()
        if len(set(map(plainest, names))) == len(names):
            continue
        usual = {plainest(names[code]): names[code] for code in np.argsort(np.bincount(codes), kind="stable")}
        frame = part.frame.assign(**{role: categorical(codes, [usual[plainest(name)] for name in names])})
        if repeated_keys(frame) is None:
            others = [name for name in names if name not in usual.values()]
            part = replace(part, frame=frame, notes=[*part.notes, f"Taken as other spellings: {quoted(others)}."])
    return part
