"""The merged graph as tables: what the catalogue produces and a store mirrors."""

from dataclasses import dataclass

import polars as pl

_ROW = pl.UInt32()
SCHEMAS: dict[str, dict[str, pl.DataType]] = {
    "papers": {
        "id": pl.String(),
        "stub": pl.Boolean(),  # no title is known
        "title": pl.String(),
        "abstract": pl.String(),
        "year": pl.Int64(),
        "date": pl.String(),
        "venue": pl.String(),
        "volume": pl.String(),
        "pages": pl.String(),
        "kind": pl.String(),
        "doi": pl.String(),
        "url": pl.String(),
        "open_access_url": pl.String(),
        "retracted": pl.Boolean(),
        "aliases": pl.List(pl.String()),  # canonical ids other than `id` itself, sorted
    },
    "authors": {"id": pl.String(), "name": pl.String(), "aliases": pl.List(pl.String())},
    "keywords": {"id": pl.String(), "name": pl.String()},  # the id is the case-folded name
    "cites": {"source": _ROW, "target": _ROW},
    "wrote": {"paper": _ROW, "author": _ROW, "position": pl.Int64()},  # positions start at 1
    "has_keyword": {"paper": _ROW, "keyword": _ROW},
    "coauthored": {"source": _ROW, "target": _ROW, "papers": pl.Int64(), "last_year": pl.Int64()},
}


@dataclass(frozen=True)
class Tables:
    """Node tables are sorted by id, and an unknown value is null.

    Edge tables hold row numbers of the node tables, sorted by their first two columns, without
    repeats or loops. `coauthored` holds each pair once, the smaller row first.
    """

    revision: str  # a checksum of the content: equal graphs have equal revisions
    papers: pl.DataFrame
    authors: pl.DataFrame
    keywords: pl.DataFrame
    cites: pl.DataFrame
    wrote: pl.DataFrame
    has_keyword: pl.DataFrame
    coauthored: pl.DataFrame
