"""Authors' papers and co-authors in the graph, as Cypher finds them."""

import numpy as np

from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lookup.papers import columns_for
from graphrec.scoring.base import Neighbourhood, no_rows
from graphrec.scoring.corpus import Rows, distinct


def papers_of(home: Home, index: Index, authors: Rows) -> Rows:
    """The rows of these authors' papers."""
    replies = (home.store.read("author_papers", id=index.authors[a]) for a in authors.tolist())
    return index.papers.found([id_ for reply in replies for r in reply for id_ in r["ids"] or ()])


def coauthors_of(home: Home, index: Index, authors: Rows, hops: int) -> tuple[Rows, Rows]:
    """Everyone within `hops` of any of these authors, by row, and their minimal distances."""
    if not hops or not len(authors):
        return no_rows(), no_rows()
    nearest = np.full(len(index.authors), hops + 1, np.int8)
    for author in authors.tolist():
        for ring in home.store.read("coauthor_distances", hops=hops, id=index.authors[author]):
            rows = index.authors.found(ring["ids"])
            nearest[rows] = np.minimum(nearest[rows], ring["distance"])
    nearest[authors] = hops + 1
    reached = np.flatnonzero(nearest <= hops)
    return reached, nearest[reached].astype(np.int32)


def citations_around(home: Home, index: Index, rows: Rows) -> tuple[Rows, Rows]:
    """The columns that these papers cite, and those that cite them: one for each citation."""
    sides: dict[str, list[str]] = {"references": [], "citers": []}
    for row in rows.tolist():  # given a list of ids, Ladybug would scan all papers
        for side in home.store.read("citation_neighbourhood", id=index.papers[row]):
            sides[side["side"]] += side["ids"] or ()
    cited, citing = (columns_for(index, ids) for ids in sides.values())
    return cited[cited >= 0], citing[citing >= 0]


def neighbourhood_of(home: Home, index: Index, authors: Rows, hops: int) -> Neighbourhood:
    """The loaded papers that these authors cite and are cited by, and `coauthors_of`."""
    sides: dict[str, list[str]] = {"cited": [], "citing": []}
    for author in authors.tolist():
        for side in home.store.read("author_neighbourhood", id=index.authors[author]):
            sides[side["side"]] += side["ids"] or ()
    cited, citing = (index.papers.ids.find_all(ids) for ids in sides.values())
    people = coauthors_of(home, index, authors, hops)
    return Neighbourhood(distinct(cited[cited >= 0]), distinct(citing[citing >= 0]), *people)
