"""Tables about the input: what the checks found, and what is needed to make the same report again."""

import platform
from collections.abc import Mapping
from importlib.metadata import version

from mccstats import __version__
from mccstats.analysis.analyse import Analysis
from mccstats.display.table import Table, text_column
from mccstats.display.words import printable
from mccstats.reporting.data_tables import remarks_table
from mccstats.reporting.wording.caveats import limits_of, remarks_of


def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "scipy", "pandas", "matplotlib", "weasyprint")}
    return {"mccstats": __version__, "python": platform.python_version(), **libraries}


def _shown(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key}={_shown(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return ",".join(map(_shown, value))
    return f"{value:g}" if isinstance(value, float) else printable(str(value))


def provenance_table(a: Analysis) -> Table:
    rows = [(origin.name, f"SHA-256 {origin.sha256}") for origin in a.results.origins]
    flags = {f"--{name.replace('_', '-')}": value for name, value in a.options.items()}
    options = (flag if value is True else f"{flag} {_shown(value)}" for flag, value in flags.items())
    rows += [("Options", " ".join(options)), ("Versions", ", ".join(f"{n} {v}" for n, v in versions().items()))]
    items, values = zip(*rows, strict=True)
    return Table("Input, options and versions", [text_column("Item", items), text_column("Value", values)])


def has_details(a: Analysis) -> bool:
    """Whether the table of checks would say more than the limits on page one."""
    return not remarks_table(remarks_of(a))["message"].isin(limits_of(a)).all()


def checks_table(a: Analysis) -> Table:
    rows = remarks_table(remarks_of(a)).drop_duplicates("message")
    columns = [text_column("Severity", rows["severity"]), text_column("What was found", rows["message"])]
    return Table("Checks of the input", columns)
