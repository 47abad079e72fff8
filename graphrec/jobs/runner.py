"""One run of a job: fetch, list, deliver. A failure is recorded, and the rest goes on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from threading import Event

from filelock import FileLock

from graphrec.errors import GraphrecError, ServiceError
from graphrec.fetching.specs import Spec
from graphrec.jobs import arrivals
from graphrec.jobs.audience import MESSAGES, PUBLISH, Audience, audience_of
from graphrec.jobs.compose import Composer
from graphrec.jobs.config import Config
from graphrec.jobs.delivery import Courier
from graphrec.jobs.services import Services
from graphrec.model.text import printable
from graphrec.state.job_records import Digest, Fetched, Run

MAX_ERRORS = 50  # kept for one run
MAX_ERROR_LENGTH = 600
_SECRETS = ("NEO4J_PASSWORD", "OPENALEX_API_KEY", "ZOTERO_API_KEY")


class _Stopped(BaseException):
    """Passes every guard, as KeyboardInterrupt does."""


class Runner:
    """Hold the job's lock. `earlier` holds the runs whose work this one is to finish."""

    def __init__(
        self,
        services: Services,
        config: Config,
        name: str,
        now: datetime,
        earlier: list[Run],
        stop: Event,
    ) -> None:
        self._services, self._config, self._job = services, config, config.jobs[name]
        self._history, self._ledger = services.history, services.ledger()
        self._earlier, self._stop = earlier, stop
        self._run = self._history.begin(name, config.path, now, earlier[0].id if earlier else None)
        self._report = self._run.report
        self._errors = 0

    def run(self) -> Run:
        outcome = "interrupted"
        try:
            with suppress(_Stopped):
                with self._guard("the run"):
                    self._stages()
                outcome = "failed" if self._errors else "ok"
        finally:
            if (more := self._errors - MAX_ERRORS) > 0:
                self._report.errors.append(f"and {more:,} more")
            self._report.waiting = len(self._ledger.owed(self._run.job))
            finished = replace(self._run, outcome=outcome)
            self._history.save(finished)
        return finished

    def _stages(self) -> None:
        services, job = self._services, self._job
        services.home.store.check_writable()
        self._release_orphans()
        if job.sources:
            arrivals.look(services.home, job, self._run)  # so that all that is fetched is new
        fetched = {s.source: not s.failed for run in self._earlier for s in run.report.sources}
        for spec in job.sources:
            if not fetched.get(spec.describe()):
                self._fetch(spec)
                self._checkpoint()
        if job.train and job.method == "blend":
            with self._guard("training"):
                services.lists.train_if_due()
        with self._guard("listing"):
            self._compose(self._audience())
        self._checkpoint()
        audience = audience_of(services, self._run.job, job)  # it may have changed meanwhile
        Courier(
            services, self._ledger, self._config, self._run, audience, self._stop, self._failed
        ).deliver()
        self._checkpoint()

    def _release_orphans(self) -> None:
        """Free the undelivered papers of jobs that were renamed or deleted."""
        for name, file in self._history.files().items():
            if file == self._config.path and name not in self._config.jobs:
                self._ledger.cancel(self._ledger.owed(name))

    def _fetch(self, spec: Spec) -> None:
        def progress(stage: str, done: int = 0, total: int | None = None) -> None:
            if self._stop.is_set():
                raise _Stopped
            self._services.home.progress(stage, done, total)

        label = spec.describe()
        counts = Fetched(label, failed=True)
        with self._guard(f"source {label}"):
            today = self._run.started.date()
            report = self._services.fetcher().run(spec, progress, today=today, train=False)
            counts = Fetched(label, report.fetched, report.new, report.failed)
            if report.failed:
                raise ServiceError(report.stopped)
            if report.stopped:
                self._report.notes.append(f"source {label}: {report.stopped}")
        self._report.sources.append(counts)

    def _audience(self) -> Audience:
        audience = audience_of(self._services, self._run.job, self._job)
        for fault in audience.faults:
            self._failed("readers", GraphrecError(fault))
        self._report.notes += (notes := audience.notes())
        if not (audience.routes or audience.faults or notes or self._job.open):
            self._failed("readers", GraphrecError("there are none; see `graphrec reader add`"))
        return audience

    def _compose(self, audience: Audience) -> None:
        home, report = self._services.home, self._report
        found = arrivals.look(home, self._job, self._run)
        report.held, report.arrived = len(found.index.papers), found.count(self._run.id)
        composer = Composer(self._services, self._ledger, self._job, self._run, found, self._failed)
        # One job lists at a time, or two could give a reader the same paper.
        with FileLock(home.path / "locks" / "ledger.lock"):
            for batch in composer.batches(audience.routes):
                self._ledger.record((d, self._channels(d, audience)) for d in batch)
                for digest in batch:
                    if digest.empty:
                        report.empty[digest.empty] = report.empty.get(digest.empty, 0) + 1
                    report.digests += not digest.empty
                    report.papers += len(digest.entries)
                done = report.digests + sum(report.empty.values())
                home.progress("Listing papers", done, len(audience.routes))
                self._checkpoint()

    def _channels(self, digest: Digest, audience: Audience) -> list[str]:
        silent = (PUBLISH,) if self._job.send_empty else (PUBLISH, *MESSAGES)
        return [c for c in audience.routes[digest.reader] if not (digest.empty and c in silent)]

    def _checkpoint(self) -> None:
        if self._stop.is_set():
            raise _Stopped
        self._history.save(self._run)

    @contextmanager
    def _guard(self, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._failed(what, error)

    def _failed(self, what: str, error: Exception) -> None:
        self._errors += 1
        if self._errors <= MAX_ERRORS:
            self._report.errors.append(f"{what}: {described(error, self._config)}")


def described(error: Exception, config: Config) -> str:
    """An error on one line, without the secrets that a server or a library may have quoted."""
    expected = isinstance(error, GraphrecError | OSError)
    cause = str(error) if expected else f"{type(error).__name__}: {error}"
    for name in [*_SECRETS, *(v for job in config.jobs.values() for v in config.variables(job))]:
        if value := os.environ.get(name, "").strip():
            cause = cause.replace(value, f"${name}")
    return printable(" ".join(cause.split()))[:MAX_ERROR_LENGTH]
