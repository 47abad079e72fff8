"""Counting stems in many texts at once.

Arrow splits the texts at spaces and numbers the distinct tokens, so that Python analyses each
token once. The counts are then a product: (texts × tokens) · (tokens × stems).
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from graphrec.index import Index
from graphrec.index.splicing import spliced
from graphrec.index.words import analyse
from graphrec.scoring.corpus import Matrix, Rows, compact, uses


@dataclass(frozen=True)
class Counts:
    terms: Matrix
    title_terms: Matrix
    stems: list[str]


class TermCounter:
    """Takes papers in batches, after those of `previous`."""

    def __init__(self, previous: Index | None = None) -> None:
        self._columns = {stem: i for i, stem in enumerate(previous.stems if previous else ())}
        self._tokens: dict[str, tuple[int, ...]] = {}
        self._titles = [previous.corpus.title_terms] if previous else []
        self._wholes = [previous.corpus.terms] if previous else []

    def add(self, titles: pa.ChunkedArray, abstracts: pa.ChunkedArray) -> None:
        titles = titles.fill_null("").combine_chunks()
        wholes = pc.binary_join_element_wise(titles, abstracts.fill_null("").combine_chunks(), "\n")
        self._titles.append(self._count(titles))
        self._wholes.append(self._count(wholes))

    def finish(self, order: Rows) -> Counts:
        """Row i is the `order[i]`-th paper added. The columns are the stems in use, sorted."""
        wholes = spliced(self._wholes, order, len(self._columns))
        in_use = uses(wholes) > 0
        stems = sorted(stem for stem, column in self._columns.items() if in_use[column])
        moved = np.zeros(len(self._columns), np.int32)
        moved[[self._columns[stem] for stem in stems]] = np.arange(len(stems))

        def renumbered(counts: Matrix) -> Matrix:
            for columns in np.array_split(counts.indices, 64):  # in place, as the array is large
                columns[:] = moved[columns]
            return compact(
                Matrix((counts.data, counts.indices, counts.indptr), (len(order), len(stems)))
            )

        titles = spliced(self._titles, order, len(self._columns))
        return Counts(renumbered(wholes), renumbered(titles), stems)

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
