"""The working tables of the last merge, in which a small load looks up what it touches.

They are derived: without them, the next load merges everything and writes them anew.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import polars as pl

from graphrec.catalogue import columns
from graphrec.model.changes import Frames

_EDITS = "+edits"  # after a table's name: its rows that came or are `gone` since it was written
_MOST_EDITS = 0.1  # of a table's rows; with more, it is written anew


@dataclass(frozen=True)
class Ledger:
    """Each table is one piece, and its edits another. Equal rows come and go together."""

    pieces: Mapping[str, pl.LazyFrame]
    fresh: frozenset[str] = frozenset()  # the pieces that are in no file

    @classmethod
    def of(cls, tables: Frames) -> Ledger:
        return cls({name: rows.lazy() for name, rows in tables.items()}, frozenset(tables))

    def rows(self, table: str, /, **wanted: pl.Series) -> pl.DataFrame:
        """The rows that have any of the wanted values in their columns; with none asked, all."""
        chosen = columns.among(**wanted) if wanted else pl.lit(True)
        base = self.pieces[table]
        if wanted and all(values.null_count() == values.len() for values in wanted.values()):
            return base.clear().collect()
        rows = columns.streamed(base.filter(chosen))
        if table + _EDITS not in self.pieces:
            return rows
        edits = self.pieces[table + _EDITS].filter(chosen).collect()
        gone, new = (edits.filter(gone=side).drop("gone") for side in (True, False))
        return pl.concat([columns.without(rows, gone), new])

    def is_empty(self, table: str) -> bool:
        """False may also mean that all its rows have gone."""
        return not (columns.height(self.pieces[table]) or table + _EDITS in self.pieces)

    def edited(self, gone: Frames, new: Frames) -> Ledger:
        """With these rows of some tables taken out, and then those put in."""
        pieces = {}
        for table in gone:
            if gone[table].height or new[table].height:
                schema = self.pieces[table].collect_schema()
                out, added = (
                    rows[table].select(schema.names()).cast(schema).with_columns(gone=False)
                    for rows in (gone, new)
                )
                earlier = self.pieces.get(table + _EDITS, out.clear().lazy()).collect()
                edits = [columns.without(earlier, out), out.with_columns(gone=True), added]
                pieces[table + _EDITS] = pl.concat(edits).lazy()
        return Ledger({**self.pieces, **pieces}, self.fresh | set(pieces))

    def to_write(self) -> Iterator[tuple[str, pl.DataFrame | None]]:
        """Each piece to keep, with its rows unless its file stays."""
        for table in [name for name in self.pieces if not name.endswith(_EDITS)]:
            names = [name for name in (table, table + _EDITS) if name in self.pieces]
            if names[1:] and columns.height(self.pieces[names[1]]) > _MOST_EDITS * columns.height(
                self.pieces[table]
            ):
                yield table, self.rows(table)
            else:
                for name in names:
                    yield name, self.pieces[name].collect() if name in self.fresh else None
