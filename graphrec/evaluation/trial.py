"""Running methods on a split. Nothing here can see what the split hides."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from graphrec.evaluation.metrics import Examiner, ranks_among_all
from graphrec.evaluation.results import Outcome
from graphrec.scoring.base import Query, Ranking, Scorer, best
from graphrec.scoring.corpus import Corpus
from graphrec.scoring.profiles import is_junior
from graphrec.scoring.splits import Split

BATCH = 32


class Chance:
    """Scores papers at random, but in the same way each time for a subject."""

    def __init__(self, corpus: Corpus, seed: int):
        self._corpus, self._seed = corpus, seed

    def rank(self, queries: Sequence[Query], top: int) -> Iterator[Ranking]:
        for query in queries:
            scores = self._scores(query)
            rows = best(scores, query.eligible(self._corpus), top)
            yield Ranking(rows, scores[rows], np.zeros(len(rows), bool))

    def explain(self, query: Query, row: int) -> dict[str, float]:
        return {"chance": float(self._scores(query)[row])}

    def _scores(self, query: Query) -> np.ndarray:
        seed = [self._seed, *query.authors.tolist(), *query.seeds.tolist()]
        return np.random.default_rng(seed).random(len(self._corpus))


def run(
    split: Split,
    scorers: Mapping[str, Scorer],
    name_of: Callable[[int], str],
    *,
    top: int,
    year: int | None = None,
    rank_all: bool = False,
) -> Iterator[Outcome]:
    """Grade each scorer on each case. `rank_all` ranks every paper but the subject's seeds."""
    corpus, examiner = split.corpus, Examiner(split.corpus)
    for start in range(0, len(split.cases), BATCH):
        cases = []
        for case in split.cases[start : start + BATCH]:
            query = case.query
            if rank_all:
                query = replace(query, among=np.delete(np.arange(len(corpus)), query.seeds))
            cases.append(replace(case, query=query))
        queries = [case.query for case in cases]
        keys = [examiner.key(case) for case in cases]
        juniors = [len(s.authors) > 0 and is_junior(corpus, s) for s in queries]
        for method, scorer in scorers.items():
            rankings = scorer.rank(queries, len(corpus) if rank_all else top)
            for case, key, junior, ranking in zip(cases, keys, juniors, rankings, strict=True):
                metrics = key.grade(ranking.rows, top)
                if rank_all:
                    ranks = ranks_among_all(ranking, case.truth)
                    metrics["mean_rank"] = sum(ranks) / len(ranks)
                else:
                    ranks = tuple((np.flatnonzero(np.isin(ranking.rows, case.truth)) + 1).tolist())
                yield Outcome(method, name_of(case.source), year, junior, ranks, metrics)
