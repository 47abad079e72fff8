"""The first step of the merge: what records say of each paper, as flat tables.

A `paper` is the `columns.label` of its id, so it is the same in a merge of any part of a library.
"""

from dataclasses import dataclass

import polars as pl

from graphrec.catalogue import (
    blocking,
    columns,
    descriptions,
    keywords,
    mentions,
    papers,
    references,
    retractions,
    versions,
    works,
)
from graphrec.catalogue.manifest import Corrections
from graphrec.model.changes import Frames


@dataclass(frozen=True)
class Account:
    details: pl.DataFrame  # a row for each `paper`
    facts: Frames  # each has a column `paper`, and depends on that paper's records alone
    names: pl.DataFrame  # (paper, position, name): the lists of authors
    keywords: pl.DataFrame  # (paper, spelling), for each record that has it
    issued: pl.DataFrame  # for papers


def account(records: pl.DataFrame, corrections: Corrections, issued: pl.DataFrame) -> Account:
    found = papers.identify(versions.fold(descriptions.rekeyed(records)), corrections, issued)
    labels = found.details.select(columns.label(pl.col("id"))).to_series()
    entries = found.records.with_columns(doi=found.details["doi"].gather(found.records["paper"]))
    entries, keys, details = (
        rows.with_columns(paper=labels.gather(rows["paper"]))
        for rows in (entries, found.keys, found.details)
    )
    stored = records.select(
        "handle", "ids", "source", "sequence", titled=pl.col("title").is_not_null()
    )
    stored = stored.join(entries.select("handle", "paper").unique("handle"), on="handle")
    names, claims = mentions.collect(entries)
    facts = {
        "handles": stored.drop("ids"),
        "ids": ids_of(
            stored, "paper"
        ),  # also those of outdated versions, and those lost to a rival
        "clues": entries.select("paper", "exclusive", *blocking.CLUES),
        "keys": keys,
        "works": works.listed(entries),
        "references": columns.flat(entries, "references", "paper").rename({"references": "key"}),
        "described": references.described(entries),
        "claims": claims,
    }
    details = retractions.with_notices(details)
    return Account(details, facts, names, keywords.uses(entries), found.issued)


def ids_of(records: pl.DataFrame, *kept: str) -> pl.DataFrame:
    """A row for each `key` that a record goes by."""
    others = columns.flat(records, "ids", *kept).rename({"ids": "key"})
    return pl.concat([records.select(*kept, key="handle"), others])
