"""From a job's new papers to each reader's digest."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from graphrec.errors import StoreError
from graphrec.jobs.arrivals import Arrivals
from graphrec.jobs.config import Job
from graphrec.jobs.services import Services
from graphrec.lists.queries import reader_query
from graphrec.lists.who import Who
from graphrec.model.text import plural
from graphrec.results import Recommendations
from graphrec.state.job_records import Digest, Run
from graphrec.state.ledger import Ledger, Past

BATCH = 1024  # readers entered in the ledger together; enough to be worth other cores


@dataclass
class Composer:
    services: Services
    ledger: Ledger
    job: Job
    run: Run
    arrivals: Arrivals
    failed: Callable[[str, Exception], None]  # told of a reader who gets no digest

    def batches(self, readers: Iterable[str]) -> Iterator[list[Digest]]:
        groups: dict[int, list[str]] = defaultdict(list)
        for reader in readers:
            past = self._pasts[reader]
            if not self._served(past):
                # Papers that came since a reader's last digest stay new for them, however long.
                groups[min(self.arrivals.window, (past.any or self.run.id) + 1)].append(reader)
        for first_run, group in groups.items():
            count = self.arrivals.count(first_run if self.job.only_new else 0)
            self.run.report.candidates = max(self.run.report.candidates, count)
            for start in range(0, len(group), BATCH):
                yield self._guarded(group[start : start + BATCH], first_run)

    @cached_property
    def _pasts(self) -> dict[str, Past]:
        return defaultdict(Past, self.ledger.pasts(self.run.job))

    @cached_property
    def _last_arrival(self) -> int:
        return int(self.arrivals.runs.max(initial=0))

    def _served(self, past: Past) -> bool:
        """Whether an earlier attempt of this round gave the reader all that there is."""
        first = self.run.round
        return past.with_papers >= first or past.any >= max(first, self._last_arrival)

    def _guarded(self, readers: Sequence[str], first_run: int) -> list[Digest]:
        try:
            return self._digests(readers, first_run)
        except StoreError:  # it would fail for everyone
            raise
        except Exception as error:
            if half := len(readers) // 2:  # find the reader at fault, and serve the others
                halves = readers[:half], readers[half:]
                return [digest for part in halves for digest in self._guarded(part, first_run)]
            self.failed(f"reader {readers[0]}", error)
            return []

    def _digests(self, readers: Sequence[str], first_run: int) -> list[Digest]:
        # Leftovers compete with new papers, but alone they would hide that nothing is arriving.
        listed = self.ledger.listed(
            reader
            for reader in readers
            if not self.job.only_new or self._last_arrival > self._pasts[reader].with_papers
        )
        found = {}
        if whos := [Who(reader=reader, exclude=ids) for reader, ids in listed.items()]:
            within = self.arrivals.ids(first_run) if self.job.only_new else None
            today = self.run.started.astimezone(self.job.zone).date()
            lists = self.services.lists.recommend_many(
                whos, top=self.job.top, within=within, today=today, **self.job.choices()
            )
            found = dict(zip(listed, lists, strict=True))
        return [self._digest(reader, found.get(reader), first_run) for reader in readers]

    def _digest(self, reader: str, found: Recommendations | None, first_run: int) -> Digest:
        entries, withheld = ((), 0) if found is None else (found.entries, found.withheld)
        if entries:
            short = f"No other {'new ' * self.job.only_new}paper is close to your work."
            empty, note = (
                None,
                " ".join(filter(None, [short * bool(withheld), self._outage()])) or None,
            )
        else:
            empty, note = self._why_empty(reader, withheld, first_run)
        run = self.run
        return Digest(
            0, run.job, run.id, reader, run.started, self.job.method, entries, empty, note
        )

    def _why_empty(self, reader: str, withheld: int, first_run: int) -> tuple[str, str]:
        services = self.services
        query = reader_query(services.home, self.arrivals.index, services.readers.get(reader))
        if not query.has_start:
            return "no-profile", "There is nothing to start from: mark a few papers as relevant."
        if outage := self._outage():
            return "source-failed", outage
        last = self._pasts[reader].any
        new = self.arrivals.count(last + 1 if last else first_run)
        if self.job.only_new and not new:
            return "nothing-new", self._nothing_new(last)
        if withheld and not self.job.only_new:
            return "unrelated", "No paper that is left to send is close to your work."
        if withheld:
            none = "none" if withheld >= new else "none that is left after your filters and marks"
            return "unrelated", f"{plural(new, 'paper')} arrived, and {none} is close to your work."
        papers = plural(new, "new paper") if self.job.only_new else "the library's papers"
        return "filtered", (
            f"Nothing is left of {papers} after your filters, and without what you already "
            "know or were sent, or what has no tie to your interests."
        )

    def _nothing_new(self, last_run: int) -> str:
        """The note when no recent paper has come. `last_run` is 0 for a reader's first digest."""
        held = len(self.arrivals.index.papers)
        if not last_run:
            return f"The library has {plural(held, 'paper')}, and none is new enough for a digest."
        before = self.services.history.report(last_run).held
        if before is None or held <= before:
            return "No recent paper has reached the library since your last digest."
        return (
            f"The library has gained {plural(held - before, 'older paper')} since your last "
            f"digest, which takes only those dated within {plural(self.job.late_days, 'day')}."
        )

    def _outage(self) -> str | None:
        """It names services alone: the rest of a source's label may be another reader's."""
        failed = {source.source.split()[0] for source in self.run.report.sources if source.failed}
        if not failed:
            return None
        return f"A source failed ({', '.join(sorted(failed))}); a later run fetches its papers."
