"""A figure of an evaluation: a row for each group of subjects, a panel for each metric."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from graphrec.errors import UsageError
from graphrec.evaluation.results import METRICS, Evaluation, Measure, Sweep
from graphrec.system.files import replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("png", "svg", "pdf")
_COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe & Ito
_MARKERS = "osD^v"


def format_of(path: Path) -> str:
    suffix = path.suffix[1:].lower()
    if suffix not in FORMATS:
        raise UsageError(f"{path}: a plot's name must end in .{', .'.join(FORMATS)}")
    return suffix


def plot(evaluation: Evaluation, path: Path) -> None:
    """Save lines for a sweep, and otherwise each method's mean, both with 95% intervals."""
    from matplotlib.figure import Figure

    kind, sweep = format_of(path), evaluation.sweep
    sizes = {result.group: result.subjects for result in evaluation.results}
    groups = [group for group in sizes if group != "all"] or ["all"]
    methods = list(dict.fromkeys(result.method for result in evaluation.results))
    metrics = ["ndcg", "nitn", "mean_rank" if evaluation.split == "hide-two" else "surprises"]
    height = 2.7 if sweep else 0.9 + 0.24 * len(methods)
    figure = Figure((10, 0.6 + height * len(groups)), layout="constrained")
    rows = figure.subplots(len(groups), len(metrics), squeeze=False, sharey=not sweep)
    for group, row in zip(groups, rows, strict=True):
        for metric, axes in zip(metrics, row, strict=True):
            measures = {m: evaluation.result(m, group).metrics[metric] for m in methods}
            if sweep:
                _lines(axes, sweep, measures, evaluation.baseline)
            else:
                _dots(axes, measures, evaluation.baseline)
            cut = "" if metric == "mean_rank" else f"@{evaluation.top}"
            axes.set_title(f"{METRICS[metric]}{cut}, {group} ({sizes[group]:,})", fontsize=10)
            axes.spines[["top", "right"]].set_visible(False)
            axes.tick_params(labelsize=8)
            axes.grid(alpha=0.25)
    legend = rows[0, 0].get_legend_handles_labels()
    figure.legend(
        *legend,
        loc="outside lower center",
        ncols=5 if len(legend[0]) <= 5 else 3,
        frameon=False,
        fontsize=9,
    )
    with replacing(path) as scratch:
        figure.savefig(scratch, format=kind, dpi=100)


def _lines(axes: Axes, sweep: Sweep, measures: dict[str, Measure], baseline: str) -> None:
    values = list(dict.fromkeys(value for line in sweep.lines.values() for value in line))
    ordered = sweep.parameter not in ("weighting", "diversify", "weights")
    for i, (name, line) in enumerate(sweep.lines.items()):
        points = [measures[label] for label in line.values()]
        shift = 0.06 * (i - (len(sweep.lines) - 1) / 2)  # so that the intervals do not overlap
        axes.errorbar(
            [values.index(value) + shift for value in line],
            [point.mean for point in points],
            yerr=_margins(points),
            fmt=_MARKERS[i % len(_MARKERS)] + "-" * ordered,
            color=_COLORS[i % len(_COLORS)],
            markersize=4,
            elinewidth=0.6,
            label=name,
        )
    swept = {label for line in sweep.lines.values() for label in line.values()}
    for i, name in enumerate(name for name in measures if name not in swept):
        label = f"{name} (baseline)" if name == baseline else name
        style = ("--", ":", "-.")[i % 3]
        axes.axhline(measures[name].mean, color="0.35", linestyle=style, linewidth=1, label=label)
    axes.set_xticks(range(len(values)), values)
    axes.set_xlabel(sweep.parameter, fontsize=9)


def _dots(axes: Axes, measures: dict[str, Measure], baseline: str) -> None:
    points = list(measures.values())
    axes.errorbar(
        [point.mean for point in points],
        range(len(points)),
        xerr=_margins(points),
        fmt="o",
        color=_COLORS[0],
        label="mean, with its 95% interval",
    )
    label = f"{baseline} (baseline)"
    axes.axvline(measures[baseline].mean, color="0.35", linestyle="--", linewidth=1, label=label)
    axes.set_yticks(range(len(points)), list(measures))
    axes.set_ylim(len(points) - 0.5, -0.5)


def _margins(points: Sequence[Measure]) -> list[list[float]]:
    below = [0 if point.low is None else point.mean - point.low for point in points]
    above = [0 if point.high is None else point.high - point.mean for point in points]
    return [below, above]
