"""The table of what the checks found."""

from mccstats.display.table import Table, text_column
from mccstats.reporting.wording.worded import Worded


def has_details(c: Worded) -> bool:
    """Whether the table would say more than the limits on page one."""
    return not c.checks["message"].isin(c.limits).all()


def checks_table(c: Worded) -> Table:
    rows = c.checks.drop_duplicates("message")
    columns = [text_column("Severity", rows["severity"]), text_column("What was found", rows["message"])]
    return Table("Checks of the input", columns)
