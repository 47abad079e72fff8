"""Records that are versions of one another: which replace which, and what each still says."""

import polars as pl

from graphrec.catalogue import matching, titles
from graphrec.catalogue.descriptions import describe
from graphrec.catalogue.schema import FIELDS, FLAGS, LISTS, VALUES

_SLOT = ("source", "handle", "titled")
_MISTITLING = "openalex"  # a few of its records have the right ids and authors, and another's title


def upsert(stored: pl.DataFrame, new: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The stored records that go, and the new ones that are not among them already."""
    touched = stored["handle"].is_in(new["handle"].implode())
    if not touched.any():
        return stored.clear(), new

    def slots(records: pl.DataFrame) -> pl.DataFrame:
        return records.select("source", "handle", titled=pl.col("title").is_not_null())

    def contents(records: pl.DataFrame) -> pl.DataFrame:
        hashes = slots(records).with_columns(content=records.select(*FIELDS, "space").hash_rows())
        return hashes.group_by(_SLOT).agg(pl.col("content").sum())

    def among(records: pl.DataFrame, chosen: pl.DataFrame) -> pl.Series:
        marks = chosen.select(*_SLOT, found=True)
        joined = slots(records).join(marks, on=_SLOT, how="left", maintain_order="left")
        return joined["found"].is_not_null()

    old, arrived = stored.filter(touched), contents(new)
    same = arrived.join(contents(old), on=[*_SLOT, "content"], how="semi")
    # A version that another source has overtaken becomes the newest again.
    versioned = pl.concat(
        [slots(frame.drop_nulls(["id", "title"])) for frame in (old, new)]
    ).unique()
    same = same.join(versioned.filter(pl.col("handle").is_duplicated()), on=_SLOT, how="anti")
    changed = arrived.join(same, on=_SLOT, how="anti")
    return stored.filter(among(stored, changed)), new.filter(among(new, changed))


def fold(records: pl.DataFrame) -> pl.DataFrame:
    """One row for each handle and format, with each field from the newest version that has it.

    Records without an id have no order in time, so their lists add up. So do the lists of
    records without a title, which come from link files.
    """
    # A catalogue of format 1 holds the private tags that came with these.
    personal = pl.col("source").str.contains("^(zotero$|upload:)")
    records = _without_stray_titles(records.with_columns(pl.when(~personal).then("keywords")))
    repeated = records["handle"].is_duplicated()
    if not repeated.any():
        return records
    dated = pl.col("id").is_not_null() & pl.col("title").is_not_null()
    rows = records.filter(repeated).with_columns(age=pl.when(dated).then("sequence"))
    rows = rows.sort("age", pl.col("abstract").str.len_bytes(), *VALUES)

    def newest(name: str) -> pl.Expr:
        return pl.col(name).drop_nulls().last()

    def combined(name: str) -> pl.Expr:
        column, age = pl.col(name), pl.col("age")
        current = age.is_null() | (age == age.filter(column.is_not_null()).max())
        return column.filter(current).explode().drop_nulls()

    rows = rows.with_columns(newest(name).over("handle") for name in [*VALUES, "title_key"])
    added = [name for name in LISTS if name != "authors"]
    groups = ["handle", "format"]
    folded = rows.group_by(groups).agg(
        *map(combined, added),
        *(newest(name) for name in records.columns if name not in [*added, *groups, *FLAGS]),
        pl.col(FLAGS).any(),
    )
    return pl.concat([records.filter(~repeated), folded.select(records.columns)])


def _without_stray_titles(records: pl.DataFrame) -> pl.DataFrame:
    """Blank the text of an OpenAlex record that other sources know under another title."""
    doubted = records["format"] == _MISTITLING
    if doubted.all() or not doubted.any():
        return records
    keys = pl.concat_list("handle", pl.col("ids").fill_null([]))
    claims = records.select("title_key", doubted=doubted, key=keys).with_row_index("row")
    claims = claims.drop_nulls("title_key").explode("key")
    pairs = claims.filter("doubted").join(claims.filter(~pl.col("doubted")), on="key")
    confirmed = (pl.col("title_key") == pl.col("title_key_right")).any().over("row")
    pairs = pairs.filter(~confirmed).unique(["row", "row_right"])
    retitled, unrelated, agreed = set(), set(), set()
    for row, one, other in zip(
        pairs["row"],
        describe(records[pairs["row"]]),
        describe(records[pairs["row_right"]]),
        strict=True,
    ):
        both = one.title, other.title
        if titles.same_but_for_slips(*both) or titles.same_but_for_subtitle(*both):
            agreed.add(row)
        elif matching.same_by_id(one, other) and one.preprint >= other.preprint:
            retitled.add(row)
            if not titles.related(*both):
                unrelated.add(row)
    row = pl.int_range(pl.len())
    return records.with_columns(
        pl.when(~row.is_in(list(retitled - agreed))).then(pl.col("title", "title_key")),
        pl.when(~row.is_in(list(unrelated - agreed))).then(pl.col("abstract", "keywords")),
    )
