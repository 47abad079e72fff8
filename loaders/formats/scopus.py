"""Scopus's CSV export, in its dialects up to 2022, from 2023 and from 2026."""

import re

from graphrec.loaders import references
from graphrec.loaders.fields import Fields, NotAPaper, kind_at
from graphrec.loaders.values import prefixed, split
from graphrec.model.records import Person, Record

_EID = re.compile(r"(?:^|eid=)2-s2\.0-(\d+)")
_FULL_NAME = re.compile(r"(.*?)(?: \((\d+)\))?")
_INITIALS = re.compile(r"(?<!,) (?=(?!Jr|Sr)(?:\w\w?\.[ -]?)+$)")
_NEXT_NAME = re.compile(r", (?!Jr\b|Sr\b|I[IV]+\b|(?:\w\.-?)+(?:,|$))")


def eid_in(value: str) -> str | None:
    """Scopus's id, from its EID or from a link to its page."""
    found = _EID.search(value)
    return f"scopus:2-s2.0-{found[1]}" if found else None


def realigned(names: list[str], cells: list[str]) -> list[str]:
    """Scopus adds a column for each part of a long funding text, not always to the header."""
    extra = len(cells) - len(names)
    funding = [place for place, name in enumerate(names) if name.startswith("fundingtext")]
    if extra > 0 and funding and names[-1] == "eid" and eid_in(cells[-1]):
        return cells[: funding[-1]] + cells[funding[-1] + extra :]
    return cells


def _authors(cells: dict[str, str]) -> list[Person]:
    if full := cells.get("authorfullnames"):
        matches = filter(None, map(_FULL_NAME.fullmatch, split(full)))
        return [Person(found[1], prefixed("scopus", found[2])) for found in matches]
    line = cells.get("authors", "")
    names = split(line) if ";" in line else _NEXT_NAME.split(line)
    ids = [id_ for id_ in split(cells.get("authorsid")) if id_.isdecimal()]
    if len(ids) != len(names):
        ids = [""] * len(names)
    return [
        Person(_INITIALS.sub(", ", name[:200], 1), prefixed("scopus", id_))
        for name, id_ in zip(names, ids, strict=True)
    ]


_ROW = Fields(
    id=lambda cells: eid_in(cells.get("eid", "")) or eid_in(cells.get("link", "")),
    doi="doi",
    ids=lambda cells: [prefixed("pmid", cells.get("pubmedid", "").removesuffix(".0"))],
    title="title|titles",
    abstract="abstract",
    year="year",
    venue="sourcetitle",
    volume="volume",
    pages="pagestart|artno",
    last_page="pageend",
    kind=kind_at("documenttype"),
    url="link",
    retracted=lambda cells: cells.get("documenttype") == "Retracted",
    authors=_authors,
    keywords=lambda cells: split([cells.get("authorkeywords"), cells.get("indexkeywords")]),
    cited=lambda cells: references.scopus(cells.get("references", "")),
)


def row(cells: dict[str, str]) -> Record:
    if cells.get("documenttype", "").lower() == "conference review":
        raise NotAPaper("the front matter of a proceedings volume, not a paper")
    return _ROW(cells)
