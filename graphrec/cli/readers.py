"""`reader` and `mark`."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from graphrec.cli import common, review
from graphrec.cli.common import emit_json, example, format_option, open_library, say
from graphrec.cli.encodings import encoding_option, reported_encoding
from graphrec.cli.namesakes import say_namesakes
from graphrec.cli.private import private
from graphrec.cli.roster import import_
from graphrec.cli.tables import facts, heading, show, table
from graphrec.model.readers import MARKS
from graphrec.model.text import plural

_CLAIM = "if so, give each of the person's with --author"


@click.group()
@example('graphrec reader add ada --author "Ada Example"')
def reader() -> None:
    """Add, change and inspect readers. A reader is one named interest."""


reader.add_command(review.progress)
reader.add_command(review.export)
reader.add_command(private)
reader.add_command(import_)

_settings = common.stacked(
    click.option(
        "--author",
        "authors",
        metavar="ID|NAME",
        multiple=True,
        help="The person's own record, for all their readers.",
    ),
    click.option(
        "--own-papers/--no-own-papers",
        default=None,
        help="Start lists from the person's papers.  [default: with --author]",
    ),
    click.option(
        "--follow",
        "followed",
        metavar="ID|NAME",
        multiple=True,
        help="Favour (and unmute) an author.",
    ),
    click.option(
        "--mute", "muted", metavar="ID|NAME", multiple=True, help="Hide (and unfollow) an author."
    ),
    click.option("--about", metavar="TEXT", help="The interest, in a sentence or an abstract."),
    click.option("--person", help="Whose interest this is.  [default: the reader's name]"),
    common.filter_options,
    click.option(
        "--publish/--no-publish",
        default=None,
        help="Copy marks and lists to Neo4j, where every database user can see them.",
    ),
)


def _given(settings: dict[str, Any]) -> dict[str, Any]:
    """The options that were typed; an empty value clears a list."""
    return {
        name: tuple(filter(None, value)) if isinstance(value, tuple) else value
        for name, value in settings.items()
        if value not in (None, ())
    }


@reader.command()
@click.argument("name")
@_settings
@example('graphrec reader add ada --author "Ada Example" --since 2020')
def add(name: str, **settings: Any) -> None:
    """Add a reader."""
    library = open_library()
    added = library.readers.add(name, **_given(settings))
    say(f"Added {added.name}.")
    if any(settings["authors"]):
        say_namesakes(library, added.authors, _CLAIM)


@reader.command()
@click.argument("current", metavar="NAME")
@click.option("--name", help="A new name.")
@_settings
@click.option("--with-coauthors", is_flag=True, help="Undo --without-coauthors.")
@example('graphrec reader edit ada --word holography --word "black hole" --since ""')
def edit(current: str, with_coauthors: bool, **settings: Any) -> None:
    """Change a reader. An option replaces the whole setting, and "" clears it."""
    if with_coauthors:
        if settings["without_coauthors"]:
            raise click.UsageError("give only one of --with-coauthors and --without-coauthors")
        settings["without_coauthors"] = False
    if not (given := _given(settings)):
        raise click.UsageError("give a setting to change")
    library = open_library()
    changed = library.readers.edit(current, **given)
    say(f"Changed {changed.name}.")
    if given.get("authors"):
        say_namesakes(library, changed.authors, _CLAIM)


@reader.command("list")
@format_option("json")
@example("graphrec reader list")
def list_(format_: str) -> None:
    """List the readers."""
    readers = open_library().readers.all()
    if format_ == "json":
        emit_json(readers)
    elif readers:
        rows = ((r.name, r.person, ", ".join(r.authors), "yes" * r.publish) for r in readers)
        show(table(["reader", "person", "author ids", "published"], rows))
    else:
        say("There are no readers; add one with `graphrec reader add`.")


@reader.command("show")
@click.argument("name")
@format_option("json")
@example("graphrec reader show ada")
def show_(name: str, format_: str) -> None:
    """Show a reader's settings and marks, and what was learned from them."""
    library = open_library()
    found, marks, taste = library.readers.get(name), library.marks(name), library.taste(name)
    if format_ == "json":
        return emit_json(asdict(found) | {"marks": marks, "learned": taste})
    settings = asdict(found) | asdict(found.filters)
    del settings["name"], settings["filters"]
    counts = Counter(mark.mark for mark in marks)
    details = {k: ", ".join(v) if isinstance(v, tuple) else v for k, v in settings.items()} | {
        "without_coauthors": "yes" * found.filters.without_coauthors,
        "own_papers": "yes" * bool(found.starting_authors),
        "publish": "yes" if found.publish else "no",
        "marks": ", ".join(f"{count} {mark}" for mark, count in counts.items()) or "none",
        "private papers": library.private.count(name) or None,
        "weights": ", ".join(f"{facet} {weight:.2f}" for facet, weight in taste.weights.items()),
    }
    show(heading(found.name), facts(details))
    for facet in ("authors", "keywords", "references"):
        if rows := [(f"{preference:.2f}", what) for what, preference in getattr(taste, facet)]:
            show(heading(f"\nFavourite {facet}"), table(["", ""], rows))
    return None


@reader.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask, even if marks would be lost.")
@example("graphrec reader remove ada")
def remove(name: str, yes: bool) -> None:
    """Delete a reader with their marks and private papers."""
    library = open_library()
    counts = {"mark": len(library.marks(name)), "private paper": library.private.count(name)}
    if not yes and (lost := [plural(count, noun) for noun, count in counts.items() if count]):
        click.confirm(f"Delete this reader and {' and '.join(lost)}?", abort=True, err=True)
    library.readers.remove(name)
    say(f"Removed {name}.")


@click.command()
@click.argument("name", metavar="READER", required=False)
@click.argument("papers", metavar="PAPER…", nargs=-1)
@click.option("--as", "kind", type=click.Choice(MARKS, case_sensitive=False), help="The mark.")
@click.option("--undo", is_flag=True, help="Take back the reader's last marking.")
@click.option(
    "--from",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A table with the columns reader, paper and mark; creates missing readers.",
)
@encoding_option
@common.train_option
@example("graphrec mark ada hep-th/9711200 --as relevant")
@example("graphrec mark ada --undo")
@example("graphrec mark --from marks.csv")
def mark(
    name: str | None,
    papers: tuple[str, ...],
    kind: str | None,
    undo: bool,
    file: Path | None,
    encoding: str | None,
    train: bool,
) -> None:
    """Mark papers for a reader. Their next list takes it into account.

    Serendipitous is relevant and a surprise; known only hides a paper; none removes a mark.
    """
    if encoding is not None and not file:
        raise click.UsageError("--encoding needs --from")
    if file and not (name or kind or undo):
        encoding = reported_encoding(file, encoding)
        changed = open_library().mark_from(file, train=train, encoding=encoding)
        say(f"Changed {plural(changed, 'mark')}.")
    elif name and undo and not (papers or kind or file):
        say(f"Took back {plural(len(open_library().undo(name)), 'mark')}.")
    elif name and papers and kind and not (undo or file):
        say(f"Changed {plural(open_library().mark(name, papers, kind), 'mark')}.")
    else:
        raise click.UsageError("give READER PAPER… --as MARK, or READER --undo, or --from FILE")
