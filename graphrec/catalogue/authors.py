"""Which names on papers are one person, what that person is called, and which ids lead there."""

from dataclasses import dataclass

import polars as pl

from graphrec.catalogue import columns, mentions, namesakes
from graphrec.catalogue.manifest import Corrections
from graphrec.catalogue.name_evidence import Context
from graphrec.model import names
from graphrec.model.changes import Frames

_COMMON = 0.2  # of the uses of a person's commonest spelling; rarer ones may be slips


@dataclass(frozen=True)
class Authors:
    authors: pl.DataFrame
    # (paper, position, name, year, author), as rows, in order; a `repeat` names its author again
    mentions: pl.DataFrame
    claimed: (
        pl.DataFrame
    )  # (author, key): the ids that lead to each row, or that a mention gives it
    spaces: pl.Series  # the namespaces in which everyone has an id
    issued: pl.DataFrame

    def by_id(self, papers: pl.DataFrame) -> Frames:
        """For the ledger: with ids and the labels of `papers` in place of row numbers."""
        author = pl.lit(self.authors["id"]).gather(pl.col("author")).alias("author")
        paper = pl.lit(papers["paper"]).gather(pl.col("paper")).alias("paper")
        return {
            "authors": self.authors,
            "mentions": self.mentions.with_columns(author, paper),
            "author_keys": self.claimed.with_columns(author),
        }


def identify(
    listed: pl.DataFrame,
    facts: Frames,
    context: Context,
    corrections: Corrections,
    issued: pl.DataFrame,
) -> Authors:
    """The people whom the `listed` names mean, with the `claims` and papers' `keys` of `facts`."""
    papers, place = context.papers, ["paper", "position"]
    paper_keys = pl.concat([facts["keys"]["key", "paper"], papers.select(key="id", paper="paper")])
    paper_keys = columns.placed(paper_keys, papers, "paper")
    named = listed.with_columns(label="paper")
    named = columns.placed(named, papers, "paper").sort(place).with_row_index("mention")
    numbers = named.select("mention", "position", paper="label")
    named = named.drop("label")
    claims = given = (
        facts["claims"].join(numbers, on=place).select("mention", "key", "space", "merit")
    )
    claims = mentions.apply_splits(named, claims, paper_keys, corrections.different_authors)
    person, keys = mentions.join_by_id(named.height, claims)
    named = named.with_columns(person=person)
    joined, spaces = namesakes.join(named, keys, context)
    named = named.with_columns(person=joined.gather(named["person"]))
    keys = keys.with_columns(person=joined.gather(keys["person"]))

    keys = pl.concat([keys.select("key", "person", "merit"), _derived_ids(named, keys, papers)])
    earlier = issued.drop_nulls("name")
    keys = pl.concat([keys, _lost_ids(earlier, keys, named, paper_keys)])
    dormant = earlier.join(keys, left_on="id", right_on="key", how="anti").unique()
    ever_public = pl.concat([_public(keys)["id"], earlier["id"]])
    issued = pl.concat([dormant, ties(ever_public, keys, named, papers)])

    merged = columns.components(joined.len(), _told_links(keys, corrections))
    keys = keys.with_columns(person=merged.gather(keys["person"]))
    named = named.with_columns(person=merged.gather(named["person"]))

    nodes = _public(keys).join(_shown_names(named), on="person", how="left").sort("id")
    row_of = pl.zeros(joined.len(), columns.ROW, eager=True)
    row_of.scatter(nodes["person"], pl.int_range(nodes.height, dtype=columns.ROW, eager=True))
    nodes = nodes.select("id", name=pl.coalesce("name", "id"))
    keys = keys.select("key", node=row_of.gather(keys["person"]))
    author = row_of.gather(named["person"])
    given = given.select("key", node=author.gather(given["mention"]))
    given = given.filter(given["key"] != nodes["id"].gather(given["node"]))  # which `keys` has
    wrote = named.select(*place, "name", year=papers["year"].gather(named["paper"]), author=author)
    pair = pl.col("paper").cast(pl.UInt64) * (1 << 32) + pl.col("author")
    wrote = wrote.with_columns(pair=pair).sort("pair", maintain_order=True)
    wrote = wrote.with_columns(repeat=pl.col("pair").diff().eq_missing(0)).drop("pair")
    claimed = pl.concat([keys, given]).unique().rename({"node": "author"})
    return Authors(columns.with_aliases(nodes, keys), wrote, claimed, spaces, issued)


