"""Keywords that differ only in case or spacing are one, under the commonest spelling."""

import polars as pl

from graphrec.catalogue import columns


def uses(records: pl.DataFrame) -> pl.DataFrame:
    """(paper, spelling) for each keyword of each record."""
    return columns.flat(records, "keywords", "paper").rename({"keywords": "spelling"})


def spellings(used: pl.DataFrame) -> pl.DataFrame:
    """(spelling, count, name, id), counting the rows of `used`."""
    counts = used.group_by("spelling").agg(count=pl.len().cast(pl.Int64))
    name = columns.mapped(counts["spelling"], lambda text: " ".join(text.split()) or None)
    return counts.with_columns(name=name, id=columns.mapped(name, str.casefold)).drop_nulls()


def nodes(spelled: pl.DataFrame) -> pl.DataFrame:
    """(id, name), in order."""
    best = spelled.sort("id", "count", "name", descending=[False, True, False])
    return best.filter(pl.col("id").is_first_distinct()).select("id", "name")


def edges(used: pl.DataFrame, spelled: pl.DataFrame) -> pl.DataFrame:
    """(paper, keyword), with the keyword's id, and with repeats."""
    return used.join(spelled.select("spelling", keyword="id"), on="spelling").drop("spelling")
