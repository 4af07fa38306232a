"""The residuals that a ridge regression would have without each whole group of rows, in closed form."""

from collections.abc import Iterator

import numpy as np

from mccstats.arrays import Floats, Ints

_JITTER = 1e-9  # keeps a leverage of 1 from dividing by zero


def groups_of_one_size(groups: Ints, most_rows: int) -> Iterator[Ints]:
    """Yield the row numbers of equally large groups, as arrays of groups × rows, so that they can be solved together.

    An array has at most `most_rows` rows, unless a single group is larger.
    """
    sizes = np.bincount(groups)[groups]
    order = np.lexsort([groups, sizes])
    for rows in np.split(order, np.flatnonzero(np.diff(sizes[order])) + 1):
        members = rows.reshape(-1, sizes[rows[0]])
        step = max(most_rows // members.shape[1], 1)
        yield from (members[start : start + step] for start in range(0, len(members), step))


def left_out_residuals(whitened: Floats, weight: Floats, residuals: Floats) -> Floats:
    """Each group's residuals without it, (I − ZZ′W)⁻¹r, where ZZ′W is the group's block of the hat matrix.

    `whitened` is Z, as groups × rows × coefficients, and `residuals` is r, as groups × rows × targets. A group with
    more rows than coefficients takes Woodbury's form, whose system is smaller.
    """
    size, m = whitened.shape[1:]
    weighted = whitened.mT * weight[:, None, :]
    if size <= m:
        return np.linalg.solve((1 + _JITTER) * np.eye(size) - whitened @ weighted, residuals)
    change = np.linalg.solve((1 + _JITTER) * np.eye(m) - weighted @ whitened, weighted @ residuals)
    return np.asarray(residuals + whitened @ change)
