"""What `init` and `fetch` share: the budget, the report, and choosing among namesakes."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from graphrec.cli.common import say
from graphrec.fetching import specs
from graphrec.model.text import plural

if TYPE_CHECKING:
    from graphrec.fetching.report import FetchReport
    from graphrec.loaders.services.openalex import Entity

LISTED = 5  # missing or skipped entries; `--format json` has them all
POSITIVE = click.IntRange(min=1)

budget_option = click.option(
    "--budget",
    type=POSITIVE,
    default=specs.DEFAULT_BUDGET,
    show_default=True,
    help="The most OpenAlex credits to spend: 1 for a page of 100, 10 for a search.",
)


def say_report(report: FetchReport) -> None:
    for entity in report.chosen[:LISTED]:
        say(f"Found {entity}")
    cost = plural(report.requests, "request")
    if report.service == "openalex":
        cost += f", {plural(report.credits, 'credit')}"
    say(f"Fetched {plural(report.fetched, 'paper')}, {report.new:,} of them new ({cost}).")
    if len(report.parts) > 1:
        say("\n".join(f"{count:>7,}  {part}" for part, count in report.parts.items()))
    say_some("Not found in OpenAlex", report.missing, len(report.missing))
    say_some("Could not be read", report.skipped, len(report.skipped))
    if report.unmarked:
        say(f"Cleared {plural(report.unmarked, 'mark')} of papers that were removed in Zotero.")
    if report.reference_lists:
        say(f"Fetched {plural(report.reference_lists, 'reference list')}.")
    if report.waiting:
        what = "reference list" if report.service == "europepmc" else "paper"
        say(f"Left for later runs: {plural(report.waiting, what)}.")


def say_some(heading: str, lines: Sequence[str], count: int) -> None:
    if count:
        more = [f"and {count - LISTED:,} more"] if count > LISTED else []
        say("\n  ".join([f"{heading}:", *lines[:LISTED], *more]))


def choose(name: str, entities: Sequence[Entity]) -> list[Entity]:
    """Ask, if someone is there to answer."""
    if not _interactive():
        return []
    say(f"Several match {name!r}:")
    for number, entity in enumerate(entities, 1):
        say(f"{number:>3}. {entity.describe()}")
    number_ = click.IntRange(1, len(entities))

    def numbers(text: str) -> list[int]:
        return [number_(part) for part in text.replace(",", " ").split()]

    chosen = click.prompt("Which? (one or more numbers)", value_proc=numbers, err=True)
    return [entities[number - 1] for number in chosen]


def _interactive() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()
