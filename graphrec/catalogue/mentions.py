"""Mentions: the places in papers' author lists, and the ids that sources give for them."""

from collections.abc import Sequence

import polars as pl

from graphrec.catalogue import columns, people
from graphrec.catalogue.manifest import AuthorSplit
from graphrec.model.records import MAX_COAUTHORS

# Merits of a person's ids, beside `columns.registry_rank`; the lowest is the public id.
OWN, SPLIT, DERIVED, LOST = 0, 60, 100, 101
SPLIT_SPACE = "(split)"


def collect(records: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Mentions as (paper, position, name), and their ids as (paper, position, key, space, merit).

    A paper's list is that of its best record with the most authors. Its other records add their
    ids and fuller names for the same people.
    """
    lists = records.drop_nulls("authors").select("paper", "rank", "authors", "space")
    size = pl.col("authors").list.len().cast(pl.Int32)
    lists = lists.sort("paper", -size, "rank").with_columns(
        main=pl.col("paper").is_first_distinct(), position=pl.int_ranges(1, size + 1)
    )
    rows = lists.explode("authors", "position").unnest("authors")
    rows = rows.filter(pl.any_horizontal(pl.col("name", "id", "ids").is_not_null()))
    named = rows.filter("main").with_row_index("mention")
    others = rows.filter(~pl.col("main"))
    claims = _claims(named)
    if others.height:
        rivals = named.filter(pl.col("paper").is_in(others["paper"].implode()))
        places = _numbered(rivals, "paper").select("paper", "block", "nth", "mention")
        others = _numbered(others, "paper", "rank").join(places, on=["paper", "block", "nth"])
        claims = pl.concat([claims, _added(claims, _claims(others))])
        named = _fuller(named, others)
    places = named["paper", "position"][claims["mention"]]
    return named["paper", "position", "name"], places.hstack(claims.drop("mention", "rank"))


def _numbered(rows: pl.DataFrame, *lists: str) -> pl.DataFrame:
    """Tell the authors of a list apart by family name and initial, then by order."""
    rows = rows.with_columns(block=_blocks(rows["name"]))
    return rows.with_columns(nth=pl.int_range(pl.len()).over(*lists, "block"))


def _blocks(names: pl.Series) -> pl.Series:
    return columns.mapped(names, lambda name: people.parse(name).block)


def _claims(rows: pl.DataFrame) -> pl.DataFrame:
    own = pl.lit("(own)") + pl.col("space")
    first = rows.select("mention", "rank", key="id", own=own).drop_nulls("key")
    more = columns.flat(rows, "ids", "mention", "rank").rename({"ids": "key"})
    claims = pl.concat([first, more], how="diagonal")
    spaces = claims.select(pl.col("key").unique()).with_columns(
        space=columns.namespace(pl.col("key"))
    )
    spaces = spaces.with_columns(merit=columns.registry_rank(pl.col("space")))
    claims = claims.join(spaces, on="key", maintain_order="left")
    is_own = pl.col("own").is_not_null() & ~pl.col("space").str.starts_with("local-")
    return claims.select(
        "mention",
        "rank",
        "key",
        space=pl.when(is_own & (pl.col("space") != "orcid")).then("own").otherwise("space"),
        merit=pl.when(is_own).then(OWN).otherwise("merit"),
    )


def _added(claims: pl.DataFrame, offered: pl.DataFrame) -> pl.DataFrame:
    """The offered ids in namespaces where a mention has none yet, from the best record."""
    offered = offered.join(claims, on=["mention", "space"], how="anti")
    return offered.filter(pl.col("rank") == pl.col("rank").min().over("mention", "space"))


def _fuller(named: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """Replace initials by the given name, where another record has it."""
    spelled_out = pl.col("name").str.count_matches(r"\p{L}\p{Ll}+") >= 2
    better = others.filter(spelled_out).sort("rank").unique("mention", keep="first")
    named = named.join(
        better.select("mention", better="name"), on="mention", how="left", maintain_order="left"
    )
    return named.with_columns(
        name=pl.when(spelled_out).then("name").otherwise(pl.coalesce("better", "name"))
    )


def find(wanted: pl.DataFrame, named: pl.DataFrame) -> pl.DataFrame:
    """For each row of `wanted`, the mention on its `paper` whose name is nearest to `was`."""
    wanted = wanted.with_row_index("wanted").with_columns(block=_blocks(wanted["was"]))
    named = named.drop_nulls("name").filter(pl.col("paper").is_in(wanted["paper"].implode()))
    named = named.filter(pl.struct("paper", "name").is_first_distinct())
    named = named.with_columns(block=_blocks(named["name"]))
    # In a huge list, only names with the same family name and initial are compared.
    small = pl.len().over("paper") <= MAX_COAUTHORS
    pairs = pl.concat(
        [
            wanted.join(named.filter(small).drop("block"), on="paper"),
            wanted.join(named.filter(~small), on=["paper", "block"]),
        ]
    )
    nearness = [people.nearness(*pair) for pair in pairs["was", "name"].iter_rows()]
    pairs = pairs.with_columns(nearness=pl.Series(nearness, dtype=pl.Float64))
    pairs = pairs.filter(pl.col("nearness") > 0).sort(-pl.col("nearness"), "position")
    return pairs.unique("wanted", keep="first")


def apply_splits(
    named: pl.DataFrame,
    claims: pl.DataFrame,
    paper_keys: pl.DataFrame,
    splits: Sequence[AuthorSplit],
) -> pl.DataFrame:
    """Give each mention that a user split off the namesake's id in place of its own."""
    pins = [(*place, split.new_id, True) for split in splits for place in split.moved]
    pins += [(*split.kept, split.author, False) for split in splits]
    if not pins:
        return claims
    wanted = pl.DataFrame(pins, schema=["key", "was", "id", "moved"], orient="row")
    found = find(wanted.join(paper_keys.unique("key"), on="key", maintain_order="left"), named)
    moved = found.filter("moved").sort("wanted").unique("mention", keep="last")
    claims = claims.join(moved, on="mention", how="anti")
    merit = pl.lit(SPLIT, pl.Int32)
    claims = pl.concat(
        [claims, moved.select("mention", key="id", space=pl.lit(SPLIT_SPACE), merit=merit)]
    )
    # An id that was made from one of the moved papers stays with the person who had it.
    kept = found.filter(~pl.col("moved")).join(claims, on="mention", how="anti")
    kept = kept.join(claims, left_on="id", right_on="key", how="anti")
    return pl.concat(
        [claims, kept.select("mention", key="id", space=pl.lit("(kept)"), merit=merit)]
    )


def join_by_id(count: int, claims: pl.DataFrame) -> tuple[pl.Series, pl.DataFrame]:
    """A number for each mention's person, and (key, space, merit, person) for each id.

    Ids that stand on one mention are one person's, unless that would join two ORCIDs, or two
    own-format ids that share no ORCID.
    """
    keys = (
        claims.group_by("key")
        .agg(pl.col("space", "merit").min())
        .sort("key")
        .with_row_index("node")
    )
    claims = claims.select("mention", "key").join(keys, on="key")
    several = claims["mention"].is_duplicated()
    ordered = claims.filter(several).sort(pl.col("space") != "orcid", "merit", "node")
    ordered = ordered.with_columns(lead=pl.col("node").first().over("mention"))
    pairs = ordered.filter(pl.col("lead") != pl.col("node")).group_by("lead", "node").len()
    group = columns.components(keys.height, pairs["lead", "node"])

    strict = keys.with_columns(group=group).filter(
        (pl.col("space") == "orcid") | pl.col("space").str.starts_with("(own)")
    )
    torn = (
        strict.filter(pl.struct("group", "space").is_duplicated())["group"]
        if pairs.height
        else group.clear()
    )
    in_doubt = group.gather(pairs["lead"]).is_in(torn.implode())
    settled = _settle(pairs.filter(in_doubt), strict.filter(pl.col("group").is_in(torn.implode())))
    group = columns.components(keys.height, pairs.filter(~in_doubt)["lead", "node"], settled)

    leads = pl.concat(
        [claims.filter(~several)["mention", "node"], ordered.select("mention", node="lead")]
    )
    person = pl.int_range(keys.height, keys.height + count, dtype=columns.ROW, eager=True)
    person.scatter(leads["mention"], group.gather(leads["node"]))
    return person, keys.with_columns(person=group).drop("node")


def _settle(pairs: pl.DataFrame, strict: pl.DataFrame) -> pl.DataFrame:
    """The pairs that can be joined, trusting the most frequent first."""
    space_of = dict(strict["node", "space"].iter_rows())

    def accept(one: list[int], other: list[int], lead: int) -> bool:
        clashes = set(map(space_of.get, one)) & set(map(space_of.get, other)) - {None}
        return not clashes or ("orcid" not in clashes and space_of.get(lead) == "orcid")

    ordered = pairs.sort(-pl.col("len").cast(pl.Int64), "lead", "node")
    return columns.joined_in_turn(ordered.select("lead", "node", by="lead").iter_rows(), accept)
