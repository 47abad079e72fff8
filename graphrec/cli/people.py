"""`people`."""

import shlex

import click

from graphrec.cli.common import emit, emit_json, example, format_option, open_library, say
from graphrec.cli.tables import heading, plain, show, table
from graphrec.cli.who import Asked, who_options
from graphrec.lists.output import as_csv
from graphrec.model.text import plural
from graphrec.results import People


@click.command()
@who_options()
@click.option(
    "--reviewers", is_flag=True, help="Experts, less the authors and their recent co-authors."
)
@click.option("--top", type=int, default=10, show_default=True, help="How many people.")
@format_option("json", "csv")
@example('graphrec people --author "Ada Example"')
@example("graphrec people --draft paper.tex --bib refs.bib --reviewers")
def people(asked: Asked, reviewers: bool, top: int, format_: str) -> None:
    """List possible collaborators, experts or reviewers, with reasons and the path to each."""
    library = open_library()
    lists = [library.people(who, reviewers=reviewers, top=top) for who in asked.whos(library)]
    if format_ == "json":
        emit_json(lists)
    elif format_ == "csv":
        rows = ([found.subject, *row.values()] for found in lists for row in found.to_dicts())
        emit(as_csv([["subject", *People.column_names()], *rows]))
    for found in lists:
        for remark in found.remarks:
            say(remark)
        if found.kind == "author" and found.namesakes:
            ids = shlex.join([found.subject, found.namesakes[0].id])
            say(f"If two records are one person, join them, as in `graphrec merge {ids}`.")
        if format_ == "table" and found.entries:
            _print(found)
        if found.note:
            say(f"For {found.name}: {found.note}.")


def _print(found: People) -> None:
    from rich.text import Text

    rows = []
    for entry in found:
        author = entry.author
        lines = [
            Text.assemble(
                plain(author.name, "bold"),
                plain(f"  {author.id}", "cyan"),
                plain(f" · {plural(author.papers, 'paper')} · score {entry.score:.2f}", "dim"),
            ),
            plain(entry.reason, "green"),
            *(plain(f"{p.title} ({p.year})" if p.year else p.title) for p in entry.papers[:2]),
            plain(" → ".join(link.name for link in entry.path), "dim"),
        ]
        rows.append((entry.rank, Text("\n").join([*filter(None, lines), Text()])))
    show(heading(f"{found.heading} for {found.name}\n"), table(["", ""], rows))
    if found.role == "reviewers" and found.left_out:
        say(f"Left out in all: {plural(found.left_out, 'author record')}.")
