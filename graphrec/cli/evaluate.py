"""`evaluate`."""

from collections.abc import Iterator
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

import click

from graphrec.cli.common import emit, emit_json, example, format_option, open_library, say
from graphrec.cli.tables import heading, plain, show, table
from graphrec.evaluation import plots
from graphrec.evaluation.plan import AUTHOR_SPLITS, DEFAULT_BASELINE, DEFAULT_SAMPLE, SPLITS
from graphrec.evaluation.results import ALPHA, METRICS, Evaluation, Measure, Result
from graphrec.lists.output import as_csv
from graphrec.model.text import plural

_FEW = 20
_HIDDEN = {
    "time": "Cut after {years}: what authors cited next",
    "feed": "Cut after {years}: which of that year's papers authors cited next",
    "marks": "A quarter of each reader's relevant papers hidden",
    "hide-two": "Two of each reader's relevant papers hidden, among all the others",
}


@click.command()
@click.option(
    "--method",
    "methods",
    metavar="METHOD[:NAME=VALUE,…]",
    multiple=True,
    help="A method of `recommend`, or random, with any of its options. Repeatable.",
)
@click.option(
    "--baseline",
    metavar="METHOD",
    default=DEFAULT_BASELINE,
    show_default=True,
    help="The method that the others are tested against.",
)
@click.option(
    "--split",
    type=click.Choice(SPLITS, case_sensitive=False),
    help="What to hide.  [default: time if the papers allow it, otherwise marks]",
)
@click.option(
    "--year",
    "years",
    type=click.IntRange(1, 9999),
    multiple=True,
    help="Cut after this year. Repeatable.  [default: two years before citations end]",
)
@click.option(
    "--sweep",
    metavar="NAME[=A,B,…]",
    help="Vary one option: users, max-path, weighting, or any other with its values.",
)
@click.option("--sample", default=DEFAULT_SAMPLE, show_default=True, help="Subjects in each cut.")
@click.option("--top", default=10, show_default=True, help="Entries graded in each list.")
@click.option("--seed", default=0, show_default=True, help="Draws subjects and hidden marks.")
@click.option("--train/--no-train", default=True, help="Refit blend on the visible data.")
@click.option("--details", is_flag=True, help="Print each subject's figures and ranks.")
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also save a figure: .png, .svg or .pdf.",
)
@format_option("json", "csv")
@example("graphrec evaluate")
@example("graphrec evaluate --method can --method can:neighbor-share=0.3 --baseline du-sim")
@example("graphrec evaluate --sweep max-path --plot paths.png")
@example("graphrec evaluate --split hide-two --sweep weighting --details")
def evaluate(details: bool, plot: Path | None, format_: str, **choices: Any) -> None:
    """Compare methods on your data: hide part of it, and see which method finds it again."""
    if plot:
        plots.format_of(plot)  # fail before the work, not after it
    evaluator = open_library().evaluation
    found = evaluator.run(**choices)
    if format_ == "json":
        emit_json({k: v for k, v in vars(found).items() if details or k != "outcomes"})
    elif format_ == "csv":
        emit(as_csv(_outcome_rows(found) if details else _result_rows(found)))
    else:
        _print_tables(found, details)
    if (subjects := found.results[0].subjects) < _FEW:
        say(f"With {plural(subjects, 'subject')}, most differences will be chance.")
    if plot:
        evaluator.plot(found, plot)
        say(f"Saved {plot}.")


def _result_rows(found: Evaluation) -> Iterator[list[object]]:
    yield ["method", "group", "subjects", "metric", *(field.name for field in fields(Measure))]
    for result in found.results:
        for metric, measure in result.metrics.items():
            yield [result.method, result.group, result.subjects, metric, *astuple(measure)]


def _outcome_rows(found: Evaluation) -> Iterator[list[object]]:
    yield ["subject", "year", "junior", "method", *found.outcomes[0].metrics, "ranks"]
    for o in sorted(found.outcomes, key=lambda o: (o.subject, o.year)):
        values = (round(value, 4) for value in o.metrics.values())
        ranks = " ".join(f"{rank:.10g}" for rank in o.ranks)
        yield [o.subject, o.year, str(o.junior).lower(), o.method, *values, ranks]


def _print_tables(found: Evaluation, details: bool) -> None:
    if details:
        header, *rows = _outcome_rows(found)
        show(table(list(map(str, header)), rows), "")
    hidden = _HIDDEN[found.split].format(years=", ".join(map(str, found.years)))
    show(heading(f"{hidden}. Lists of {found.top}."))
    for group in dict.fromkeys(result.group for result in found.results):
        results = [result for result in found.results if result.group == group]
        who = plural(results[0].subjects, "author" if found.split in AUTHOR_SPLITS else "reader")
        headers = ["method", *(METRICS[metric] for metric in results[0].metrics), "p (nDCG)"]
        show("", heading(f"{group.capitalize()}: {who}"), table(headers, map(_cells, results)))
    key = f"↑ ↓ above or below {found.baseline}: paired t-test, Holm-adjusted, p < {ALPHA}."
    show("", plain(key + " A lower rank is better." * (found.split == "hide-two"), "dim"))


def _cells(result: Result) -> Iterator[str]:
    yield result.method
    for metric, measure in result.metrics.items():
        arrow = (" ↑" if (measure.difference or 0) > 0 else " ↓") * measure.significant
        yield f"{measure.mean:,.{1 if metric == 'mean_rank' else 3}f}{arrow}"
    p = result.metrics["ndcg"].p
    yield "baseline" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"
