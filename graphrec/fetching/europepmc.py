"""New papers from Europe PMC, and then their reference lists, which take a request each."""

from graphrec.errors import ServiceError
from graphrec.fetching import specs, windows
from graphrec.fetching.bookmarks import Pass
from graphrec.fetching.download import Download
from graphrec.loaders.formats.europepmc import id_of
from graphrec.loaders.services.europepmc import EuropePmc, search_query
from graphrec.loaders.services.http import LimitError, Page, RefusedError

MAX_OWED = 10_000  # reference lists left for later runs; the oldest are given up


def fetch_query(
    download: Download, client: EuropePmc, spec: specs.EuropePmc, restart: bool
) -> None:
    query, bookmarks = search_query(spec.query), download.bookmarks
    key = f"europepmc {query}"

    def pages(pass_: Pass, size: int) -> Page:
        return client.page(query, pass_.since or pass_.day, pass_.day, pass_.position, size)

    if restart:
        bookmarks.forget(key)
    try:
        with download.trying(LimitError):
            windows.catch_up(download, key, pages, spec.days, spec.overlap_days, spec.limit)
    finally:
        if spec.references:
            fresh = [a for a in client.with_references if restart or a not in bookmarks.asked]
            bookmarks.owed = list(dict.fromkeys([*fresh, *bookmarks.owed]))[:MAX_OWED]
    if spec.references:
        _reference_lists(download, client, spec.references)
        download.report.waiting = len(bookmarks.owed)


def _reference_lists(download: Download, client: EuropePmc, limit: int) -> None:
    """Their service can be down for days while the search works, so that fails no fetch."""
    owed = download.bookmarks.owed
    turn = owed[:limit]
    for done, address in enumerate(turn):
        download.progress("Fetching reference lists", done, len(turn))
        id_ = id_of(*address.split("/", 1))
        try:
            if download.has(id_) or download.target.lookup.find_papers([id_]):  # else removed
                download.take_references(client.references(address))
        except ServiceError as error:
            if not (isinstance(error, RefusedError) and error.status in {404, 422}):
                owed.append(owed.pop(0))  # so that one paper cannot hold up the rest for ever
                download.stop(LimitError(f"reference lists are left for later: {error}"))
                return
            download.report.skipped.append(f"references of {address}: {error}")
        download.bookmarks.asked[owed.pop(0)] = download.today
