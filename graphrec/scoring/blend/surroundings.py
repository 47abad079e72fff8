"""What lies around one query's seeds, and how some papers stand to it."""

from functools import cached_property

import numpy as np

from graphrec.scoring.base import Query
from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.citations import GUESS_SHARE, Citations
from graphrec.scoring.blend.community import Community
from graphrec.scoring.blend.guesses import guessed_references, lookalikes
from graphrec.scoring.blend.horizons import HOPS, Horizons
from graphrec.scoring.blend.interests import Interests
from graphrec.scoring.blend.people import People, alerted
from graphrec.scoring.blend.seeds import LEADING, Seeds
from graphrec.scoring.blend.text import Text, sharpened
from graphrec.scoring.blend.topics import graph_topics, points_at, text_topics
from graphrec.scoring.blend.vectors import relative, row_maxima, spread, strongest, unit
from graphrec.scoring.corpus import Corpus, Floats, Matrix, Rows, cited_by
from graphrec.scoring.tfidf import plain_vectors, term_rarity


class Surroundings:
    """Weights over all papers, terms and authors. Their cost does not depend on a list's length."""

    def __init__(self, corpus: Corpus, query: Query, community: Community | None) -> None:
        self.corpus, self.query = corpus, query
        self.community = community if len(query.liked) else None
        self.seeds = seeds = Seeds.of(corpus, query)
        self.graph = graph = query.neighbourhood(corpus, HOPS)
        self.citations = citations = Citations(corpus, seeds)
        self.people = People(corpus, query, seeds, citations.cited)
        self.text = Text(corpus, query, seeds, citations.cited * (arrays.freshness(corpus) + 0.2))
        self.interests = Interests(self.text.leading, seeds.weights)

        self.searched = self.text.search()
        coupled = relative(citations.coupled)
        self.near = relative(self.searched + coupled)  # by text or references
        self.neighbours = self.near * self.near * self.near  # the nearest of those
        self.alike = np.square(self.searched) * self.searched
        self.coupled = coupled**2
        self.lookalikes = seeds.lookalikes.sum(axis=0) if seeds.lookalikes.nnz else None
        self.near_lookalikes = lookalikes(corpus) @ (self.near * self.near)
        self.their_references = citations.cited_by(self.neighbours)
        self.circle_references = citations.cited_by(self.people.circle)
        self.partners_references = citations.cited_by(self.people.partners)
        self.horizons = Horizons(corpus, query, graph, seeds, self.searched)
        self.word_alert = arrays.searched(corpus, self.text.flat, 120)
        self.network_search = arrays.searched(corpus, self.horizons.network, 30)
        self.dissimilar_search = arrays.searched(corpus, self.horizons.dissimilar, 20)
        cited_authors = self.people.cited * arrays.author_rarity(corpus)
        self.by_cited_authors = spread(arrays.papers_by_author(corpus), cited_authors, 60)
        self.familiar, self.citing = alerted(corpus, query, graph, seeds.outside)
        citing = (citations.citing + 0.02 * self.citing) * arrays.freshness(corpus)
        self.citers_text = unit(spread(self.text.vectors, citing, 60))


class Papers:
    """The papers to score. The first `pool` set the scale, and no filter changes those."""

    def __init__(self, around: Surroundings, rows: Rows, pool: int) -> None:
        self.around, self.rows, self.pool = around, rows, pool
        self.corpus = corpus = around.corpus
        self.profiles, self.links, self.people = around.text, around.citations, around.people
        self.best: dict[str, float] = {}  # each signal's largest value in the pool
        self.freshness = arrays.freshness(corpus)  # of all papers
        self.ages = arrays.ages(corpus)[rows]
        self.seed_ages = np.sort(arrays.ages(corpus)[around.seeds.rows])
        self.keywords = arrays.keyword_vectors(corpus)[rows]
        self.text = around.text.vectors[rows]
        self.references, self.citers = corpus.references[rows], cited_by(corpus)[rows]
        self.guessed, self.lookalikes = guessed_references(corpus)[rows], lookalikes(corpus)[rows]
        self.citations = np.diff(self.citers.indptr)
        self.authors = arrays.authorship(corpus)[rows]
        self.share = arrays.reference_shares(corpus)[rows]
        self.to_seeds = around.text.leading.cosines(self.text)  # leading seeds × papers
        self.seed_weights = around.seeds.weights[:LEADING]
        self.topics = Space(self, text_topics(corpus))
        self.graph_topics = Space(self, graph_topics(corpus))
        self.meanings = Space(self, corpus.embeddings)

    def citing(self, papers: Floats, references: Matrix | None = None) -> Floats:
        """The sum, over each paper's references, of a weight that loaded papers have."""
        stubs = np.zeros(self.references.shape[1] - len(papers), np.float32)
        references = self.references if references is None else references
        return np.asarray(references @ np.concatenate([papers, stubs]))

    def guessed_coupling(self, known: Floats, guessed: Floats) -> Floats:
        """Shared references of which either side is a guess."""
        mine = self.references @ guessed * self.share
        return np.asarray(mine + self.guessed @ (known + guessed) * GUESS_SHARE)

    def best_author(self, values: Floats) -> Floats:
        """For each paper, the largest of `values`, of which there is one for each byline place."""
        return row_maxima(self.authors, values)

    def plain(self, profile: Floats) -> Floats:
        """`profile` without the weighting by rarity."""
        return unit(profile / term_rarity(self.corpus))

    @cached_property
    def plain_text(self) -> Matrix:
        """`text` without the weighting by rarity."""
        return plain_vectors(self.corpus, self.rows)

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
        """The pool's mean vector."""
        candidates = (np.arange(len(self.rows)) < self.pool).astype(np.float32)
        return np.asarray(candidates @ self.text / max(self.pool, 1))

    @cached_property
    def support(self) -> Floats:
        """See `Community.support`."""
        if (community := self.around.community) is None:
            return np.zeros((3, len(self.rows)), np.float32)
        others = community.others(self.around.query.liked, self.around.neighbours)
        return community.support(self.rows, others)


class Space:
    """The papers and the seeds as points of one low-rank model."""

    def __init__(self, papers: Papers, points: Floats) -> None:
        self._all = points
        self._seeds, (self._weights, self._latest) = papers.around.seeds.points(points)
        self.points = points_at(points, papers.rows)

    def to_centre(self) -> Floats:
        """How close each paper is to the seeds' centre."""
        return np.asarray(np.maximum(self.points @ unit(self._weights @ self._seeds), 0) ** 2)

    def to_latest(self) -> Floats:
        """How close it is to the latest seeds."""
        return sharpened(self.points @ unit(self._latest @ self._seeds))

    def to_nearest(self) -> Floats:
        """How close it is to single seeds."""
        return np.asarray(
            sharpened(self.points @ self._seeds[:LEADING].T) @ self._weights[:LEADING]
        )

    def to(self, papers: Floats, count: int) -> Floats:
        """Its cosine with the centre of the `count` strongest of the weighted `papers`."""
        rows = strongest(papers, count)
        return np.asarray(self.points @ unit(papers[rows] @ points_at(self._all, rows)))
