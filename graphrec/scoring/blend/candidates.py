"""From a subject to a few hundred candidates, and to the network's inputs for any paper."""

from dataclasses import dataclass, replace

import numpy as np

from graphrec.scoring.base import Subject, no_rows
from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.citations import Citations
from graphrec.scoring.blend.community import Community
from graphrec.scoring.blend.inputs import INPUTS, SCALES, SIGNALS
from graphrec.scoring.blend.interests import Interests
from graphrec.scoring.blend.people import People, followed_papers
from graphrec.scoring.blend.priors import PRIORS, priors, promise, traits, venue_shares
from graphrec.scoring.blend.seeds import MOST_SEEDS, Seeds
from graphrec.scoring.blend.text import Text
from graphrec.scoring.blend.vectors import TINY, peaked, strongest
from graphrec.scoring.corpus import Corpus, Floats, Mask, Matrix, Rows, stray_dates, touched

TAKE_ALL = 400  # with no more eligible papers than this, all are candidates
OBVIOUS = 100  # how far down a text search a person would read
_SIGNAL_AT = {name: i for i, name in enumerate(SIGNALS)}
_SCALES_AT = [_SIGNAL_AT[name] for name in SCALES]


@dataclass(frozen=True, eq=False)
class Table:
    """Papers as the network sees them: the candidates, then any others that were asked for."""

    rows: Rows
    pool: int  # how many are candidates
    inputs: Floats  # `INPUTS` × papers
    unexpected: Mask  # by strangers, and beyond a text search
    situation: str
    text: Matrix  # the papers' TF-IDF vectors
    likeness: Floats  # leading seeds × papers


