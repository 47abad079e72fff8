"""Where the evidence stops. Scores only compare papers; these tests are absolute."""

import numpy as np

from graphrec.scoring.arithmetic import row_maxima, row_sums
from graphrec.scoring.blend.surroundings import Papers
from graphrec.scoring.corpus import Floats, Mask, Matrix
from graphrec.scoring.sparse import Vector, total

# The least cosines with the person's field. Papers of other fields seldom reach them.
SAME_VOCABULARY = 0.2  # by plain counts, as rarity hides what a whole library is about
SAME_RARE_TERMS = 0.135
SAME_FIELD = 0.21  # by plain counts, with the papers that pass another test
SAME_FIELD_BY_ONE_WORD = 0.33  # a title may share no more than the name of the subject
SAME_KEYWORDS, SAME_MEANING = 0.25, 0.45
SHARED_REFERENCES = 2
NEIGHBOURS, SURELY_ALIKE = 30, 0.15
FIRM = 1.4  # times the floor


def evidence(papers: Papers) -> Floats:
    """How firmly each paper is tied to the person. The floor is 1, and a link gives `FIRM`."""
    links, around, rows, profiles = papers.links, papers.around, papers.rows, papers.profiles
    alike = _surely_alike(papers)
    linked = links.cited.at(rows) + papers.citers @ alike + papers.support[2] > 0
    linked |= around.familiar[rows] | around.citing[rows]
    linked |= papers.references @ links.ever**0 >= SHARED_REFERENCES
    # A walk from a text starts at its lookalikes, and even a foreign text has those.
    walks = (
        links.two_steps.at(rows) + papers.references @ links.onward + papers.citers @ links.onward
    )
    walked = (walks > 0) & bool(len(around.seeds.rows) or len(links.ever.rows))
    field = (
        profiles.flat + profiles.cited + profiles.vectors.spread(alike, NEIGHBOURS).unit()
    ).unit()
    plain_field = papers.plain(field)
    tests = [
        FIRM * linked,
        walked | _title_in_a_known_venue(papers),
        _cosines(papers.plain_text, plain_field) / SAME_VOCABULARY,
        _cosines(papers.text, field) / SAME_RARE_TERMS,
        papers.keywords @ profiles.keywords / SAME_KEYWORDS,
        np.sqrt(papers.meanings.to_centre()) / SAME_MEANING,
    ]
    firmness = np.max(tests, axis=0)
    # A few seeds miss much of their field's vocabulary; the papers that passed so far have it.
    passed = (firmness >= 1) & (np.arange(len(rows)) < papers.pool)
    wider = (total(papers.plain_text, passed.astype(np.float32)) + plain_field).unit()
    typical = _cosines(papers.plain_text, wider) >= SAME_FIELD
    typical |= papers.plain_text @ wider >= SAME_FIELD_BY_ONE_WORD
    return np.asarray(np.maximum(firmness, typical | around.query.words_required))


def _title_in_a_known_venue(papers: Papers) -> Mask:
    """A title alone says little, so the venue of a seed, or of what one cites, will do."""
    corpus, rows, starts = papers.corpus, papers.rows, papers.corpus.title_terms.indptr
    known = corpus.venues[np.append(papers.around.seeds.rows, papers.around.graph.cited)]
    title_only = np.diff(papers.text.indptr) == starts[rows + 1] - starts[rows]
    return np.asarray(title_only & np.isin(corpus.venues[rows], known[known >= 0]))


def _cosines(text: Matrix, field: Vector) -> Floats:
    """The strongest shared word counts half, as one word may mean something else."""
    parts = text.data * field.at(text.indices)
    return np.asarray(row_sums(text, parts) - row_maxima(text, parts) / 2)


def _surely_alike(papers: Papers) -> Vector:
    """Weights over papers: those of the seeds' nearest that are close in absolute terms too."""
    best = papers.around.neighbours.top(NEIGHBOURS)
    return best.revalued(best.values * (papers.around.nearby.alert.at(best.rows) >= SURELY_ALIKE))
