"""The area around a subject: its papers, its best matches, and their citations from Cypher."""

from dataclasses import dataclass, replace

import numpy as np

from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lists.queries import Resolved
from graphrec.lists.recommender import Recommender
from graphrec.lookup.neighborhoods import citations_around
from graphrec.model.readers import Filters
from graphrec.readers import marks
from graphrec.readers.filters import passing
from graphrec.scoring.base import no_rows
from graphrec.scoring.corpus import Floats, Mask, Rows
from graphrec.state import readers as stored_readers

MOST_SEEDS = 200  # whose citations are read
CLOSEST = 30  # best matches, whose citations are read too


@dataclass(frozen=True, eq=False)
class Tally:
    """Papers or stubs at one end of citations, those with the most first."""

    columns: Rows
    seeds: Rows  # how many of the subject's papers are at the other end
    closest: Rows  # and how many of its best matches

    @classmethod
    def of(cls, by_seeds: Rows, by_closest: Rows) -> Tally:
        columns, places = np.unique(np.concatenate([by_seeds, by_closest]), return_inverse=True)
        seeds, closest = (
            np.bincount(part, minlength=len(columns)) for part in np.split(places, [len(by_seeds)])
        )
        order = np.lexsort((-closest, -seeds))
        return cls(columns[order], seeds[order], closest[order])

    @property
    def scores(self) -> Floats:
        """1 for each seed; the best matches only decide among equals."""
        return self.seeds + self.closest / (CLOSEST + 1)

    @property
    def firm(self) -> Rows:
        """Without those that have only a citation to or from one match."""
        return self.columns[(self.seeds > 0) | (self.closest > 1)]

    def counts(self) -> dict[int, tuple[int, int]]:
        pairs = zip(self.seeds.tolist(), self.closest.tolist(), strict=True)
        return dict(zip(self.columns.tolist(), pairs, strict=True))


@dataclass(frozen=True, eq=False)
class Area:
    resolved: Resolved
    seeds: Rows  # the newest first; none for a text or a draft
    matches: Rows  # the subject's list
    closest: Rows  # its first papers as they would be without filters
    is_filtered: bool
    cited: Tally  # by the seeds, by texts that are not loaded, and by the closest matches
    citing: Tally

    @property
    def allowed(self) -> Mask:
        """The papers that pass the filters."""
        assert self.resolved.query.allowed is not None  # the recommender has prepared it
        return self.resolved.query.allowed

    @classmethod
    def of(cls, home: Home, recommender: Recommender, resolved: Resolved, matches: int) -> Area:
        index, query = recommender.index, resolved.query
        seeds = query.seeds[np.argsort(-index.corpus.dates[query.seeds], kind="stable")]
        found = recommender.rank(resolved, max(matches, CLOSEST)).rows
        closest, listable = found[:CLOSEST], passing(index, Filters())
        if is_filtered := not np.array_equal(listable, np.asarray(query.allowed)):
            unfiltered = replace(resolved, query=replace(query, allowed=listable))
            closest = recommender.rank(unfiltered, CLOSEST).rows
        cited, citing = citations_around(home, index, spread(seeds, MOST_SEEDS))
        near_cited, near_citing = citations_around(home, index, closest)
        cited = np.concatenate(
            [cited, query.outside.references.indices if query.outside else no_rows()]
        )
        tallies = Tally.of(cited, near_cited), Tally.of(citing, near_citing)
        return cls(resolved, seeds, found, closest, is_filtered, *tallies)


def spread(rows: Rows, most: int) -> Rows:
    """At most so many, at even steps."""
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int)]


def marks_of(home: Home, index: Index, reader: str | None) -> dict[str, str]:
    """A reader's marks by today's id of the paper; without a reader, none."""
    if reader is None:
        return {}
    with home.state.reading() as db:
        found = marks.current(db, index, stored_readers.get(db, reader)["id"])
    return {mark.paper: mark.mark for mark in found.values()}
