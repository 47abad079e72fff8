"""From a subject to its map."""

from dataclasses import replace
from typing import Any

import numpy as np

from graphrec.errors import UsageError
from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lists.area import Area, marks_of, spread
from graphrec.lists.notes import shortfall
from graphrec.lists.queries import resolve
from graphrec.lists.recommender import Recommender
from graphrec.lists.who import Who, who_from
from graphrec.lookup.papers import describe
from graphrec.maps.clusters import bridges_of, clusters_of, ties_by_cluster
from graphrec.maps.labels import phrases_of
from graphrec.maps.layout import positions
from graphrec.maps.likeness import likeness, nearest
from graphrec.maps.results import DEFAULT_SIZE, LARGEST, SMALLEST, Cluster, Map, MapLink, MapPaper
from graphrec.model.readers import FILTERS
from graphrec.model.text import short_title
from graphrec.readers.registry import Readers
from graphrec.results import Paper
from graphrec.scoring.corpus import Floats, Rows, cites, years

SEEDS_SHARE = 0.6  # of a map, at most
CITED_SHARE = 0.3  # of the rest: what the area builds on, which a list would leave out
LABEL_LENGTH = 48  # characters; a second phrase is added if it fits


class Maps:
    def __init__(self, home: Home, readers: Readers) -> None:
        self._home, self._readers = home, readers

    def map(
        self,
        author: str | Who | None = None,
        *,
        size: int = DEFAULT_SIZE,
        marked_by: str | None = None,
        **options: Any,
    ) -> Map:
        """The area around a `Who`, or its fields by name, in at most `size` papers.

        The other options are the fields of `Filters`, which narrow all but the subject's own
        papers. The marks are those of the reader `marked_by`, by default the subject's.
        """
        who = who_from(author, options)
        if not SMALLEST <= size <= LARGEST:
            raise UsageError(f"size must be between {SMALLEST} and {LARGEST}; got {size}")
        if unknown := options.keys() - FILTERS:
            raise UsageError(f"a map has no option {min(unknown)!r}")
        recommender = Recommender(self._home, self._readers, options | {"explore": 0})
        home, index = self._home, recommender.index
        resolved = recommender.prepared(resolve(home, index, self._readers, who), None)
        reader = marked_by or who.reader
        marks = marks_of(home, index, reader and self._readers.get(reader).name)
        area = Area.of(home, recommender, resolved, size)
        papers = describe(home, index, _chosen(area, size))
        name = resolved.name
        if resolved.kind == "like":  # one paper goes by its id, and a heading needs its title
            name = next((f"“{short_title(p.title)}”" for p in papers if p.id == name), name)
        empty = Map(resolved.id, name, resolved.kind, remarks=resolved.remarks)
        if not papers:
            query = resolved.query
            withheld = int(query.eligible(index.corpus).sum())
            return replace(empty, note=shortfall(index, resolved, 0, None, withheld))
        return _drawn(empty, index, papers, set(area.seeds.tolist()), marks)


def _chosen(area: Area, size: int) -> Rows:
    """In order: seeds, much-cited and marked papers, best matches, and whatever else is tied."""
    resolved, query = area.resolved, area.resolved.query
    shown = area.allowed.copy()
    shown[resolved.barred] = False

    def showable(columns: Rows) -> Rows:
        rows = columns[columns < len(shown)]
        return rows[shown[rows]]

    seeds = spread(area.seeds, int(SEEDS_SHARE * size))
    cited, citing = showable(area.cited.firm), showable(area.citing.firm)
    tied = np.concatenate([cited, citing])
    share = int(CITED_SHARE * (size - len(seeds)))
    marked = tied[np.isin(tied, np.union1d(query.hidden, query.disliked))]
    first = [seeds, cited[:share], marked[: share // 2]]
    wanted = np.concatenate([*first, area.matches, area.seeds, tied])
    return np.sort(np.array(list(dict.fromkeys(wanted.tolist()))[:size], int))


def _drawn(
    empty: Map, index: Index, papers: list[Paper], seeds: set[int], marks: dict[str, str]
) -> Map:
    rows = index.papers.rows([paper.id for paper in papers])
    alike = likeness(index.corpus, rows)
    ties = nearest(alike)
    clusters = clusters_of(ties, alike)
    bridges, points = bridges_of(ties, clusters), positions(ties, clusters).tolist()
    inside = ties_by_cluster(ties, clusters)[np.arange(len(rows)), clusters]
    weight = inside * np.log([3 + paper.citations for paper in papers])
    year = years(index.corpus)[rows]
    placed = (
        MapPaper(
            papers[at],
            int(clusters[at]) + 1,
            int(year[at]) or None,
            points[at][0],
            points[at][1],
            seed=rows[at] in seeds,
            mark=marks.get(papers[at].id),
            bridges=bridges[at] + 1 if at in bridges else None,
        )
        for at in np.lexsort((-weight, clusters)).tolist()
    )
    named = (
        _cluster(at + 1, phrases, year[clusters == at])
        for at, phrases in enumerate(phrases_of(index, papers, clusters))
    )
    links = _links(papers, ties, cites(index.corpus)[rows][:, rows].toarray())
    return replace(empty, clusters=tuple(named), papers=tuple(placed), links=links)


def _cluster(number: int, phrases: list[str], years: Rows) -> Cluster:
    used = 1 + (len(", ".join(phrases[:2])) <= LABEL_LENGTH)
    label = ", ".join(phrases[:used]) or f"cluster {number}"
    if label.partition(" ")[0].islower():  # "fMRI" stays
        label = label[0].upper() + label[1:]
    known = sorted(years[years > 0].tolist())
    span = (known[0], known[len(known) // 2], known[-1]) if known else (None, None, None)
    return Cluster(number, label, tuple(phrases[used:]), len(years), *span)


def _links(papers: list[Paper], ties: Floats, citing: Floats) -> tuple[MapLink, ...]:
    """Every citation, and the ties between papers that do not cite each other."""
    only_alike = np.triu(ties > 0) & (citing + citing.T == 0)
    return tuple(
        MapLink(papers[a].id, papers[b].id, bool(citing[a, b]), bool(ties[a, b]))
        for a, b in np.argwhere((citing > 0) | only_alike).tolist()
    )
