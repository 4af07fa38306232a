"""The errors that mccstats raises on purpose."""


class InputError(ValueError):
    """The input or an option was refused. The message gives the place and the mend."""


class OutputError(RuntimeError):
    """An output could not be made. The message gives the cause and the mend."""
