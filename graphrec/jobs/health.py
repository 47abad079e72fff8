"""Whether a home needs attention."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta

from graphrec.errors import GraphrecError
from graphrec.fetching.bookmarks import read_bookmarks
from graphrec.jobs.config import Config
from graphrec.jobs.files import File, known_jobs
from graphrec.jobs.schedule import job_status, scheduled_time
from graphrec.jobs.services import Services
from graphrec.jobs.unserved import unserved_people
from graphrec.lists import training
from graphrec.model.text import some
from graphrec.state.job_records import JobStatus, Status, Unserved

GRACE = timedelta(hours=1)  # before a run that is due counts as missed
LONGEST_RUN = timedelta(hours=6)
ERRORS_SHOWN = 3
_UNAVAILABLE = "unavailable"


def status_of(services: Services, file: File, now: datetime, people: bool) -> Status:
    problems = _damage(services)
    store, index, papers, newest = _graph(services, now, problems)
    jobs, unserved = [], list[Unserved]()
    try:
        configs, faults = known_jobs(services, file)
        problems += faults
        for name, config in configs.items():
            jobs.append(job_status(services, config, name, now))
            problems += (f"job {name}: {p}" for p in _job_problems(services, config, jobs[-1], now))
        if (
            people and not faults and index != _UNAVAILABLE
        ):  # else the cause is not with any one person
            unserved = unserved_people(services, configs, now)
    except GraphrecError as error:
        problems.append(str(error))
    if wanting := [
        person for group in unserved if group.needs_attention for person in group.people
    ]:
        problems.append(f"no papers are sent to {some(wanting)}")
    found = tuple(jobs), tuple(dict.fromkeys(problems)), tuple(unserved)
    return Status(store, index, papers, newest, *found)


def _damage(services: Services) -> list[str]:
    """Files are read through once, and again only when they have changed."""
    problems: list[str] = []
    try:
        problems += map(str, services.home.originals.damage().values())
        training.weights(services.home)
        read_bookmarks(services.home.path / "fetch.json", date.today())
    except (GraphrecError, OSError) as error:
        problems.append(str(error))
    return problems


def _graph(
    services: Services, now: datetime, problems: list[str]
) -> tuple[str, str, int, str | None]:
    home, store, state = services.home, _UNAVAILABLE, _UNAVAILABLE
    index = None
    try:
        store = home.store.describe()
        index = home.index()  # rebuilds whatever is missing or damaged
        state = "as it was last built"
        state = _index_state(services, problems)
    except (GraphrecError, OSError) as error:
        problems.append(str(error))
    if not index:
        return store, state, 0, None
    dates = index.corpus.dates
    newest = f"{dates[dates <= int(f'{now:%Y%m%d}')].max(initial=0):08}"
    parts = (part for part in (newest[:4], newest[4:6], newest[6:]) if int(part))
    return store, state, len(index.papers), "-".join(parts) or None


def _index_state(services: Services, problems: list[str]) -> str:
    home = services.home
    index, catalogued = home.index(strict=True), home.catalogue.revision()
    if catalogued:  # a home without papers may read another's graph
        home.store.check_writable()
    if not catalogued or catalogued == index.revision:
        return "up to date" if len(index.papers) else "empty"
    try:
        with home.locked(wait=False):
            problems.append("the graph is behind the catalogue; run `graphrec sync`")
            return "behind the catalogue"
    except TimeoutError:
        return "a load is under way"


def _job_problems(
    services: Services, config: Config, status: JobStatus, now: datetime
) -> Iterator[str]:
    job, last = config.jobs[status.name], status.last
    running = last and last.outcome == "running"
    history = services.history
    due = scheduled_time(config, status.name, history.last_round(status.name), now)
    if due and now > due + GRACE and not running:
        yield (
            f"it was due at {due:%Y-%m-%d %H:%M %Z}; nothing is keeping the schedule "
            "(`graphrec job daemon`, or `graphrec job run --due` from cron)"
        )
    if not last:
        return
    if running and now > last.started + LONGEST_RUN:
        yield f"run {last.id} has been going for {(now - last.started) // timedelta(hours=1)} hours"
    if last.outcome == "interrupted":
        yield f"run {last.id} was interrupted; `graphrec job run --retry` finishes it"
    if last.outcome == "failed":
        yield from last.report.errors[:ERRORS_SHOWN]
        if len(last.report.errors) > ERRORS_SHOWN:
            yield "there are more errors; see `graphrec job history`"
    since = services.ledger().last_with_papers(status.name)
    since = since or history.runs(status.name)[-1].started
    # A job with a schedule is judged by its runs, so that a monthly one is not stale between them.
    quiet = ((last.started if job.schedule else now) - since).days
    if quiet >= job.stale_days and not running:
        yield f"no reader has had a paper for {quiet} days; the last run: {last.summary()}"
