"""Authors' papers and co-authors in the graph, as Cypher finds them."""

from operator import itemgetter

import numpy as np

from graphrec.graph.store import Row
from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lookup.papers import columns_for
from graphrec.scoring.base import Neighbourhood, no_rows
from graphrec.scoring.corpus import Rows, distinct


def papers_of(home: Home, index: Index, authors: Rows) -> Rows:
    """The rows of these authors' papers."""
    replies = _asked(home, index, "author_papers", authors, None)
    return index.papers.found([id_ for reply in replies for id_ in reply["ids"] or ()])


def coauthors_of(home: Home, index: Index, authors: Rows, hops: int) -> tuple[Rows, Rows]:
    """Everyone within `hops` of any of these authors, by row, and their minimal distances."""
    if not hops or not len(authors):
        return no_rows(), no_rows()
    return _nearest(index, authors, _asked(home, index, "coauthor_distances", authors, hops))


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
    replies = _asked(home, index, "author_neighbourhood", authors, hops)

    def papers(side: str) -> Rows:
        ids = [id_ for reply in replies if reply["side"] == side for id_ in reply["ids"] or ()]
        rows = index.papers.ids.find_all(ids)
        return distinct(rows[rows >= 0])

    rings = [reply for reply in replies if reply["side"] == "coauthors"]
    return Neighbourhood(papers("cited"), papers("citing"), *_nearest(index, authors, rings))


def _asked(home: Home, index: Index, query: str, authors: Rows, hops: int | None) -> list[Row]:
    """A query's replies for each of the authors."""
    ids = (index.authors[author] for author in authors.tolist())
    return [reply for id_ in ids for reply in home.store.read(query, hops=hops, id=id_)]


def _nearest(index: Index, authors: Rows, rings: list[Row]) -> tuple[Rows, Rows]:
    """The other people in these rings, by row, and their least distances."""
    rings = sorted(rings, key=itemgetter("distance"))
    rows = index.authors.rows([id_ for ring in rings for id_ in ring["ids"]])
    distances = [ring["distance"] for ring in rings for _ in ring["ids"]]
    people, first = np.unique(rows, return_index=True)
    others = (people >= 0) & ~np.isin(people, authors)
    return people[others].astype(np.intp), np.array(distances, np.int32)[first[others]]
