"""Which records that share no id are worth showing to the matcher."""

from itertools import permutations

import numpy as np
import polars as pl
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from graphrec.catalogue import columns, places
from graphrec.catalogue.descriptions import LOOSE_SPACES

NEIGHBOURS = 12  # among many records with one clue, each is compared with so many others
_TITLE_END = 16  # letters
_SLIPS = 6  # letters added or dropped: no pair with more differs only by slips
# The last word before a comma or the end, but for initials.
_FAMILY = r"(\p{L}{2,})(?:\s+(?:\p{Lu}\.?-?){1,3})*\s*(?:,|$)"
_KEYS = "title_key", "title_key_b"
_BLOCKS = {
    "same_start": ("family", "start"),
    "same_end": ("family", "end"),
    "same_place": ("family", "volume", "page"),
    "same_start_and_place": ("start", "volume", "page"),
}
CLUES = ["same_title", *_BLOCKS]  # hashes, one of which a record shares with any twin that it has


def with_clues(records: pl.DataFrame) -> pl.DataFrame:
    """Add the `CLUES`, each null where a part of it is unknown, and `exclusive`.

    Two records with one `exclusive` value are one paper only by an id: two ids of one namespace are
    two papers, but for a `preprint` and its published version.
    """
    name = pl.col("authors").list.first().struct["name"]
    own = pl.when(pl.col("id").is_not_null()).then("space")
    registry = columns.namespace(pl.when(own.is_null()).then("handle"))
    with_doi = pl.col("ids").list.eval(columns.is_doi(pl.element())).list.any()
    parts = records.lazy().select(
        "title_key",
        "preprint",
        register=pl.coalesce(
            own,
            pl.when(~registry.is_in(["", *LOOSE_SPACES])).then(pl.lit(":") + registry),
            pl.when(with_doi).then(pl.lit(":doi")),
        ),
        family=columns.folded(name.str.extract(_FAMILY)),
        start=pl.col("title_key").str.head(_TITLE_END),
        end=pl.col("title_key").str.tail(_TITLE_END),
        volume=places.volume(),
        page=places.first_page(),
    )
    blocks = _BLOCKS | {"same_title": ("title_key",), "exclusive": ("register", "preprint")}
    hashes = parts.select(**{name: columns.clue(*block) for name, block in blocks.items()})
    return records.hstack(columns.streamed(hashes))


def mixed() -> pl.Expr:
    """Whether any two of a group of records could be one paper without sharing an id."""
    return pl.col("exclusive").has_nulls() | (pl.col("exclusive").n_unique() > 1)


def near_pairs(records: pl.DataFrame) -> pl.DataFrame:
    """Pairs (a, b) of the `row`s of records with different titles that may be one paper."""
    found = [pl.DataFrame(schema=dict.fromkeys("ab", columns.ROW))]
    if not records.select(mixed()).item():
        return found[0]
    compared = "row handle format title_key pages volume preprint exclusive".split()  # noqa: SIM905
    rows = records.select(*compared, *_BLOCKS).drop_nulls("title_key")
    shared = {clue: pl.col(clue).is_duplicated() for clue in _BLOCKS}
    rows = rows.with_columns(pl.when(twice).then(clue) for clue, twice in shared.items())
    rows = rows.filter(pl.any_horizontal(pl.col(*shared).is_not_null()))
    rows = rows.sort("title_key", "handle", "format").with_columns(
        places.volume(), places.first_page(), places.last_page()
    )
    for clue, parts in _BLOCKS.items():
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
