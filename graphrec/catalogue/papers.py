"""Which records are one paper, what that paper is called, and which ids lead to it."""

from dataclasses import dataclass

import polars as pl

from graphrec.catalogue import blocking, columns, grouping, notes
from graphrec.catalogue.descriptions import describe, is_preprint
from graphrec.catalogue.manifest import Corrections
from graphrec.catalogue.schema import FLAGS, VALUES

# What makes a record the fullest. That decides a paper's id, so no new field may be added here.
_FULLNESS = "title abstract year date venue volume pages kind url open_access_url references ids"


@dataclass(frozen=True)
class Papers:
    records: pl.DataFrame  # with their `paper`, and their `rank` in it; 0 is the best
    details: pl.DataFrame  # a row for each `paper`, in order
    keys: pl.DataFrame  # (key, paper): every id and alias once, in canonical form
    issued: pl.DataFrame


def identify(records: pl.DataFrame, corrections: Corrections, issued: pl.DataFrame) -> Papers:
    """`records` has one row for each handle and format."""
    preprint = columns.streamed(records.lazy().select(is_preprint())).to_series()
    records = blocking.with_clues(records.with_row_index("row").with_columns(preprint=preprint))
    claims = pl.concat(
        [
            records.select("row", key="handle", is_handle=True),
            columns.flat(records, "ids", "row").select("row", key="ids", is_handle=False),
        ]
    )
    records = _ranked(records.with_columns(paper=_group(records, claims, corrections)))
    claims = _rated(claims, records)
    keys = _owners(claims, issued)
    details = _details(records).with_columns(
        id=_best(keys.with_columns(key=pl.coalesce("given", "key")))["key"]
    )
    dois = _best(claims.filter(columns.is_doi(pl.col("key")))).select("paper", doi="key")
    details = details.join(dois, on="paper", how="left", maintain_order="left")
    keys = _with_lost(keys.select("key", "paper", "is_handle"), corrections, issued)
    return Papers(records, details, keys.drop("is_handle"), _issued(details, keys, issued))


def _group(records: pl.DataFrame, claims: pl.DataFrame, corrections: Corrections) -> pl.Series:
    """Connect records by their ids, and leave every group that is in doubt to the matcher."""
    by_id = columns.links(claims.filter(pl.col("key").is_duplicated()), "row", "key")
    rows = records.select(
        "row",
        "handle",
        "title_key",
        "exclusive",
        space=pl.when(pl.col("id").is_not_null()).then("space"),
        group=columns.components(records.height, by_id),
    )
    joined = rows.filter(pl.col("group").is_duplicated())
    odd_titles = pl.col("title_key").drop_nulls().n_unique() > 1
    own_ids = pl.col("handle").filter(pl.col("space").is_not_null()).n_unique() > 1
    doubts = joined.group_by("group").agg(doubt=odd_titles | own_ids).filter("doubt")

    titled = rows.drop_nulls("title_key").filter(pl.col("title_key").is_duplicated())
    several = blocking.mixed() & (pl.col("group").n_unique() > 1)
    titles = titled.group_by("title_key").agg(doubt=several)
    namesakes = titled.join(titles.filter("doubt"), on="title_key", how="semi")

    named = [key for group in corrections.same_papers for key in group]
    named += [key for split in corrections.different_papers for side in split for key in side]
    corrected = rows["group"].gather(claims.filter(pl.col("key").is_in(named))["row"])

    near = blocking.near_pairs(records)
    retitled = rows["group"].gather(pl.concat(near.get_columns()))

    doubted = pl.concat([doubts["group"], namesakes["group"], corrected, retitled])
    in_doubt = rows["group"].is_in(doubted.implode())
    doubtful = records.filter(in_doubt).sort("handle", "format")
    near = columns.placed(near, doubtful, "a", "b", by="row")
    settled = grouping.settle(describe(doubtful), near, corrections)
    settled = settled.select(pl.lit(doubtful["row"]).gather(pl.col(end)).alias(end) for end in "ab")
    return columns.components(records.height, by_id.filter(~in_doubt.gather(by_id["a"])), settled)


def _ranked(records: pl.DataFrame) -> pl.DataFrame:
    """The published version speaks first, then the own format, then the fullest record."""
    several = records.filter(pl.col("paper").is_duplicated())
    fields = pl.sum_horizontal(pl.col(_FULLNESS.split()).is_not_null())
    several = several.sort(
        pl.col("title").is_null(),
        "preprint",
        pl.col("space").is_null(),
        pl.col("title") == pl.col("title").str.to_uppercase(),
        notes.noted(),
        -fields.cast(pl.Int32),
        "handle",
        "format",
    )
    ranks = several.select(pl.int_range(pl.len(), dtype=columns.ROW).over("paper")).to_series()
    rank = pl.zeros(records.height, columns.ROW, eager=True).scatter(several["row"], ranks)
    return records.with_columns(rank=rank)


