"""Choosing a few hundred candidates: the best papers by each of several cheap scores."""

import numpy as np

from graphrec.scoring.blend.arrays import freshness
from graphrec.scoring.blend.people import followed_papers
from graphrec.scoring.blend.priors import promise
from graphrec.scoring.blend.surroundings import OBVIOUS, Surroundings
from graphrec.scoring.blend.vectors import strongest
from graphrec.scoring.corpus import Rows

ALL_ARE_CANDIDATES = 400  # with no more eligible papers than this


def candidates(around: Surroundings, depth: int = 1) -> Rows:
    """The rows in order; with `depth`, so many times more."""
    if around.eligible_count <= ALL_ARE_CANDIDATES * depth:
        return np.flatnonzero(around.eligible)
    corpus, links, eligible = around.corpus, around.citations, around.eligible.astype(np.float32)
    prior, recent = promise(corpus) * eligible, (freshness(corpus) + 0.1) * eligible
    likely, searched = (around.near + 0.01) * prior, around.searched * eligible
    cited, circle = around.their_references[: len(corpus)] * recent, around.people.circle
    remote = around.strangers.astype(np.float32)
    remote[strongest(searched, OBVIOUS)] = 0
    sources = {
        "a text search": (searched, OBVIOUS + 20),
        "nearest and promising": (around.neighbours * prior, 70),
        "near and promising": (likely, 100),
        "cited by papers like the seeds": (cited, 90),
        "cited by authors close by": (links.cited_by(circle)[: len(corpus)] * recent, 40),
        "written by authors close by": (circle * likely, 50),
        "a short random walk": ((links.cited + links.one_step + links.two_steps) * eligible, 60),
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
