"""Rounding for display."""

import math

import numpy as np
from numpy.typing import ArrayLike

ABSENT = "–"


def decimals_for(values: ArrayLike) -> int:
    """The decimals that show a typical value to three or four significant digits."""
    sizes = np.abs(np.asarray(values, dtype=float))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if not sizes.size:
        return 3
    magnitude = math.floor(math.log10(np.median(sizes)))
    return min(2 - magnitude, 12) if magnitude < 0 else max(3 - magnitude, 0)


def typed_decimals(values: ArrayLike, most: int = 10) -> int:
    """The fewest decimals, up to `most`, that write all the values in full."""
    numbers = np.asarray(values, dtype=float)
    numbers = numbers[np.isfinite(numbers)]
    exact = (d for d in range(most) if np.allclose(numbers, numbers.round(d), rtol=1e-13, atol=0))
    return next(exact, most)


def rounding_of(values: ArrayLike) -> float:
    """How far rounding may have moved each value: half a unit of the last decimal typed."""
    return 0.5 * 10.0 ** -typed_decimals(values)


def fixed(value: float, decimals: int = 3, *, sign: bool = False) -> str:
    """Write a number with a fixed number of decimals and a true minus sign.

    NaN becomes a dash, and a number of a billion or more gets an exponent.

    Parameters
    ----------
    value : float
        The number.
    decimals : int, default 3
        How many decimals to write.
    sign : bool, default False
        Whether to write a plus sign too.

    Examples
    --------
    >>> from mccstats.compose import fixed
    >>> fixed(-0.12345), fixed(0.5, 2, sign=True), fixed(float("nan"))
    ('−0.123', '+0.50', '–')
    """
    if math.isnan(value):
        return ABSENT
    value, plus = value + 0.0, "+" if sign else ""  # adding zero turns −0 into 0
    text = f"{value:{plus}.2e}" if abs(value) >= 1e9 else f"{value:{plus}.{decimals}f}"
    return text.replace("-", "−").replace("inf", "∞")


def plain(value: float) -> str:
    """Write a number as it might have been typed, to at most six significant digits."""
    return f"{value + 0.0:.6g}".replace("-", "−").replace("inf", "∞")


def visible(value: float, decimals: int) -> str:
    """Write a number as `fixed` does, but with more decimals where it would be rounded to zero."""
    if value and math.isfinite(value) and round(abs(value), decimals + 1) < 10**-decimals:
        decimals = min(-math.floor(math.log10(abs(value))), 15)
    return fixed(value, decimals)


def interval(low: float, high: float, decimals: int = 3, *, sign: bool = True, unit: str = "") -> str:
    """Write an interval as '[−0.010, +0.020]', or as a dash if neither end is finite."""
    if not (math.isfinite(low) or math.isfinite(high)):
        return ABSENT
    return f"[{fixed(low, decimals, sign=sign)}{unit}, {fixed(high, decimals, sign=sign)}{unit}]"


def percent(share: float) -> str:
    """Write a share as a percentage, such as '95%' or '99.9%'."""
    return f"{100 * share:.6g}%"


def probability(share: float, *, under: str = "<", over: str = ">") -> str:
    """A whole percentage that never claims certainty."""
    if share < 0.01:
        return f"{under}1%"
    return f"{over}99%" if share > 0.99 else f"{share:.0%}"


def _p_decimals(alpha: float) -> int:
    return max(4, 1 - math.floor(math.log10(alpha)))


def p_cell(p: float, alpha: float) -> str:
    """A p-value for a table: four decimals, or more where four would put it on the wrong side of α."""
    if math.isnan(p):
        return ABSENT
    decimals = _p_decimals(alpha)
    if p < 10**-decimals:
        return f"<{10**-decimals:.{decimals}f}"
    while p != alpha and round(p, decimals) == alpha:
        decimals += 1
    return f"{p:.{decimals}f}"


def p_text(p: float, alpha: float) -> str:
    """Write a p-value for a sentence, to two significant digits.

    Parameters
    ----------
    p : float
        The p-value.
    alpha : float
        The significance level. More digits are written where two would hide on which side of it p lies.

    Examples
    --------
    >>> from mccstats.compose import p_text
    >>> p_text(0.00391, 0.05), p_text(0.0499, 0.05), p_text(1e-9, 0.05)
    ('p = 0.0039', 'p = 0.0499', 'p < 0.0001')
    """
    if p < 10 ** -(decimals := _p_decimals(alpha)):
        return f"p < {10**-decimals:.{decimals}f}"
    short = f"{p:#.2g}"
    return f"p = {short if (float(short) - alpha) * (p - alpha) > 0 else p_cell(p, alpha)}"
