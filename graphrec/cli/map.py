"""`map`."""

from typing import TYPE_CHECKING, Any

import click

from graphrec.cli import common
from graphrec.cli.common import emit, emit_json, example, open_library, say
from graphrec.cli.tables import heading, plain, show, table
from graphrec.cli.who import Asked, who_options
from graphrec.lists.output import short_name
from graphrec.maps.results import DEFAULT_SIZE, LARGEST, SMALLEST

if TYPE_CHECKING:
    from graphrec.maps.results import Map, MapPaper

SHOWN = 5  # papers of each cluster


@click.command("map")
@who_options(many=False)
@click.option(
    "--size",
    type=int,
    default=DEFAULT_SIZE,
    show_default=True,
    help=f"Papers on the map, {SMALLEST} to {LARGEST}.",
)
@click.option("--all", "whole", is_flag=True, help=f"table: more than {SHOWN} papers a cluster.")
@common.format_option("json", "html")
@common.filter_options
@example('graphrec map --author "Juan Maldacena"')
@example('graphrec map --about "black hole entropy" --format html > map.html')
def map_(asked: Asked, whole: bool, format_: str, **options: Any) -> None:
    """Show the clusters of papers around someone or something, or draw them as one page."""
    library = open_library()
    found = library.map(asked.who(library), **options)
    if format_ == "json":
        emit_json(found)
    elif format_ == "html":
        from graphrec.web.chart import as_html

        emit(as_html(found))
    elif found.papers:
        _print(found, None if whole else SHOWN)
    for remark in found.remarks:
        say(remark)
    if found.note:
        say(f"No map for {found.name}: {found.note}.")


def _print(found: Map, most: int | None) -> None:
    def row(placed: MapPaper, remark: object) -> tuple[object, ...]:
        paper = placed.paper
        return plain(paper.id, "cyan"), short_name(paper), paper.title, plain(remark, "green")

    show(heading(found.heading))
    for cluster in found.clusters:
        rows = (row(each, found.remark_on(each)) for each in found.papers_in(cluster)[:most])
        show(
            heading(f"\n{cluster.number}. {cluster.label}"),
            plain(cluster.facts, "dim"),
            table([""] * 4, rows),
        )
    if bridges := [row(p, f"{p.cluster} ↔ {p.bridges}") for p in found.papers if p.bridges]:
        show(heading("\nBridges"), table([""] * 4, bridges))
