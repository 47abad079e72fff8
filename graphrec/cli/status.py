"""`status`."""

from pathlib import Path

import click

from graphrec.cli import common
from graphrec.cli.common import example
from graphrec.cli.job import file_option, print_jobs
from graphrec.cli.tables import facts, plain, show, table


@click.command()
@file_option
@common.format_option("json")
@example("graphrec status")
def status(file: Path | None, format_: str) -> None:
    """Check the home, the jobs and who gets nothing. Exits 1 if something needs attention."""
    library = common.open_library()
    found = library.jobs.status(file)
    if format_ == "json":
        common.emit_json(found)
    else:
        papers = f"{found.papers:,}" + f", the newest of {found.newest}" * bool(found.newest)
        known = {"home": library.settings.home, "store": found.store, "index": found.index}
        known |= {"papers": found.papers and papers, "jobs": "" if found.jobs else "none"}
        show(facts(known), "")
        if found.jobs:
            print_jobs(found.jobs)
            show("")
        if found.unserved:
            rows = ((group.cause, ", ".join(group.people)) for group in found.unserved)
            show(table(["no papers are sent, as", "to"], rows), "")
        problems = [plain(f"Needs attention: {problem}", "red") for problem in found.problems]
        show(*problems or [plain("Nothing needs attention.", "green")])
    if found.problems:
        raise click.exceptions.Exit(1)
