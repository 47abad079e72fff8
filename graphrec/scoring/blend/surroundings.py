"""What lies around one query's seeds, and how some papers stand to it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from graphrec.scoring.base import Query
from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.citations import Citations
from graphrec.scoring.blend.community import Community
from graphrec.scoring.blend.interests import Interests
from graphrec.scoring.blend.people import People
from graphrec.scoring.blend.seeds import LEADING, Seeds
from graphrec.scoring.blend.text import Text, sharpened
from graphrec.scoring.blend.topics import graph_topics, points_at, text_topics
from graphrec.scoring.blend.vectors import TINY, relative, spread, strongest, unit
from graphrec.scoring.corpus import Corpus, Floats, Mask, Rows, cited_by

OBVIOUS = 100  # how far down a text search a person would read


class Surroundings:
    """Weights over all papers, terms and authors. Their cost does not depend on a list's length."""

    def __init__(self, corpus: Corpus, query: Query, community: Community | None) -> None:
        self.corpus, self.query = corpus, query
        self.community = community if len(query.liked) else None
        self.seeds = seeds = Seeds.of(corpus, query)
        self.eligible = replace(query, among=None).eligible(corpus)
        self.eligible_count = int(np.count_nonzero(self.eligible))
        self.citations = citations = Citations(corpus, seeds, query.cited)
        self.people = People(corpus, query, seeds, citations.cited)
        self.text = Text(corpus, query, seeds, citations.cited * (arrays.freshness(corpus) + 0.2))
        self.interests = Interests(self.text.leading, seeds.weights)

        self.searched = self.text.search()
        self.near = relative(self.searched + relative(citations.coupled))  # by text or references
        self.neighbours = self.near * self.near * self.near  # the nearest of those
        self.their_references = citations.cited_by(self.neighbours)
        self.strangers = self.people.strangers()


class Papers:
    """The papers to score, of which the first `pool` are the candidates. Signals read this."""

    def __init__(self, around: Surroundings, rows: Rows, pool: int) -> None:
        self.around, self.rows, self.pool = around, rows, pool
        self.corpus = corpus = around.corpus
        self.profiles, self.links, self.people = around.text, around.citations, around.people
        self.best: dict[str, float] = {}  # each signal's largest value among the candidates
        self.freshness = arrays.freshness(corpus)  # of all papers
        self.ages = arrays.ages(corpus)[rows]
        self.seed_ages = np.sort(arrays.ages(corpus)[around.seeds.rows])
        self.keywords = arrays.keyword_vectors(corpus)[rows]
        self.text = around.text.vectors[rows]
        self.references, self.citers = corpus.references[rows], cited_by(corpus)[rows]
        self.citations = np.diff(self.citers.indptr)
        self.authors = arrays.authorship(corpus)[rows]
        self.share = arrays.reference_shares(corpus)[rows]
        self.to_seeds = around.text.leading.cosines(self.text)  # leading seeds × papers
        self.seed_weights = around.seeds.weights[:LEADING]
        self.topics = Space(self, text_topics(corpus))
        self.graph_topics = Space(self, graph_topics(corpus))
        self.meanings = Space(self, corpus.embeddings)

    def citing(self, papers: Floats) -> Floats:
        """The sum, over each paper's references, of a weight that loaded papers have."""
        stubs = np.zeros(self.references.shape[1] - len(papers), np.float32)
        return np.asarray(self.references @ np.concatenate([papers, stubs]))

    def lately_cited(self, papers: Floats) -> Floats:
        """Citations of each paper by the newest of the weighted `papers`."""
        newest = arrays.novelty(self.corpus) * arrays.reference_shares(self.corpus)
        return np.asarray(self.citers @ (papers * newest))

    def like(self, papers: Floats, count: int) -> Floats:
        """Each paper's likeness in text to the `count` strongest of the weighted `papers`."""
        return np.asarray(self.text @ spread(self.profiles.vectors, papers, count))

    def by_rare(self, authors: Floats) -> Floats:
        """The weight of each paper's authors, of whom a prolific one counts less."""
        return np.asarray(self.authors @ (authors * arrays.author_rarity(self.corpus)))

    @cached_property
    def usual_text(self) -> Floats:
        """The candidates' mean vector."""
        candidates = (np.arange(len(self.rows)) < self.pool).astype(np.float32)
        return np.asarray(candidates @ self.text / max(self.pool, 1))

    @cached_property
    def support(self) -> Floats:
        """See `Community.support`."""
        if (community := self.around.community) is None:
            return np.zeros((3, len(self.rows)), np.float32)
        others = community.others(self.around.query.liked, self.around.neighbours)
        return community.support(self.rows, others)

    @cached_property
    def obvious(self) -> Mask:
        """The papers that a text search would bring."""
        searched = self.text @ self.around.text.flat
        depth = min(OBVIOUS, self.around.eligible_count // 10, self.pool)
        bar = np.sort(searched[: self.pool])[-depth] if depth else np.inf
        return np.asarray(searched >= max(bar, TINY))


class Space:
    """The papers and the seeds as points of one low-rank model."""

    def __init__(self, papers: Papers, points: Floats) -> None:
        self._all, self._weights = points, papers.around.seeds.weights
        self._seeds = points_at(points, papers.around.seeds.rows)
        self.points = points_at(points, papers.rows)

    def to_centre(self) -> Floats:
        """How close each paper is to the seeds' centre."""
        return np.asarray(np.maximum(self.points @ unit(self._weights @ self._seeds), 0) ** 2)

    def to_nearest(self) -> Floats:
        """How close it is to single seeds."""
        return np.asarray(
            sharpened(self.points @ self._seeds[:LEADING].T) @ self._weights[:LEADING]
        )

    def to(self, papers: Floats, count: int) -> Floats:
        """Its cosine with the centre of the `count` strongest of the weighted `papers`."""
        rows = strongest(papers, count)
        return np.asarray(self.points @ unit(papers[rows] @ points_at(self._all, rows)))