def _details(records: pl.DataFrame) -> pl.DataFrame:
    records = records.select("paper", "rank", *FLAGS, *VALUES)
    several = records["paper"].is_duplicated()
    first = pl.col(VALUES).drop_nulls().first()
    year = pl.col("year").drop_nulls().first().cast(pl.String)
    combined = (
        records.filter(several)
        .sort("rank")
        .with_columns(  # a preprint's date does not go with the journal's year
            date=pl.when(pl.col("date").str.starts_with(year.over("paper")).fill_null(True)).then(
                "date"
            )
        )
        .group_by("paper")
        .agg(pl.col(FLAGS).any(), first)
    )
    return pl.concat([records.filter(~several).drop("rank"), combined]).sort("paper")


def _rated(claims: pl.DataFrame, records: pl.DataFrame) -> pl.DataFrame:
    """Add how good each key would be as its paper's public id; lower `merit` is better."""
    own = pl.when(pl.col("space").is_not_null()).then("id")
    about = records.select("paper", "rank", "handle", given=own)[claims["row"]]
    claims = claims.hstack(about).with_columns(given=pl.when("is_handle").then("given"))
    registry = columns.registry_rank(columns.namespace(pl.col("key")))
    return claims.with_columns(merit=pl.when(pl.col("given").is_null()).then(registry).otherwise(0))


def _owners(claims: pl.DataFrame, issued: pl.DataFrame) -> pl.DataFrame:
    """Give a key that several papers claim to the one whose handle it is, else to its old owner."""
    shared = claims["key"].is_duplicated()
    rivals = claims.filter(shared)
    earlier = issued.filter(
        pl.col("name").is_null(), pl.col("id").is_in(rivals["handle"].implode())
    )
    held = earlier.select(handle="id", key="paper", held=True).unique()
    rivals = rivals.join(held, on=["handle", "key"], how="left")
    order = rivals.sort(~pl.col("is_handle"), pl.col("held").is_null(), "merit", "handle", "rank")
    return pl.concat([claims.filter(~shared), order.drop("held").unique("key", keep="first")])


def _best(claims: pl.DataFrame) -> pl.DataFrame:
    """Each paper's best key, in the order of papers."""
    several = claims["paper"].is_duplicated()
    best = claims.filter(several).sort("merit", "rank", "key").unique("paper", keep="first")
    return pl.concat([claims.filter(~several), best]).sort("paper")


def _with_lost(keys: pl.DataFrame, corrections: Corrections, issued: pl.DataFrame) -> pl.DataFrame:
    """Add ids that no record has any more, and stubs that a user merged into a paper.

    Each leads where the ids that it was grouped with lead now.
    """
    told = [(key, f"{n}") for n, group in enumerate(corrections.same_papers) for key in group]
    corrected = pl.DataFrame(told, schema={"key": pl.String, "group": pl.String}, orient="row")
    earlier = issued.filter(pl.col("name").is_null()).select(key="id", group="paper")
    for groups in (corrected, earlier):
        lost = groups.join(keys, on="key", how="anti")
        if lost.height:
            heirs = groups.join(lost, on="group", how="semi").join(keys, on="key")
            heirs = heirs.sort(~pl.col("is_handle"), "key").unique("group", keep="first")
            lost = (
                lost.join(heirs.drop("key"), on="group").sort("group").unique("key", keep="first")
            )
            keys = pl.concat([keys, lost.select("key", "paper", is_handle=False)])
    return keys


def _issued(details: pl.DataFrame, keys: pl.DataFrame, issued: pl.DataFrame) -> pl.DataFrame:
    """Group each id that is or was public with its paper's handles, as any record may go."""
    earlier = issued.filter(pl.col("name").is_null())
    public = pl.col("key").is_in(pl.concat([earlier["id"], details["id"]]).implode())
    kept = keys.filter(pl.col("paper").is_duplicated()).filter(pl.col("is_handle") | public)
    kept = kept.filter(pl.col("paper").is_duplicated())
    group = details["id"].gather(kept["paper"])
    dormant = earlier.join(keys, left_on="id", right_on="key", how="anti")
    return pl.concat([dormant, kept.select(id="key", paper=group, name=pl.lit(None, pl.String))])
