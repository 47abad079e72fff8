"""What lies around one query's seeds, and how some papers stand to it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphrec.scoring.arithmetic import row_maxima
from graphrec.scoring.base import Query
from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.citations import GUESS_SHARE, Citations
from graphrec.scoring.blend.community import Community
from graphrec.scoring.blend.guesses import guessed_references, lookalikes
from graphrec.scoring.blend.horizons import HOPS, Horizons
from graphrec.scoring.blend.interests import Interests
from graphrec.scoring.blend.people import People, alerted
from graphrec.scoring.blend.priors import promise
from graphrec.scoring.blend.seeds import LEADING, Seeds
from graphrec.scoring.blend.text import Text, sharpened
from graphrec.scoring.blend.topics import graph_topics, points_at, text_topics
from graphrec.scoring.corpus import Corpus, Floats, Mask, Matrix, Rows, cited_by, distinct
from graphrec.scoring.sparse import Vector, total, unit
from graphrec.scoring.tfidf import plain_vectors, term_rarity

NEARBY = 1_000  # papers that one rough search passes on, to be measured exactly


@dataclass(frozen=True, eq=False)
class Nearby:
    """The same few thousand papers, by three kinds of closeness."""

    searched: Vector  # by text
    near: Vector  # by text or references
    alert: Vector  # by the seeds' words alone


class Surroundings:
    """Weights over papers, terms and authors. Their cost depends on neither list nor corpus."""

    def __init__(self, corpus: Corpus, query: Query, community: Community | None) -> None:
        self.corpus, self.query = corpus, query
        self.community = community if len(query.liked) else None
        self.seeds = seeds = Seeds.of(corpus, query)
        self.graph = graph = query.neighbourhood(corpus, HOPS)
        self.citations = citations = Citations(corpus, seeds)
        self.people = People(corpus, query, seeds, citations.cited)
        fresh, cited = arrays.freshness(corpus), citations.cited
        self.text = Text(corpus, query, seeds, cited * fresh + cited * 0.2)
        self.interests = Interests(self.text.leading, seeds.weights)

        self._searches = self.text.searches()
        self.nearby = self.nearest()
        self.neighbours, self.alike = self.nearby.near**3, self.nearby.searched**3
        self.coupled = citations.coupled**2
        self.their_references = citations.cited_by(self.neighbours)
        self.partners_references = citations.cited_by(self.people.partners)
        self.horizons = Horizons(corpus, query, graph, seeds, self.nearby.searched)
        self.familiar, self.citing = alerted(corpus, query, graph, seeds.outside)
        citing = citations.citing + Vector.of(self.citing) * 0.02
        self.citers_text = self.text.vectors.spread(citing * fresh, 60).unit()

    @cached_property
    def others(self) -> Floats:
        """See `Community.others`."""
        assert self.community
        return self.community.others(self.query.liked, self.neighbours)

    def nearest(self, allowed: Mask | None = None, depth: int = 1) -> Nearby:
        """What the rough searches put first among the `allowed` papers; or all, if they are few."""
        corpus, count = self.corpus, NEARBY * depth
        if (len(corpus) if allowed is None else np.count_nonzero(allowed)) <= 2 * count:
            return self._measured(
                np.arange(len(corpus)) if allowed is None else allowed.nonzero()[0]
            )
        found = [*self._searches, self.citations.coupled]
        words, *others = found if allowed is None else (each * allowed for each in found)
        best = [words.top(count), *(v.top(count // 2) for v in [words * promise(corpus), *others])]
        return self._measured(distinct(*(each.rows for each in best)))

    def _measured(self, rows: Rows) -> Nearby:
        """`rows` are distinct and in order."""
        searched, alert = self.text.likeness(rows)
        near = Vector(rows, searched.values + self.citations.coupled.at(rows))
        return Nearby(searched, near.relative(), alert)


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

    def at(self, papers: Vector) -> Floats:
        """Each paper's own weight."""
        return papers.at(self.rows)

    def guessed_coupling(self, known: Vector, guessed: Vector) -> Floats:
        """Shared references of which either side is a guess."""
        mine = self.references @ guessed * self.share
        return np.asarray(mine + (self.guessed @ known + self.guessed @ guessed) * GUESS_SHARE)

    def best_author(self, values: Floats) -> Floats:
        """For each paper, the largest of `values`, of which there is one for each byline place."""
        return row_maxima(self.authors, values)

    def plain(self, profile: Vector) -> Vector:
        """`profile` without the weighting by rarity."""
        return profile.revalued(profile.values / term_rarity(self.corpus)[profile.rows]).unit()

    @cached_property
    def plain_text(self) -> Matrix:
        """`text` without the weighting by rarity."""
        return plain_vectors(self.corpus, self.rows)

    def lately_cited(self, papers: Vector) -> Floats:
        """Citations of each paper by the newest of the weighted `papers`."""
        corpus = self.corpus
        return self.citers @ (papers * arrays.novelty(corpus) * arrays.reference_shares(corpus))

    def like(self, papers: Vector, count: int) -> Floats:
        """Each paper's likeness in text to the `count` strongest of the weighted `papers`."""
        return self.text @ self.profiles.vectors.spread(papers, count)

    def by_rare(self, authors: Vector) -> Floats:
        """The weight of each paper's authors, of whom a prolific one counts less."""
        return self.authors @ (authors * arrays.author_rarity(self.corpus))

    @cached_property
    def usual_text(self) -> Vector:
        """The pool's mean vector."""
        candidates = (np.arange(len(self.rows)) < self.pool).astype(np.float32)
        return total(self.text, candidates / max(self.pool, 1))

    @cached_property
    def support(self) -> Floats:
        """See `Community.support`."""
        if (community := self.around.community) is None:
            return np.zeros((3, len(self.rows)), np.float32)
        return community.support(self.rows, self.around.others)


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

    def to(self, papers: Vector, count: int) -> Floats:
        """Its cosine with the centre of the `count` strongest of the weighted `papers`."""
        best = papers.top(count)
        return np.asarray(self.points @ unit(best.values @ points_at(self._all, best.rows)))
