"""Where a record says that its paper is printed. Each is a column, null where unknown."""

import polars as pl

_NO_PAGE = r"(?i)^suppl\.?-"  # as Ovid garbles the pages of a supplement


def volume() -> pl.Expr:
    return pl.col("volume").str.extract(r"([1-9]\d*)")  # "0" and "PP" mean none yet


def first_page() -> pl.Expr:
    pages = pl.col("pages")
    return pl.when(~pages.str.contains(_NO_PAGE)).then(pages.str.extract(r"0*(\d+)")).alias("page")


def last_page() -> pl.Expr:
    """Written out, as 2108 for "2097-108". Null for a single page."""
    first, given = first_page(), pl.col("pages").str.extract(r"\d\pL*\s*[-–—]+\s*\pL*0*(\d+)")
    left_out = first.str.len_bytes().cast(pl.Int32) - given.str.len_bytes().cast(pl.Int32)
    last = first.str.head(left_out.clip(lower_bound=0)) + given
    return pl.when(last != first).then(last).alias("last_page")
