"""Choosing a few hundred candidates: the best papers by each of several cheap scores."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from graphrec.scoring.base import no_rows
from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.guesses import lookalikes
from graphrec.scoring.blend.people import followed_papers
from graphrec.scoring.blend.priors import citation_record, promise
from graphrec.scoring.blend.surroundings import Nearby, Surroundings
from graphrec.scoring.corpus import Mask, Rows, distinct, positions_in
from graphrec.scoring.sparse import Vector, spread, strongest

ALL_ARE_CANDIDATES = 400  # with no more eligible papers than this
BARELY_FILTERED = 0.95  # if this share of the candidates passes the filters, they will do
FILTERED_DEPTH = 3  # cheap scores tell less about new papers, so more of them are looked at
FEWEST = 100  # where less is tied to the person, promising papers make up the number
OBVIOUS = 100  # how far down a text search a person would read


class Candidates:
    """Rows in order. A longer list asks for a greater `depth`."""

    def __init__(self, around: Surroundings, depth: int = 1) -> None:
        self._around, self._depth = around, depth
        unfiltered = replace(around.query, among=None, allowed=None, hidden=no_rows())
        # The candidates if nothing were filtered or hidden set the scale of the scores.
        self.scale = _retrieve(around, around.nearby, unfiltered.eligible(around.corpus), 1)

    @cached_property
    def eligible(self) -> Mask:
        return self._around.query.eligible(self._around.corpus)

    @cached_property
    def listable(self) -> Rows:
        if self._nearby is self._around.nearby:
            return self.scale[self.eligible[self.scale]]
        depth = max(self._depth, FILTERED_DEPTH)
        return _retrieve(self._around, self._nearby, self.eligible, depth)

    def unexpected(self, rows: Rows) -> Mask:
        """Which of these papers no alert for authors, citations or words would bring."""
        depth = min(OBVIOUS, int(np.count_nonzero(self.eligible)) // 10)
        obvious = (self._nearby.alert * self.eligible).top(depth).rows if depth else no_rows()
        alerted = self._around.familiar[rows] | self._around.citing[rows]
        return np.asarray(~alerted & (positions_in(obvious, rows) < 0))

    @cached_property
    def _nearby(self) -> Nearby:
        passing = np.count_nonzero(self.eligible[self.scale])
        if self._depth == 1 and passing >= BARELY_FILTERED * len(self.scale):
            return self._around.nearby
        return self._around.nearest(self.eligible, max(self._depth // 2, 1))


def _retrieve(around: Surroundings, nearby: Nearby, allowed: Mask, depth: int) -> Rows:
    if np.count_nonzero(allowed) <= ALL_ARE_CANDIDATES * depth:
        return np.flatnonzero(allowed)
    sources = _sources(around, nearby, allowed).values()
    rows = distinct(*(scores.top(count * depth).rows for scores, count in sources))
    if len(rows) < FEWEST * depth:
        return distinct(rows, strongest(promise(around.corpus) * allowed, FEWEST * depth))
    return rows


def _sources(around: Surroundings, nearby: Nearby, allowed: Mask) -> dict[str, tuple[Vector, int]]:
    """Scores of allowed papers, and how many to take by each."""
    corpus, links, people = around.corpus, around.citations, around.people
    alert, near = nearby.alert * allowed, nearby.near * allowed
    obvious = alert.top(OBVIOUS).rows

    def eligible(references: Vector) -> Vector:
        return references.before(len(corpus)) * allowed

    def recent(references: Vector) -> Vector:
        papers = eligible(references)
        return papers.revalued(papers.values * (arrays.freshness(corpus)[papers.rows] + 0.1))

    def promising(papers: Vector) -> Vector:
        return papers * allowed * promise(corpus)

    def close(papers: Vector) -> Vector:
        return promising(papers.revalued(papers.values * (near.at(papers.rows) + 0.1)))

    def remote(papers: Vector) -> Vector:
        alerted = around.familiar[papers.rows] | around.citing[papers.rows]
        return papers.revalued(papers.values * ~alerted).without(obvious)

    def by_profile(profile: Vector) -> Vector:
        return arrays.searched(corpus, profile, 25, arrays.SIDE_SEARCH)

    likely, cited = promising(near), recent(around.their_references)
    cited_close_by = recent(links.cited_by(people.circle))
    walked = eligible(links.cited + links.one_step + links.two_steps)
    cited_authors = people.cited * arrays.author_rarity(corpus)
    sources = {
        "the seeds' words": (alert, 60),
        "near": (near, 60),
        "near and promising": (likely, 100),
        "promising": (promising(near**0.25), 30),
        "cited by papers like the seeds": (cited, 110),
        "cited by authors close by": (cited_close_by, 60),
        "written by authors close by": (close(people.circle), 50),
        "written by authors whom they cite": (
            close(spread(arrays.papers_by_author(corpus), cited_authors, 60)),
            40,
        ),
        "guessed references": (eligible(links.guessed), 40),
        "a short random walk": (walked, 70),
        "linked and much cited": (walked**0.25 * citation_record(corpus)[1], 20),
        "the co-author network's profile": (
            remote(promising(by_profile(around.horizons.network))),
            20,
        ),
        "dissimilar users' profile": (remote(close(by_profile(around.horizons.dissimilar))), 15),
        "unexpected and linked": (remote(promising(links.two_steps)), 45),
        "unexpected and promising": (remote(likely), 60),
        "unexpected and near": (remote(near), 30),
        "unexpected and cited": (remote(cited), 50),
        "unexpected and cited close by": (remote(cited_close_by), 30),
    }
    if lookalikes(corpus).nnz:
        guessed = near.revalued(lookalikes(corpus)[near.rows] @ around.nearby.near**2)
        sources["like papers near the seeds"] = promising(guessed), 60
    if around.community:
        sources["liked by similar readers"] = (
            around.community.favourites(around.others) * allowed,
            60,
        )
    for number, found in enumerate(around.interests.searches()):
        sources[f"interest {number}"] = found * allowed, 25
    if len(around.query.followed):
        sources["followed authors"] = close(followed_papers(corpus, around.query) ** 0), 50
    return sources
