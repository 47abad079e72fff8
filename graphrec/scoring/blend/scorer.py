"""The default method: candidates, a score for each, a floor, and their arrangement in a list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from graphrec.scoring.base import Query, Ranking
from graphrec.scoring.blend.arranging import Quota, Variety, arrange
from graphrec.scoring.blend.community import Community
from graphrec.scoring.blend.floor import FIRM
from graphrec.scoring.blend.network import Network
from graphrec.scoring.blend.people import followed_papers
from graphrec.scoring.blend.retrieval import Candidates
from graphrec.scoring.blend.surroundings import Papers, Surroundings
from graphrec.scoring.blend.table import LABELS, Table
from graphrec.scoring.blend.verdicts import Verdicts
from graphrec.scoring.blend.weights import Weights, situation_of
from graphrec.scoring.corpus import Corpus, Floats, Mask, Matrix, Rows

ENTRIES_PER_DEPTH = 50  # a longer list looks for more candidates
CHUNK = 20_000  # papers scored at a time
DECIMALS = 5  # beyond these, equal papers can differ by rounding in the matrix products
FOLLOWED = 0.3, 0.5  # the least and the largest share of a list
GOOD, STRONG = 5.5, 7.0  # scores

CONTRIBUTIONS = (*dict.fromkeys(LABELS.values()), "your marks for and against")
_ADDING_UP = np.equal.outer(CONTRIBUTIONS, list(LABELS.values())).astype(np.float32)


class Blend:
    """A score is the log of how much likelier a paper is to be wanted than an unrelated one.

    `community` is readers × papers, with a value where the reader liked the paper.
    Without `floor`, a list goes on to papers that nothing ties to the person.
    """

    def __init__(
        self,
        corpus: Corpus,
        weights: Weights | None = None,
        explore: float = 0.0,
        community: Matrix | None = None,
        floor: bool = True,
    ) -> None:
        self._corpus, self._explore, self._floor = corpus, explore, floor
        self._weights = weights or Weights.shipped()
        self._community = None if community is None else Community(community)

    def rank(self, queries: Sequence[Query], top: int) -> Iterator[Ranking]:
        for query in queries:
            if query.among is not None:
                yield self._ranked(query, np.unique(query.among), top)
            else:
                yield self._listed(query, top) if query.has_start else Ranking.empty()

    def explain(self, query: Query, row: int) -> dict[str, float]:
        return self._ranked(query, np.array([row]), 1).contributions[0]

    def _ranked(self, query: Query, rows: Rows, top: int) -> Ranking:
        """Exactly these papers, by score alone."""
        judge = self._judge(query)
        chunks = np.array_split(rows, len(rows) // CHUNK + 1)
        scores = np.concatenate([judge.scores(table := judge.table(chunk)) for chunk in chunks])
        order = np.argsort(-scores, kind="stable")[:top]
        if len(chunks) > 1:
            table = judge.table(rows[order])
        places = order if len(chunks) == 1 else np.arange(len(order))
        return judge.ranking(table, places, scores[order], np.zeros(len(order), bool))

    def _listed(self, query: Query, top: int) -> Ranking:
        judge = self._judge(query, depth=-(-top // ENTRIES_PER_DEPTH))
        table = judge.table(judge.candidates.listable)
        kept = np.flatnonzero((table.evidence[table.places] >= 1) | (not self._floor))
        papers, places, scores = table.papers, table.places[kept], judge.scores(table)[kept]
        quotas = [
            Quota(judge.candidates.unexpected(papers.rows[places]), self._explore, extra=True),
            *_wishes(papers, places),
        ]
        circle = papers.authors @ papers.people.close > 0
        variety = Variety(
            papers.graph_topics.points[places], papers.authors[places], circle[places]
        )
        order, claims = arrange(scores, quotas, variety, top)
        return judge.ranking(table, kept[order], scores[order], claims == 0)

    def _judge(self, query: Query, depth: int = 1) -> _Judge:
        around = Surroundings(self._corpus, query, self._community)
        candidates = Candidates(around, depth)
        own = Verdicts(around, candidates.scale) if len(query.disliked) else None
        return _Judge(around, candidates, self._weights.network(situation_of(query)), own)


@dataclass(frozen=True, eq=False)
class _Judge:
    """Scores any papers for one query."""

    around: Surroundings
    candidates: Candidates
    network: Network
    verdicts: Verdicts | None

    def table(self, rows: Rows) -> Table:
        return Table.of(self.around, self.candidates.scale, rows)

    def scores(self, table: Table) -> Floats:
        """Of the table's wanted papers."""
        inputs = np.column_stack([table.unrelated, table.inputs[:, table.places]])
        learned = self.network.scores(inputs).astype(np.float64)
        own = self._own(table.papers.rows[table.places])
        return np.asarray((learned[1:] - learned[0] + own).round(DECIMALS))

    def ranking(self, table: Table, chosen: Rows, scores: Floats, discoveries: Mask) -> Ranking:
        """Of those `chosen` among the wanted papers."""
        places = table.places[chosen]
        rows = table.papers.rows[places]
        parts = (
            _ADDING_UP
            @ self.network.shares(table.inputs[:, places], table.unrelated)[: len(LABELS)]
        )
        parts[-1] = self._own(rows)
        contributions = [
            {label: value for label, value in zip(CONTRIBUTIONS, column, strict=True) if value}
            for column in parts.T.tolist()
        ]
        # A reader's own model can move scores far, so only a little of its favour counts here.
        strengths = 1 + np.searchsorted([GOOD, STRONG], scores - np.maximum(parts[-1] - 1, 0))
        evidence = table.evidence[places]
        strengths = np.where(evidence >= FIRM, strengths, evidence >= 1)
        return Ranking(
            rows, scores, discoveries, strengths, contributions, self.around.seeds.alike.rows
        )

    def _own(self, rows: Rows) -> Floats:
        return self.verdicts.scores(rows) if self.verdicts else np.zeros(len(rows))


def _wishes(papers: Papers, places: Rows) -> Iterator[Quota]:
    """Places for followed authors, and for each of several unrelated interests."""
    around = papers.around
    if len(around.query.followed):
        followed = followed_papers(papers.corpus, around.query).at(papers.rows[places]) > 0
        alone = not (len(around.query.seeds) or around.query.has_text)
        yield Quota(followed, 1) if alone else Quota(followed, *FOLLOWED, lead=0.4)
    likeness = around.text.leading.likeness(papers.rows[places], papers.to_seeds[:, places])
    yield from around.interests.quotas(likeness)
