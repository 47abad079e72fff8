"""Choosing a few hundred candidates: the best papers by each of several cheap scores."""

from dataclasses import dataclass, replace

import numpy as np

from graphrec.scoring.base import no_rows
from graphrec.scoring.blend.arrays import (
    SIDE_SEARCH,
    author_rarity,
    freshness,
    papers_by_author,
    searched,
)
from graphrec.scoring.blend.guesses import lookalikes
from graphrec.scoring.blend.people import followed_papers
from graphrec.scoring.blend.priors import promise
from graphrec.scoring.blend.surroundings import Nearby, Papers, Surroundings
from graphrec.scoring.corpus import Mask, Rows, distinct
from graphrec.scoring.sparse import TINY, Vector, spread, strongest

ALL_ARE_CANDIDATES = 400  # with no more eligible papers than this
BARELY_FILTERED = 0.95  # if this share of the candidates passes the filters, they will do
FILTERED_DEPTH = 3  # cheap scores tell less about new papers, so more of them are looked at
FEWEST = 100
OBVIOUS = 100  # how far down a text search a person would read


@dataclass(frozen=True, eq=False)
class Candidates:
    """Rows in order: those that set the scale of the scores, and those that may be listed."""

    scale: Rows  # the candidates if nothing were filtered or hidden
    listable: Rows
    eligible: Mask

    @classmethod
    def of(cls, around: Surroundings, depth: int = 1) -> Candidates:
        corpus, query = around.corpus, replace(around.query, among=None)
        unfiltered = replace(query, allowed=None, hidden=no_rows()).eligible(corpus)
        scale, eligible = _retrieve(around, unfiltered, 1, around.nearby), query.eligible(corpus)
        if depth == 1 and np.count_nonzero(eligible[scale]) >= BARELY_FILTERED * len(scale):
            return cls(scale, scale[eligible[scale]], eligible)
        return cls(scale, _retrieve(around, eligible, max(depth, FILTERED_DEPTH)), eligible)

    def unexpected(self, papers: Papers) -> Mask:
        """Which of these papers, all candidates among them, no alert would bring.

        That is an alert for authors, for citations of the seeds, or for their words.
        """
        scores, rows = papers.text @ papers.profiles.flat, papers.rows
        found = np.sort(scores[self.eligible[rows]])
        depth = min(OBVIOUS, int(np.count_nonzero(self.eligible)) // 10, len(found))
        obvious = scores >= max(found[-depth] if depth else np.inf, TINY)
        return np.asarray(~(papers.around.familiar[rows] | papers.around.citing[rows] | obvious))


def _retrieve(
    around: Surroundings, allowed: Mask, depth: int, nearby: Nearby | None = None
) -> Rows:
    if np.count_nonzero(allowed) <= ALL_ARE_CANDIDATES * depth:
        return np.flatnonzero(allowed)
    nearby = nearby or around.nearest(allowed, depth)
    found = [
        scores.top(count * depth).rows
        for scores, count in _sources(around, nearby, allowed).values()
    ]
    rows = distinct(*found)
    if len(rows) < FEWEST * depth:  # little is tied to the person
        rows = distinct(rows, strongest(promise(around.corpus) * allowed, FEWEST * depth))
    return rows


def _sources(around: Surroundings, nearby: Nearby, allowed: Mask) -> dict[str, tuple[Vector, int]]:
    """Scores of allowed papers, and how many to take by each."""
    corpus, links, horizons = around.corpus, around.citations, around.horizons
    alert, near = nearby.alert * allowed, nearby.near * allowed
    obvious = alert.top(OBVIOUS).rows

    def eligible(papers: Vector) -> Vector:
        return papers.before(len(corpus)) * allowed

    def promising(papers: Vector) -> Vector:
        return papers * allowed * promise(corpus)

    def recent(references: Vector) -> Vector:
        papers = eligible(references)
        return papers.revalued(papers.values * (freshness(corpus)[papers.rows] + 0.1))

    def close(papers: Vector) -> Vector:
        return promising(papers.revalued(papers.values * (near.at(papers.rows) + 0.1)))

    def remote(papers: Vector) -> Vector:
        alerted = around.familiar[papers.rows] | around.citing[papers.rows]
        return papers.revalued(papers.values * ~alerted).without(obvious)

    likely, cited = promising(near), recent(around.their_references)
    by_cited = spread(papers_by_author(corpus), around.people.cited * author_rarity(corpus), 60)
    network = searched(corpus, horizons.network, 30, SIDE_SEARCH)
    sources = {
        "a text search": (nearby.searched * allowed, 80),
        "an alert for the seeds' words": (alert, OBVIOUS + 10),
        "nearest and promising": (promising(near**3), 70),
        "near and promising": (likely, 100),
        "cited by papers like the seeds": (cited, 90),
        "cited by authors close by": (recent(links.cited_by(around.people.circle)), 40),
        "written by authors close by": (close(around.people.circle), 60),
        "promising": (promising(near**0.25), 40),
        "guessed references": (eligible(links.guessed), 40),
        "a short random walk": (eligible(links.cited + links.one_step + links.two_steps), 60),
        "written by authors whom they cite": (close(by_cited), 60),
        "the co-author network's profile": (remote(promising(network)), 30),
        "dissimilar users' profile": (
            remote(close(searched(corpus, horizons.dissimilar, 20, SIDE_SEARCH))),
            15,
        ),
        "unexpected and linked": (remote(promising(links.two_steps)), 40),
        "unexpected and promising": (remote(likely), 80),
        "unexpected and near": (remote(near), 40),
        "unexpected and cited": (remote(cited), 40),
    }
    if lookalikes(corpus).nnz:
        guessed = near.revalued(lookalikes(corpus)[near.rows] @ around.nearby.near**2)
        sources["like papers near the seeds"] = promising(guessed), 60
    for number, found in enumerate(around.interests.searches()):
        sources[f"interest {number}"] = found * allowed, 25
    if len(around.query.followed):
        sources["followed authors"] = close(followed_papers(corpus, around.query) ** 0), 50
    return sources
