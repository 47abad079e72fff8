"""Splitting a home's data, running the methods on the visible part, and summing up."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from graphrec.errors import GraphrecError, UsageError
from graphrec.evaluation import plots, trial
from graphrec.evaluation.plan import (
    AUTHOR_SPLITS,
    DEFAULT_BASELINE,
    DEFAULT_SAMPLE,
    SPLITS,
    Plan,
    plan,
)
from graphrec.evaluation.results import Evaluation, Outcome
from graphrec.evaluation.summary import summarise
from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lists.queries import reader_query
from graphrec.readers.filters import passing
from graphrec.readers.registry import Readers
from graphrec.scoring import splits
from graphrec.scoring.base import Query, Scorer
from graphrec.scoring.blend import Weights, training
from graphrec.scoring.blend.community import likes_of
from graphrec.scoring.methods import scorer_for


@dataclass(frozen=True)
class _Round:
    split: splits.Split
    name_of: Callable[[int], str]  # from `Case.source`
    year: int | None = None
    readers: list[Query] = field(default_factory=list)  # with their visible marks only


class Evaluator:
    """Reads the home and changes nothing in it."""

    def __init__(self, home: Home, readers: Readers) -> None:
        self._home, self._readers, self._progress = home, readers, home.progress

    def run(
        self,
        methods: Sequence[str] = (),
        *,
        split: str | None = None,
        baseline: str = DEFAULT_BASELINE,
        sweep: str | None = None,
        years: Sequence[int] = (),
        sample: int = DEFAULT_SAMPLE,
        top: int = 10,
        seed: int = 0,
        train: bool = True,
    ) -> Evaluation:
        """Compare `methods`, such as "can:max-path=2", with `baseline` on the same subjects.

        `split` is time, feed, marks or hide-two; by default time, if the papers allow it.
        `sweep` is a parameter with its values, such as "users=4,9,20". With `train`, blend is
        refitted on the visible data; the home's own weights have seen the answers.
        """
        for name, value, least in (("sample", sample, 1), ("top", top, 1), ("seed", seed, 0)):
            if value < least:
                raise UsageError(f"{name} must be at least {least}; got {value}")
        if split not in (None, *SPLITS):
            raise UsageError(f"split must be one of {', '.join(SPLITS)}; got {split!r}")
        if years and split not in (None, *AUTHOR_SPLITS):
            raise UsageError(f"a year belongs to the time and feed splits, not to {split}")
        index = self._home.index()
        if not len(index.corpus):
            raise GraphrecError("no papers are loaded yet; add some with `graphrec load`")
        split = split or ("time" if years or _has_future(index) else "marks")
        planned = plan(split, [methods] if isinstance(methods, str) else methods, baseline, sweep)
        if split in AUTHOR_SPLITS:
            years = sorted(set(years)) or [_default_year(index)]
            rounds = _cuts(index, years, split == "feed", sample, seed)
        else:
            rounds = iter([self._held_out(index, split == "hide-two", sample, seed)])

        outcomes: list[Outcome] = []
        for round_ in rounds:
            stage = f"Grading lists{f' for {round_.year}' if round_.year else ''}"
            scorers = self._scorers(planned, round_, seed, train)
            graded = trial.run(
                round_.split,
                scorers,
                round_.name_of,
                top=top,
                year=round_.year,
                rank_all=split == "hide-two",
            )
            for done, outcome in enumerate(graded, 1):
                self._progress(stage, done, len(scorers) * len(round_.split.cases))
                outcomes.append(outcome)
        results = tuple(summarise(outcomes, baseline))
        return Evaluation(
            split, tuple(years), top, baseline, results, tuple(outcomes), planned.sweep
        )

    def plot(self, evaluation: Evaluation, path: str | Path) -> None:
        """Save a figure as PNG, SVG or PDF, by the name's ending."""
        plots.plot(evaluation, Path(path))

    def _held_out(self, index: Index, two: bool, sample: int, seed: int) -> _Round:
        everyone = self._readers.all()
        allowed = cache(partial(passing, index))
        queries = [
            replace(reader_query(self._home, index, r), allowed=allowed(r.filters))
            for r in everyone
        ]
        split = splits.held_out_marks(
            index.corpus, queries, hide=2 if two else None, count=sample, seed=seed
        )
        if not split.cases:
            raise GraphrecError(
                f"no reader has {'three' if two else 'two'} or more papers marked relevant, so "
                "there are no marks to hide; add some with `graphrec mark`"
                + ("" if _has_future(index) else f". {_NO_FUTURE}")
            )
        for case in split.cases:
            queries[case.source] = case.query
        return _Round(split, lambda position: everyone[position].name, readers=queries)

    def _scorers(self, planned: Plan, round_: _Round, seed: int, train: bool) -> dict[str, Scorer]:
        corpus, weights = round_.split.corpus, Weights.shipped()
        if train and any(o and o.method == "blend" for o in planned.methods.values()):
            weights = training.train(corpus, round_.readers, weights, self._progress).weights
        likes = likes_of(round_.readers, len(corpus)) if round_.readers else None
        return {
            label: scorer_for(corpus, o, weights, likes) if o else trial.Chance(corpus, seed)
            for label, o in planned.methods.items()
        }


_NO_FUTURE = "A split by time needs authors, and citations between papers of several years"


def _default_year(index: Index) -> int:
    return splits.last_citing_year(index.corpus) - splits.HORIZON_YEARS


def _has_future(index: Index) -> bool:
    year = _default_year(index)
    return year > 0 and bool(splits.future_citations(index.corpus, year, count=1).cases)


def _cuts(
    index: Index, years: Sequence[int], feed: bool, sample: int, seed: int
) -> Iterator[_Round]:
    for year in years:
        split = splits.future_citations(index.corpus, year, feed=feed, count=sample, seed=seed)
        if not split.cases:
            cause = f"nobody who wrote by {year} cites a new paper in the next two years"
            if not _has_future(index):
                raise GraphrecError(f"{_NO_FUTURE}; here, try --split marks")
            raise GraphrecError(f"{cause}; try the year {_default_year(index)}")
        yield _Round(split, index.authors.__getitem__, year)
