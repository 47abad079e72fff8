"""`reader private`."""

from pathlib import Path

import click

from graphrec.cli.common import emit_json, example, format_option, open_library, say
from graphrec.cli.encodings import encoding_option
from graphrec.cli.tables import show, table
from graphrec.model.records import citation_key, name_of
from graphrec.model.text import plural


@click.command()
@click.argument("name")
@click.option("--add", type=click.Path(path_type=Path), help="A library file; it is not loaded.")
@click.option("--remove", type=int, metavar="NUMBER", multiple=True, help="Remove this one.")
@click.option("--clear", is_flag=True, help="Remove all of them.")
@encoding_option
@format_option("json")
@example("graphrec reader private ada --add thesis.bib")
def private(
    name: str,
    add: Path | None,
    remove: tuple[int, ...],
    clear: bool,
    encoding: str | None,
    format_: str,
) -> None:
    """List or change a reader's private papers, which steer their lists without being loaded."""
    from graphrec.loaders.entries import entries_of

    entries, kept = entries_of(add, encoding) if add else None, open_library().private
    if remove or clear:
        say(f"Removed {plural(kept.remove(name, None if clear else remove), 'private paper')}.")
    if entries:
        taken = kept.add(name, entries.records)
        say(f"Found {plural(taken.papers, 'loaded paper')}.")
        for remark in (*taken.sentences(), *entries.remarks):
            say(remark)
    if add or remove or clear:
        return
    papers = kept.papers(name).items()
    if format_ == "json":
        emit_json([{"number": number, "record": record} for number, record in papers])
    elif papers:
        rows = ((number, citation_key(r.id), r.year, name_of(r)) for number, r in papers)
        show(table(["number", "key", "year", "title"], rows))
    else:
        say(f"{name} has no private papers.")
