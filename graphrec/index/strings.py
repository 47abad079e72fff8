"""Lists of strings that can be memory-mapped."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from graphrec.scoring.corpus import Rows

SIGNPOSTS = 8_192  # strings that are kept decoded, to start a search from
MOST_KEPT = 100_000  # of more strings, a dict is made only for one large request


@dataclass(eq=False)
class Strings:
    """UTF-8 strings, end to end. `find` needs them sorted."""

    data: NDArray[np.uint8]
    starts: NDArray[np.int64]
    _asked = 0  # how many strings `find_all` has been asked for

    @classmethod
    def of(cls, strings: Iterable[str]) -> Strings:
        encoded = [string.encode() for string in strings]
        starts = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        return cls(np.frombuffer(b"".join(encoded), np.uint8), starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, position: int) -> str:
        data, starts = self._views
        return str(data[starts[position] : starts[position + 1]], "utf-8")

    def __iter__(self) -> Iterator[str]:
        data = self.data.tobytes()
        return (data[start:end].decode() for start, end in pairwise(self.starts.tolist()))

    def find(self, string: str) -> int:
        """The position of `string`, or -1."""
        step, signposts = self._signposts
        start = max(bisect_right(signposts, string) - 1, 0) * step
        position = bisect_left(self, string, start, min(start + step, len(self)))
        return position if position < len(self) and self[position] == string else -1

    def find_all(self, strings: Sequence[str]) -> Rows:
        """`find` for each string."""
        kept = len(self) <= MOST_KEPT
        self._asked = len(strings) + self._asked * kept
        if self._asked * 10 < len(self):  # a search costs about ten insertions in a dict
            return np.array([self.find(string) for string in strings], np.int32)
        positions = self._positions
        return np.array([positions.get(string, -1) for string in strings], np.int32)

    def containing(self, character: str) -> Rows:
        """The positions of the strings that hold this character."""
        found = re.finditer(re.escape(character.encode()), self.data.data)
        places = np.searchsorted(self.starts, [match.start() for match in found], side="right")
        return np.unique(places - 1).astype(np.int32)

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        return self.data.data, self.starts.data

    @cached_property
    def _signposts(self) -> tuple[int, list[str]]:
        step = max(len(self) // SIGNPOSTS, 16)
        return step, [self[position] for position in range(0, len(self), step)]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {string: position for position, string in enumerate(self)}
