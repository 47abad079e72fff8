"""Ordering experts, so that a body of work counts and no single byline fills a list."""

import numpy as np
from scipy.sparse import hstack

from graphrec.scoring import researchers
from graphrec.scoring.corpus import Floats, Rows, ones, wrote
from graphrec.scoring.researchers import EXPERTS, Field
from graphrec.scoring.sparse import relative

POOL = 1_000  # people, the best by their signals, who are put in order
SLIGHT = 0.2  # of the closest paper's closeness: work that adds up to less hardly counts
REUSED = 0.25  # what is left of a paper's closeness each time one of its authors is listed


def rank(field: Field, barred: Rows, top: int) -> tuple[Rows, Floats]:
    """The best experts and their scores, which never rise down the list.

    A score gains the logarithm of all the person's close work over their closest loaded paper.
    """
    people, scores = researchers.rank(field, EXPERTS, barred, max(POOL, top))
    if not len(people):
        return people, scores
    cited = relative(field.cited[: len(field.corpus)] * field.counted)
    papers = ones(wrote(field.corpus)[people])
    used = np.unique(papers.indices)
    papers, closeness = papers[:, used], np.maximum(field.closeness, cited / 2)[used]
    scores = scores - np.log(SLIGHT + papers.multiply(closeness).max(axis=1).toarray())
    if given := field.query.outside:  # each is as close as a liked paper
        papers = hstack([papers, given.bylines[:, people].T], format="csr")
        closeness = np.append(closeness, np.ones(len(given)))
    places, final = [], []
    for _ in range(min(top, len(people))):
        now = scores + np.log(SLIGHT + papers @ closeness)
        places.append(place := int(now.argmax()))
        final.append(now[place])
        scores[place] = -np.inf
        closeness[papers[[place]].indices] *= REUSED
    return people[places], np.array(final)
