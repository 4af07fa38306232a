"""A paper, or any file that may hold several tables among its text."""

from dataclasses import dataclass, replace

from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.reading.formats.request import Request
from mccstats.reading.formats.rows import sheet_of_rows
from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.sheets.printed import PrintedTable
from mccstats.sheets.sheet import Sheet


class SeveralTablesError(UnclearError):
    """A document has several tables, and none was named."""


class MiscutError(InputError):
    """A table's cells cannot be told apart with certainty."""


@dataclass(frozen=True)
class PaperTables:
    tables: list[PrintedTable]

    def __call__(self, request: Request) -> Sheet:
        """Give the table that was asked for, or the only one."""
        tables = self._asked(request)
        if len(tables) > 1:
            numbers = [table.number for table in tables]
            problem = f"{request.name} has the tables {listing(numbers, 12)}."
            ways = [Way({"table": int(number) if number.isdecimal() else number}) for number in numbers]
            raise SeveralTablesError(problem, ways, "None could be read as results; --table N shows why for one.")
        name = f"{request.name}, table {tables[0].number}" if len(self.tables) > 1 else request.name
        return sheet_of_table(tables[0], replace(request, name=name))

    def _asked(self, request: Request) -> list[PrintedTable]:
        if not self.tables:
            raise InputError(f"{request.name} has no table that could be found. Paste its cells into a CSV file.")
        if request.table is None:
            return self.tables
        wanted = request.table.casefold()
        found = [table for table in self.tables if table.number.casefold() == wanted]
        found = found or [table for table in self.tables if table.number.rstrip("abcdefgh").casefold() == wanted]
        if not found:
            numbers = listing([table.number for table in self.tables], 20, "or")
            raise InputError(f"{request.name} has no table {request.table}. Choose from {numbers}.")
        return found


def sheet_of_table(table: PrintedTable, request: Request) -> Sheet:
    if table.doubts:
        raise MiscutError(f"{request.name}: {' '.join(table.doubts)} Or save the cells as CSV.")
    sheet = sheet_of_rows(request, table.rows, table.lines, table.bold)
    return replace(sheet, caption="").captioned([table.caption, sheet.caption])
