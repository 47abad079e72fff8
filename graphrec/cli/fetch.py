"""`fetch` and its subcommands."""

import shlex
import sys
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

import click

from graphrec.cli import common
from graphrec.cli.common import Decorator, example, open_library, say
from graphrec.cli.encodings import encoding_option, reported_encoding
from graphrec.cli.fetch_common import POSITIVE, budget_option, choose, say_report
from graphrec.fetching import specs


def limit_option(default: int = specs.DEFAULT_LIMIT) -> Decorator:
    help_ = "The most papers in this run; the next goes on from there."
    return click.option("--limit", type=POSITIVE, default=default, show_default=True, help=help_)


def days_option(default: int) -> Decorator:
    help_ = "Cover these last days, and any that were missed since the last run."
    return click.option("--days", type=POSITIVE, default=default, show_default=True, help=help_)


def _day(_: click.Context, option: click.Parameter, text: str | None) -> date | None:
    from graphrec.readers.periods import day_of

    try:
        return None if text is None else day_of(text, date.today(), last=option.name == "until")
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


window_options = common.stacked(
    click.option(
        "--since",
        metavar="DATE",
        callback=_day,
        help="From this year or day on, or 7d, 2w, 6m, 1y.",
    ),
    click.option("--until", metavar="DATE", callback=_day, help="Up to this year or day."),
    limit_option(),
    budget_option,
)
run_options = common.stacked(common.train_option, common.format_option("json"))
resumable = common.stacked(
    click.option("--restart", is_flag=True, help="Ignore how far earlier runs came."), run_options
)


@click.group()
@example("graphrec fetch author 0000-0002-1825-0097")
@example("graphrec fetch arxiv cs.IR cs.DL")
def fetch() -> None:
    """Load from OpenAlex, arXiv, Europe PMC or Zotero. What came before a failure is kept."""


@fetch.command()
@click.argument("authors", nargs=-1, required=True, metavar="ORCID|ID|NAME…")
@window_options
@resumable
@example("graphrec fetch author 0000-0002-1825-0097 --since 2015")
def author(**options: Any) -> None:
    """Authors' papers, from OpenAlex. A name that several people have gives a choice."""
    _run(specs.Works, options)


@fetch.command()
@click.argument("topics", nargs=-1, metavar="[ID|NAME]…")
@click.option("--search", metavar="WORDS", help="Papers that match, the best matches first.")
@window_options
@resumable
@example('graphrec fetch topic "Recommender Systems" --since 2024')
@example('graphrec fetch topic --search "serendipity recommender" --limit 500')
def topic(**options: Any) -> None:
    """Papers on OpenAlex's topics, newest first, or those that match a search."""
    _run(specs.Works, options)


@fetch.command()
@click.option("--topic", "topics", metavar="ID|NAME", multiple=True, help="On one such topic.")
@click.option(
    "--author", "authors", metavar="ORCID|ID|NAME", multiple=True, help="By one of these."
)
@click.option("--search", metavar="WORDS", help="Matching this search.")
@days_option(specs.OPENALEX_DAYS)
@limit_option()
@budget_option
@resumable
@example('graphrec fetch new --topic "Recommender Systems" --days 30')
def new(**options: Any) -> None:
    """Recent papers, from OpenAlex. Each run catches up from the last."""
    _run(specs.NewWorks, options)


@fetch.command()
@click.argument("ids", nargs=-1, metavar="[ID]…")
@click.option("--from", "file", type=click.Path(path_type=Path), help="A file of ids, one a line.")
@encoding_option
@budget_option
@run_options
@example("graphrec fetch papers 10.1145/1998076.1998133 arxiv:1706.03762")
def papers(ids: tuple[str, ...], file: Path | None, encoding: str | None, **options: Any) -> None:
    """Papers by DOI, arXiv id, pmid:NUMBER or OpenAlex id, from OpenAlex."""
    from graphrec.loaders.tabular import read_lines

    if file:
        ids += tuple(text for _, text in read_lines(file, reported_encoding(file, encoding)))
    if not ids:
        raise click.UsageError("give ids, or --from with a file that lists some")
    _run(specs.Papers, options | {"ids": ids})


