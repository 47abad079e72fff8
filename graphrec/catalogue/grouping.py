"""From the matcher's verdicts on pairs of records to whole papers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import IntEnum
from itertools import pairwise, product

import polars as pl

from graphrec.catalogue import columns, matching
from graphrec.catalogue.blocking import NEIGHBOURS
from graphrec.catalogue.descriptions import Description
from graphrec.catalogue.manifest import Corrections


class _Link(IntEnum):
    """Reasons to join two records, strongest first."""

    HANDLE = 0
    CORRECTION = 1
    ID = 2
    TITLE = 3
    NEAR = 4


def _excluded(a: Description, b: Description, link: _Link) -> bool:
    """Whether `a` and `b` cannot be parts of one paper, whatever links their groups."""
    if a.handle in b.keys or b.handle in a.keys:
        return False
    if a.space is not None and a.space == b.space and not matching.preprint_and_published(a, b):
        return True
    if link is _Link.ID:
        return not a.keys.isdisjoint(b.keys) and not matching.same_by_id(a, b)
    return matching.conflicting(a, b)


def _near_pairs(groups: Mapping[str, list[int]]) -> Iterator[tuple[int, int]]:
    for members in groups.values():
        for place, one in enumerate(members):
            for other in members[place + 1 : place + 1 + NEIGHBOURS]:
                yield one, other


def _links(
    items: list[Description], near: pl.DataFrame, corrections: Corrections
) -> Iterator[tuple[_Link, int, int, int]]:
    """(reason, doubt, one, other) for each pair that may be one paper."""
    by_key, by_title = defaultdict(list), defaultdict(list)
    order = [(e.title_key, e.families[:1], e.year or 0, e.page) for e in items]
    for number in sorted(range(len(items)), key=order.__getitem__):
        for key in items[number].keys:
            by_key[key].append(number)
        if title := items[number].title_key:
            by_title[title].append(number)
    for one in range(1, len(items)):
        if items[one - 1].handle == items[one].handle:
            yield _Link.HANDLE, 0, one - 1, one
    for group in corrections.same_papers:
        # An id that two papers claim means the one whose handle is named too.
        holders = [
            min(by_key[key], key=lambda n: (items[n].handle != key, items[n].handle not in group))
            for key in group
            if key in by_key
        ]
        for one, other in pairwise(holders):
            yield _Link.CORRECTION, 0, one, other
    for link, groups, same in [
        (_Link.ID, by_key, matching.same_by_id),
        (_Link.TITLE, by_title, matching.same_by_title),
    ]:
        for one, other in _near_pairs(groups):
            a, b = items[one], items[other]
            if same(a, b):
                yield link, matching.doubt(a, b), one, other
    for one, other in near.iter_rows():
        if matching.same_though_retitled(items[one], items[other]):
            yield _Link.NEAR, matching.doubt(items[one], items[other]), one, other


def settle(items: list[Description], near: pl.DataFrame, corrections: Corrections) -> pl.DataFrame:
    """The pairs (a, b) of `items`, which are sorted by handle, that join them into papers.

    `near` has the pairs that are worth comparing though they share no title or id.
    Links are taken strongest first, and dropped if they would bring together two records that
    exclude each other. So a record that resembles two different papers joins only one.
    """
    sides: dict[str, dict[int, int]] = defaultdict(dict)
    for split, parts in enumerate(corrections.different_papers):
        for side, handles in enumerate(parts):
            for handle in handles:
                sides[handle][split] = side

    def apart(a: Description, b: Description, link: _Link) -> bool:
        if a.handle in sides and b.handle in sides:
            theirs = sides[b.handle]
            if any(theirs.get(split, side) != side for split, side in sides[a.handle].items()):
                return True
        return link > _Link.CORRECTION and _excluded(a, b, link)

    def accept(smaller: list[int], larger: list[int], link: _Link) -> bool:
        compared = product(smaller[:NEIGHBOURS], larger[:100])
        return not any(apart(items[a], items[b], link) for a, b in compared)

    links = sorted(_links(items, near, corrections))
    return columns.joined_in_turn(((a, b, link) for link, _, a, b in links), accept)
