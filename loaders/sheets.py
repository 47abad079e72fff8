"""Which format a table is in, told from its header, and its rows as records."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial

from graphrec.loaders import tabular
from graphrec.loaders.dates import parse_date
from graphrec.loaders.fields import convert
from graphrec.loaders.formats import plain, pubmed, scopus, wos, zotero
from graphrec.loaders.tabular import Header
from graphrec.loaders.textfile import Reader, TextFile
from graphrec.model.records import Record, Skipped

Mapper = Callable[[dict[str, str]], Record]

# Format, mapping, and columns that tell it. The first that fits wins.
_EXPORTS: list[tuple[str, Mapper, str]] = [
    ("zotero-csv", zotero.row, "key itemtype title"),
    ("wos", wos.row, "pt ti"),
    ("wos", wos.row, "ti ut"),
    ("wos", wos.row, "articletitle utuniquewosid"),
    ("scopus", scopus.row, "eid title"),
    ("scopus", scopus.row, "eid titles"),
    ("scopus", scopus.row, "authorsid title"),
    ("scopus", scopus.row, "title year sourcetitle link"),
    ("scopus", scopus.row, "title year sourcetitle citedby"),
    ("pubmed", pubmed.row, "pmid title journalbook"),
]
_MISSING = {"NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NULL", "null", "None"}
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/](\d\d?)[-/]\d{4}")


def recognise(file: TextFile, headers: Iterable[Header]) -> tuple[str, Reader] | None:
    """The header is the line with most columns that we know."""
    candidates: list[tuple[int, Header, Mapper]] = []
    for header in headers:
        names = set(header.names)
        for name, mapper, telling in _EXPORTS:
            if names.issuperset(telling.split()):
                return name, partial(_read, header, mapper)
        columns = plain.paper_columns(header)
        ends = plain.link_columns(header)
        if ends and "title" not in columns and len(columns) <= 3:
            candidates.append((max(2, len(columns)), header, partial(plain.link, *ends)))
        elif columns.keys() & {"title", "doi", "arxiv", "pmid"}:
            alone = len(names) == 1  # a lone DOI column is an id list, and "# Title" is prose
            if not alone or (header.line == 1 and "title" in columns and file.head[0] != "#"):
                candidates.append((len(columns), header, partial(plain.paper, columns)))
    if not candidates:
        return None
    _, header, mapper = max(candidates, key=lambda candidate: candidate[0])
    for name in plain.paper_columns(header).values():
        if header.names.count(name) > 1:
            raise file.error(header.line, f"two columns are named {name!r}")
    return "graphrec", partial(_read, header, mapper)  # its ids are the user's own, as in JSON


def near_miss(head: str) -> str | None:
    """What a table lacks, if the file looks like one."""
    header = next(tabular.headers(head))
    names = set(header.names)
    if {"reader", "paper"} <= names:
        return "a table of marks, not of papers; `graphrec mark --from` reads it"
    if names & {"mergeintoid", "deleteddate"}:
        return "OpenAlex's list of merged or deleted ids, not papers"
    if len(names) > 1 and all(len(name) < 30 for name in names):
        return (
            "not in a format that graphrec reads; as a table, it needs a header with a title or "
            "doi column, or with citing and cited columns"
        )
    return None


def _read(header: Header, mapper: Mapper, file: TextFile) -> Iterator[Record | Skipped]:
    dates = plain.paper_columns(header).get("date", "")

    def rows() -> Iterator[tuple[int, list[str] | ValueError]]:
        return tabular.rows(file, header, _is_quoted(file, header, mapper))

    @cache
    def day_first() -> bool | None:
        """Whether 01/02/2020 is in February, if the other dates in its column tell."""
        place = header.names.index(dates)
        cells = ("".join(row[place : place + 1]) for _, row in rows() if isinstance(row, list))
        days = filter(None, map(_DAY_AND_MONTH.match, cells))
        orders = {int(day[1]) > 12 for day in days if (int(day[1]) > 12) != (int(day[2]) > 12)}
        return orders.pop() if len(orders) == 1 else None

    def paper(cells: list[str]) -> Record:
        if mapper is scopus.row:
            cells = scopus.realigned(header.names, cells)
        row = tabular.named(header, cells)
        if _DAY_AND_MONTH.match(row.get(dates, "")):
            with suppress(ValueError):
                row[dates] = parse_date(row[dates], day_first())
        return mapper({name: cell for name, cell in row.items() if cell not in _MISSING})

    for line, cells in rows():
        yield convert(paper, cells, file.name, f"line {line}")


def _is_quoted(file: TextFile, header: Header, mapper: Mapper) -> bool:
    """In Web of Science's own tab files a quote is text; once saved by a spreadsheet, it is not."""
    if mapper is not wos.row or header.separator != "\t":
        return True
    return bool(re.search(r'^"|\t"[^\t"]*+""|\t"[^\t",;]*+[,;][^\t"]*+"\t', file.head))
