"""`job`: digests on a schedule."""

import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

import click

from graphrec.cli import common
from graphrec.cli.common import example, open_library, say
from graphrec.cli.tables import print_list, show, table
from graphrec.errors import GraphrecError
from graphrec.model.text import plural, printable

if TYPE_CHECKING:
    from graphrec.jobs.jobs import Jobs
    from graphrec.state.job_records import JobStatus, Run

file_option = click.option(
    "--file",
    type=click.Path(path_type=Path, dir_okay=False),
    help="The jobs file.  [default: GRAPHREC_JOBS, or jobs.toml in the home]",
)


@click.group()
@example("graphrec job init && graphrec job run --dry-run")
def job() -> None:
    """Send each reader new papers on a schedule: by e-mail, feed, file or webhook."""


@job.command()
@file_option
@example("graphrec job init")
def init(file: Path | None) -> None:
    """Write a commented jobs file."""
    say(f"Wrote {open_library().jobs.init(file)}. Edit it, then run `graphrec job check`.")


@job.command()
@file_option
@click.option("--connect", is_flag=True, help="Also sign in to the mail server; sends nothing.")
@example("graphrec job check --connect")
def check(file: Path | None, connect: bool) -> None:
    """Check the jobs file, and that its readers and secrets exist."""
    jobs = open_library().jobs
    found = jobs.read(file)
    if faults := jobs.check(file, connect=connect):
        raise GraphrecError("\n".join(f"{found.path}: {fault}" for fault in faults))
    say(f"{found.path} is in order: {plural(len(found.jobs), 'job')}.")


@job.command("list")
@click.argument("name", required=False)
@file_option
@common.format_option("json")
@example("graphrec job list")
@example("graphrec job list weekly")
def list_(name: str | None, file: Path | None, format_: str) -> None:
    """List the jobs, or where one job's digests go."""
    jobs = open_library().jobs
    if format_ == "json":
        common.emit_json(jobs.destinations(name, file) if name else jobs.all(file))
    elif name:
        rows = ((d.reader, d.channel, d.place) for d in jobs.destinations(name, file))
        show(table(["reader", "channel", "to"], rows))
    else:
        print_jobs(jobs.all(file))


@job.command()
@click.argument("names", nargs=-1)
@file_option
@click.option("--due", is_flag=True, help="Only what the schedule or an earlier failure calls for.")
@click.option("--retry", is_flag=True, help="Only what the last run left undone.")
@click.option("--dry-run", is_flag=True, help="Show the digests; fetch, send and record nothing.")
@common.format_option("json")
@example("graphrec job run weekly --dry-run")
@example("graphrec job run --due      # from cron, every quarter of an hour")
def run(
    names: tuple[str, ...], file: Path | None, due: bool, retry: bool, dry_run: bool, format_: str
) -> None:
    """Run the named jobs, or all, now. Exits 1 if any part fails."""
    if due + retry + dry_run > 1:
        raise click.UsageError("give only one of --due, --retry and --dry-run")
    jobs = open_library().jobs
    found = jobs.read(file)
    chosen = {name: found.job(name) for name in names} or found.jobs
    if dry_run:
        _preview(jobs, chosen, file, format_)
        return
    start = jobs.run_if_due if due else jobs.retry if retry else jobs.run
    runs, failed = [], False
    with _stop_on_signal() as stop:
        for name in chosen:
            try:
                if finished := None if stop.is_set() else start(name, file, stop=stop):
                    runs.append(finished)
                    say(_account(finished))
            except GraphrecError as error:
                say(f"Error: {error}")
                failed = True
    if format_ == "json":
        common.emit_json(runs)
    if retry and not (runs or failed):
        say("Nothing was left undone.")
    if failed or stop.is_set() or any(finished.outcome != "ok" for finished in runs):
        raise click.exceptions.Exit(1)


@job.command()
@file_option
@example("graphrec job daemon")
def daemon(file: Path | None) -> None:
    """Keep the schedules, catch up after downtime and retry failures, until stopped."""
    from graphrec.library import Library

    with Library() as library, _stop_on_signal() as stop:  # a log has no use for a progress bar
        library.jobs.daemon(stop, _stamped, file)
    _stamped("stopped")


