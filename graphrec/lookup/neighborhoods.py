"""What surrounds an author or a paper in the graph, as Cypher finds it."""

from itertools import pairwise

import numpy as np

from graphrec.errors import NotFoundError, UsageError
from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lookup.papers import columns_for, describe, newest_first, paper_at
from graphrec.lookup.people import author_at
from graphrec.results import AuthorNeighbors, AuthorProfile, Coauthor, PaperNeighbors, Step
from graphrec.scoring.base import Neighbourhood, no_rows
from graphrec.scoring.corpus import Rows
from graphrec.scoring.options import MAX_PATH

MAX_CHAIN = 30  # co-authorships on a path


def papers_of(home: Home, index: Index, authors: Rows) -> Rows:
    """The rows of these authors' papers."""
    replies = (home.store.read("author_papers", id=index.authors[a]) for a in authors.tolist())
    return index.papers.found([id_ for reply in replies for r in reply for id_ in r["ids"] or ()])


def coauthors_of(home: Home, index: Index, authors: Rows, hops: int) -> tuple[Rows, Rows]:
    """Everyone within `hops` of any of these authors, by row, and their minimal distances."""
    if not hops or not len(authors):
        return no_rows(), no_rows()
    nearest = np.full(len(index.authors), hops + 1, np.int32)
    for author in authors.tolist():
        for ring in home.store.read("coauthor_distances", hops=hops, id=index.authors[author]):
            rows = index.authors.found(ring["ids"])
            nearest[rows] = np.minimum(nearest[rows], ring["distance"])
    nearest[authors] = hops + 1
    reached = np.flatnonzero(nearest <= hops)
    return reached, nearest[reached]


def neighbourhood_of(home: Home, index: Index, authors: Rows, hops: int) -> Neighbourhood:
    """The loaded papers that these authors cite and are cited by, and `coauthors_of`."""
    sides: dict[str, list[str]] = {"cited": [], "citing": []}
    for author in authors.tolist():
        for side in home.store.read("author_neighbourhood", id=index.authors[author]):
            sides[side["side"]] += side["ids"] or ()
    cited, citing = (np.unique(index.papers.ids.find_all(ids)) for ids in sides.values())
    people = coauthors_of(home, index, authors, hops)
    return Neighbourhood(cited[cited >= 0], citing[citing >= 0], *people)


def author_profile(home: Home, index: Index, row: int) -> AuthorProfile:
    authors = index.authors
    aliases = tuple(authors.aliases[a] for a in np.flatnonzero(authors.alias_rows == row).tolist())
    papers = describe(home, index, newest_first(index, papers_of(home, index, np.array([row]))))
    return AuthorProfile(authors[row], index.author_names[row], aliases, tuple(papers))


def author_neighbors(home: Home, index: Index, row: int, depth: int) -> AuthorNeighbors:
    if not 1 <= depth <= MAX_PATH:
        raise UsageError(f"depth must be between 1 and {MAX_PATH}; got {depth}")
    rows, distances = coauthors_of(home, index, np.array([row]), depth)
    coauthors = tuple(
        Coauthor(index.authors[other], index.author_names[other], distance)
        for distance, other in sorted(zip(distances.tolist(), rows.tolist(), strict=True))
    )
    return AuthorNeighbors(author_at(index, row), coauthors)


def paper_neighbors(home: Home, index: Index, column: int, limit: int | None) -> PaperNeighbors:
    reply = home.store.read("citation_neighbourhood", id=index.cited_id(column))
    sides = {"references": no_rows(), "citers": no_rows()}
    for side in reply:
        columns = columns_for(index, side["ids"] or ())
        sides[side["side"]] = newest_first(index, columns[columns >= 0])[:limit]
    references, citers = (tuple(describe(home, index, columns)) for columns in sides.values())
    return PaperNeighbors(paper_at(home, index, column), references, citers)


def path_between(home: Home, index: Index, source: int, target: int) -> tuple[Step, ...]:
    """One shortest chain of co-authors, with the papers that link each pair."""
    if source == target:
        return ()
    ends = {"source": index.authors[source], "target": index.authors[target]}
    reply = home.store.read("shortest_path", hops=MAX_CHAIN, **ends)
    if not reply:
        raise NotFoundError(
            f"no chain of co-authors links {index.author_names[source]} "
            f"and {index.author_names[target]}"
        )
    chain = index.authors.rows(reply[0]["ids"]).tolist()
    written = {row: papers_of(home, index, np.array([row])) for row in chain}
    steps = []
    for pair in pairwise(chain):
        shared = np.intersect1d(written[pair[0]], written[pair[1]])
        papers = tuple(describe(home, index, newest_first(index, shared)))
        steps.append(Step(author_at(index, pair[0]), author_at(index, pair[1]), papers))
    return tuple(steps)
