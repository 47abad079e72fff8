"""Checking filters, and applying them to the index."""

from dataclasses import replace
from functools import reduce

import numpy as np

from graphrec.errors import UsageError
from graphrec.index import Index
from graphrec.index.words import stems
from graphrec.loaders.dates import parse_date
from graphrec.lookup.words import using
from graphrec.model.readers import Filters
from graphrec.scoring.corpus import Mask


def checked(filters: Filters) -> Filters:
    """`filters` with ISO dates and tuples; UsageError if they cannot work."""
    dates: dict[str, str | None] = {}
    for name in ("since", "until"):
        try:
            dates[name] = parse_date(str(text)) if (text := getattr(filters, name)) else None
        except ValueError as error:
            raise UsageError(f"{name}: {error}") from None
    words, without, venues = (
        (value,) if isinstance(value, str) else tuple(value)
        for value in (filters.words, filters.without, filters.venues)
    )
    for phrase in words + without:
        if not stems(phrase):
            raise UsageError(f"cannot filter on {phrase!r}: it is too short or too common")
    since, until = dates.values()
    if since and until and _number(since, "0") > _number(until, "9"):
        raise UsageError(f"since ({since}) is later than until ({until})")
    return replace(filters, words=words, without=without, venues=venues, since=since, until=until)


def passing(index: Index, filters: Filters) -> Mask:
    """The papers that checked filters let through. Retracted ones and notices never pass."""
    dates = index.corpus.dates
    mask = ~(index.retracted | index.notices)
    if filters.since:
        # A paper dated "2020" may be from December, so it passes "since 2020-06".
        start = _number(filters.since, "0")
        year, month = start // 10_000 * 10_000, start // 100 * 100
        mask &= (dates >= start) | (dates == year) | (dates == month)
    if filters.until:
        mask &= (dates > 0) & (dates <= _number(filters.until, "9"))
    if filters.words:
        mask &= _mentioning(index, filters.words)
    if filters.without:
        mask &= ~_mentioning(index, filters.without)
    if filters.venues:
        parts = [part.casefold() for part in filters.venues]
        wanted = [any(part in name.casefold() for part in parts) for name in index.venue_names]
        mask &= np.array([*wanted, False])[index.corpus.venues]  # -1, no venue, takes the last
    return mask


def _number(date: str, filler: str) -> int:
    return int(date.replace("-", "").ljust(8, filler))


def _mentioning(index: Index, phrases: tuple[str, ...]) -> Mask:
    def holding(phrase: str) -> Mask:
        columns = np.unique(index.stems.find_all(stems(phrase)))
        if columns[0] < 0:
            return np.zeros(len(index.corpus), bool)
        return reduce(np.logical_and, (using(index, column) for column in columns.tolist()))

    return reduce(np.logical_or, map(holding, phrases))
