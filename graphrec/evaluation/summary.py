"""From the outcomes of single subjects to means, intervals and paired tests."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import stdtr, stdtrit

from graphrec.evaluation.results import Measure, Outcome, Result
from graphrec.scoring.corpus import Floats


def summarise(outcomes: Sequence[Outcome], baseline: str) -> Iterator[Result]:
    """Every method on all subjects, and on juniors and seniors apart if there are both."""
    yield from _results("all", outcomes, baseline)
    juniors = [outcome for outcome in outcomes if outcome.junior]
    if 0 < len(juniors) < len(outcomes):
        yield from _results("juniors", juniors, baseline)
        yield from _results("seniors", [o for o in outcomes if not o.junior], baseline)


def paired_p(differences: Floats) -> float:
    """The two-sided p-value of the t-test that the mean difference is 0."""
    if len(differences) < 2 or not differences.any():
        return 1.0
    error = _standard_error(differences)
    t = float(abs(differences.mean()) / error) if error else np.inf
    return float(2 * stdtr(len(differences) - 1, -t))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment, which keeps the chance of any false finding within the level."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in adjusted[np.argsort(order)]]


def _results(group: str, outcomes: Sequence[Outcome], baseline: str) -> Iterator[Result]:
    values = _per_subject(outcomes)
    rivals = [method for method in values if method != baseline]
    measures: dict[str, dict[str, Measure]] = {method: {} for method in values}
    for i, metric in enumerate(outcomes[0].metrics):
        base = values[baseline][:, i]
        measures[baseline][metric] = _measure(base)
        adjusted = holm([paired_p(values[method][:, i] - base) for method in rivals])
        for method, p in zip(rivals, adjusted, strict=True):
            column = values[method][:, i]
            measures[method][metric] = _measure(column, float((column - base).mean()), p)
    for method in values:
        yield Result(method, group, len(values[method]), measures[method])


def _per_subject(outcomes: Sequence[Outcome]) -> dict[str, Floats]:
    """Subjects × metrics for each method. An author who is in several cuts counts once."""
    found: dict[str, dict[str, list[list[float]]]] = defaultdict(lambda: defaultdict(list))
    for outcome in outcomes:
        found[outcome.method][outcome.subject].append(list(outcome.metrics.values()))
    return {
        method: np.array([np.mean(subjects[name], axis=0) for name in sorted(subjects)])
        for method, subjects in found.items()
    }


def _measure(values: Floats, difference: float | None = None, p: float | None = None) -> Measure:
    mean = float(values.mean())
    if len(values) < 2:
        return Measure(mean, None, None, difference, p)
    margin = float(stdtrit(len(values) - 1, 0.975)) * _standard_error(values)
    return Measure(mean, max(mean - margin, 0), mean + margin, difference, p)


def _standard_error(values: Floats) -> float:
    return float(values.std(ddof=1) / np.sqrt(len(values)))
