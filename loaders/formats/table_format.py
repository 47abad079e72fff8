"""How the rows of a table become records, given the names of its columns."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

from graphrec.loaders import fields, lookalikes, tabular, text
from graphrec.loaders.bylines import names_in
from graphrec.loaders.dates import day_comes_first, settled
from graphrec.loaders.formats import plain
from graphrec.loaders.textfile import TextFile
from graphrec.loaders.values import is_yes, keywords_or_terms, kind_of, says_retracted, split
from graphrec.model.readings import Columns
from graphrec.model.records import Record, Skipped

# The usual names of columns. They stand in wherever a format's own are not there.
COMMON = {
    "title": "title|paper title|document title|article title|item title|primary title",
    "doi": "doi|item doi|doi link|doi url",
    "pmid": "pmid|pubmed id",
    "arxiv": "arxiv|arxiv id",
    "abstract": "abstract|summary|abstract note",
    "year": "year|publication year|pub year|published year|year published|year of publication",
    "month": "month|publication month|published month",
    "date": "date|publication date|published|date published|date of publication",
    "venue": "venue|journal|conference|source title|publication title|publication|book title"
    "|journal title|journal name|periodical|container title|secondary title",
    "volume": "volume|vol|journal volume",
    "pages": "pages|page range|pagination|start page|first page|page start",
    "last_page": "last page|end page|page end",
    "kind": "kind|type|document type|publication type|item type|reference type",
    "url": "url|link",
    "authors": "authors|author|author names|author list|creators",
    "keywords": "keywords|keyword|author keywords",
    "references": "references",
}
_ONE_COLUMN = ("id", "references", "keywords")  # another column would hold something else
_MISSING = {"", "NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NULL", "null", "None"}
_MISSING |= {"#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
_TOTALS = re.compile(r"(?i:(?:grand |sub-?)?totals?:?)[-\d\s.,%]*")
_QUOTED_CELL = re.compile(r'^"|\t"[^\t"]*+""|\t"[^\t",;]*+[,;][^\t"]*+"\t')
_FROM_TEXT: dict[str, Callable[[str], Any]] = {
    "kind": kind_of,
    "authors": names_in,
    "keywords": lambda cell: keywords_or_terms(split(cell, ";|\n")),
    "retracted": lambda cell: is_yes(cell, "retracted"),
}

Computed = tuple[Callable[..., Any], *tuple[str, ...]]  # a function, and the columns that it takes


def vendor_record(values: dict[str, Any]) -> Record:
    """A Record from the values that `fields.record` takes, a `pmid` and an `arxiv` id."""
    values.setdefault("retracted", says_retracted(values.get("kind") or ""))
    for field, read in _FROM_TEXT.items():
        if isinstance(values.get(field), str):
            values[field] = read(values[field])
    if isinstance(values.get("references"), str):
        listed = values.pop("references")
        values["cited"] = [] if listed.isdecimal() else plain.cited_in(listed)  # or their count
    values["ids"] = plain.other_ids(values)
    return fields.record(text.from_markup, **values)


@dataclass(frozen=True)
class TableFormat:
    """One kind of table. Case, spaces and punctuation in the names of columns do not matter.

    "A|B" is the cell in column A or, if that is missing or empty, the one in B, or else "".
    """

    name: str  # in reports
    recognised_by: Sequence[str]  # "A + B|C": a header with A, and with B or C, is such a table's
    columns: Mapping[str, str | Computed]  # by field, where `COMMON` would not do
    to_record: Callable[[dict[str, Any]], Record] = vendor_record
    repair: Callable[[list[str], list[str]], list[str]] = lambda names, cells: cells
    tabs_unquoted: bool = False  # a quote in a tab file is text, until a spreadsheet saves it

    def match(self, header: tabular.Header) -> str | None:
        """The first of `recognised_by` that holds for `header`."""
        names = set(header.names)
        if names.isdisjoint(self.telling):  # as most lines are, quickly
            return None
        holding = (
            w for w in self.recognised_by if all(names & set(_keys(n)) for n in w.split("+"))
        )
        return next(holding, None)

    def fitted(self, header: tabular.Header, given: Mapping[str, str]) -> TableFormat:
        """With only the fields that `header` has: the `given` ones, its own, then `COMMON`'s."""
        chosen = {field: tabular.column_key(name) for field, name in given.items()}
        columns: dict[str, str | Computed] = {
            field: key for field, key in chosen.items() if key and key in header.names
        }
        for declared in (self.columns, COMMON):
            free = set(header.names) - replace(self, columns=columns).keys
            for field, where in declared.items():
                if field in columns or (field == "cited" and "references" in columns):
                    continue
                if not isinstance(where, str):
                    if not _all_keys(where).isdisjoint(header.names):
                        columns[field] = where
                elif keys := [key for key in _keys(where) if key in free]:
                    columns[field] = "|".join(keys[:1] if field in _ONE_COLUMN else keys)
        return replace(self, columns=columns)

    @cached_property
    def telling(self) -> set[str]:
        """The keys of the columns in `recognised_by`."""
        return set(_keys("|".join(self.recognised_by)))

    @property
    def keys(self) -> set[str]:
        """Of every column that it may read."""
        return {key for where in self.columns.values() for key in _all_keys(where)}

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

    @cached_property
    def _spellings(self) -> list[tuple[str, str]]:
        """Each "A|B" with each of its columns, the preferred one last."""
        names = {name for where in self.columns.values() for name in _names(where)}
        return [(name, key) for name in names for key in reversed(_keys(name))]


