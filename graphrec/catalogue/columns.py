"""Whole-column operations that the steps of the merge share."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import polars as pl
import pyarrow.compute as pc
import xxhash
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

ROW = pl.UInt32()

# Namespaces whose ids mean the same in every file, best first.
REGISTRIES = ("doi", "orcid", "arxiv", "pmid", "openalex", "s2", "dblp", "acl", "wos", "scopus")
DERIVED = "paper"  # the namespace of ids made from a record's content

_GREEK = "αβγδεζηθικλμνξπρστφχψω"
# Signs that one source prints and another spells out.
_SPELLED = {letter: unicodedata.name(letter).split()[-1].lower() for letter in _GREEK} | {
    "λ": "lambda", "ς": "sigma", "ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d",
    "\N{LATIN SMALL LETTER DOTLESS I}": "i", "&": "and",
}  # fmt: skip


def namespace(key: pl.Expr) -> pl.Expr:
    """`graphrec.model.ids.namespace`, for a column."""
    prefix = key.str.extract(r"^([A-Za-z][\w-]*):").fill_null("")
    return pl.when(is_doi(key)).then(pl.lit("doi")).otherwise(prefix)


def is_doi(key: pl.Expr) -> pl.Expr:
    return key.str.starts_with("10.") & key.str.contains("/", literal=True)


def registry_rank(space: pl.Expr) -> pl.Expr:
    """How good an id of this namespace is to show; lower is better."""
    ranks = {name: rank for rank, name in enumerate(REGISTRIES, 1)} | {DERIVED: 99}
    return space.replace_strict(ranks, default=50, return_dtype=pl.Int32)


def folded(text: pl.Expr) -> pl.Expr:
    """Only the letters and digits, without case or accents; null if there are none."""
    key = text.str.normalize("NFKD").str.to_lowercase().str.replace_many(_SPELLED)
    key = key.str.replace_all(r"[^\p{L}\p{N}]+", "")
    return pl.when(key != "").then(key)


def stable_hash(text: str) -> str:
    """A hash that no upgrade changes, for ids."""
    return xxhash.xxh3_64_hexdigest(text.encode())


def clue(*parts: str) -> pl.Expr:
    """A hash of these columns and their names, to join on; null if any of them is."""
    seed = int(stable_hash(" ".join(parts))[:8], 16)
    return pl.when(pl.all_horizontal(pl.col(parts).is_not_null())).then(pl.struct(parts).hash(seed))


def label(id_: pl.Expr) -> pl.Expr:
    """The number that stands for a paper's id while merging."""
    return id_.hash()


def placed(
    frame: pl.DataFrame, nodes: pl.DataFrame, *names: str, by: str = "paper"
) -> pl.DataFrame:
    """With row numbers of `nodes` in place of the values that they have in `by`; else null."""
    known = nodes[by].to_arrow()

    def rows(values: pl.Series) -> pl.Series:  # Arrow looks up twice as fast as Polars
        return pl.Series(values.name, pc.index_in(values.to_arrow(), known), dtype=ROW)

    return frame.with_columns(rows(frame[name]) for name in names)


def among(**wanted: pl.Series) -> pl.Expr:
    """Whether any of these columns has one of the values that are wanted of it."""
    tests = (pl.col(name).is_in(values.implode()) for name, values in wanted.items())
    return pl.any_horizontal(tests).fill_null(False)


def without(rows: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """The `rows` that are not among the `others`, in the columns that those have."""
    if others.is_empty():
        return rows
    ours, theirs = (frame.select(others.columns).hash_rows() for frame in (rows, others))
    return rows.filter(~ours.is_in(theirs.implode()))


def differing(one: pl.DataFrame, other: pl.DataFrame) -> list[pl.DataFrame]:
    """Each without the rows of the other."""
    return [without(one, other), without(other, one)]


def mapped(values: pl.Series, function: Callable[[str], str | None]) -> pl.Series:
    """`function` of each value, called once for each distinct one."""
    distinct = values.drop_nulls().unique()
    results = pl.Series([function(value) for value in distinct.to_list()], dtype=pl.String)
    return values.replace_strict(distinct, results, default=None, return_dtype=pl.String)


def streamed(query: pl.LazyFrame) -> pl.DataFrame:
    """Run a costly step on every core. A join or `unique` then gives its rows in any order."""
    return query.collect(engine="streaming")


def height(query: pl.LazyFrame) -> int:
    return int(query.select(pl.len()).collect().item())


def flat(frame: pl.DataFrame, column: str, *kept: str | pl.Expr) -> pl.DataFrame:
    """A row for each item of a list column, beside the `kept` columns."""
    return frame.select(*kept, column).drop_nulls(column).explode(column).drop_nulls(column)


def links(frame: pl.DataFrame, node: str, *shared: str) -> pl.DataFrame:
    """Pairs (a, b) that connect all the nodes that have equal values in `shared`."""
    ends = frame.select(a=pl.col(node), b=pl.col(node).min().over(shared))
    return ends.filter(pl.col("a") != pl.col("b"))


def joined_in_turn(offered: Iterable[tuple[Any, ...]], accept: Callable[..., bool]) -> pl.DataFrame:
    """The pairs (a, b) that join groups of nodes, if each offer (a, b, *more) is taken in turn.

    `accept(smaller, larger, *more)` decides on the two groups. The result keeps `larger[0]` first.
    """
    groups: dict[int, list[int]] = {}
    joined = []
    for a, b, *more in offered:
        smaller, larger = sorted((groups.setdefault(a, [a]), groups.setdefault(b, [b])), key=len)
        if smaller is not larger and accept(smaller, larger, *more):
            larger += smaller
            groups.update(dict.fromkeys(smaller, larger))
            joined.append((a, b))
    return pl.DataFrame(joined, schema=dict.fromkeys("ab", ROW), orient="row")


def components(count: int, *linked: pl.DataFrame) -> pl.Series:
    """For each of `count` nodes, the number of its group when the `linked` pairs are joined."""
    ends = np.concatenate([frame.to_numpy().astype(np.int32) for frame in linked])
    graph = coo_array((np.ones(len(ends), bool), (ends[:, 0], ends[:, 1])), shape=(count, count))
    return pl.Series(connected_components(graph, directed=False)[1], dtype=ROW)


def edges(frame: pl.DataFrame, first: str, second: str) -> pl.DataFrame:
    """The distinct pairs of two columns of row numbers, sorted."""
    packed = frame[first].to_numpy().astype(np.uint64) << 32 | frame[second].to_numpy()
    packed.sort()
    packed = np.concatenate([packed[:1], packed[1:][packed[1:] != packed[:-1]]])
    return pl.DataFrame({first: (packed >> 32).astype(np.uint32), second: packed.astype(np.uint32)})


def with_aliases(nodes: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Add to `nodes` the keys in `known` (key, node), other than each node's own id."""
    others = known.filter(known["key"] != nodes["id"].gather(known["node"]))
    lists = others.unique().sort("node", "key").group_by("node").agg(aliases="key")
    joined = nodes.with_row_index("node").join(lists, on="node", how="left", maintain_order="left")
    return joined.drop("node").with_columns(pl.col("aliases").fill_null([]))
