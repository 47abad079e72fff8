"""How one revision of the graph differs from another: what a store and the index are given."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from graphrec.model.tables import ENDS, SCHEMAS, TEXT, Tables

Frames = Mapping[str, pl.DataFrame]  # by the names in `SCHEMAS`; all seven are there

# As `SCHEMAS`, with ids for row numbers.
SCHEMAS_BY_ID = {
    name: schema | dict.fromkeys(ENDS.get(name, ()), TEXT) for name, schema in SCHEMAS.items()
}
_SEEDS = 1, 2  # each gives 64 bits of a revision
_MODULUS = 1 << 64


@dataclass(frozen=True)
class Changes:
    """The whole rows that leave each table and those that enter it, in any order.

    A node or an edge whose properties change is in both. A node that is removed or gets another
    id leaves with each of its edges. In `coauthored`, the smaller id comes first.
    """

    base: str  # the revision that they apply to
    gone: Frames
    new: Frames

    @classmethod
    def of(cls, base: str, gone: Frames, new: Frames) -> Changes:
        """From the rows, by id, of some part of the graph before and after. Equal rows cancel."""
        pairs = {name: _cancelled(gone[name], new[name], name) for name in SCHEMAS}
        return cls(base, *({name: pair[side] for name, pair in pairs.items()} for side in (0, 1)))

    @classmethod
    def none(cls, base: str) -> Changes:
        empty = {name: pl.DataFrame(schema=schema) for name, schema in SCHEMAS_BY_ID.items()}
        return cls(base, empty, empty)

    @classmethod
    def between(cls, old: Tables, new: Tables) -> Changes:
        """By comparing whole tables."""
        gone, come = {}, {}
        for name in SCHEMAS:
            before, after = (_hashes(vars(tables), name, _SEEDS[0]) for tables in (old, new))
            gone[name] = _by_id(old, name, ~before.is_in(after.implode()))
            come[name] = _by_id(new, name, ~after.is_in(before.implode()))
        return cls(old.revision, gone, come)

    @cached_property
    def revision(self) -> str:
        """The revision that they lead to."""
        held = int(self.base[:16], 16), int(self.base[16:], 16)
        terms = zip(held, _sums(self.gone), _sums(self.new), strict=True)
        return _spelled([base - gone + new for base, gone, new in terms])

    def then(self, later: Changes) -> Changes:
        """These and the `later` ones as one."""
        gone = {name: pl.concat([self.gone[name], later.gone[name]]) for name in SCHEMAS}
        new = {name: pl.concat([self.new[name], later.new[name]]) for name in SCHEMAS}
        return Changes.of(self.base, gone, new)


def revision_of(tables: Frames) -> str:
    """The sum of a hash of each row, so it is the same however the graph was reached."""
    return _spelled(_sums(tables))


def _spelled(sums: list[int]) -> str:
    return "".join(f"{total % _MODULUS:016x}" for total in sums)


def _sums(frames: Frames) -> list[int]:
    return [
        sum(int(_hashes(frames, name, seed).to_numpy().sum()) for name in SCHEMAS)
        for seed in _SEEDS
    ]


def _hashes(frames: Frames, name: str, seed: int) -> pl.Series:
    """One for each row. It is the same whether an edge's ends are ids or row numbers."""
    rows = frames[name].with_columns(pl.col(pl.List(pl.String)).list.join("\n"))
    for end, nodes in ENDS.get(name, {}).items():
        if rows[end].dtype == TEXT:
            ends = rows[end].hash(seed)
        else:
            ends = frames[nodes]["id"].hash(seed).gather(rows[end])
        rows = rows.with_columns(ends.alias(end))
    return rows.hash_rows(seed * len(SCHEMAS) + list(SCHEMAS).index(name))


def _by_id(tables: Tables, name: str, chosen: pl.Series) -> pl.DataFrame:
    rows: pl.DataFrame = getattr(tables, name).filter(chosen)
    return rows.with_columns(
        getattr(tables, nodes)["id"].gather(rows[end]).alias(end)
        for end, nodes in ENDS.get(name, {}).items()
    )


def _cancelled(gone: pl.DataFrame, new: pl.DataFrame, name: str) -> list[pl.DataFrame]:
    """Each without as many copies of a row as the other has."""
    schema = pl.Schema(SCHEMAS_BY_ID[name])
    frames = [frame.select(schema.names()).cast(schema) for frame in (gone, new)]
    keys = [
        _hashes({name: frame}, name, _SEEDS[0])
        .to_frame("hash")
        .select(pl.col("hash") + pl.int_range(pl.len(), dtype=pl.UInt64).over("hash"))
        .to_series()
        for frame in frames
    ]
    return [frames[side].filter(~keys[side].is_in(keys[1 - side].implode())) for side in (0, 1)]
