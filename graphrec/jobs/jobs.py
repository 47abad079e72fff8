"""`library.jobs`: digests on a schedule."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from datetime import datetime
from importlib.resources import files
from pathlib import Path
from threading import Event

from graphrec.errors import GraphrecError, UsageError
from graphrec.fetching.specs import Zotero
from graphrec.jobs import arrivals, config, health, render
from graphrec.jobs.audience import audience_of
from graphrec.jobs.channel import secret
from graphrec.jobs.compose import Composer
from graphrec.jobs.config import Config
from graphrec.jobs.delivery import newest_file
from graphrec.jobs.files import File, path_of
from graphrec.jobs.runner import Runner, described
from graphrec.jobs.schedule import job_status, keep, retry_time, scheduled_time, utc
from graphrec.jobs.services import Services
from graphrec.jobs.subscribing import Subscribing
from graphrec.state.history import BusyError
from graphrec.state.job_records import Destination, Digest, JobStatus, Report, Run, Status


class Jobs:
    """Wherever `now` is taken, it replaces the clock, as for a replay."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._history = services.history
        subscribing = Subscribing(services)
        self.subscription, self.subscribe = subscribing.subscription, subscribing.subscribe
        self.leave, self.set_address = subscribing.leave, subscribing.set_address
        self.confirmation, self.confirm = subscribing.confirmation, subscribing.confirm
        self.unsubscribe, self.resubscribe = subscribing.unsubscribe, subscribing.resubscribe
        self.is_subscribed = subscribing.is_subscribed

    # The file

    def init(self, file: File = None) -> Path:
        """Write a commented jobs file, unless one is there."""
        path = path_of(self._services, file)
        if path.exists():
            raise GraphrecError(f"{path} exists already; it was left as it is")
        self._services.home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((files("graphrec.jobs") / "templates" / "jobs.toml").read_bytes())
        return path

    def read(self, file: File = None) -> Config:
        return config.read(path_of(self._services, file))

    def check(self, file: File = None, *, connect: bool = False) -> list[str]:
        """What a run would stumble on here. With `connect`, sign in to the mail server too."""
        from graphrec.jobs.mail import Mailer
        from graphrec.jobs.webhook import address

        found, faults = self.read(file), []

        def attempt(place: str, check: Callable[..., object], *arguments: str) -> None:
            try:
                check(*arguments)
            except GraphrecError as error:
                faults.append(f"{place}: {described(error, found)}")

        for name, job in found.jobs.items():
            # Before its first run, a Zotero source may still have its reader to create.
            if self.history(name, 1) or not any(isinstance(s, Zotero) for s in job.sources):
                faults += (
                    f"jobs.{name}: {f}" for f in audience_of(self._services, name, job).faults
                )
            for variable in found.variables(job):
                read = address if variable in job.webhook.values() else secret
                attempt(f"jobs.{name}", read, variable)
        if connect and found.smtp:
            with closing(Mailer(self._services, found)) as mailer:
                attempt("smtp", mailer.connect)
        return faults

    def all(self, file: File = None) -> list[JobStatus]:
        found = self.read(file)
        return [job_status(self._services, found, name, utc(None)) for name in found.jobs]

    def destinations(self, job: str, file: File = None) -> list[Destination]:
        """Each reader's addresses and files."""
        found = self.read(file)
        folders = found.job(job).folders
        routes = audience_of(self._services, job, found.job(job)).routes
        slugs = self._services.ledger().slugs(routes)
        return [
            Destination(
                reader,
                channel,
                str(newest_file(channel, found.locate(place), slug))
                if channel in folders
                else place,
            )
            for reader, slug in slugs.items()
            for channel, place in routes[reader].items()
        ]

    # Running

    def run(
        self, job: str, file: File = None, *, now: datetime | None = None, stop: Event | None = None
    ) -> Run:
        """Fetch, make new digests, and deliver them with any that wait.

        Failures are in the result. Setting `stop` ends the run at the next safe point.
        """
        run = self._run(self.read(file), job, "fresh", now, stop)
        assert run
        return run

    def retry(
        self, job: str, file: File = None, *, now: datetime | None = None, stop: Event | None = None
    ) -> Run | None:
        """Do only what the last run left undone; None if it left nothing."""
        return self._run(self.read(file), job, "retry", now, stop)

    def run_if_due(
        self, job: str, file: File = None, *, now: datetime | None = None, stop: Event | None = None
    ) -> Run | None:
        """Run if a scheduled time has passed, or retry if it is time to; else None."""
        return self._run(self.read(file), job, "due", now, stop)

    def preview(self, job: str, file: File = None, *, now: datetime | None = None) -> list[Digest]:
        """The digests that the papers loaded now would give. Nothing is fetched or recorded."""
        services, settings = self._services, self.read(file).job(job)
        audience = audience_of(services, job, settings)
        id_ = 1 + max((run.id for run in self.history(limit=1)), default=0)
        run = Run(id_, job, id_, utc(now), "running", Report())
        found = arrivals.look(services.home, settings, run, record=False)

        def failed(what: str, error: Exception) -> None:
            raise error

        composer = Composer(services, services.ledger(), settings, run, found, failed)
        return [digest for batch in composer.batches(audience.routes) for digest in batch]

    def daemon(self, stop: Event, log: Callable[[Run | str], None], file: File = None) -> None:
        """Keep the schedules until `stop` is set, following edits of the file.

        Unless `file` is given, it waits for a file that is not written yet.
        """
        good = self.read(file) if file or path_of(self._services, file).exists() else None
        told: list[str] = []

        def run_due() -> None:
            nonlocal good, told
            news = []
            try:
                good = self.read(file)
            except GraphrecError as error:
                news.append(f"{error}; {'going on with the file as it was' if good else 'waiting'}")
            if good:
                news += self._tend(good, stop, log)
            for line in news:
                if line not in told:
                    log(line)
            told = news

        keep(run_due, stop)

    # Looking back

    def history(self, job: str | None = None, limit: int = 20) -> list[Run]:
        """Runs, newest first."""
        return self._history.runs(job, _positive(limit))

    def status(
        self, file: File = None, *, now: datetime | None = None, people: bool = True
    ) -> Status:
        """The store, the index, the jobs and what needs attention. `people` adds `unserved`."""
        return health.status_of(self._services, file, utc(now), people)

    def digests(self, reader: str, limit: int = 20) -> list[Digest]:
        """A reader's digests from all jobs, newest first."""
        return self._services.ledger().of_reader(reader, _positive(limit))

    def feed(self, reader: str) -> str:
        """A reader's last digests as an Atom feed."""
        name = self._services.readers.get(reader).name
        slug = self._services.ledger().slugs([name])[name]
        return render.feed(name, slug, self.digests(name, render.FEED_DIGESTS))

    def _tend(self, found: Config, stop: Event, log: Callable[[Run], None]) -> Iterator[str]:
        """Run what is due, and say of each job when it runs next or why it cannot."""
        for name in found.jobs:
            try:
                if not stop.is_set() and (run := self._run(found, name, "due", None, stop)):
                    log(run)
                due = job_status(self._services, found, name, utc(None)).next
                yield f"{name}: next run {due:%Y-%m-%d %H:%M %Z}" if due else f"{name}: no schedule"
            except Exception as error:  # such as a full disk, which may pass
                yield f"{name}: {described(error, found)}"

    def _run(
        self, found: Config, name: str, when: str, now: datetime | None, stop: Event | None
    ) -> Run | None:
        found.job(name)
        passed_over = [BusyError] if when == "due" else []  # a job that is running is not due
        with suppress(*passed_over), self._history.alone(name):
            now, earlier = utc(now), self._history.last_round(name)
            scheduled, retry = scheduled_time(found, name, earlier, now), retry_time(earlier)
            if when == "fresh" or (when == "due" and scheduled and scheduled <= now):
                earlier = []
            elif not retry or (when == "due" and retry > now):
                return None
            return Runner(self._services, found, name, now, earlier, stop or Event()).run()
        return None


def _positive(limit: int) -> int:
    if not 0 < limit < 2**63:
        raise UsageError(f"limit must be at least 1; got {limit}")
    return limit
