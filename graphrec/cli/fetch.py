"""`init` and `fetch`."""

import shlex
import sys
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphrec.cli import common
from graphrec.cli.common import F, open_library, say
from graphrec.fetching import specs
from graphrec.ids import canonical, namespace
from graphrec.text import plural

if TYPE_CHECKING:
    from graphrec.fetching.report import FetchReport, FirstList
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


def limit_option(default: int = specs.DEFAULT_LIMIT) -> Callable[[F], F]:
    help_ = "The most papers in this run; the next goes on from there."
    return click.option("--limit", type=POSITIVE, default=default, show_default=True, help=help_)


def days_option(default: int) -> Callable[[F], F]:
    help_ = "Cover these last days, and any that were missed since the last run."
    return click.option("--days", type=POSITIVE, default=default, show_default=True, help=help_)


def _day(_: click.Context, option: click.Parameter, text: str | None) -> date | None:
    """The first day of a year or month; for `--until`, the last."""
    from calendar import monthrange

    from graphrec.loaders.dates import parse_date

    if text is None:
        return None
    try:
        year, *rest = map(int, parse_date(text).split("-"))
        last = option.name == "until"
        month = rest[0] if rest else 12 if last else 1
        return date(year, month, rest[1] if rest[1:] else monthrange(year, month)[1] if last else 1)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def window_options(command: F) -> F:
    return common.stacked(
        click.option("--since", metavar="DATE", callback=_day, help="From this year or day on."),
        click.option("--until", metavar="DATE", callback=_day, help="Up to this year or day."),
        limit_option(),
        budget_option,
    )(command)


def run_options(command: F) -> F:
    return common.stacked(common.train_option, common.format_option("json"))(command)


def resumable(command: F) -> F:
    restart = click.option("--restart", is_flag=True, help="Ignore how far earlier runs came.")
    return restart(run_options(command))