def new_id(name: str, seed: str) -> str:
    """An id for a person who came without one, such as "ada-example-3f2a1c9b"."""
    return "-".join([*names.words(names.display(name))[:6], columns.stable_hash(seed)[:8]])


def _told_links(keys: pl.DataFrame, corrections: Corrections) -> pl.DataFrame:
    """A user's merges. An id that left with split-off papers does not pull them back."""
    told = [(n, key) for n, group in enumerate(corrections.same_authors) for key in group]
    groups = pl.DataFrame(told, schema={"group": pl.Int64, "key": pl.String}, orient="row")
    namesakes_ids = [split.new_id for split in corrections.different_authors]
    split_off = keys.filter(pl.col("key").is_in(namesakes_ids))["person"].implode()
    left = (pl.col("merit") == mentions.LOST) & pl.col("person").is_in(split_off)
    return columns.links(groups.join(keys, on="key").filter(~left), "person", "group")


def _public(keys: pl.DataFrame) -> pl.DataFrame:
    several = keys["person"].is_duplicated()
    best = keys.filter(several).sort("merit", "key").unique("person", keep="first")
    return pl.concat([keys.filter(~several), best]).select("person", id="key")


def _derived_ids(named: pl.DataFrame, keys: pl.DataFrame, papers: pl.DataFrame) -> pl.DataFrame:
    """Name people without ids after their earliest paper, which new papers seldom displace."""
    unknown = named.join(keys, on="person", how="anti")
    unknown = unknown.hstack(papers["id", "year"][unknown["paper"]])
    first = unknown.sort("year", "paper", "position", nulls_last=True).unique(
        "person", keep="first"
    )
    rows = first["name", "id", "position"].iter_rows()
    made = pl.Series([new_id(name, f"{id_} {place}") for name, id_, place in rows], dtype=pl.String)
    while (taken := made.is_in(keys["key"].implode())).any():  # a split or a file has fixed it
        made = made.zip_with(~taken, made + "-2")
    return first.select(key=made, person="person", merit=pl.lit(mentions.DERIVED, pl.Int32))


def _lost_ids(
    earlier: pl.DataFrame, keys: pl.DataFrame, named: pl.DataFrame, paper_keys: pl.DataFrame
) -> pl.DataFrame:
    """Lead ids that nobody has any more to whoever now stands where their person stood."""
    lost = earlier.join(keys, left_on="id", right_on="key", how="anti")
    lost = lost.select("id", key="paper", was="name").join(paper_keys, on="key")
    found = mentions.find(lost, named).sort("key", "position").unique("id", keep="first")
    return found.select(key="id", person="person", merit=pl.lit(mentions.LOST, pl.Int32))


def ties(
    wanted: pl.Series, keys: pl.DataFrame, named: pl.DataFrame, papers: pl.DataFrame
) -> pl.DataFrame:
    """Tie each of the `wanted` ids to its person's first and last paper."""
    ends = pl.col("person").is_first_distinct() | pl.col("person").is_last_distinct()
    places = named.drop_nulls("name").filter(ends)
    places = places.select("person", "name", paper=papers["id"].gather(places["paper"]))
    tied = keys.filter(pl.col("key").is_in(wanted.implode())).join(places, on="person")
    return tied.select(id="key", paper="paper", name="name")


def _shown_names(named: pl.DataFrame) -> pl.DataFrame:
    """Of a person's common spellings, the one with the most names written out."""
    uses = named.select("person", "name").drop_nulls().group_by("person", "name").len()
    inverted = uses["name"].str.contains(",", literal=True)
    turned = uses.filter(inverted)
    turned = turned.with_columns(name=columns.mapped(turned["name"], names.display))
    uses = pl.concat([uses.filter(~inverted), turned])
    several = uses["person"].is_duplicated()
    name = pl.col("name")
    written_out = name.str.count_matches(r"\p{L}\p{Ll}+").clip(upper_bound=2)
    best = (
        uses.filter(several)
        .group_by("person", "name")
        .agg(pl.col("len").sum())
        .with_columns(common=pl.col("len") >= _COMMON * pl.col("len").max().over("person"))
        .sort("common", written_out, "len", name.str.len_bytes(), "name", descending=True)
        .unique("person", keep="first")
    )
    return pl.concat([uses.filter(~several)["person", "name"], best["person", "name"]])
