"""The merged graph as tables: what the catalogue produces and a store mirrors."""

from dataclasses import dataclass

import polars as pl

from graphrec.model.details import PAPER_PROPERTIES, Link

ROW, TEXT, TEXTS = pl.UInt32(), pl.String(), pl.List(pl.String)
COLUMN_TYPES = {str: TEXT, Link: TEXT, int: pl.Int64(), bool: pl.Boolean(), list: TEXTS}
SCHEMAS: dict[str, dict[str, pl.DataType]] = {
    "papers": {name: COLUMN_TYPES[type_] for name, type_ in PAPER_PROPERTIES.items()},
    "authors": {"id": TEXT, "name": TEXT, "aliases": TEXTS},
    "keywords": {"id": TEXT, "name": TEXT},  # the id is the case-folded name
    "cites": {"source": ROW, "target": ROW},
    "wrote": {"paper": ROW, "author": ROW, "position": pl.Int64()},  # positions start at 1
    "has_keyword": {"paper": ROW, "keyword": ROW},
    "coauthored": {"source": ROW, "target": ROW, "papers": pl.Int64(), "last_year": pl.Int64()},
}
ENDS = {  # of each edge table: the node table that each of its first two columns refers to
    "cites": {"source": "papers", "target": "papers"},
    "wrote": {"paper": "papers", "author": "authors"},
    "has_keyword": {"paper": "papers", "keyword": "keywords"},
    "coauthored": {"source": "authors", "target": "authors"},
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
