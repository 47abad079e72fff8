"""Plain tables of papers or of citations. A row is read as an entry of graphrec's own format."""

import re
from typing import Any

from graphrec.loaders import references, tabular
from graphrec.loaders.fields import NotAPaper
from graphrec.loaders.formats import native
from graphrec.loaders.tabular import Header
from graphrec.loaders.values import kind_of, prefixed, registry_id, scalar, split
from graphrec.model.records import Citation, Record

# Each field's columns. The first name that the table has wins.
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
_PROSE = re.compile(r"\b[A-Za-z]++ [a-z]++ [A-Za-z]")
_ROW_NUMBER = re.compile(r"\d{1,6}")
_PYTHON_LIST = re.compile(r"""'([^']*)'|"([^"]*)"|(\d+)""")


def paper_columns(header: Header) -> dict[str, str]:
    """The column of each field that the table has."""
    columns = {
        field: found
        for field, spellings in _PAPER_COLUMNS.items()
        if (found := next((name for name in spellings.split() if name in header.names), None))
    }
    if "doi" in columns and "displayname" in header.names:  # OpenAlex's CSV
        columns.setdefault("title", "displayname")
    return columns


def link_columns(header: Header) -> tuple[str, str] | None:
    """The columns of the citing and the cited paper."""
    return next(filter(set(header.names).issuperset, _LINK_COLUMNS), None)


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


def link(citing: str, cited: str, row: dict[str, str]) -> Record:
    if citing not in row or cited not in row:
        raise ValueError("a citation needs both the citing and the cited paper")
    return native.paper({"id": _id(_end(row[citing])), "references": _ids(_end(row[cited]))})


def _end(cell: str) -> str:
    """OpenCitations lists all of a paper's ids in the cell, its own first."""
    return (references.id_in(cell) or cell.split()[0]) if cell.startswith("omid:") else cell


def paper(columns: dict[str, str], row: dict[str, str]) -> Record:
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
