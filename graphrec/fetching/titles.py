"""Telling which search result, if any, is a paper that has no id."""

from collections.abc import Iterable

from rapidfuzz.distance import OSA

from graphrec.names import display, words
from graphrec.records import Record

MIN_WORDS_ALONE = 4  # a shorter title ("Introduction") proves nothing without an author
MAX_YEARS_APART = 2  # a preprint and its published version
MIN_MISSPELT = 6  # letters; shorter words must agree, or part II would be part III


def best_match(wanted: Record, candidates: Iterable[Record]) -> Record | None:
    """The candidate that is `wanted`; of several, the one of its year with most references."""
    same = [candidate for candidate in candidates if _is_same(wanted, candidate)]
    return max(same, key=lambda c: (c.year == wanted.year, len(c.references)), default=None)


def _is_same(a: Record, b: Record) -> bool:
    if a.year and b.year and abs(a.year - b.year) > MAX_YEARS_APART:
        return False
    title, other = words(a.title), words(b.title)
    equal = "".join(title) == "".join(other)
    if not (a.authors and b.authors):
        return equal and len(title) >= MIN_WORDS_ALONE
    if not _family_names(a) & _family_names(b):
        return False
    # Some publishers deposit titles without their subtitles.
    shortened = title == words(b.title.partition(":")[0]) or other == words(
        a.title.partition(":")[0]
    )
    return equal or _misspelt(title, other) or (shortened and a.year == b.year)


def _misspelt(title: list[str], other: list[str]) -> bool:
    return len(title) == len(other) and all(
        x == y or (len(x) >= MIN_MISSPELT and x.isalpha() and OSA.distance(x, y) == 1)
        for x, y in zip(title, other, strict=True)
    )


def _family_names(record: Record) -> set[str]:
    return {word for person in record.authors for word in words(display(person.name))[-1:]}
