"""Fetches from OpenAlex that the owner starts in the app. Each runs in a thread of its own."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Lock, Thread
from typing import TYPE_CHECKING, Literal

from graphrec.errors import GraphrecError, StoreError
from graphrec.library import Library
from graphrec.model.text import plural

if TYPE_CHECKING:
    from graphrec.fetching.report import FetchReport
    from graphrec.loaders.services.openalex import Entity

_log = logging.getLogger("graphrec.web")


@dataclass
class Fetch:
    """How far one has come."""

    author: str = ""  # whom it looks up first, if anyone
    state: Literal["running", "done", "failed"] = "running"
    stage: str = "Starting"
    done: int = 0  # of `total` papers in this stage
    total: int | None = None
    new: int = 0  # papers that the library gained
    message: str = ""  # why it failed or stopped early, or what it did not find
    candidates: dict[str, str] = field(default_factory=dict)  # by id, whom `author` may mean

    def report(self, stage: str, done: int = 0, total: int | None = None) -> None:
        self.stage, self.done, self.total = stage, done, total

    def note_candidates(self, _: str, found: Sequence[Entity]) -> Sequence[Entity]:
        """Chooses none, so that the page can ask."""
        self.candidates = {entity.short_id: entity.describe() for entity in found}
        return ()

    def end(self, report: FetchReport) -> None:
        self.new = report.new
        if report.stopped:
            self.message = f"it stopped early, because {report.stopped}"
        elif report.missing:
            self.message = f"OpenAlex does not have {plural(len(report.missing), 'paper')} of yours"
        self.state = "failed" if report.failed else "done"


class Fetches:
    """The newest fetch of each reader."""

    def __init__(self, library: Library) -> None:
        self._library, self._lock = library, Lock()
        self._newest: dict[str, Fetch] = {}

    def find(self, reader: str) -> Fetch | None:
        return self._newest.get(reader)

    def forget(self, reader: str) -> None:
        self._newest.pop(reader, None)

    def start(self, reader: str, author: str = "") -> Fetch:
        """Fetch around the reader's papers and those of `author`, unless a fetch is under way."""
        with self._lock:
            if (fetch := self.find(reader)) is None or fetch.state != "running":
                fetch = self._newest[reader] = Fetch(author)
                # A load that is cut off harms nothing, so the server need not wait for it to stop.
                Thread(target=self._run, args=(reader, fetch), daemon=True).start()
            return fetch

    def _run(self, reader: str, fetch: Fetch) -> None:
        try:
            fetch.end(self._fetched(reader, fetch))
        except Exception as error:
            if isinstance(error, GraphrecError) and not isinstance(error, StoreError):
                fetch.message = str(error)
            else:
                _log.exception("A fetch failed")
                fetch.message = "the server's log says why"
            fetch.state = "failed"

    def _fetched(self, reader: str, fetch: Fetch) -> FetchReport:
        from graphrec.fetching.specs import Related

        fetcher = self._library.fetch
        if not fetch.author:
            return fetcher.run(Related(reader=reader), fetch.report, train=False)
        first = fetcher.init(
            [fetch.author], reader=reader, choose=fetch.note_candidates, progress=fetch.report
        )
        assert first.fetched is not None
        return first.fetched
