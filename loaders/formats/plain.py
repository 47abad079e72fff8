"""A row of a user's own table, read as an object of graphrec's own format."""

import re
from typing import Any

from graphrec.loaders import references, tabular
from graphrec.loaders.bylines import untitled
from graphrec.loaders.formats import native
from graphrec.loaders.values import (
    eprints,
    in_digits,
    kind_of,
    page_range,
    pubmed_id,
    registry_id,
    scalar,
    split,
)
from graphrec.model.records import Record

_PROSE = re.compile(
    r"\b[A-Za-z]++ [a-z]++ [A-Za-z]|[a-z],? [A-Z.]*,? ?\(?(?:19|20)\d\d\b(?![./]\d)"
)
_ROW_NUMBER = re.compile(r"\d{1,6}")
_PYTHON_LIST = re.compile(r"""'([^']*)'|"([^"]*)"|(\d+)""")


def _id(cell: str) -> str:
    """The cell's id. A row number gets a local one, which holds only within one load."""
    cell = re.sub(r"^(\d+)\.0$", r"\1", cell)
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell):
        raise ValueError(f"a spreadsheet has rounded the id {cell}; format that column as text")
    return f"local:{cell}" if _ROW_NUMBER.fullmatch(cell) else cell


def _ids(cell: str) -> list[str]:
    """The ids in a cell. An old DOI keeps its semicolon, as in "3.0.CO;2-X"."""
    items = _python_list(cell)
    if items is None:
        items = re.split(r"[;,|](?!2-.(?:[;,|\s]|$))\s*|(?<!:)\s+", cell)
    return [_id(item) for item in items if item]


def _python_list(cell: str) -> list[str] | None:
    """The items of "['a', 'b']", as pandas writes a list; None for any other cell."""
    if cell == "[]" or (cell[0] == "[" and cell[1:2] in "'\"0123456789" and cell[-1] == "]"):
        return ["".join(groups) for groups in _PYTHON_LIST.findall(cell)]
    return None


def link(cells: dict[str, str]) -> Record:
    if not all(cells.values()):
        raise ValueError("a citation needs both the citing and the cited paper")
    citing, cited = _end(cells["citing"]), _end(cells["cited"])
    return native.paper({"id": _id(citing), "references": _ids(cited)})


def _end(cell: str) -> str:
    """The cell, or one id of it where OpenCitations lists all of a paper's."""
    return (references.id_in(cell) or cell.split()[0]) if cell.startswith("omid:") else cell


def cited_in(cell: str) -> list[references.Cited]:
    """The references in a cell of ids, or of references in words."""
    if not _PROSE.search(cell):
        return [*_ids(cell)] if cell else []
    parts = [part.strip() for part in _python_list(cell) or re.split(r";\s|\n", cell)]
    return [
        references.free_text(part) if " " in part else references.id_in(part) or _id(part)
        for part in parts
    ]


def other_ids(values: dict[str, Any]) -> list[str | None]:
    """Those under `ids`, `pmid` and `arxiv`, or for lack of these and a DOI, one in `url`."""
    ids, pmid, arxiv = map(values.get, ("ids", "pmid", "arxiv"))
    return [
        *(split(ids, ";|") if isinstance(ids, str) else ids or ()),
        pmid and pubmed_id(pmid),
        arxiv and registry_id(arxiv, "arxiv"),
        *(() if values.get("doi") or pmid or arxiv else eprints(values.get("url"))),
    ]


def paper(cells: dict[str, str]) -> Record:
    """The record for a row. `cells` has each field that the table has a column for."""
    given: dict[str, Any] = {name: tabular.unguarded(cell) for name, cell in cells.items() if cell}
    for field in given.keys() & {"authors", "keywords"}:
        if (items := _python_list(given[field])) is not None:
            given[field] = list(map(untitled, items)) if field == "authors" else items
    listed = given.pop("references", "")
    counted = "id" not in cells and _ROW_NUMBER.fullmatch(listed)
    if "kind" in given:
        given["kind"] = kind_of(given["kind"])
    if "pages" in given:
        given["pages"] = page_range(given["pages"], given.get("last_page", ""))
    given["volume"] = in_digits(given.get("volume", ""))
    given["ids"] = other_ids(given)
    given["id"] = _id(scalar(given.get("id")))
    if given["id"].startswith("local:") and not (
        "title" in given or "doi" in given or any(given["ids"])
    ):
        raise ValueError("it has a row number, but no title")
    return native.paper(given, cited=[] if counted else cited_in(listed), month=given.get("month"))
