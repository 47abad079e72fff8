"""The cells of vendors' tables that need a little work."""

import re

from graphrec.loaders import references
from graphrec.loaders.bylines import separated
from graphrec.loaders.fields import NotAPaper
from graphrec.loaders.values import in_digits, index_terms, kind_of, split

_LENS_ID = re.compile(r"\d{3}-\d{3}-\d{3}-\d{3}-\d\d[\dX]", re.IGNORECASE)


def keywords(*cells: str) -> list[str]:
    return split(list(cells))


def keywords_and_terms(own: str, *terms: str) -> list[str]:
    """Authors separate their own keywords in any way."""
    return [*split(own, ";\n,"), *index_terms(*terms)]


def lens_id(cell: str) -> str | None:
    return f"lens:{cell.upper()}" if _LENS_ID.fullmatch(cell) else None


def lens_references(cell: str) -> list[references.Cited]:
    return [references.or_unread(lens_id(item), item) for item in split(cell, ";,")]


def lens_kind(cell: str) -> str | None:
    if cell.lower() in {"component", "journal", "journal issue", "journal volume"}:
        raise NotAPaper(f"a {cell.lower()}, not a paper")
    return kind_of(cell)


def rayyan_authors(cell: str) -> list[str]:
    return separated(f"{cell} ".replace(" and ", ";"))


def rayyan_date(year: str, month: str, day: str) -> str:
    parts = [in_digits(part) for part in (year, month, day) if part]
    return "-".join(parts) if year and month else ""


def unless_zero(cell: str) -> str:
    """Publish or Perish writes 0 for a number that it lacks."""
    return "" if cell == "0" else cell


def ebsco_pages(first: str, count: str) -> str:
    """The last page, from the first and their number."""
    countable = first.isdecimal() and count.isdecimal() and len(first + count) < 12
    return str(int(first) + int(count) - 1) if countable and int(count) else ""
