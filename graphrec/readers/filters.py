"""Checking filters, and applying them to the index."""

from dataclasses import replace
from datetime import date
from functools import reduce

import numpy as np

from graphrec.errors import UsageError
from graphrec.index import Index
from graphrec.index.words import phrase_stems
from graphrec.lookup.words import mentioning
from graphrec.model.readers import Filters
from graphrec.readers import periods
from graphrec.scoring.base import Query
from graphrec.scoring.corpus import Corpus, Mask, Rows, touched, wrote


def checked(filters: Filters) -> Filters:
    """`filters` with ISO or relative dates and tuples; UsageError if they cannot work."""
    dates: dict[str, str | None] = {}
    today = date.today()
    for name in ("since", "until"):
        try:
            text = getattr(filters, name)
            dates[name] = periods.checked_date(str(text), today) if text else None
        except ValueError as error:
            raise UsageError(f"{name}: {error}") from None
    words, without, venues = (
        (value,) if isinstance(value, str) else tuple(value)
        for value in (filters.words, filters.without, filters.venues)
    )
    for phrase in words + without:
        if not phrase_stems(phrase):
            raise UsageError(f"cannot filter on {phrase!r}: it is too short or too common")
    if not isinstance(filters.without_coauthors, bool):
        raise UsageError(f"without_coauthors is true or false; got {filters.without_coauthors!r}")
    since, until = dates.values()
    if since and until and not periods.in_order(since, until, today):
        raise UsageError(f"since ({since}) is later than until ({until})")
    return replace(filters, words=words, without=without, venues=venues, since=since, until=until)


def passing(index: Index, filters: Filters, today: date | None = None) -> Mask:
    """The papers that checked filters let through. Retracted ones and notices never pass.

    `without_coauthors` depends on who asks; see `by_coauthors`.
    """
    dates, today = index.corpus.dates, today or date.today()
    mask = ~(index.retracted | index.notices)
    if filters.since:
        mask &= periods.from_on(dates, filters.since, today)
    if filters.until:
        mask &= periods.up_to(dates, filters.until, today)
    if filters.words:
        mask &= _mentioning(index, filters.words)
    if filters.without:
        mask &= ~_mentioning(index, filters.without)
    if filters.venues:
        parts = [part.casefold() for part in filters.venues]
        wanted = [any(part in name.casefold() for part in parts) for name in index.venue_names]
        mask &= np.array([*wanted, False])[index.corpus.venues]  # -1, no venue, takes the last
    return mask


def by_coauthors(corpus: Corpus, query: Query, written: Rows) -> Mask:
    """The papers that `without_coauthors` keeps from the subject who has `written` these."""
    people = touched(corpus.bylines, np.union1d(written, query.seeds))
    mask = np.zeros(len(corpus), bool)
    mask[touched(wrote(corpus), np.setdiff1d(people, query.authors))] = True
    return mask


def _mentioning(index: Index, phrases: tuple[str, ...]) -> Mask:
    def holding(phrase: str) -> Mask:
        return reduce(np.logical_and, (mentioning(index, stem) for stem in phrase_stems(phrase)))

    return reduce(np.logical_or, map(holding, phrases))
