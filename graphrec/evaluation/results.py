"""What an evaluation returns."""

from dataclasses import dataclass

ALPHA = 0.05
METRICS = {
    "ndcg": "nDCG",
    "mrr": "MRR",
    "recall": "recall",
    "nitn": "nITN",
    "surprises": "surprises",
    "mean_rank": "mean rank",  # hide-two only
}


@dataclass(frozen=True)
class Measure:
    """A metric's mean over subjects, with its 95% interval, and the test against the baseline."""

    mean: float
    low: float | None  # None with one subject
    high: float | None
    difference: float | None = None  # None for the baseline itself
    p: float | None = None  # paired t-test, Holm-adjusted over the methods

    @property
    def significant(self) -> bool:
        return self.p is not None and self.p < ALPHA


@dataclass(frozen=True)
class Result:
    """One method on one group of subjects."""

    method: str  # with its parameters, as in "can:max-path=2"
    group: str  # "all", "juniors" or "seniors"
    subjects: int
    metrics: dict[str, Measure]


@dataclass(frozen=True)
class Outcome:
    """One method on one subject."""

    method: str
    subject: str  # an author's id, or a reader's name
    year: int | None  # of the cut
    junior: bool
    ranks: tuple[float, ...]  # of the hidden papers: those listed, or in hide-two both
    metrics: dict[str, float]


@dataclass(frozen=True)
class Sweep:
    parameter: str
    lines: dict[str, dict[str, str]]  # the method as given → each value → `Result.method`


@dataclass(frozen=True)
class Evaluation:
    split: str
    years: tuple[int, ...]
    top: int
    baseline: str
    results: tuple[Result, ...]
    outcomes: tuple[Outcome, ...]
    sweep: Sweep | None = None

    def result(self, method: str, group: str = "all") -> Result:
        return {(result.method, result.group): result for result in self.results}[method, group]
