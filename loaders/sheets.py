"""Tables of papers or citations: databases' and reference managers' exports, and plain ones."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any

from graphrec.loaders import references, tabular
from graphrec.loaders.dates import parse_date
from graphrec.loaders.fields import NotAPaper, convert
from graphrec.loaders.formats import native, pubmed, scopus, wos, zotero
from graphrec.loaders.tabular import Header
from graphrec.loaders.textfile import TextFile
from graphrec.loaders.values import kind_of, prefixed, registry_id, scalar, split
from graphrec.records import Citation, Record, Skipped

Mapper = Callable[[dict[str, str]], Record]
Reader = Callable[[TextFile], Iterator[Record | Skipped]]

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
# A plain table's columns. The first name that the table has wins.
_PAPER_COLUMNS = {
    "title": "title papertitle documenttitle articletitle itemtitle primarytitle",
    "id": "id paperid paper key",
    "doi": "doi itemdoi",
    "pmid": "pmid pubmedid",
    "arxiv": "arxiv arxivid",
    "ids": "ids aliases",
    "abstract": "abstract summary abstractnote",
    "year": "year publicationyear pubyear",
    "date": "date publicationdate published datepublished",
    "venue": "venue journal conference sourcetitle publicationtitle publication booktitle "
    "primarylocationsourcedisplayname",
    "volume": "volume",
    "pages": "pages",
    "kind": "kind type documenttype",
    "url": "url link",
    "open_access_url": "openaccessurl openaccessoaurl",
    "retracted": "retracted isretracted",
    "authors": "authors author authornames authorshipsauthordisplayname",
    "keywords": "keywords keyword authorkeywords tags keywordsdisplayname",
    "references": "references refs cites referencedworks",
}
_LINK_ENDS = {"citing": "cited", "source": "target", "from": "to", "src": "dst"}
_LINK_COLUMNS = [
    (citing + noun, cited + noun)
    for citing, cited in _LINK_ENDS.items()
    for noun in ("", "id", "doi", "paper", "paperid")
] + [
    (citing, cited)
    for citing in ("paper", "paperid", "id", "doi")
    for cited in ("cites", "cited", "citedid", "reference", "referenceid", "references")
]
_MISSING = {"NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NULL", "null", "None"}
_PROSE = re.compile(r"\b[A-Za-z]++ [a-z]++ [A-Za-z]")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/](\d\d?)[-/]\d{4}")
_ROW_NUMBER = re.compile(r"\d{1,6}")
_PYTHON_LIST = re.compile(r"""'([^']*)'|"([^"]*)"|(\d+)""")


def recognise(file: TextFile, headers: Iterable[Header]) -> tuple[str, Reader] | None:
    """The header is the line with most columns that we know."""
    plain: list[tuple[int, Header, Mapper]] = []
    for header in headers:
        names = set(header.names)
        for name, mapper, telling in _EXPORTS:
            if names.issuperset(telling.split()):
                return name, partial(_read, header, mapper)
        columns = _columns(header)
        ends = next((pair for pair in _LINK_COLUMNS if names.issuperset(pair)), None)
        if ends and "title" not in columns and len(columns) <= 3:
            plain.append((max(2, len(columns)), header, partial(_link, *ends)))
        elif columns.keys() & {"title", "doi", "arxiv", "pmid"}:
            alone = len(names) == 1  # a lone DOI column is an id list, and "# Title" is prose
            if not alone or (header.line == 1 and "title" in columns and file.head[0] != "#"):
                plain.append((len(columns), header, partial(_paper, columns)))
    if not plain:
        return None
    _, header, mapper = max(plain, key=lambda candidate: candidate[0])
    for name in _columns(header).values():
        if header.names.count(name) > 1:
            raise file.error(header.line, f"two columns are named {name!r}")
    return "graphrec", partial(_read, header, mapper)  # its ids are the user's own, as in JSON


def _columns(header: Header) -> dict[str, str]:
    columns = {
        field: found
        for field, spellings in _PAPER_COLUMNS.items()
        if (found := next((name for name in spellings.split() if name in header.names), None))
    }
    if "doi" in columns and "displayname" in header.names:  # OpenAlex's CSV
        columns.setdefault("title", "displayname")
    return columns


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
    dates = _columns(header).get("date", "")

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


def _id(cell: str) -> str:
    """A row number means nothing outside the files that are loaded with it."""
    cell = re.sub(r"^(\d+)\.0$", r"\1", cell)
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell):
        raise ValueError(f"a spreadsheet has rounded the id {cell}; format that column as text")
    return f"local:{cell}" if _ROW_NUMBER.fullmatch(cell) else cell


def _ids(cell: str) -> list[str]:
    """An old DOI may hold a semicolon, as in "3.0.CO;2-X"."""
    items = _python_list(cell)
    if items is None:
        items = re.split(r"[;,|](?!2-.(?:[;,|\s]|$))\s*|(?<!:)\s+", cell)
    return [_id(item) for item in items if item]


def _python_list(cell: str) -> list[str] | None:
    """pandas writes a list as "['a', 'b']"."""
    if cell == "[]" or (cell[0] == "[" and cell[1:2] in "'\"0123456789" and cell[-1] == "]"):
        return ["".join(groups) for groups in _PYTHON_LIST.findall(cell)]
    return None


def _link(citing: str, cited: str, row: dict[str, str]) -> Record:
    if citing not in row or cited not in row:
        raise ValueError("a citation needs both the citing and the cited paper")
    return native.paper({"id": _id(_end(row[citing])), "references": _ids(_end(row[cited]))})


def _end(cell: str) -> str:
    """OpenCitations lists all of a paper's ids in the cell, its own first."""
    return (references.id_in(cell) or cell.split()[0]) if cell.startswith("omid:") else cell


def _paper(columns: dict[str, str], row: dict[str, str]) -> Record:
    entry: dict[str, Any] = {
        field: tabular.unguarded(row[name]) for field, name in columns.items() if name in row
    }
    for field in entry.keys() & {"authors", "keywords"}:
        if (items := _python_list(entry[field])) is not None:
            entry[field] = items
    if "title" not in entry and entry.get("id", "").lower().endswith("total"):
        raise NotAPaper("a row of totals, not a paper")
    if _PROSE.search(entry.get("references", "")):
        cited = [references.free_text(part) for part in re.split(r";\s|\n", entry["references"])]
        entry["references"] = [id_ for id_ in cited if isinstance(id_, str)]
        entry["cited"] = [work for work in cited if isinstance(work, Citation)]
    elif "references" in entry:
        counted = "id" not in columns and _ROW_NUMBER.fullmatch(entry["references"])
        entry["references"] = [] if counted else _ids(entry["references"])
    if "kind" in entry:
        entry["kind"] = kind_of(entry["kind"])
    entry["ids"] = [
        *split(entry.get("ids"), ";|"),
        registry_id(prefixed("pmid", entry.get("pmid", "").removesuffix(".0")), "pmid"),
        registry_id(entry.get("arxiv"), "arxiv"),
    ]
    entry["id"] = _id(scalar(entry.get("id")))
    if entry["id"].startswith("local:") and not (
        "title" in entry or "doi" in entry or any(entry["ids"])
    ):
        raise ValueError("it has a row number, but no title")
    return native.paper(entry)
