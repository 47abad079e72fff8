"""Where the evidence stops. Scores only compare papers; these tests are absolute."""

import numpy as np

from graphrec.scoring.blend.surroundings import Papers
from graphrec.scoring.blend.vectors import strongest, unit
from graphrec.scoring.corpus import Floats, Mask

# The least cosines with the person's field. Papers of other fields seldom reach them.
SAME_VOCABULARY = 0.21  # by plain counts, as rarity hides what a whole library is about
SAME_RARE_TERMS = 0.15
SAME_KEYWORDS, SAME_MEANING = 0.25, 0.45
SHARED_REFERENCES = 2
NEIGHBOURS = 30


def related(papers: Papers) -> Mask:
    """The papers that have a tie to the person in the graph, or the words of their field."""
    links, around, rows = papers.links, papers.around, papers.rows
    walks = links.cited[rows] + links.two_steps[rows] + papers.citing(links.onward)
    tied = (walks + papers.citers @ links.onward + papers.support[2] > 0) | around.citing[rows]
    tied |= around.familiar[rows] | (papers.references @ (links.ever > 0) >= SHARED_REFERENCES)
    field = _field(papers)
    return np.asarray(
        tied
        | (papers.plain_text @ papers.plain(field) >= SAME_VOCABULARY)
        | (papers.text @ field >= SAME_RARE_TERMS)
        | (papers.keywords @ papers.profiles.keywords >= SAME_KEYWORDS)
        | (papers.meanings.to_centre() >= SAME_MEANING**2)
    )


def _field(papers: Papers) -> Floats:
    """The words of the seeds, of what they cite, and of the papers that are surely like them."""
    profiles, neighbours = papers.profiles, papers.around.neighbours
    rows = strongest(neighbours, NEIGHBOURS)
    text = profiles.vectors[rows]
    alike = neighbours[rows] * (text @ profiles.flat >= SAME_RARE_TERMS)
    return unit(profiles.flat + profiles.cited + unit(alike @ text))
