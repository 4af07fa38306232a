"""The readings that an unclear file leaves open, as whole commands."""

import sys

from mccstats.display.words import printable
from mccstats.errors import InputError
from mccstats.files import command_line
from mccstats.reading.offers import ChoiceNeededError


def offer_readings(error: InputError, args: list[str]) -> list[str] | None:
    """Print each reading that an error offers as the user's own command with more flags.

    In a terminal, ask for one and return its arguments.
    """
    if isinstance(error, ChoiceNeededError):
        flags = [choice.flags for choice in error.choices]
    else:
        from mccstats.experiment.data.leaks import UnclearLinksError  # slow to import, and only a run raises it

        assert isinstance(error, UnclearLinksError)
        flags = error.flags
    end = args.index("--") if "--" in args else len(args)
    commands = [[*args[:end], *own, *args[end:]] for own in flags]
    message = printable(error.with_commands([command_line("mccstats", *command) for command in commands]))
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()) or "-" in args:
        print(f"Error: {message}", file=sys.stderr)
        return None
    numbers = {str(number): command for number, command in enumerate(commands, start=1)}
    print(f"{message}\nType a number to go on, or press Enter to stop: ", end="", file=sys.stderr, flush=True)
    try:
        while (answer := sys.stdin.readline().strip()) and answer not in numbers:
            print(f"Type {', '.join(numbers)} or nothing: ", end="", file=sys.stderr, flush=True)
    except KeyboardInterrupt:
        return None
    return numbers.get(answer)
