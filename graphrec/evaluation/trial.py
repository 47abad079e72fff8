"""Running methods on a split. Nothing here can see what the split hides."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from graphrec.evaluation.metrics import Examiner, ranks_among_all
from graphrec.evaluation.results import Outcome
from graphrec.lookup.overview import coauthor_rings
from graphrec.scoring.base import Ranking, Scorer, Subject, best, no_rows
from graphrec.scoring.corpus import Corpus
from graphrec.scoring.profiles import is_junior
from graphrec.scoring.splits import Split

BATCH = 32


class Chance:
    """Scores papers at random, but in the same way each time for a subject."""

    max_path = 0

    def __init__(self, corpus: Corpus, seed: int):
        self._corpus, self._seed = corpus, seed

    def rank(self, subjects: Sequence[Subject], top: int) -> Iterator[Ranking]:
        for subject in subjects:
            scores = self._scores(subject)
            rows = best(scores, subject.eligible(self._corpus), top)
            yield Ranking(rows, scores[rows], np.zeros(len(rows), bool))

    def explain(self, subject: Subject, row: int) -> dict[str, float]:
        return {"chance": float(self._scores(subject)[row])}

    def _scores(self, subject: Subject) -> np.ndarray:
        seed = [self._seed, *subject.authors.tolist(), *subject.seeds.tolist()]
        return np.random.default_rng(seed).random(len(self._corpus))


def with_coauthors(corpus: Corpus, subject: Subject, max_path: int) -> Subject:
    """Co-authorship distances within `corpus`; the stored graph's would show later papers."""
    rings = [no_rows(), *coauthor_rings(corpus, subject.authors, max_path)]
    distances = np.repeat(np.arange(len(rings)), [len(ring) for ring in rings])
    return replace(subject, coauthors=np.concatenate(rings), distances=distances)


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
    max_path = max(scorer.max_path for scorer in scorers.values())
    for start in range(0, len(split.cases), BATCH):
        cases = []
        for case in split.cases[start : start + BATCH]:
            subject = with_coauthors(corpus, case.subject, max_path)
            if rank_all:
                subject = replace(subject, among=np.delete(np.arange(len(corpus)), subject.seeds))
            cases.append(replace(case, subject=subject))
        subjects = [case.subject for case in cases]
        keys = [examiner.key(case) for case in cases]
        juniors = [len(s.authors) > 0 and is_junior(corpus, s) for s in subjects]
        for method, scorer in scorers.items():
            rankings = scorer.rank(subjects, len(corpus) if rank_all else top)
            for case, key, junior, ranking in zip(cases, keys, juniors, rankings, strict=True):
                metrics = key.grade(ranking.rows, top)
                if rank_all:
                    ranks = ranks_among_all(ranking, case.truth)
                    metrics["mean_rank"] = sum(ranks) / len(ranks)
                else:
                    ranks = tuple((np.flatnonzero(np.isin(ranking.rows, case.truth)) + 1).tolist())
                yield Outcome(method, name_of(case.source), year, junior, ranks, metrics)
