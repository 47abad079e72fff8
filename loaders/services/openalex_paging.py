"""Where the next page of an OpenAlex result begins.

Cursors need a key. Page numbers do not, but reach only 10,000 results, so a longer result is taken
newest first, in windows that each end on the day where the one before ran out.
"""

from dataclasses import dataclass
from datetime import date, timedelta

PAGE = 100
MAX_NUMBERED = 10_000


@dataclass(frozen=True)
class Position:
    seen: int = 0  # results before it, in its window
    cursor: str | None = None
    until: date | None = None  # the end of its window; None in the query's own order

    @classmethod
    def read(cls, text: str | None, has_key: bool) -> Position:
        """The position that `str` gave, or the start if there is no going on from it."""
        match (text or "").split(" "):
            case ["cursor", seen, cursor] if has_key:
                return cls(int(seen), cursor)
            case ["number", seen]:
                return cls(int(seen))
            case ["number", seen, until]:
                return cls(int(seen), until=date.fromisoformat(until))
        return cls(cursor="*" if has_key else None)

    def __str__(self) -> str:
        if self.cursor:
            return f"cursor {self.seen} {self.cursor}"
        return f"number {self.seen} {self.until or ''}".strip()

    def request(self, size: int) -> tuple[dict[str, str | int], slice]:
        """The parameters that ask for up to `size` results, and where they are in the reply."""
        if self.cursor:
            return {"per_page": min(size, PAGE), "cursor": self.cursor}, slice(size)
        page, start = divmod(self.seen, PAGE)  # numbers count pages of one size
        return {"per_page": PAGE, "page": page + 1}, slice(start, start + size)

    @property
    def out_of_reach(self) -> bool:
        return not self.cursor and self.seen >= MAX_NUMBERED

    def next_window(self, last_day: date) -> Position:
        """`last_day` is asked for again, as more of it may follow, unless it filled this window."""
        return Position(until=last_day - timedelta(1) if last_day == self.until else last_day)
