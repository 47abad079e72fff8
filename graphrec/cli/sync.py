"""`graphrec sync`."""

import shlex
from pathlib import Path

import click

from graphrec.cli.common import emit, example, open_library, say


@click.command()
@click.option("--take-over", is_flag=True, help="Claim a Neo4j graph that another home owns.")
@click.option("--yes", is_flag=True, help="Take over without asking.")
@click.option(
    "--import-files",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Instead, write files for `neo4j-admin database import`: the fastest first load.",
)
@example("NEO4J_URI=neo4j://localhost:7687 graphrec sync")
def sync(take_over: bool, yes: bool, import_files: Path | None) -> None:
    """Bring the store and the index up to the catalogue.

    Run it after setting NEO4J_URI, after `load --no-sync`, or to finish a load that was cut short.
    """
    if take_over and import_files:
        raise click.UsageError("--take-over and --import-files exclude each other")
    library = open_library()
    if import_files:
        arguments = library.ingest.write_import_files(import_files)
        say("Run this before Neo4j's first start; then start it and run `graphrec sync`:")
        emit(f"neo4j-admin database import full neo4j {shlex.quote(f'@{arguments}')}\n")
        return
    plan = library.ingest.take_over_plan() if take_over else None
    if plan:
        say(
            f"The graph belongs to {plan.owner}. Taking it over deletes {plan.papers:,} papers, "
            f"{plan.authors:,} authors and {plan.keywords:,} keywords that this home lacks, "
            f"{plan.readers:,} published readers and {plan.recommendations:,} published "
            "recommendations. The other papers become as this home has them."
        )
        if not yes:
            click.confirm("Take it over?", abort=True, err=True)
    store = library.sync(take_over=bool(plan))
    say(f"The graph is up to date ({store}).")
