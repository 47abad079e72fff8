"""Which records with different titles are worth showing to the matcher."""

from itertools import permutations

import numpy as np
import polars as pl
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from graphrec.catalogue import columns, places

NEIGHBOURS = 12  # among many records with one clue, each is compared with so many others
_TITLE_END = 10  # letters
_SLIPS = 6  # letters added or dropped: no pair with more differs only by slips
# The last word before a comma or the end, but for initials.
_FAMILY = r"(\p{L}{2,})(?:\s+(?:\p{Lu}\.?-?){1,3})*\s*(?:,|$)"
_KEYS = "title_key", "title_key_b"
_BLOCKS = (
    ("family", "start"),
    ("family", "end"),
    ("family", "volume", "page"),
    ("start", "volume", "page"),
)


def clues(records: pl.DataFrame) -> pl.DataFrame:
    """A column of hashes for each way to find a record's twins; null where a part is unknown."""
    name = pl.col("authors").list.first().struct["name"]
    parts = records.lazy().select(
        family=columns.folded(name.str.extract(_FAMILY)),
        start=pl.col("title_key").str.head(_TITLE_END),
        end=pl.col("title_key").str.tail(_TITLE_END),
        volume=places.volume(),
        page=places.first_page(),
    )
    return columns.streamed(
        parts.select(columns.clue(*block).alias("+".join(block)) for block in _BLOCKS)
    )


def near_pairs(records: pl.DataFrame, exclusive: pl.Series) -> pl.DataFrame:
    """Pairs (a, b) of rows that may be one paper. Rows with one `exclusive` value are not."""
    found = [pl.DataFrame(schema=dict.fromkeys("ab", columns.ROW))]
    if not exclusive.has_nulls() and exclusive.n_unique() < 2:
        return found[0]
    found_by = clues(records)
    rows = records.select("row", "handle", "format", "title_key", "pages", "volume", "preprint")
    rows = rows.hstack([*found_by, exclusive.alias("exclusive")]).drop_nulls("title_key")
    shared = {
        clue: pl.col(clue).is_duplicated() & pl.col(clue).is_not_null() for clue in found_by.columns
    }
    rows = rows.with_columns(pl.when(twice).then(clue) for clue, twice in shared.items())
    rows = rows.filter(pl.any_horizontal(pl.col(*shared).is_not_null()))
    rows = rows.sort("title_key", "handle", "format").with_columns(
        places.volume(), places.first_page(), places.last_page()
    )
    for clue, parts in zip(shared, _BLOCKS, strict=True):
        block = rows.drop_nulls(clue).sort(clue, maintain_order=True)
        keys = block[clue].to_numpy()
        starts = [np.flatnonzero(keys[:-n] == keys[n:]) for n in range(1, NEIGHBOURS + 1)]
        ends = [start + n for n, start in enumerate(starts, 1)]
        pairs = _possible(block, np.concatenate(starts), np.concatenate(ends))
        found.append(pairs.filter(_near(pairs, "family" in parts)).select(a="row", b="row_b"))
    return pl.concat(found).unique()


def _possible(rows: pl.DataFrame, one: np.ndarray, other: np.ndarray) -> pl.DataFrame:
    """Of these pairs of `rows`, those with two titles that no id or volume keeps apart."""

    def paired(*names: str) -> pl.DataFrame:
        some = rows.select(names)
        return some[one].hstack(some[other].select(pl.all().name.suffix("_b")))

    other_volume = (pl.col("volume") != pl.col("volume_b")).fill_null(False)
    printed = ~(pl.col("preprint") | pl.col("preprint_b"))
    possible = ~_same("exclusive") & ~(other_volume & printed)
    kept = paired("exclusive", "volume", "preprint").select(possible).to_series().to_numpy()
    one, other = one[kept], other[kept]
    return paired("row", "title_key", "page", "last_page").filter(~_same("title_key"))


def _near(pairs: pl.DataFrame, by_one_author: bool) -> pl.Expr:
    """Whether they have nearly one title, or one place and an author or main title."""
    keys = (pairs[name].to_list() for name in _KEYS)
    alike = cpdist(*keys, scorer=Indel.distance, score_cutoff=_SLIPS) <= _SLIPS
    longer = (pl.col(one).str.starts_with(pl.col(other)) for one, other in permutations(_KEYS))
    in_place = _same("page") | _same("last_page") if by_one_author else pl.any_horizontal(longer)
    return pl.lit(pl.Series(alike, dtype=pl.Boolean)) | in_place


def _same(column: str) -> pl.Expr:
    return (pl.col(column) == pl.col(f"{column}_b")).fill_null(False)
