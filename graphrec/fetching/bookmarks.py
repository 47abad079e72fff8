"""How far each fetch has come, and which marks Zotero gave. Losing it loses no paper or mark."""

from datetime import UTC, date, datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from graphrec.errors import StoreError
from graphrec.system.files import replacing

FORMAT = 2
ASK_AGAIN_DAYS = 30


class Pass(Struct, frozen=True):
    """One walk through the pages of a query."""

    day: date  # when it began
    since: date | None  # the start of its window
    position: str | None = None  # of its next page


class Synced(Struct):
    """What Zotero has given one reader. Items go by their record ids."""

    items: dict[str, list[str]] = {}  # of each collection, at its last sync
    given: dict[str, str] = {}  # the time of the mark that a sync gave for an item


class Bookmarks(Struct):
    """The keys of `unfinished`, `covered` and `versions` name queries."""

    format: int = FORMAT
    unfinished: dict[str, Pass] = {}
    covered: dict[str, tuple[date, date]] = {}  # the days that finished passes span
    versions: dict[str, int] = {}  # of Zotero libraries
    asked: dict[str, date] = {}  # ids and titles that it is too soon to ask a service for again
    owed: list[str] = []  # papers whose reference lists Europe PMC is yet to be asked for
    synced: dict[int, Synced] = {}  # by the reader's id in state.db
    noted_since: str = ""  # marks up to this time may be a sync's, although `synced` lacks them

    def forget(self, key: str) -> None:
        self.unfinished.pop(key, None)
        self.covered.pop(key, None)


class _Stamp(Struct):
    format: int


def read_bookmarks(path: Path, today: date) -> Bookmarks:
    try:
        text = path.read_bytes()
        if msgspec.json.decode(text, type=_Stamp).format > FORMAT:
            raise StoreError(f"{path} was written by a newer graphrec; upgrade to fetch")
        bookmarks = msgspec.json.decode(text, type=Bookmarks)
    except FileNotFoundError:
        return Bookmarks()
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise StoreError(
            f"{path} cannot be read ({error}); delete it to fetch from the start again"
        ) from None
    if bookmarks.format == 1:
        bookmarks.format = FORMAT
        bookmarks.noted_since = datetime.now(UTC).isoformat(timespec="seconds")
    bookmarks.asked = {
        k: day for k, day in bookmarks.asked.items() if (today - day).days < ASK_AGAIN_DAYS
    }
    return bookmarks


def write_bookmarks(path: Path, bookmarks: Bookmarks) -> None:
    try:
        with replacing(path) as scratch:
            scratch.write_bytes(msgspec.json.encode(bookmarks))
    except OSError as error:
        raise StoreError(f"{path} cannot be written: {error.strerror}") from None