class Search:
    """The neighbourhood of one subject's seeds. Its cost does not depend on the list's length."""

    def __init__(self, corpus: Corpus, subject: Subject, community: Community | None) -> None:
        self.corpus, self.subject = corpus, subject
        self._community = community if len(subject.liked) else None
        self.seeds = seeds = Seeds.of(corpus, subject)
        self.eligible = replace(subject, among=None).eligible(corpus)
        self._citations = citations = Citations(corpus, seeds)
        self._people = People(corpus, subject, seeds, citations.cited)
        self.text = Text(
            corpus, seeds, citations.cited * (arrays.freshness(corpus) + 0.2), subject.tags
        )

        self._found = self.text.search()
        self._near = peaked(self._found + peaked(citations.coupled))
        self._neighbours = self._near * self._near * self._near
        self._their_references = citations.cited_by(self._neighbours)
        self._circle_cited = citations.cited_by(self._people.circle)[: len(corpus)]
        self._strangers = self._people.strangers()
        self.interests = Interests(self.text.leading, seeds.weights)
        self._eligible_count = int(np.count_nonzero(self.eligible))
        self.candidates = self.retrieve()

    def retrieve(self, depth: int = 1) -> Rows:
        """The union of the best papers by several cheap scores; `depth` times as many."""
        if self._eligible_count <= TAKE_ALL * depth:
            return np.flatnonzero(self.eligible)
        citations, eligible = self._citations, self.eligible.astype(np.float32)
        prior = promise(self.corpus) * eligible
        recent = (arrays.freshness(self.corpus) + 0.1) * eligible
        likely = (self._near + 0.01) * prior
        cited = self._their_references[: len(recent)] * recent
        found = self._found * eligible
        remote = self._strangers.astype(np.float32)
        remote[strongest(found, OBVIOUS)] = 0
        leads = [
            (found, OBVIOUS + 20),
            (self._neighbours * prior, 70),
            (likely, 100),
            (cited, 90),
            (self._circle_cited * recent, 40),
            (self._people.circle * likely, 50),
            ((citations.cited + citations.one_step + citations.two_steps) * eligible, 60),
            (likely * remote, 80),
            (self._near * eligible * remote, 40),
            (cited * remote, 40),
            *((found * eligible, 25) for found in self.interests.searches()),
        ]
        if len(self.subject.followed):
            leads.append((followed_papers(self.corpus, self.subject) * likely, 50))
        chosen = np.zeros(len(eligible), bool)
        for lead, count in leads:
            chosen[strongest(lead, count * depth)] = True
        return np.flatnonzero(chosen)

    def table(self, others: Rows | None = None) -> Table:
        """The inputs of the candidates and of `others`. No paper's depend on `others`."""
        rows = np.concatenate([self.candidates, no_rows() if others is None else others])
        pool = len(self.candidates)
        signals = np.zeros((len(SIGNALS), len(rows)), np.float32)
        text = self.text.vectors[rows]
        to_seeds = self.text.leading.cosines(text)
        for name, values in self._signals(rows, text, to_seeds, pool).items():
            signals[_SIGNAL_AT[name]] = values
        best = signals[:, :pool].max(axis=1, initial=0)

        searched = signals[_SIGNAL_AT["text_flat"]]
        depth = min(OBVIOUS, self._eligible_count // 10, pool)
        obvious = searched >= max(np.sort(searched[:pool])[-depth] if depth else np.inf, TINY)
        strangers = self._strangers[rows]
        measures = np.vstack([self._measures(rows), strangers, obvious], dtype=np.float32)
        usual = measures[:, :pool].sum(axis=1) / max(pool, 1)
        cited = usual[PRIORS.index("citations")]

        inputs = np.empty((len(INPUTS), len(rows)), np.float32)
        first, second = len(signals), len(signals) + len(measures)
        signals *= (30 / np.where(best > 0, best, np.inf))[:, None]
        np.log1p(np.minimum(signals, 60), out=inputs[:first])
        inputs[first:second] = measures - usual[:, None]
        inputs[second:] = self._setting(best, cited)[:, None]
        return Table(
            rows,
            pool,
            inputs,
            strangers & ~obvious,
            self._situation(cited),
            text,
            self.text.leading.likeness(rows, to_seeds),
        )

    def _signals(self, rows: Rows, text: Matrix, to_seeds: Floats, pool: int) -> dict[str, Floats]:
        near, people, citations = self._neighbours, self._people, self._citations
        signals = self.text.signals(text, to_seeds, pool)
        signals |= self.text.topic_signals(rows, text, near, people.partners)
        signals |= citations.signals(rows, near, self._their_references, people.circle)
        signals |= people.signals(rows, near, citations.citing)
        if self._community:
            signals |= self._community.signals(rows, self.subject.liked, near)
        return signals

    def _measures(self, rows: Rows) -> Floats:
        corpus, seeds = self.corpus, self.seeds
        age, seed_ages = arrays.ages(corpus)[rows], np.sort(arrays.ages(corpus)[seeds.rows])
        shares, venues = venue_shares(corpus), corpus.venues[rows] + 1
        mine = np.bincount(corpus.venues[seeds.rows] + 1, seeds.weights, len(shares))[venues]
        mine = mine / (seeds.weights.sum() + TINY) + 0.2 * shares[venues]
        return np.vstack(
            [
                priors(corpus)[rows].T,
                np.log((mine + 0.01) / (1.2 * shares[venues] + 0.01)).clip(max=1.5) * (venues > 0),
                np.tanh(1.5 * (seed_ages[:1].sum() - age)),
                np.log1p(np.searchsorted(seed_ages, age)),
            ],
            dtype=np.float32,
        )

    def _setting(self, best: Floats, candidates_cited: float) -> Floats:
        corpus, seeds, between = self.corpus, self.seeds, self.text.leading.between
        count, leading = len(seeds.rows), len(between)
        likeness = (between.sum() - between.trace()) / max(leading * (leading - 1), 1)
        ages, cited = arrays.ages(corpus), self._citations.cited
        idle = ages[seeds.rows].min(initial=10)
        liked = self.subject.liked[:MOST_SEEDS]
        favourite = np.unique(touched(corpus.bylines, liked), return_counts=True)[1].max(initial=1)
        return np.array(
            [
                *traits(corpus),
                *np.log(np.minimum(best[_SCALES_AT], 5) + 0.02) / 2,
                np.log(min(max(count, 1), 100)) - 1.5,
                min(len(self.subject.own) / max(count, 1), 1),
                np.log1p(idle),
                np.log1p(max(seeds.mean(ages) - idle, 0)),
                min(seeds.mean(priors(corpus)[:, PRIORS.index("citations")]) / 2, 2.5),
                np.log1p(min(int(np.count_nonzero(cited > 0)), 500)) / 2 - 1.5,
                np.log1p(cited @ ages / (cited.sum() + TINY)),
                np.log(likeness + 0.02) + 2.5 if leading > 1 else 0,
                3 * (favourite - 1) / max(len(liked), 1),
                min(candidates_cited, 3),
            ],
            np.float32,
        )

    def _situation(self, candidates_cited: float) -> str:
        if self.subject.allowed is not None and candidates_cited < 0.2:
            believed = self.candidates[~stray_dates(self.corpus)[self.candidates]]
            ages = arrays.ages(self.corpus)[believed]
            if traits(self.corpus)[0] > 0 and (ages <= 1).all():
                return "new papers"
        return "marks" if len(self.subject.liked) > len(self.subject.own) else "backlist"
