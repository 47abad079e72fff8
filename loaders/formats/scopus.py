"""The cells of Scopus's CSV export, in its dialects up to 2022, from 2023 and from 2026."""

import re

from graphrec.loaders.fields import NotAPaper
from graphrec.loaders.values import prefixed, split, with_ids
from graphrec.model.records import Person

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


def authors(full_names: str, short_names: str, author_ids: str) -> list[Person]:
    if full_names:
        matches = filter(None, map(_FULL_NAME.fullmatch, split(full_names)))
        return [Person(found[1], prefixed("scopus", found[2])) for found in matches]
    names = split(short_names) if ";" in short_names else _NEXT_NAME.split(short_names)
    ids = [prefixed("scopus", id_) for id_ in split(author_ids) if id_.isdecimal()]
    return with_ids([_INITIALS.sub(", ", name[:200], 1) for name in names], ids)


def document_type(cell: str) -> str:
    """`cell`, unless it says that the row is no paper."""
    if cell.lower() == "conference review":
        raise NotAPaper("the front matter of a proceedings volume, not a paper")
    return cell
