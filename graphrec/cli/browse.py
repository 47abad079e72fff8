"""`graphrec browse`."""

import webbrowser
from pathlib import Path

import click

from graphrec.browser import queries
from graphrec.cli.common import emit, example, open_library, say


@click.command()
@click.argument("subjects", metavar="[WHO|PAPER]...", nargs=-1)
@click.option("--reader", metavar="NAME", help="A publishing reader; shows their latest digest.")
@click.option("--query", metavar="NAME", help="Another of the queries that --list names.")
@click.option("--list", "list_", is_flag=True, help="Name the queries for exploring.")
@click.option("--open/--no-open", "open_", default=True, help="Open the link, or only print it.")
@click.option(
    "--browser-url",
    metavar="URL",
    envvar="GRAPHREC_BROWSER_URL",
    show_envvar=True,
    help="Where Browser is, if not on Neo4j's own HTTP port.",
)
@click.option(
    "--kit",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the style sheet and the favourites, to drop on Browser.",
)
@example('graphrec browse "Ada Example"')
@example('graphrec browse "Ada Example" --query coauthor_rings')
@example("graphrec browse --kit ~/Desktop")
def browse(
    subjects: tuple[str, ...],
    reader: str | None,
    query: str | None,
    list_: bool,
    open_: bool,
    browser_url: str | None,
    kit: Path | None,
) -> None:
    """Open Neo4j Browser with a query filled in.

    An author or a paper shows its neighbourhood; two authors, the path between them; an author
    and a paper, what ties them.
    """
    if list_:
        for name, text in queries.queries().items():
            emit(f"{name:<21}{text.splitlines()[1].removeprefix('// ')}\n")
    elif kit:
        emit("".join(f"{path}\n" for path in queries.write_kit(kit)))
        say("Drop each file on Neo4j Browser's window.")
    else:
        link = open_library().browser.link(
            *subjects, reader=reader, query=query, browser_url=browser_url
        )
        emit(f"{link}\n")
        if open_ and not webbrowser.open(link):
            say("No web browser was found here; open the link yourself.")
