"""Runs and digests, as they are stored and as `Library.jobs` returns them."""

from dataclasses import dataclass, field
from datetime import datetime

from graphrec.model.text import plural
from graphrec.results import Entry, Recommendations

EMPTY = {  # why a digest has no papers
    "nothing-new": "nothing new",
    "filtered": "all filtered",
    "unrelated": "nothing close",
    "source-failed": "a source failed",
    "no-profile": "no papers or marks to start from",
}


@dataclass(frozen=True)
class Digest:
    id: int  # 0 in a dry run
    job: str
    run: int
    reader: str
    time: datetime
    method: str
    entries: tuple[Entry, ...]
    empty: str | None = None  # a key of EMPTY
    note: str | None = None  # a sentence for the reader; an empty digest always has one

    def as_list(self) -> Recommendations:
        return Recommendations(self.reader, self.reader, "reader", self.method, self.entries)


@dataclass(frozen=True)
class Fetched:
    source: str
    fetched: int = 0
    new: int = 0
    failed: bool = False


@dataclass
class Report:
    """A run's counts, stage by stage."""

    sources: list[Fetched] = field(default_factory=list)
    held: int | None = None  # papers in the library, however old, when lists were made
    arrived: int = 0  # recent papers that the job saw for the first time
    candidates: int = 0  # papers that were new enough to list
    digests: int = 0  # with papers
    papers: int = 0
    empty: dict[str, int] = field(default_factory=dict)  # digests without papers, by cause
    sent: dict[str, int] = field(default_factory=dict)  # by channel
    waiting: int = 0  # deliveries left for a later run
    errors: list[str] = field(default_factory=list)  # these name readers and addresses
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Run:
    id: int
    job: str
    round: int  # its own id; for a retry, that of the run whose work it finishes
    started: datetime
    outcome: str  # "ok", "failed", "interrupted" or "running"
    report: Report

    def summary(self) -> str:
        """The counts on one line. It names no reader."""
        report = self.report
        failed = sum(source.failed for source in report.sources)
        parts = [
            report.sources and f"fetched {sum(source.fetched for source in report.sources):,}",
            failed and f"{plural(failed, 'source')} failed",
            f"{plural(report.arrived, 'new paper')}",
            f"{plural(report.digests, 'digest')} with {plural(report.papers, 'paper')}",
            *(f"{count:,} empty ({EMPTY[cause]})" for cause, count in report.empty.items()),
            *(f"{channel} {count:,}" for channel, count in report.sent.items()),
            report.waiting and f"{report.waiting:,} waiting",
        ]
        return ", ".join(str(part) for part in parts if part)


@dataclass(frozen=True)
class Destination:
    """Where one reader's digests go."""

    reader: str
    channel: str
    place: str  # an address, a path, or the name of the variable that holds a webhook's URL


@dataclass(frozen=True)
class JobStatus:
    name: str
    schedule: str | None  # with its time zone
    last: Run | None
    next: datetime | None  # in the past if the job is due
    waiting: int  # deliveries


@dataclass(frozen=True)
class Offer:
    """A job, as one reader sees it."""

    job: str
    when: str | None  # the schedule in words, with its time zone
    next: datetime | None
    may_subscribe: bool  # the reader can join and leave it; else the jobs file decides
    subscribed: bool  # it makes the reader digests, or will once their address is confirmed
    address: str | None  # where it mails them, unless mails are stopped
    webhook: bool


@dataclass(frozen=True)
class Subscription:
    """Where a reader's digests go, and when."""

    jobs: tuple[Offer, ...]  # those that serve the reader, or are open to them
    address: str | None  # the person's, for open jobs
    unconfirmed: str | None  # takes its place once the person confirms it
    stopped: bool  # no mail or webhook is sent

    @property
    def messaged(self) -> bool:
        """Whether any job has an address or a webhook for the reader."""
        return any(offer.address or offer.webhook for offer in self.jobs)

    def summary(self) -> str:
        """What comes next, after a subscription or a new address."""
        if self.unconfirmed:
            return f"Open the link that was mailed to {self.unconfirmed} to confirm that address"
        return f"Subscriptions go to {self.address}"


@dataclass(frozen=True)
class Unserved:
    """The people who get no papers by mail or webhook for one cause."""

    cause: str
    people: tuple[str, ...]
    needs_attention: bool  # false if someone chose this


@dataclass(frozen=True)
class Status:
    store: str
    index: str
    papers: int
    newest: str | None  # the date of the newest paper
    jobs: tuple[JobStatus, ...]
    problems: tuple[str, ...]  # what needs attention; these name readers and paths
    unserved: tuple[Unserved, ...] = ()
