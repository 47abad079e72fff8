"""From reference lists to citations. What no record describes becomes a stub."""

from dataclasses import dataclass

import polars as pl

from graphrec.catalogue import columns, notes, works
from graphrec.catalogue.manifest import Corrections
from graphrec.model.changes import Frames

_TOLD = {  # the property of a stub that keeps each part of a reference string
    "cited_author": "author",
    "cited_title": "title",
    "year": "year",
    "venue": "venue",
    "volume": "volume",
    "pages": "page",
}


@dataclass(frozen=True)
class Citations:
    pairs: pl.DataFrame  # (source, target), with repeats and loops
    stubs: pl.DataFrame  # (paper, id, *_TOLD)
    aliases: pl.DataFrame  # (key, paper)


def described(records: pl.DataFrame) -> pl.DataFrame:
    """What the references of `records` say of each work. Its `key` is its id, or made of that."""
    keyed = {"title_key": columns.folded(pl.col("title")), "family": pl.lit(None, pl.String)}
    strings = columns.flat(records, "cited", "paper").unnest("cited")
    strings = works.with_clues(strings.with_columns(**keyed))
    loose = pl.concat_str(
        "family", "year", columns.folded(pl.col("venue")), "volume", "page",
        separator="|", ignore_nulls=True,
    )  # fmt: skip
    vague = pl.col("venue").is_null() | (pl.col("family").is_null() & pl.col("page").is_null())
    clue = pl.coalesce(
        "by_title",
        "by_place",
        pl.when(pl.col("title_key").str.len_chars() > works.SHORT_TITLE).then("title_key"),
        pl.when(~vague).then(loose),
    )
    clues = strings.select(clue).to_series()
    keys = columns.mapped(clues, lambda text: f"cited:{columns.stable_hash(text)}")
    strings = strings.with_columns(key=keys, by_id=False).drop_nulls("key").drop("by_name")
    with_ids = columns.flat(records, "described", "paper").unnest("described").unnest("work")
    with_ids = with_ids.rename({"id": "key"}).with_columns(**keyed, by_id=True)
    return works.with_place(notes.rekeyed(pl.concat([strings, with_ids], how="diagonal")))


def resolve(facts: Frames, corrections: Corrections) -> Citations:
    """Lead the `references` and `described` works of `facts` to its `keys` and `works`."""
    known = facts["keys"].select("key", "paper")
    strings = _sharing_keys(facts["described"].filter(~pl.col("by_id")))
    with_ids = facts["described"].filter("by_id").join(known, on="key", how="anti")
    found = pl.concat(
        [works.matches(strings, facts["works"]), works.lacking_doi(with_ids, facts["works"])]
    )
    same = {key: group[0] for group in corrections.same_papers for key in group}
    # Stubs that a user merged all lead to the paper that one of them turns out to be.
    merged = found.filter(pl.col("key").is_in(list(same))).sort("key")
    heads = {same[key]: paper for key, paper in merged.iter_rows()}
    followers = [(key, heads[head]) for key, head in same.items() if head in heads]
    found = pl.concat([pl.DataFrame(followers, found.schema, orient="row"), found])
    found = found.unique("key", keep="first").join(known, on="key", how="anti")
    keys = pl.concat(rows.select("key", source="paper") for rows in (facts["references"], strings))
    wanted = columns.streamed(keys.lazy().join(pl.concat([known, found]).lazy(), "key", "left"))

    missing = wanted.filter(pl.col("paper").is_null()).drop("paper")
    stubs = missing.select(pl.col("key").unique())
    stubs = stubs.with_columns(id=pl.col("key").replace(same) if same else "key")
    stubs = stubs.with_columns(paper=columns.label(pl.col("id")))
    told = _told(pl.concat([with_ids, strings]), stubs)
    nodes = stubs.select("paper", "id").unique("paper").join(told, on="paper", how="left")
    stubs = stubs.drop("id")
    pairs = pl.concat([wanted.drop_nulls("paper"), missing.join(stubs, on="key")])
    aliases = pl.concat([found, stubs.filter(pl.col("key").is_in(list(same)))])
    return Citations(pairs.select("source", target="paper"), nodes, aliases)


def _sharing_keys(strings: pl.DataFrame) -> pl.DataFrame:
    """Strings that have only a volume and page take the key of one that has the title too."""
    titled = strings.drop_nulls(["by_title", "by_place"]).sort("by_title")
    titled = titled.unique("by_place", keep="first").select("by_place", shared="key")
    shared = pl.when(pl.col("by_title").is_null()).then("shared")
    strings = strings.join(titled, on="by_place", how="left")
    return strings.with_columns(key=pl.coalesce(shared, "key")).drop("shared")


def _told(described: pl.DataFrame, stubs: pl.DataFrame) -> pl.DataFrame:
    """What reference strings say of each stub: the fullest, and of those the commonest."""
    told = described.select("key", **_TOLD).join(stubs, on="key").group_by("paper", *_TOLD).len()
    filled = pl.sum_horizontal(pl.col(*_TOLD).is_not_null())
    told = told.sort(pl.col("cited_title").is_not_null(), filled, "len", *_TOLD)
    return told.unique("paper", keep="last").drop("len")
