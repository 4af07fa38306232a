"""The table of what the checks found."""

from mccstats.analysis.analyse import Analysis
from mccstats.display.table import Table, text_column
from mccstats.reporting.data_tables import remarks_table
from mccstats.reporting.wording.caveats import limits_of, remarks_of


def has_details(a: Analysis) -> bool:
    """Whether the table would say more than the limits on page one."""
    return not remarks_table(remarks_of(a))["message"].isin(limits_of(a)).all()


def checks_table(a: Analysis) -> Table:
    rows = remarks_table(remarks_of(a)).drop_duplicates("message")
    columns = [text_column("Severity", rows["severity"]), text_column("What was found", rows["message"])]
    return Table("Checks of the input", columns)
