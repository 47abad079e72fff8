"""Walking a long result so that a later run goes on where this one stopped."""

from collections.abc import Callable
from datetime import date, timedelta

from graphrec.fetching.bookmarks import Pass
from graphrec.fetching.download import Download
from graphrec.loaders.services.http import LimitError, Page, RefusedError

Pages = Callable[[Pass, int], Page]  # the page at a pass's position, of at most so many items


def walk(download: Download, key: str, pages: Pages, since: date | None, limit: int) -> None:
    """Finish the unfinished pass over a query, or else make a new one."""
    pass_ = download.bookmarks.unfinished.get(key) or Pass(download.today, since)
    _finish(download, key, pages, pass_, limit)


def catch_up(
    download: Download, key: str, pages: Pages, days: int, overlap_days: int, limit: int
) -> None:
    """Cover the last `days`, and every day since the last finished pass."""

    def cover(pass_: Pass) -> None:
        _finish(download, key, pages, pass_, limit)
        first = pass_.since or pass_.day
        earlier = download.bookmarks.covered.get(key, (first,))[0]
        download.bookmarks.covered[key] = min(earlier, first), pass_.day

    if unfinished := download.bookmarks.unfinished.get(key):
        cover(unfinished)
    since = download.today - timedelta(days)
    if key in download.bookmarks.covered:
        first, last = download.bookmarks.covered[key]
        if first <= since and unfinished and last == download.today:
            return
        resume = max(first, min(last, download.today) - timedelta(overlap_days))
        since = resume if first <= since else since
    cover(Pass(download.today, since))


def _finish(download: Download, key: str, pages: Pages, pass_: Pass, limit: int) -> None:
    resumed = pass_.position is not None
    while True:
        # Noted before the first request too: a window that failed at once is still owed.
        download.bookmarks.unfinished[key] = pass_
        if (room := limit - download.entries) <= 0:
            raise LimitError(f"the limit of {limit:,} papers is reached")
        try:
            page = pages(pass_, room)
        except RefusedError as error:
            if not (resumed and error.status == 400):
                raise
            pass_, resumed = Pass(pass_.day, pass_.since), False  # the cursor has expired
            continue
        resumed = False
        download.take("papers", page.items, min(page.left, room - len(page.items)))
        if page.position is None:
            del download.bookmarks.unfinished[key]
            return
        pass_ = Pass(pass_.day, pass_.since, page.position)
