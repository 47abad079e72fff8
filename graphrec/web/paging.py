"""Long lists, a part at a time. The macro `parts.more` links each part to the next.

A list that stays as it is goes on at `skip`. One that the reader changes as they go, such as
their marks, goes on `below` the number of the last item shown, so that a removal skips nothing.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

from fastapi import Query

MAX_PART = 200
Skip = Annotated[int, Query(ge=0, le=10_000_000, description="Go on after this many.")]
Below = Annotated[int | None, Query(ge=0, lt=2**63)]


@dataclass(frozen=True)
class Part:
    """Parts grow from `first` items, so that the end of a long list is a few clicks away."""

    skip: int
    first: int

    @property
    def size(self) -> int:
        return min(max(self.first, 2 * self.skip), MAX_PART)

    @property
    def stop(self) -> int:
        return self.skip + self.size

    @property
    def shown(self) -> slice:
        return slice(self.skip, self.stop)

    def next_in(self, total: int) -> int | None:
        """The `skip` of the next part, if a list of `total` items has one."""
        return self.stop if self.stop < total else None


def numbered_part[T](items: Iterable[tuple[int, T]], size: int) -> tuple[list[T], int | None]:
    """The first of some items with falling numbers, and the `below` of the next part, if any."""
    some = list(islice(items, size + 1))
    return [item for _, item in some[:size]], some[size - 1][0] if some[size:] else None