@job.command()
@click.argument("name", required=False)
@click.option("--limit", type=int, default=20, show_default=True)
@common.format_option("json")
@example("graphrec job history weekly --limit 5")
def history(name: str | None, limit: int, format_: str) -> None:
    """List past runs with their counts and errors, newest first."""
    runs = open_library().jobs.history(name, limit)
    if format_ == "json":
        common.emit_json(runs)
    elif runs:
        rows = ((r.id, r.job, _time(r.started), _outcome(r), "\n".join(_lines(r))) for r in runs)
        show(table(["run", "job", "started", "outcome", "counts"], rows))
    else:
        say(f"No job called {name!r} has run." if name else "No job has run yet.")


@job.command()
@click.argument("reader")
@click.argument("name", metavar="JOB")
@click.option("--address", help="Where to. It is mailed a link, with which to confirm it.")
@file_option
@example("graphrec job subscribe ada weekly --address ada@example.org")
def subscribe(reader: str, name: str, address: str | None, file: Path | None) -> None:
    """Subscribe a reader to an open job, as they can on the app's Digests page."""
    jobs = open_library().jobs
    jobs.read(file).job(name)  # its errors say more than readers are told
    say(f"{jobs.subscribe(reader, name, address, file).summary()}.")


@job.command()
@click.argument("reader")
@click.argument("name", metavar="JOB")
@example("graphrec job leave ada weekly")
def leave(reader: str, name: str) -> None:
    """End a reader's subscription to an open job."""
    open_library().jobs.leave(reader, name)
    say(f"{reader} has left {name}.")


@job.command()
@click.argument("reader")
@example("graphrec job unsubscribe ada")
def unsubscribe(reader: str) -> None:
    """Stop a reader's mails and webhooks. Their digests go on in the app, feeds and files."""
    open_library().jobs.unsubscribe(reader)
    say(f"{reader} gets no more mails or webhook messages.")


@job.command()
@click.argument("reader")
@example("graphrec job resubscribe ada")
def resubscribe(reader: str) -> None:
    """Start a reader's mails and webhooks again."""
    open_library().jobs.resubscribe(reader)
    say(f"Mails and webhook messages to {reader} are no longer stopped.")


def print_jobs(jobs: Iterable[JobStatus]) -> None:
    rows = (
        (
            status.name,
            status.schedule,
            _time(status.next),
            f"{_time(last.started)} {_outcome(last)}: {last.summary()}"
            if (last := status.last)
            else "never",
        )
        for status in jobs
    )
    show(table(["job", "schedule", "next run", "last run"], rows))


def _preview(jobs: Jobs, names: Iterable[str], file: Path | None, format_: str) -> None:
    digests = [digest for name in names for digest in jobs.preview(name, file)]
    if format_ == "json":
        common.emit_json(digests)
    else:
        for digest in digests:
            print_list(digest.as_list())
            if digest.empty:
                say(f"No papers for {digest.reader} ({digest.job}). {digest.note}")
    for fault in jobs.check(file):
        say(f"A real run would fail: {fault}")
    if not digests:
        say("No reader would get a digest; see `graphrec reader add`.")
    say("This was a dry run: nothing was fetched, sent or recorded.")


@contextmanager
def _stop_on_signal() -> Iterator[Event]:
    """Ctrl-C or SIGTERM sets the event. A second one ends the process, which is safe too."""
    stop = Event()

    def handle(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        stop.set()

    before = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _time(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M %Z}" if time else ""


def _outcome(finished: Run) -> str:
    return finished.outcome + " (retry)" * (finished.round != finished.id)


def _lines(finished: Run) -> list[str]:
    return [finished.summary(), *finished.report.notes, *finished.report.errors]


def _account(finished: Run) -> str:
    head = f"{finished.job}, run {finished.id}, {_outcome(finished)}: "
    return head + "\n  ".join(_lines(finished))


def _stamped(event: Run | str) -> None:
    """A line of the daemon's log."""
    message = event if isinstance(event, str) else _account(event)
    click.echo(f"{_time(datetime.now().astimezone())} {printable(message)}", err=True)
