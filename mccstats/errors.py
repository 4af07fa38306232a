"""The errors that mccstats raises on purpose."""

from collections.abc import Sequence
from typing import Any


class InputError(ValueError):
    """The input or an option was refused. The message gives the place and the mend.

    Where the input can be read in several ways, `readings` has the keywords of `compare` for each, the best first,
    and `offers` says what each would compare.
    """

    readings: Sequence[dict[str, Any]] = ()
    offers: Sequence[str] = ()


class OutputError(RuntimeError):
    """An output could not be made. The message gives the cause and the mend."""
