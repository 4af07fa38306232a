"""The `mccstats` command. Each subcommand imports the library only once it runs."""

import gc
import sys
from typing import Annotated

import typer

from mccstats import __version__
from mccstats.cli import report, review, run, study, table
from mccstats.display.words import printable
from mccstats.errors import InputError, OutputError

app = typer.Typer(
    help="Is this classifier really better? Start with: mccstats report results.csv",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(report.report)
app.command()(report.compare)
app.command()(report.check)
app.command()(review.review)
app.command()(table.table)
app.command()(run.run)
app.command()(study.study)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"mccstats {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Options that come before a subcommand."""


def main(args: list[str] | None = None) -> None:
    """Exit with 0 when done, 1 on a failure, and 2 on a wrong call or refused input."""
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(encoding="utf-8", errors="backslashreplace")
    args = sys.argv[1:] if args is None else args
    try:
        app(args, prog_name="mccstats")
    except (InputError, OutputError) as error:
        if isinstance(error, InputError) and error.readings:
            from mccstats.cli.offers import offer_readings

            if picked := offer_readings(error, args):
                main(picked)
        else:
            print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)


def script() -> None:
    """Run the installed command.

    Importing makes many objects and no garbage, so the garbage collector runs less often, and not at all on the way
    out.
    """
    gc.set_threshold(200_000, 10, 100)
    try:
        main()
    finally:
        gc.freeze()
