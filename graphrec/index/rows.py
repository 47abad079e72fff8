"""The papers' rows of each matrix: kept from the previous index, or made from an export.

A paper's checksum covers its text and its edges, so only papers with a new checksum are exported.
"""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from graphrec.index import Index
from graphrec.index.exports import TEXT, Export, batches, from_strings, rows_among
from graphrec.index.splicing import spliced
from graphrec.index.strings import Strings
from graphrec.index.terms import Counts, TermCounter
from graphrec.model.progress import Progress
from graphrec.scoring.corpus import Earlier, Matrix, Rows, compact, positions_in

TEXTS_AT_ONCE = 400_000
MOST_CHOSEN = 0.2  # of the papers; past that, a store exports all of them faster


class PaperRows:
    def __init__(self, papers: pa.Table, export: Export, previous: Index | None) -> None:
        known = previous.checksums if previous else np.empty(0, np.int64)
        self._kept = positions_in(known, papers["checksum"].to_numpy())
        self._previous = previous if (self._kept >= 0).any() else None
        self._fresh = papers["id"].filter(self._kept < 0)
        self._export = export
        self.few = len(self._fresh) < MOST_CHOSEN * len(papers)  # have to be exported

    @property
    def earlier(self) -> Earlier | None:
        return Earlier(self._previous.corpus, self._kept) if self._previous else None

    def terms(self, progress: Progress) -> Counts:
        counter, ids = TermCounter(self._previous), []
        parts = len(self._fresh) // TEXTS_AT_ONCE + 1
        for part in range(parts):
            for batch in self._batches("export_texts", part=part, parts=parts):
                counter.add(batch["title"], batch["abstract"])
                ids += batch["id"].chunks
                progress("Counting words", sum(map(len, ids)), len(self._fresh))
        return counter.finish(self._order(rows_among(self._fresh, pa.chunked_array(ids, TEXT))))

    def edges(
        self, name: str, targets: pa.Array, held: Callable[[Index], tuple[Matrix, list[Strings]]]
    ) -> Matrix:
        """Papers × `targets`, holding 1 or the exported position.

        `held` gives the same matrix of the previous index, and the ids of its columns.
        """
        edges = pa.concat_tables(self._batches(name))
        rows = rows_among(edges["id"], self._fresh)[pc.list_parent_indices(edges["targets"])]
        columns = rows_among(pc.list_flatten(edges["targets"]), targets)
        values = np.ones(len(rows), np.float32)
        if "positions" in edges.column_names:
            values[:] = pc.list_flatten(edges["positions"])
        keep = rows >= 0  # leaves out the edges of stubs
        cells = values[keep], (rows[keep], columns[keep])
        parts = [compact(Matrix(cells, (len(self._fresh), len(targets))))]
        if self._previous:
            old, ids = held(self._previous)
            moved = rows_among(pa.chunked_array(list(map(from_strings, ids))), targets)
            # A column that is gone occurs only in rows that are not kept.
            renumbered = old.data, moved.clip(0)[old.indices], old.indptr
            parts.insert(0, Matrix(renumbered, (old.shape[0], len(targets))))
        return compact(spliced(parts, self._order(np.arange(len(self._fresh))), len(targets)))

    def _order(self, fresh: Rows) -> Rows:
        """Each paper's place among the previous rows followed by the `fresh` ones."""
        order = self._kept.copy()
        order[order < 0] = fresh + (len(self._previous.corpus) if self._previous else 0)
        return order

    def _batches(self, name: str, **parameters: object) -> Iterator[pa.Table]:
        """The export's rows about fresh papers."""
        if self.few:
            parameters["papers"] = self._fresh.to_pylist()
        for batch in batches(self._export, name, **parameters):
            yield batch.filter(pc.is_in(batch["id"], self._fresh)) if self._previous else batch
