"""`reader import`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphrec.cli.common import emit_json, example, format_option, open_library, say
from graphrec.cli.encodings import encoding_option, reported_encoding
from graphrec.cli.job import file_option
from graphrec.cli.tables import heading, plain, show, table

if TYPE_CHECKING:
    from graphrec.roster.results import Plan


@click.command("import")
@click.argument("roster", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--job",
    "jobs",
    metavar="NAME",
    multiple=True,
    help='Subscribe them to this open job, or with "" to none.  [default: the only open one]',
)
@click.option("--invite", is_flag=True, help="Mail each person their sign-in link, once.")
@click.option("--dry-run", is_flag=True, help="Only show what would be done.")
@click.option("--yes", is_flag=True, help="Do not ask before doing it.")
@file_option
@encoding_option
@format_option("json")
@example("graphrec reader import staff.xlsx --invite")
def import_(
    roster: Path,
    jobs: tuple[str, ...],
    invite: bool,
    dry_run: bool,
    yes: bool,
    file: Path | None,
    encoding: str | None,
    format_: str,
) -> None:
    """Add or update the people in a spreadsheet, after showing what will be done.

    It has the columns name (or first name and last name) and email, and may have orcid, topics
    and author id. Running it again applies only what has changed. Exits 1 if a row is left out.
    """
    importer, chosen = open_library().roster, list(filter(None, jobs)) if jobs else None
    encoding = reported_encoding(roster, encoding)
    plan = importer.plan(roster, jobs=chosen, invite=invite, encoding=encoding, file=file)
    if format_ == "json":
        emit_json(plan)
    else:
        _print(plan)
    for fault in plan.left_out:
        say(f"Left out: {roster}, {fault}")
    say(f"{plan.summary()}.")
    failures = []
    if dry_run or not plan.has_work:
        say("This was a dry run: nothing was changed." if dry_run else "There is nothing to do.")
    else:
        if not yes:
            click.confirm("Go ahead?", abort=True, err=True)
        outcome = importer.apply(plan, file)
        say(f"{outcome.summary()}.")
        if failures := outcome.failures:
            say("\n".join(f"Failed: {failure}" for failure in failures))
            say("Run it again to do what is left; no one is mailed twice.")
    if failures or plan.left_out:
        raise click.exceptions.Exit(1)


def _print(plan: Plan) -> None:
    rows = (
        (s.line, s.action, s.person, "\n".join([*s.changes, *(f"! {r}" for r in s.remarks)]))
        for s in plan.shown
    )
    if plan.shown:
        show(table(["line", "action", "person", "what"], rows), "")
    if doubtful := [step for step in plan.steps if step.candidates]:
        candidates = (
            (step.line, step.person, plain(candidate.id, "cyan"), candidate.summary())
            for step in doubtful
            for candidate in step.candidates
        )
        show(
            heading("Author records that may be theirs"),
            table(["line", "person", "author id", "record"], candidates),
            'To choose, put the ids in a column "author id", with ; between them, or "none". '
            "People can also choose in the app.\n",
        )
    show(*map(plain, plan.notes))
