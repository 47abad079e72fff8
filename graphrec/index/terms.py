"""Counting stems in many texts at once.

Arrow splits the texts at spaces and numbers the distinct tokens, so that Python analyses each
token once. The counts are then a product: (texts × tokens) · (tokens × stems).
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from numpy.typing import NDArray
from scipy import sparse

from graphrec.index import Index
from graphrec.index.words import analyse
from graphrec.scoring.corpus import Earlier, Matrix, Rows, compact, positions_in


@dataclass(frozen=True)
class Counts:
    terms: Matrix
    title_terms: Matrix
    stems: list[str]
    digests: NDArray[np.uint64]
    earlier: Earlier | None


class TermCounter:
    """Takes papers in batches. A text that `previous` holds is not counted again."""

    def __init__(self, previous: Index | None = None) -> None:
        self._previous = previous if previous and len(previous.corpus) else None
        self._columns = {stem: i for i, stem in enumerate(previous.stems if previous else ())}
        self._by_digest = np.argsort(previous.text_digests) if previous else None
        self._tokens: dict[str, tuple[int, ...]] = {}
        self._titles: list[Matrix] = []
        self._wholes: list[Matrix] = []
        self._digests: list[NDArray[np.uint64]] = []
        self._arrivals: list[Rows] = []  # for each stored row, when its paper was added

    def add(self, titles: pa.ChunkedArray, abstracts: pa.ChunkedArray) -> None:
        titles = titles.fill_null("").combine_chunks()
        wholes = pc.binary_join_element_wise(titles, abstracts.fill_null("").combine_chunks(), "\n")
        texts = wholes.cast(pa.binary()).to_pylist()
        digests = np.fromiter(map(xxhash.xxh3_64_intdigest, texts), np.uint64)
        arrivals = np.arange(len(digests)) + sum(map(len, self._digests))
        self._digests.append(digests)
        if previous := self._previous:
            rows = positions_in(previous.text_digests, digests, self._by_digest)
            seen = rows >= 0
            self._titles.append(previous.corpus.title_terms[rows[seen]])
            self._wholes.append(previous.corpus.terms[rows[seen]])
            self._arrivals.append(arrivals[seen])
            titles, wholes, arrivals = titles.filter(~seen), wholes.filter(~seen), arrivals[~seen]
        self._titles.append(self._count(titles))
        self._wholes.append(self._count(wholes))
        self._arrivals.append(arrivals)

    def finish(self, order: Rows) -> Counts:
        """Row i is the `order[i]`-th paper added. The columns are the stems in use, sorted."""
        in_use = np.zeros(len(self._columns), bool)
        for part in self._wholes:
            in_use[part.indices] = True
        stems = sorted(stem for stem, column in self._columns.items() if in_use[column])
        moved = np.zeros(len(self._columns), np.int32)
        moved[[self._columns[stem] for stem in stems]] = np.arange(len(stems))
        rows = np.argsort(np.concatenate(self._arrivals))[order]

        def stack(parts: list[Matrix]) -> Matrix:
            for i, part in enumerate(parts):
                cells = part.data, moved[part.indices], part.indptr
                parts[i] = Matrix(cells, (part.shape[0], len(stems)))
            stacked = Matrix(sparse.vstack(parts, "csr"))
            parts.clear()  # frees the memory that the reordered copy needs
            return compact(stacked[rows])

        digests = np.concatenate(self._digests)[order]
        earlier = None
        if previous := self._previous:
            same = positions_in(previous.text_digests, digests, self._by_digest)
            earlier = Earlier(previous.corpus, same)
        return Counts(stack(self._wholes), stack(self._titles), stems, digests, earlier)

    def _count(self, texts: pa.Array) -> Matrix:
        split = pc.ascii_split_whitespace(texts)
        tokens = split.flatten().dictionary_encode()
        columns = [self._columns_of(token) for token in tokens.dictionary.to_pylist()]
        starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
        flat = np.fromiter(chain.from_iterable(columns), np.int32)
        occurrences = _incidence(tokens.indices.to_numpy(), split.offsets.to_numpy(), len(columns))
        return Matrix(occurrences @ _incidence(flat, starts, len(self._columns)))

    def _columns_of(self, token: str) -> tuple[int, ...]:
        columns = self._tokens.get(token)
        if columns is None:
            number = self._columns.setdefault
            columns = tuple(number(stem, len(self._columns)) for _, stem in analyse(token))
            self._tokens[token] = columns
        return columns


def _incidence(columns: Rows, starts: Rows, width: int) -> Matrix:
    values = np.ones(len(columns), np.float32)
    return Matrix((values, columns, starts), shape=(len(starts) - 1, width))
