"""`merge`, `split` and `remove`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphrec.cli.common import emit, example, open_library, say
from graphrec.cli.tables import show, table
from graphrec.model.text import plural, printable

if TYPE_CHECKING:
    from graphrec.catalogue.manifest import SourceInfo
    from graphrec.curation.curator import Kind

_kind_option = click.option(
    "--kind",
    type=click.Choice(["paper", "author"], case_sensitive=False),
    help="What the ids name, if a paper and an author share one.",
)


@click.command()
@click.argument("what", nargs=-1, required=True, metavar="PAPER|AUTHOR...")
@_kind_option
@example("graphrec merge arxiv:2101.00001 10.1000/x")
@example('graphrec merge "Ada Marsh" "Ada Quill"')
def merge(what: tuple[str, ...], kind: Kind | None) -> None:
    """Make several papers, or several authors, one. Prints its id; the other ids still work."""
    emit(printable(open_library().curate.merge(*what, kind=kind)) + "\n")


@click.command()
@click.argument("what", metavar="PAPER|AUTHOR")
@click.argument("parts", nargs=-1)
@_kind_option
@example('graphrec split "Wei Wang" 10.1000/x 10.1000/y')
@example("graphrec split 10.1000/x arxiv:2101.00001")
def split(what: str, parts: tuple[str, ...], kind: Kind | None) -> None:
    """Take PARTS out of a paper or an author, and print the ids that result.

    An author's parts are the papers that a namesake wrote. A paper's parts are its records, named
    by id or by source. Without PARTS, undo a merge, or else make each record a paper.
    """
    ids = open_library().curate.split(what, *parts, kind=kind)
    emit("".join(f"{printable(id_)}\n" for id_ in ids))


@click.command()
@click.argument("papers", nargs=-1)
@click.option("--source", metavar="NAME", help="Delete what came from a file, folder or service.")
@click.option("--list-sources", is_flag=True, help="Only list what --source can name.")
@click.option("--yes", is_flag=True, help="Do not ask before deleting a folder's sources.")
@example("graphrec remove 10.1000/x")
@example("graphrec remove --source old-library.bib")
def remove(papers: tuple[str, ...], source: str | None, list_sources: bool, yes: bool) -> None:
    """Delete papers, or all that one source gave. Marks are kept, and loading again
    restores them.
    """
    if bool(papers) + (source is not None) + list_sources != 1:
        raise click.UsageError("give papers, --source or --list-sources, and only one of them")
    curate = open_library().curate
    if list_sources:
        _print_sources(curate.sources())
    elif source is not None:
        doomed = curate.sources(source)
        if not yes and any(Path(found.name).name != Path(source).name for found in doomed):
            _print_sources(doomed)
            records = plural(sum(found.records for found in doomed), "record")
            click.confirm(
                f"Delete these {records}? (--yes skips this question)", abort=True, err=True
            )
        say(f"Removed {plural(curate.remove_source(source), 'record')} of {source}.")
    else:
        say(f"Removed {plural(curate.remove(*papers), 'paper')}.")


def _print_sources(sources: list[SourceInfo]) -> None:
    rows = ((found.name, found.format, found.records) for found in sources)
    show(table(["source", "format", "records"], rows))
