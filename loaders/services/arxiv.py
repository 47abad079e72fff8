"""arXiv's query API: what was submitted between two moments."""

import io
import re
from datetime import date, datetime, time, timedelta

from graphrec.errors import InputError
from graphrec.loaders.formats import arxiv
from graphrec.loaders.services.http import Pace, Page, RefusedError, Reply, Service, TransientError
from graphrec.loaders.services.settings import ServiceSettings
from graphrec.model.progress import Progress, silent
from graphrec.model.records import Record, Skipped

PAGE = 500
MAX_WINDOW = 8_000  # results; offsets fail at about 10,000, so a fuller window is narrowed
_MINUTE = timedelta(minutes=1)
_STAMP = "%Y%m%d%H%M"
_TOTAL = re.compile(rb"totalResults[^<>]{0,200}>\s*(\d{1,12})\s*<")


class Arxiv(Service):
    name = "arXiv"
    transient = Service.transient | {406}  # which it sends, besides 429, to slow a client down

    def __init__(self, settings: ServiceSettings, pace: Pace, progress: Progress = silent) -> None:
        super().__init__(
            settings.arxiv_url,
            settings.patience,
            headers={"Accept": "application/atom+xml"},
            pace=pace,
            progress=progress,
        )

    def page(self, query: str, since: date, until: date, position: str | None, size: int) -> Page:
        """A position is a window of time within the days, and an offset in it."""
        first, last = datetime.combine(since, time.min), datetime.combine(until, time(23, 59))
        *window, count = (position or _position(first, last, 0)).split()
        start, end = (datetime.strptime(stamp, _STAMP) for stamp in window)
        offset = int(count)
        while True:
            items, total = self._ask(query, start, end, offset, min(size, PAGE))
            if offset or total <= MAX_WINDOW or start == end:
                break
            end = start + (end - start) // 2 // _MINUTE * _MINUTE
        offset += len(items)
        if offset < total:
            return Page(items, total - offset, _position(start, end, offset))
        return Page(items, 0, _position(end + _MINUTE, last, 0) if end < last else None)

    def explain(self, reply: Reply) -> str:
        try:
            _papers(reply)
        except InputError as error:
            return str(error).partition("not papers: ")[2]
        return super().explain(reply)

    def _ask(
        self, query: str, start: datetime, end: datetime, offset: int, size: int
    ) -> tuple[list[Record | Skipped], int]:
        def read(reply: Reply) -> tuple[list[Record | Skipped], int]:
            count = _TOTAL.search(reply.body)
            if not count or not reply.body.rstrip().endswith(b"feed>"):
                raise TransientError("arXiv sent a reply that is not a whole feed")
            try:
                items, total = _papers(reply), int(count[1])
            except InputError as error:
                raise RefusedError(self.quote(str(error)), 400) from None
            if not items and (offset < total or (offset and not total)):
                raise TransientError(f"arXiv sent an empty page after {offset:,} results")
            return items, total

        parameters: dict[str, str | int] = {
            "search_query": f"{query} AND submittedDate:[{start:{_STAMP}} TO {end:{_STAMP}}]",
            "sortBy": "submittedDate",
            "sortOrder": "ascending",  # so that new submissions do not shift the pages
            "start": offset,
            "max_results": size,
        }
        return self.get("query", parameters, read)


def _papers(reply: Reply) -> list[Record | Skipped]:
    return list(arxiv.papers(io.StringIO(reply.body.decode(errors="replace")), "arXiv"))


def _position(start: datetime, end: datetime, offset: int) -> str:
    return f"{start:{_STAMP}} {end:{_STAMP}} {offset}"