@fetch.command()
@limit_option(specs.FILL_LIMIT)
@budget_option
@resumable
@example("graphrec fetch fill --limit 5000")
def fill(**options: Any) -> None:
    """Missing abstracts and references, then the most cited stubs, from OpenAlex."""
    _run(specs.Fill, options)


@fetch.command()
@click.argument("reader")
@budget_option
@run_options
@example("graphrec fetch related ada")
def related(**options: Any) -> None:
    """The papers around a reader's own and liked ones, from OpenAlex, as `init` fetches them."""
    _run(specs.Related, options)


@fetch.command()
@click.argument("categories", nargs=-1, metavar="[CATEGORY]…")
@click.option("--query", help="Words that must all occur, or arXiv's syntax: au:kan AND ti:paper")
@days_option(specs.ARXIV_DAYS)
@limit_option()
@resumable
@example("graphrec fetch arxiv cs.IR cs.DL --days 30")
def arxiv(**options: Any) -> None:
    """Recent preprints, from arXiv. Each run catches up from the last."""
    _run(specs.Arxiv, options)


@fetch.command()
@click.argument("query", nargs=-1, required=True, metavar="QUERY")
@days_option(specs.EUROPEPMC_DAYS)
@limit_option()
@click.option(
    "--references",
    type=click.IntRange(min=0),
    default=specs.REFERENCE_LISTS,
    show_default=True,
    help="The most reference lists in this run, at a request each; later runs fetch the rest.",
)
@resumable
@example("graphrec fetch europepmc 'TITLE_ABS:\"coral bleaching\"' --days 365")
@example("graphrec fetch europepmc 'malaria AND (PUBLISHER:bioRxiv OR PUBLISHER:medRxiv)'")
def europepmc(query: tuple[str, ...], **options: Any) -> None:
    """PubMed, bioRxiv and medRxiv, from Europe PMC. Each run catches up from the last.

    QUERY is written as on europepmc.org. Words without a field also match the full text.
    """
    _run(specs.EuropePmc, options | {"query": " ".join(query)})


@fetch.command()
@click.argument("collection", required=False)
@click.option("--reader", metavar="NAME", help="The reader's name.  [default: the collection's]")
@click.option("--local", is_flag=True, help="Ask the Zotero program on this computer.")
@click.option("--user", type=POSITIVE, metavar="NUMBER", help="A user's library, if not the key's.")
@click.option("--group", type=POSITIVE, metavar="NUMBER", help="A group's library.")
@resumable
@example('graphrec fetch zotero --local "Thesis/Chapter 2"')
@example("ZOTERO_API_KEY=… graphrec fetch zotero --reader ada")
def zotero(**options: Any) -> None:
    """A Zotero collection, or the whole library, as a reader's relevant papers.

    A later run clears the marks that it gave to items which have since been removed.
    """
    _run(specs.Zotero, options)


def _run(kind: Callable[..., specs.Spec], options: dict[str, Any]) -> None:
    format_, train = options.pop("format_"), options.pop("train")
    restart = options.pop("restart", False)
    spec = kind(**options)
    report = open_library().fetch.run(spec, restart=restart, train=train, choose=choose)
    if format_ == "json":
        common.emit_json(report)
    else:
        say_report(report)
        if report.service == "zotero" and report.reader and report.fetched:
            reader = shlex.quote(report.reader)
            say(f"To fetch papers to recommend: graphrec fetch related {reader}")
        if report.service == "europepmc" and not (report.fetched or report.partial):
            say("Nothing matched in these days. A misspelt field matches nothing; or raise --days.")
    if report.partial:
        say(f"Stopped early: {report.stopped}.\nRun the same command again to go on.")
    if report.failed:
        sys.exit(1)
