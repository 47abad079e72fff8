"""Adapting the weights to one library, in a time that does not grow with its size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from graphrec.model.progress import Progress, silent
from graphrec.scoring.arithmetic import one_thread
from graphrec.scoring.base import Query
from graphrec.scoring.blend.arrays import links
from graphrec.scoring.blend.community import Community, likes_of
from graphrec.scoring.blend.fitting import BATCH, Example, Schedule, fit
from graphrec.scoring.blend.guesses import bare_share
from graphrec.scoring.blend.network import Network
from graphrec.scoring.blend.weights import SITUATIONS, Weights
from graphrec.scoring.corpus import Corpus, Rows, columns_of
from graphrec.scoring.splits import (
    Split,
    future_citations,
    held_out_marks,
    last_citing_year,
    subset,
    without_references,
)

CUT_LISTS, MARKS_LISTS = 150, 500
FEWEST_PEOPLE = 15  # in each half of the lists; with fewer, a gain cannot be told from chance
FEWEST_PAPERS = 300
MOST_PAPERS = 40_000  # a larger corpus is cut in time on a connected sample
MARKS_WORK = 40_000_000  # lists × papers
ROUNDS = 4  # draws of hidden marks
PASSES = 6  # over the lists, within the schedule's steps
SCHEDULE = Schedule(steps=250, rate=5e-4, pull=1.0, dropout=0.05)  # gentle: the data is little


@dataclass(frozen=True)
class Outcome:
    """How the weights did before and after, on lists that they were not fitted to.

    Each figure is how many times likelier than chance they make a right answer among the
    candidates (a geometric mean).
    """

    situation: str
    lists: int
    before: float
    after: float
    kept: bool


@dataclass(frozen=True)
class Training:
    weights: Weights
    outcomes: list[Outcome]  # none for a situation with too little data


def train(
    corpus: Corpus, readers: Sequence[Query], current: Weights, progress: Progress = silent
) -> Training:
    """Refit `current` for each situation; keep a result only if it wins on held-out lists."""
    if len(corpus) < FEWEST_PAPERS:
        return Training(current, [])
    sample = corpus if len(corpus) <= MOST_PAPERS else subset(corpus, _connected_sample(corpus))
    sources = {
        "authors": _time_cuts(sample),
        "marks": _hidden_marks(corpus, readers),
    }
    adapted, outcomes = dict(current.adapted), []
    for done, situation in enumerate(SITUATIONS):
        progress("Fitting the ranker", done, len(SITUATIONS))
        splits = list(sources[situation])
        people = np.array([case.source for split, _ in splits for case in split.cases])
        if situation == "marks":
            halves = np.unique(people, return_inverse=True)[1] % 2
        else:  # authors of one year cite the same hits, so a fit must hold in another year
            halves = np.repeat(np.arange(len(splits)) // 2, [len(s.cases) for s, _ in splits])
        if min(len(set(people[halves == half])) for half in (0, 1)) < FEWEST_PEOPLE:
            continue
        examples = [Example.of(s.corpus, case, others) for s, others in splits for case in s.cases]
        with one_thread():
            outcome = _cross_validate(situation, current.network(situation), examples, halves)
            if outcome.kept:
                adapted[situation] = _refit(current.network(situation), examples)
        outcomes.append(outcome)
    progress("Fitting the ranker", len(SITUATIONS), len(SITUATIONS))
    return Training(Weights(current.general, adapted), outcomes)


def _refit(start: Network, examples: list[Example]) -> Network:
    steps = min(SCHEDULE.steps, PASSES * len(examples) // BATCH)
    return fit(start, examples, replace(SCHEDULE, steps=steps))


def _cross_validate(
    situation: str, start: Network, examples: list[Example], halves: Rows
) -> Outcome:
    """Fit on each half and judge on the other. A win is a gain above its standard error.

    The measure is likelihood, since nDCG@10 on a few hundred lists is mostly noise.
    """
    results = []
    for half in (0, 1):
        fitted = _refit(start, [examples[i] for i in np.flatnonzero(halves != half)])
        for example in (examples[i] for i in np.flatnonzero(halves == half)):
            found = example.right[: example.pool].sum() / example.ideal
            results.append([found, example.likelihood(start), example.likelihood(fitted)])
    answers, old, new = np.array(results).T
    wins = np.mean(new - old) > np.std(new - old) / np.sqrt(len(results))
    before, after = np.exp(np.array([old.sum(), new.sum()]) / (answers.sum() or 1)).tolist()
    return Outcome(situation, len(results), before, after, bool(wins))


def _time_cuts(corpus: Corpus) -> Iterator[tuple[Split, None]]:
    """Cuts before each of the last two years, to foretell that year; each also as a feed.

    A feed's papers lack references as often as the library's newest do.
    """
    last, bare = last_citing_year(corpus), bare_share(corpus)
    for year in (last - 1, last - 2) if last else ():
        yield future_citations(corpus, year, count=CUT_LISTS, horizon=1), None
        feed = future_citations(corpus, year, feed=True, count=CUT_LISTS, horizon=1)
        yield without_references(feed, year, bare), None


def _hidden_marks(corpus: Corpus, readers: Sequence[Query]) -> Iterator[tuple[Split, Community]]:
    wanted = min(MARKS_LISTS, MARKS_WORK // len(corpus))
    for seed in range(ROUNDS):
        split = held_out_marks(corpus, readers, count=wanted, seed=seed)
        shown = dict(enumerate(readers)) | {case.source: case.query for case in split.cases}
        yield split, Community(likes_of(list(shown.values()), len(corpus)))
        if not (wanted := wanted - len(split.cases)):
            return


def _connected_sample(corpus: Corpus) -> Rows:
    """`MOST_PAPERS` rows at most, gathered along citations from a few drawn at random."""
    rng = np.random.default_rng(0)
    rows = np.unique(rng.choice(len(corpus), 30))
    for _ in range(12):
        reached = np.setdiff1d(columns_of(links(corpus), rows), rows)
        room = min(MOST_PAPERS - len(rows), 2 * len(rows))
        rows = np.union1d(rows, rng.permutation(reached)[:room])
    return rows