def _orcids(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> tuple[str, ...]:
    ids = []
    for text in texts:
        digits = "".join(text.split())
        if len(digits) == 16:  # typed without hyphens
            digits = "-".join(digits[i : i + 4] for i in range(0, 16, 4))
        ids.append(canonical(digits))
        if namespace(ids[-1]) != "orcid":
            raise click.BadParameter(f"{text!r} does not look like 0000-0002-1825-0097")
    return tuple(ids)


@click.command()
@click.option("--orcid", metavar="ID", multiple=True, callback=_orcids, help="Your ORCID.")
@click.option("--author", metavar="NAME|ID", multiple=True, help="Your name or OpenAlex id.")
@click.option(
    "--library",
    "files",
    metavar="FILE",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Papers that you value: BibTeX, RIS, a list of DOIs, or any format that `load` reads.",
)
@click.option("--reader", metavar="NAME", help="The reader's name.  [default: the file's or yours]")
@click.option("--not-mine", is_flag=True, help="Even if one person wrote them all, it is not you.")
@click.option("--offline", is_flag=True, help="Fetch nothing; recommend from what is loaded.")
@budget_option
@click.option("--top", type=POSITIVE, help="Papers in the list.  [default: 10]")
@common.format_option("json", "csv", "bibtex", "ris", "markdown", "trec")
def init(
    orcid: tuple[str, ...],
    author: tuple[str, ...],
    files: tuple[Path, ...],
    format_: str,
    **options: Any,
) -> None:
    """Make a reader, fetch the papers around theirs from OpenAlex, and print a first list.

    No key is needed. The papers' ids and titles are sent to OpenAlex, unless --offline.

    \b
    Examples:
      graphrec init --orcid 0000-0002-1825-0097
      graphrec init --library thesis.bib
    """
    if not (orcid or author or files):
        raise click.UsageError("give --orcid, --author or --library")
    first = open_library().fetch.init(orcid + author, files, choose=_choose, **options)
    _print_first_list(first, format_)
    if not first.recommendations.entries and first.fetched and first.fetched.failed:
        sys.exit(1)


def _print_first_list(first: "FirstList", format_: str) -> None:
    from graphrec.cli.tables import print_list
    from graphrec.lists.output import render

    found, loaded, fetched = first.recommendations, first.loaded, first.fetched
    if loaded:
        say(f"Read {plural(loaded.read, 'paper')} for the reader {found.name}.")
        bad = [f"{s.file}, {s.place}: {s.cause}" for s in loaded.skipped if s.bad]
        _say_some("Could not be read", [*loaded.failed, *bad], len(loaded.failed) + loaded.bad)
    if fetched:
        _say_report(fetched)
    reader = shlex.quote(found.subject)
    if first.taken_for:
        say(
            f"These look like the papers of {first.taken_for.name}, so the list leaves out what "
            f"they wrote or cite.\nIf that is not you: graphrec reader edit {reader} --author ''"
        )
    say("")
    if format_ == "table":
        print_list(found)
    else:
        common.emit(render([found], format_))
        common.print_note(found)
    if fetched and fetched.partial:
        thin = (
            "This list is drawn from fewer papers"
            if found.entries
            else "There are no other papers yet"
        )
        say(f"{thin}, because {fetched.stopped}.\nRun the same command again to add the rest.")
    elif not fetched and not found.entries:
        say(f"To fetch papers to choose from: graphrec fetch related {reader}")
    if found.entries:
        say(
            f"Teach it:     graphrec mark {reader} PAPER --as relevant|irrelevant|known\n"
            f"Ask again:    graphrec recommend --reader {reader}\n"
            "In a browser: graphrec serve"
        )


@click.group()
def fetch() -> None:
    """Load from OpenAlex, arXiv or Zotero. What came before a failure is kept.

    \b
    Examples:
      graphrec fetch author 0000-0002-1825-0097
      graphrec fetch arxiv cs.IR cs.DL
    """


@fetch.command()
@click.argument("authors", nargs=-1, required=True, metavar="ORCID|ID|NAME…")
@window_options
@resumable
def author(**options: Any) -> None:
    """Authors' papers, from OpenAlex. A name that several people have gives a choice.

    \b
    Example:
      graphrec fetch author 0000-0002-1825-0097 --since 2015
    """
    _run(specs.Works, options)


@fetch.command()
@click.argument("topics", nargs=-1, metavar="[ID|NAME]…")
@click.option("--search", metavar="WORDS", help="Papers that match, the best matches first.")
@window_options
@resumable
def topic(**options: Any) -> None:
    """Papers on OpenAlex's topics, newest first, or those that match a search.

    \b
    Examples:
      graphrec fetch topic "Recommender Systems" --since 2024
      graphrec fetch topic --search "serendipity recommender" --limit 500
    """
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
def new(**options: Any) -> None:
    """Recent papers, from OpenAlex. Each run catches up from the last.

    \b
    Example:
      graphrec fetch new --topic "Recommender Systems" --days 30
    """
    _run(specs.NewWorks, options)


@fetch.command()
@click.argument("ids", nargs=-1, metavar="[ID]…")
@click.option("--from", "file", type=click.Path(path_type=Path), help="A file of ids, one a line.")
@budget_option
@run_options
def papers(ids: tuple[str, ...], file: Path | None, **options: Any) -> None:
    """Papers by DOI, arXiv id, pmid:NUMBER or OpenAlex id, from OpenAlex.

    \b
    Example:
      graphrec fetch papers 10.1145/1998076.1998133 arxiv:1706.03762
    """
    from graphrec.loaders.tabular import read_lines

    if file:
        ids += tuple(text for _, text in read_lines(file))
    if not ids:
        raise click.UsageError("give ids, or --from with a file that lists some")
    _run(specs.Papers, options | {"ids": ids})


@fetch.command()
@limit_option(specs.FILL_LIMIT)
@budget_option
@resumable
def fill(**options: Any) -> None:
    """Missing abstracts and references, then the most cited stubs, from OpenAlex.

    \b
    Example:
      graphrec fetch fill --limit 5000
    """
    _run(specs.Fill, options)


@fetch.command()
@click.argument("reader")
@budget_option
@run_options
def related(**options: Any) -> None:
    """The papers around a reader's own and liked ones, from OpenAlex, as `init` fetches them.

    \b
    Example:
      graphrec fetch related ada
    """
    _run(specs.Related, options)


@fetch.command()
@click.argument("categories", nargs=-1, metavar="[CATEGORY]…")
@click.option("--query", help="Words that must all occur, or arXiv's syntax: au:kan AND ti:paper")
@days_option(specs.ARXIV_DAYS)
@limit_option()
@resumable
def arxiv(**options: Any) -> None:
    """Recent preprints, from arXiv. Each run catches up from the last.

    \b
    Example:
      graphrec fetch arxiv cs.IR cs.DL --days 30
    """
    _run(specs.Arxiv, options)


@fetch.command()
@click.argument("collection", required=False)
@click.option("--reader", metavar="NAME", help="The reader's name.  [default: the collection's]")
@click.option("--local", is_flag=True, help="Ask the Zotero program on this computer.")
@click.option("--user", type=POSITIVE, metavar="NUMBER", help="A user's library, if not the key's.")
@click.option("--group", type=POSITIVE, metavar="NUMBER", help="A group's library.")
@resumable
def zotero(**options: Any) -> None:
    """A Zotero collection, or the whole library, as a reader's relevant papers.

    \b
    Examples:
      graphrec fetch zotero --local "Thesis/Chapter 2"
      ZOTERO_API_KEY=… graphrec fetch zotero --reader ada
    """
    _run(specs.Zotero, options)


def _run(kind: Callable[..., specs.Spec], options: dict[str, Any]) -> None:
    format_, train = options.pop("format_"), options.pop("train")
    restart = options.pop("restart", False)
    spec = kind(**options)
    report = open_library().fetch.run(spec, restart=restart, train=train, choose=_choose)
    if format_ == "json":
        common.emit_json(report)
    else:
        _say_report(report)
        if report.service == "zotero" and report.reader and report.fetched:
            reader = shlex.quote(report.reader)
            say(f"To fetch papers to recommend: graphrec fetch related {reader}")
    if report.partial:
        say(f"Stopped early: {report.stopped}.\nRun the same command again to go on.")
    if report.failed:
        sys.exit(1)


def _say_report(report: "FetchReport") -> None:
    for entity in report.chosen[:LISTED]:
        say(f"Found {entity}")
    cost = plural(report.requests, "request")
    if report.service == "openalex":
        cost += f", {plural(report.credits, 'credit')}"
    say(f"Fetched {plural(report.fetched, 'paper')}, {report.new:,} of them new ({cost}).")
    if len(report.parts) > 1:
        say("\n".join(f"{count:>7,}  {part}" for part, count in report.parts.items()))
    _say_some("Not found in OpenAlex", report.missing, len(report.missing))
    _say_some("Could not be read", report.skipped, len(report.skipped))
    if report.waiting:
        say(f"Left for later runs: {plural(report.waiting, 'paper')}.")


def _say_some(heading: str, lines: Sequence[str], count: int) -> None:
    if count:
        more = [f"and {count - LISTED:,} more"] if count > LISTED else []
        say("\n  ".join([f"{heading}:", *lines[:LISTED], *more]))


def _choose(name: str, entities: Sequence["Entity"]) -> list["Entity"]:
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
