"""The people whom no papers are sent to, and why."""

from collections import defaultdict
from datetime import datetime, timedelta
from enum import Enum

from graphrec.jobs.audience import MESSAGES, Audience, audience_of
from graphrec.jobs.config import Config
from graphrec.jobs.services import Services
from graphrec.lists.queries import reader_query
from graphrec.model.readers import Reader
from graphrec.state.job_records import Unserved


class Cause(Enum):
    """Its words, and whether it needs attention. A person gets the first that one interest has."""

    UNDELIVERED = "their mails or messages could not be delivered, and wait", True
    NO_PROFILE = "there is nothing to start from: no papers, marks or topics", True
    UNRELATED = "none of the papers that arrive is close to their work", True
    UNCONFIRMED = "they subscribed, and have not confirmed an address", True
    CLOSED = "the job that they subscribed to is gone, or not open to them", True
    DELETED = "they deleted the interest that the jobs file names", True
    REVOKED = "their access was revoked", False
    STOPPED = "they stopped their mails", False
    LEFT = "they left the job that they had subscribed to", False
    FILTERED = "their filters and marks leave none of the papers that arrive", False
    FILES_ONLY = "no job mails them; their digests are in files and in the app", False
    NO_JOB = "no job has their address, and they have subscribed to none", True
    NONE_LEFT = "their interests were deleted", False
    NO_INTEREST = "they have no interest yet", True


def unserved_people(
    services: Services, configs: dict[str, Config], now: datetime
) -> list[Unserved]:
    """Everyone with a reader, a link or an address. Without any job, only those with an address."""
    inquiry = _Inquiry(services, configs, now)
    causes: dict[str, list[Cause | None]] = {person: [] for person in inquiry.addresses}
    if configs:
        causes |= {link.person: [] for link in services.access.listed()}
    for reader in services.readers.all():
        if configs or reader.person in causes:
            causes.setdefault(reader.person, []).append(inquiry.cause(reader))
    for audience in inquiry.audiences.values():
        for person in audience.deleted.values():
            causes.setdefault(person, []).append(Cause.DELETED)

    people, had_interests = defaultdict(list), services.subscriptions.people_of_deleted()
    for person in sorted(causes, key=str.casefold):
        found = [Cause.REVOKED] if person in inquiry.revoked else causes[person]
        found = found or [Cause.NONE_LEFT if person in had_interests else Cause.NO_INTEREST]
        if None not in found:
            people[next(c for c in Cause if c in found)].append(person)
    groups = [Unserved(c.value[0], tuple(people[c]), c.value[1]) for c in Cause if c in people]
    return sorted(groups, key=lambda group: not group.needs_attention)


class _Inquiry:
    """Reads what is known of all readers once."""

    def __init__(self, services: Services, configs: dict[str, Config], now: datetime) -> None:
        self._services, self._now, ledger = services, now, services.ledger()
        self._jobs = {name: config.jobs[name] for name, config in configs.items()}
        self.audiences: dict[str, Audience] = {
            name: audience_of(services, name, job) for name, job in self._jobs.items()
        }
        self.addresses, self.revoked = services.addresses.all(), services.access.revoked_people()
        self._joined = services.subscriptions.joined()
        self._stopped = services.subscriptions.stopped()
        self._droughts = ledger.droughts()
        self._last_paper = {name: ledger.last_with_papers(name) for name in configs}
        self._listed = {reader for name in configs for reader in ledger.pasts(name)}
        self._undelivered = {
            owed.reader
            for name in configs
            if any(run.outcome == "failed" for run in services.history.runs(name, 1))
            for owed in ledger.owed(name)
            if owed.channel in MESSAGES
        }
        self._any_messages = any(job.mails or job.webhook for job in self._jobs.values())

    def cause(self, reader: Reader) -> Cause | None:
        """Why no papers are sent for this interest; None if they are."""
        name = reader.name
        channels = {
            c for audience in self.audiences.values() for c in audience.routes.get(name, ())
        }
        if channels.intersection(MESSAGES) or (channels and not self._any_messages):
            return Cause.UNDELIVERED if name in self._undelivered else self._why_empty(reader)
        if name in self._stopped:
            return Cause.STOPPED
        joined = self._joined.get(name, {})
        if active := [job for job in joined if joined[job]]:
            is_open = any(name in self.audiences[j].eligible for j in active if j in self.audiences)
            return Cause.UNCONFIRMED if is_open else Cause.CLOSED
        if joined:
            return Cause.LEFT
        return (self._why_empty(reader) or Cause.FILES_ONLY) if channels else Cause.NO_JOB

    def _why_empty(self, reader: Reader) -> Cause | None:
        drought = self._droughts.get(reader.name)
        if not drought and reader.name in self._listed:  # the newest digest has papers
            return None
        if not self._has_start(reader, doubted=bool(drought and "no-profile" in drought.causes)):
            return Cause.NO_PROFILE
        if not drought or drought.job not in self._jobs:
            return None
        # While a job has papers for no one, the fault is the job's, and is told as such.
        last_paper = self._last_paper[drought.job]
        patience = timedelta(self._jobs[drought.job].stale_days * drought.had_papers)
        if last_paper and last_paper >= drought.since and self._now >= drought.since + patience:
            told = {"filtered": Cause.FILTERED, "unrelated": Cause.UNRELATED}
            return next((told[cause] for cause in told if cause in drought.causes), None)
        return None

    def _has_start(self, reader: Reader, doubted: bool) -> bool:
        """The reader's settings are trusted unless `doubted`, which spares a query for each."""
        if not doubted and (reader.starting_authors or reader.followed or reader.about):
            return True
        home = self._services.home
        return reader_query(home, home.index(), reader).has_start
