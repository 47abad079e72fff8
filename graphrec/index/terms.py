"""Counting stems in many texts at once.

Arrow splits the texts at spaces and numbers the distinct tokens, so that Python analyses each
token once. The counts are then a product: (texts × tokens) · (tokens × stems).
Another product counts the cues to each text's language, whose stop words are then taken off.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from graphrec.index.languages import CASES, case_of, cues
from graphrec.index.words import analyse
from graphrec.scoring.corpus import Mask, Matrix, Rows, compact, uses


@dataclass(frozen=True)
class Counts:
    terms: Matrix
    title_terms: Matrix
    subtitled: Mask
    stems: list[str]


class TermCounter:
    """Takes papers in batches."""

    def __init__(self) -> None:
        self._columns: dict[str, int] = {}
        self._tokens: dict[str, tuple[tuple[int, ...], tuple[int, ...]]] = {}
        self._cue_columns = np.full(len(cues().stops), -1, np.int32)  # of those met, with a stem
        self._titles: list[Matrix] = []
        self._wholes: list[Matrix] = []
        self._subtitled: list[Mask] = []

    def add(self, titles: pa.ChunkedArray, abstracts: pa.ChunkedArray) -> None:
        in_titles, in_abstracts = (
            self._count(texts.fill_null("").combine_chunks()) for texts in (titles, abstracts)
        )
        self._titles.append(in_titles)
        self._subtitled.append(np.asarray(pc.match_substring(titles.fill_null(""), ": ")))
        self._wholes.append(Matrix(_widened(in_titles, len(self._columns)) + in_abstracts))

    def finish(self, order: Rows) -> Counts:
        """Row i is the `order[i]`-th paper added. The columns are the stems in use, sorted."""
        wholes = self._joined(self._wholes, order)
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

        titles = self._joined(self._titles, order)
        subtitled = np.concatenate(self._subtitled)[order]
        return Counts(renumbered(wholes), renumbered(titles), subtitled, stems)

    def _joined(self, parts: list[Matrix], order: Rows) -> Matrix:
        """Empties the list, to free memory."""
        counts = sparse.vstack([_widened(part, len(self._columns)) for part in parts], "csr")
        parts.clear()
        return Matrix(counts[order])

    def _count(self, texts: pa.Array) -> Matrix:
        split = pc.ascii_split_whitespace(texts)
        tokens = split.flatten().dictionary_encode()
        analysed = [self._analysed(token) for token in tokens.dictionary.to_pylist()]
        occurrences = _incidence(tokens.indices.to_numpy(), split.offsets.to_numpy(), len(analysed))
        counts = occurrences @ _listed([each[0] for each in analysed], len(self._columns))
        token_cues = _listed([each[1] for each in analysed], len(self._cue_columns))
        stop_words = self._stop_words(texts, occurrences, token_cues)
        return Matrix(counts - stop_words if stop_words.nnz else counts)

    def _stop_words(self, texts: pa.Array, occurrences: Matrix, token_cues: Matrix) -> Matrix:
        """Texts × stems: the counts that come from stop words of each text's language."""
        known = cues()
        suspects = np.flatnonzero(occurrences @ (token_cues @ known.telling.any(axis=1)))
        cases = np.fromiter(map(case_of, texts.take(suspects).to_pylist()), int)
        found = []
        for case in CASES:
            rows = suspects[cases == case]
            used = Matrix(occurrences[rows] @ token_cues)
            languages = known.languages(used, case)
            cells = used.tocoo()
            columns = self._cue_columns[cells.col]
            drop = known.dropped(cells.col, languages[cells.row], case) & (columns >= 0)
            found.append((cells.data[drop], rows[cells.row[drop]], columns[drop]))
        times, rows, columns = map(np.concatenate, zip(*found, strict=True))
        return compact(Matrix((times, (rows, columns)), (len(texts), len(self._columns))))

    def _analysed(self, token: str) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The columns of the token's stems, and its cues."""
        found = self._tokens.get(token)
        if found is None:
            columns, its_cues = [], []
            for _, stem, cue in analyse(token):
                if stem:
                    columns.append(self._columns.setdefault(stem, len(self._columns)))
                if cue >= 0:
                    its_cues.append(cue)
                    self._cue_columns[cue] = columns[-1] if stem else -1
            found = self._tokens[token] = tuple(columns), tuple(its_cues)
        return found


def _widened(counts: Matrix, width: int) -> Matrix:
    return Matrix((counts.data, counts.indices, counts.indptr), (counts.shape[0], width))


def _listed(rows: list[tuple[int, ...]], width: int) -> Matrix:
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return _incidence(np.fromiter(chain.from_iterable(rows), np.int32), starts, width)


def _incidence(columns: Rows, starts: Rows, width: int) -> Matrix:
    values = np.ones(len(columns), np.float32)
    return Matrix((values, columns, starts), shape=(len(starts) - 1, width))