class Table:
    """A parser for one file, with a format that is fitted to its header."""

    def __init__(
        self, format_: TableFormat, header: tabular.Header, rows: tabular.Rows | None = None
    ) -> None:
        self._format, self._header, self._rows = format_, header, rows
        self._labels = dict(zip(header.names, map(text.for_message, header.labels), strict=True))
        self._labels.pop("", None)
        read = format_.keys
        self._unread = [key for key in self._labels if key not in read]
        self.columns = Columns(  # complete once the file is read
            format_.name,
            [label for key, label in self._labels.items() if key in read],
            [self._labels[key] for key in self._unread],
        )

    def __call__(self, file: TextFile) -> Iterator[Record | Skipped]:
        table, header, watch = self._format, self._header, lookalikes.Watch(self._unread)
        unquoted = table.tabs_unquoted and header.separator == "\t"
        quoted = not unquoted or bool(_QUOTED_CELL.search(file.head))
        rows = self._rows or partial(tabular.rows, file, header, quoted)
        dates = _all_keys(table.columns.get("date", "")).intersection(header.names) - {""}
        unnamed = False

        @cache
        def day_first() -> bool | None:
            places = [header.names.index(key) for key in dates]
            sound = (row for _, row in rows() if isinstance(row, list))
            return day_comes_first(row[at] for row in sound for at in places if at < len(row))

        def paper(cells: list[str]) -> Record:
            nonlocal unnamed
            row = header.named(table.repair(header.names, cells), _MISSING)
            if _TOTALS.match(next(iter(row.values()), "")) and _TOTALS.fullmatch(
                " ".join(row.values())
            ):
                raise fields.NotAPaper("a row of totals, not a paper")
            unnamed = unnamed or "" in row
            for key in dates & row.keys():
                row[key] = settled(row[key], day_first)
            watch.see(row)  # even if it gives no record, as rows without a title do
            watch.note(found := table.record(row))
            return found

        yield from fields.converted(paper, rows(), file.name)
        self.columns.unread += ["one without a name"] * unnamed
        self.columns.likely = {field: self._labels[key] for field, key in watch.likely().items()}


def _names(where: str | Computed) -> tuple[str, ...]:
    return (where,) if isinstance(where, str) else where[1:]


def _all_keys(where: str | Computed) -> set[str]:
    return {key for name in _names(where) for key in _keys(name)}


@cache
def _keys(name: str) -> list[str]:
    return [tabular.column_key(column) for column in re.split("[|+]", name)]
