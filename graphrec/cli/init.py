"""`init`."""

import shlex
import sys
from pathlib import Path
from typing import Any

import click

from graphrec.cli import common
from graphrec.cli.common import example, open_library, say
from graphrec.cli.encodings import encoding_option
from graphrec.cli.fetch_common import POSITIVE, budget_option, choose, say_report, say_some
from graphrec.cli.tables import print_list
from graphrec.fetching.report import FirstList
from graphrec.lists.output import render
from graphrec.model.ids import checked_orcid
from graphrec.model.text import plural


def _orcids(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> tuple[str, ...]:
    try:
        return tuple(map(checked_orcid, texts))
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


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
@click.option("--about", metavar="TEXT", help="Your interest, in a sentence or an abstract.")
@click.option("--reader", metavar="NAME", help="The reader's name.  [default: from the above]")
@click.option("--not-mine", is_flag=True, help="Even if one person wrote them all, it is not you.")
@click.option("--offline", is_flag=True, help="Fetch nothing; recommend from what is loaded.")
@encoding_option
@budget_option
@click.option("--top", type=POSITIVE, help="Papers in the list.  [default: 10]")
@common.format_option("json", "csv", "bibtex", "ris", "markdown", "trec")
@example("graphrec init --orcid 0000-0002-1825-0097")
@example("graphrec init --library thesis.bib")
@example('graphrec init --about "how kelp forests recover from marine heat waves"')
def init(
    orcid: tuple[str, ...],
    author: tuple[str, ...],
    files: tuple[Path, ...],
    format_: str,
    **options: Any,
) -> None:
    """Make a reader, fetch the papers around theirs from OpenAlex, and print a first list.

    No key is needed. The papers' ids and titles, and a description's words, are sent to
    OpenAlex, unless --offline.
    """
    if not (orcid or author or files or options["about"]):
        raise click.UsageError("give --orcid, --author or --library, or else --about")
    first = open_library().fetch.init(orcid + author, files, choose=choose, **options)
    _print_first_list(first, format_)
    if not first.recommendations.entries and first.fetched and first.fetched.failed:
        sys.exit(1)


def _print_first_list(first: FirstList, format_: str) -> None:
    found, loaded, fetched = first.recommendations, first.loaded, first.fetched
    if loaded:
        say(f"Read {plural(loaded.read, 'paper')} for the reader {found.name}.")
        bad = [str(entry) for entry in loaded.skipped if entry.bad]
        say_some("Could not be read", [*loaded.failed, *bad], len(loaded.failed) + loaded.bad)
        for remark in loaded.remarks:
            say(remark)
    if fetched:
        say_report(fetched)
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
