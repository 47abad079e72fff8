"""The default method: candidates, a network's score for each, and the reader's explicit wishes."""

from collections.abc import Iterator, Sequence

import numpy as np

from graphrec.scoring.base import Query, Ranking, no_rows
from graphrec.scoring.blend import retrieval
from graphrec.scoring.blend.community import Community
from graphrec.scoring.blend.explore import interleave
from graphrec.scoring.blend.likeness import Exemplars
from graphrec.scoring.blend.people import followed_papers
from graphrec.scoring.blend.surroundings import Papers, Surroundings
from graphrec.scoring.blend.table import LABELS, Table
from graphrec.scoring.blend.weights import Weights
from graphrec.scoring.corpus import Corpus, Floats, Mask, Matrix, Rows

ENTRIES_PER_DEPTH = 50  # a longer list looks for more candidates
CHUNK = 20_000  # papers scored at a time
DECIMALS = 5  # beyond these, equal papers can differ by rounding in the matrix products
FOLLOWED_BONUS = 2.0
DISLIKE_PENALTY = 2.5
FAINT_LIKENESS = 0.2  # to a disliked paper: well below this, it costs nearly nothing
DISLIKES_AT_A_TIME = 100


class Blend:
    """A score is the log of how much likelier a paper is to be wanted than an unrelated one.

    `community` is readers × papers, with a value where the reader liked the paper.
    """

    max_path = 0

    def __init__(
        self,
        corpus: Corpus,
        weights: Weights | None = None,
        explore: float = 0.0,
        community: Matrix | None = None,
    ) -> None:
        self._corpus, self._explore = corpus, explore
        self._weights = weights or Weights.shipped()
        self._community = None if community is None else Community(community)

    def rank(self, queries: Sequence[Query], top: int) -> Iterator[Ranking]:
        return (self._list(query, top) for query in queries)

    def explain(self, query: Query, row: int) -> dict[str, float]:
        around = Surroundings(self._corpus, query, self._community)
        table = Table.of(around, retrieval.candidates(around), np.array([row]))
        shares = self._weights.network(table.situation).shares(table.inputs[:, -1], table.unrelated)
        parts = dict.fromkeys(LABELS.values(), 0.0)
        for label, share in zip(LABELS.values(), shares.tolist(), strict=False):
            parts[label] += share
        parts |= {name: float(values[-1]) for name, values in self._parts(table)[1].items()}
        return {name: value for name, value in parts.items() if value or name == "similar text"}

    def _list(self, query: Query, top: int) -> Ranking:
        around = Surroundings(self._corpus, query, self._community)
        wanted = candidates = retrieval.candidates(around)
        if query.among is not None:
            wanted = np.unique(query.among)
        elif not len(around.seeds.rows) and not query.has_text:
            wanted = no_rows()
        elif top > ENTRIES_PER_DEPTH:
            wanted = retrieval.candidates(around, depth=-(-top // ENTRIES_PER_DEPTH))
        scores, unexpected = self._scores(around, candidates, wanted)
        order = np.argsort(-scores, kind="stable")
        share = self._explore if query.among is None else 0
        places, discoveries = interleave(unexpected[order], share, top)
        return Ranking(wanted[order[places]], scores[order[places]], discoveries)

    def _scores(self, around: Surroundings, candidates: Rows, rows: Rows) -> tuple[Floats, Mask]:
        """Of `rows`, which are in order; and whether each is unexpected."""
        scores, unexpected = np.zeros(len(rows)), np.zeros(len(rows), bool)
        for start in range(0, len(rows), CHUNK):
            chunk = slice(start, start + CHUNK)
            table = Table.of(around, candidates, None if rows is candidates else rows[chunk])
            learned, wishes = self._parts(table)
            count = len(rows[chunk])
            scores[chunk] = sum(wishes.values(), learned)[-count:]
            unexpected[chunk] = table.unexpected[-count:]
        return scores.round(DECIMALS), unexpected

    def _parts(self, table: Table) -> tuple[Floats, dict[str, Floats]]:
        """The network's scores, and what is added to them by rule."""
        network, papers = self._weights.network(table.situation), table.papers
        around, query = papers.around, papers.around.query
        learned = network.scores(table.inputs) - network.scores(table.unrelated[:, None])
        likeness = around.text.leading.likeness(papers.rows, papers.to_seeds)
        added = {}
        if len(query.followed):
            followed = followed_papers(self._corpus, query)[papers.rows]
            added["by an author you follow"] = FOLLOWED_BONUS * followed
        scores = sum(added.values(), learned)
        added["another of your interests"] = around.interests.lifts(scores, likeness, papers.pool)
        if len(query.disliked):
            added["like papers you marked irrelevant"] = _penalties(papers, likeness)
        return learned, added


def _penalties(papers: Papers, to_seeds: Floats) -> Floats:
    """Largest for a paper that is closer to a disliked paper than to any seed."""
    marked, disliked = papers.around.query.disliked, np.zeros(len(papers.rows), np.float32)
    for start in range(0, len(marked), DISLIKES_AT_A_TIME):
        rows = marked[start : start + DISLIKES_AT_A_TIME]
        few = Exemplars(papers.corpus, rows, papers.profiles.vectors[rows])
        disliked = np.maximum(disliked, few.likeness(papers.rows, few.cosines(papers.text)).max(0))
    liked = to_seeds.max(axis=0, initial=0)
    return np.asarray(-DISLIKE_PENALTY * disliked**4 / (disliked**4 + liked**4 + FAINT_LIKENESS**4))
