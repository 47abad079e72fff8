"""How the rows of a table become records, given the names of its columns."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from graphrec.loaders import fields, tabular, text
from graphrec.loaders.dates import parse_date
from graphrec.loaders.formats.native import names_in
from graphrec.loaders.textfile import TextFile
from graphrec.loaders.values import kind_of, prefixed, split
from graphrec.model.records import Record, Skipped

_MISSING = {"", "NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NULL", "null", "None"}
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/](\d\d?)[-/]\d{4}")
_QUOTED_CELL = re.compile(r'^"|\t"[^\t"]*+""|\t"[^\t",;]*+[,;][^\t"]*+"\t')
_FROM_TEXT: dict[str, Callable[[str], Any]] = {
    "kind": kind_of,
    "authors": names_in,
    "keywords": split,
}

Computed = tuple[Callable[..., Any], *tuple[str, ...]]  # a function, and the columns that it takes


def vendor_record(values: dict[str, Any]) -> Record:
    """A Record from the values that `fields.record` takes, and a `pmid`."""
    for field, read in _FROM_TEXT.items():
        if isinstance(values.get(field), str):
            values[field] = read(values[field])
    if pmid := values.pop("pmid", ""):
        values["ids"] = [*values.get("ids", ()), prefixed("pmid", pmid.removesuffix(".0"))]
    return fields.record(text.from_markup, **values)


@dataclass(frozen=True)
class TableFormat:
    """One kind of table. Case, spaces and punctuation in the names of columns do not matter.

    "A|B" is the cell in column A or, if that is missing or empty, the one in B, or else "".
    """

    name: str  # in reports
    recognised_by: Sequence[str]  # "A + B|C": a header with A, and with B or C, is such a table's
    columns: Mapping[str, str | Computed]  # by field
    to_record: Callable[[dict[str, Any]], Record] = vendor_record
    repair: Callable[[list[str], list[str]], list[str]] = lambda names, cells: cells
    tabs_unquoted: bool = False  # a quote in a tab file is text, until a spreadsheet saves it

    def match(self, header: tabular.Header) -> str | None:
        """The first of `recognised_by` that holds for `header`."""
        names = set(header.names)
        if names.isdisjoint(_keys("|".join(self.recognised_by))):  # as most lines are, quickly
            return None
        holding = (
            w for w in self.recognised_by if all(names & set(_keys(n)) for n in w.split("+"))
        )
        return next(holding, None)

    def found_in(self, header: tabular.Header) -> dict[str, str]:
        """The first column of each field that `header` has."""
        return header.find({field: _keys(_names(c)[0]) for field, c in self.columns.items()})

    def record(self, row: dict[str, str]) -> Record:
        """From a row's cells by `tabular.column_key`. ValueError says why there is none."""
        cells = defaultdict(str, {name: row[key] for name, key in self._spellings if key in row})
        values: dict[str, Any] = {}
        for field, where in self.columns.items():
            if isinstance(where, str):
                values[field] = cells.get(where, "")
            else:
                values[field] = where[0](*map(cells.__getitem__, where[1:]))
        return self.to_record(values)

    def read(self, header: tabular.Header, file: TextFile) -> Iterator[Record | Skipped]:
        dates = self.found_in(header).get("date", "")
        unquoted = self.tabs_unquoted and header.separator == "\t"
        quoted = not unquoted or bool(_QUOTED_CELL.search(file.head))

        @cache
        def day_first() -> bool | None:
            """Whether 01/02/2020 is in February, if the other dates in its column tell."""
            place, rows = header.names.index(dates), tabular.rows(file, header, quoted)
            cells = ("".join(row[place : place + 1]) for _, row in rows if isinstance(row, list))
            days = filter(None, map(_DAY_AND_MONTH.match, cells))
            orders = {int(day[1]) > 12 for day in days if (int(day[1]) > 12) != (int(day[2]) > 12)}
            return orders.pop() if len(orders) == 1 else None

        def paper(cells: list[str]) -> Record:
            row = header.named(self.repair(header.names, cells), _MISSING)
            if _DAY_AND_MONTH.match(row.get(dates, "")):
                with suppress(ValueError):
                    row[dates] = parse_date(row[dates], day_first())
            return self.record(row)

        return fields.converted(paper, tabular.rows(file, header, quoted), file.name)

    @cached_property
    def _spellings(self) -> list[tuple[str, str]]:
        """Each "A|B" with each of its columns, the preferred one last."""
        names = {name for where in self.columns.values() for name in _names(where)}
        return [(name, key) for name in names for key in reversed(_keys(name))]


def _names(where: str | Computed) -> tuple[str, ...]:
    return (where,) if isinstance(where, str) else where[1:]


@cache
def _keys(name: str) -> list[str]:
    return [tabular.column_key(column) for column in re.split("[|+]", name)]
