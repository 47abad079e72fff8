"""Joining mentions that share no id, by their names and what else they have in common."""

import polars as pl

from graphrec.catalogue import columns


def join(
    named: pl.DataFrame, keys: pl.DataFrame, papers: pl.DataFrame, cites: pl.DataFrame
) -> pl.Series:
    """For each person so far, the number of the person they turn out to be."""
    unknown = named.join(keys, on="person", how="anti")
    return columns.components(keys.height + named.height, columns.links(unknown, "person", "name"))
