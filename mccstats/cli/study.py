"""`mccstats study`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from mccstats.cli.report import announce
from mccstats.cli.run import Jobs, Scheduler, Seed, resumable
from mccstats.errors import InputError


class Paper(StrEnum):
    MCC = "mcc"
    OAERP = "oaerp"


def study(
    paper: Annotated[Paper, Argument(case_sensitive=False, help="Boughorbel et al. (2017) or Hossin et al. (2011).")],
    quick: Annotated[bool, Option("--quick", help="A few datasets and splits, to see that it works.")] = False,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder for its files.")] = Path(
        "reports"
    ),
    data: Annotated[Path | None, Option(metavar="DIR", help="For mcc: the KEEL files.  [default: keel64]")] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Replicate a paper and report on its claims. The same command resumes a stopped study."""
    from mccstats.studies import mcc_study, oaerp_study

    if data and paper != Paper.MCC:
        raise InputError("--data is for the mcc study alone. Leave it out.")
    if output.suffix.lower() in (".pdf", ".html", ".csv"):
        raise InputError(f"{output}: a study writes several files. Give -o a folder.")
    flags: dict[str, Any] = {"data": data, "seed": seed, "jobs": jobs, "scheduler": scheduler}
    with resumable():
        run = mcc_study if paper == Paper.MCC else oaerp_study
        paths = run(output, quick=quick, **{name: value for name, value in flags.items() if value is not None})
    for path in paths:
        announce(path)
