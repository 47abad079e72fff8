"""Choosing a few hundred candidates: the best papers by each of several cheap scores."""

from dataclasses import dataclass, replace

import numpy as np

from graphrec.scoring.base import no_rows
from graphrec.scoring.blend.arrays import freshness
from graphrec.scoring.blend.people import followed_papers
from graphrec.scoring.blend.priors import promise
from graphrec.scoring.blend.surroundings import Papers, Surroundings
from graphrec.scoring.blend.vectors import TINY, strongest
from graphrec.scoring.corpus import Mask, Rows

ALL_ARE_CANDIDATES = 400  # with no more eligible papers than this
BARELY_FILTERED = 0.95  # if this share of the candidates passes the filters, they will do
FILTERED_DEPTH = 3  # cheap scores tell less about new papers, so more of them are looked at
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
        scale, eligible = _retrieve(around, unfiltered, 1), query.eligible(corpus)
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


def _retrieve(around: Surroundings, allowed: Mask, depth: int) -> Rows:
    if np.count_nonzero(allowed) <= ALL_ARE_CANDIDATES * depth:
        return np.flatnonzero(allowed)
    corpus, links, eligible = around.corpus, around.citations, allowed.astype(np.float32)
    prior, recent = promise(corpus) * eligible, (freshness(corpus) + 0.1) * eligible
    likely, searched = (around.near + 0.01) * prior, around.searched * eligible
    cited, circle = around.their_references[: len(corpus)] * recent, around.people.circle
    remote = (~(around.familiar | around.citing)).astype(np.float32)
    alert = around.word_alert * eligible
    remote[strongest(alert, OBVIOUS)] = 0
    sources = {
        "a text search": (searched, 80),
        "an alert for the seeds' words": (alert, OBVIOUS + 10),
        "nearest and promising": (around.neighbours * prior, 70),
        "near and promising": (likely, 100),
        "cited by papers like the seeds": (cited, 90),
        "cited by authors close by": (around.circle_references[: len(corpus)] * recent, 40),
        "written by authors close by": (circle * prior * (around.near + 0.1), 60),
        "like papers near the seeds": (around.near_lookalikes * prior, 60),
        "promising": (prior * np.sqrt(np.sqrt(around.near + 0.01)), 40),
        "guessed references": (links.guessed[: len(corpus)] * eligible, 40),
        "a short random walk": ((links.cited + links.one_step + links.two_steps) * eligible, 60),
        "written by authors whom they cite": (
            around.by_cited_authors * prior * (around.near + 0.1),
            60,
        ),
        "the co-author network's profile": (around.network_search * prior * remote, 30),
        "dissimilar users' profile": (around.dissimilar_search * likely * remote, 15),
        "unexpected and linked": (links.two_steps * prior * remote, 40),
        "unexpected and promising": (likely * remote, 80),
        "unexpected and near": (around.near * eligible * remote, 40),
        "unexpected and cited": (cited * remote, 40),
    }
    for number, found in enumerate(around.interests.searches()):
        sources[f"interest {number}"] = found * eligible, 25
    if len(around.query.followed):
        sources["followed authors"] = followed_papers(corpus, around.query) * likely, 50
    chosen = np.zeros(len(corpus), bool)
    for scores, count in sources.values():
        chosen[strongest(scores, count * depth)] = True
    return np.flatnonzero(chosen)
