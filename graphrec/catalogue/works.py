"""Which loaded paper a reference means, by its first author, year, title, volume and page."""

import polars as pl

from graphrec.catalogue import columns, people

SHORT_TITLE = 12  # letters; a shorter title needs the exact year


def listed(records: pl.DataFrame) -> pl.DataFrame:
    """What a reference could say of each record, which knows its `paper` and that one's `doi`."""
    author = pl.col("authors").list.first().struct["name"]
    works = records.select(
        "paper", "title_key", "year", "venue", "volume", page="pages", author=author,
        lacks_doi=pl.col("doi").is_null() & pl.col("title").is_not_null(),
    )  # fmt: skip
    return with_place(works.with_columns(family=pl.lit(None, pl.String)))


def with_place(works: pl.DataFrame) -> pl.DataFrame:
    """Add a hash of year, volume and page, which is cheaper than `with_clues`."""
    parts = works.select("year", _number("volume"), _number("page"))
    return works.with_columns(place=parts.select(columns.clue(*parts.columns)).to_series())


def with_clues(works: pl.DataFrame) -> pl.DataFrame:
    """Add the ways to name a work; each is null if a part of it is unknown."""
    unread = works.select(pl.when(pl.col("family").is_null()).then("author")).to_series()
    family = columns.mapped(unread, lambda name: people.parse(name).family)
    works = works.with_columns(
        _number("volume"), _number("page"), pl.col("family").fill_null(family)
    )
    return works.with_columns(
        by_name=pl.concat_str("family", "title_key", separator="|"),
        by_title=pl.concat_str("family", "year", "title_key", separator="|"),
        by_place=pl.concat_str("family", "year", "volume", "page", separator="|"),
    )


def matches(cited: pl.DataFrame, works: pl.DataFrame) -> pl.DataFrame:
    """(key, paper): for each key of `cited`, the one paper that its strongest clue fits."""
    if cited.is_empty():
        return cited.select("key", "paper")
    works = with_clues(_plausible(works, cited))
    cited = with_clues(_plausible(cited, works)).drop("paper")

    def fits(*clues: str, only: pl.Expr | bool = True) -> pl.DataFrame:
        """A clue that fits two papers names neither."""
        named = works.drop_nulls(clues).group_by(clues)
        papers = named.agg(pl.col("paper").unique(), pl.min("year"))
        papers = papers.filter(pl.col("paper").list.len() == 1).explode("paper")
        found = cited.join(papers, on=clues).filter(only).select("key", "paper")
        return found.unique().filter(pl.col("key").is_unique())

    near = (pl.col("year") - pl.col("year_right")).abs().fill_null(0) <= 1
    long = pl.col("title_key").str.len_chars() > SHORT_TITLE
    attempts = [
        fits("by_title", "by_place"),
        fits("by_title"),
        fits("by_place"),
        fits("by_name", only=near & long),
    ]
    return pl.concat(attempts).unique("key", keep="first")


def lacking_doi(cited: pl.DataFrame, works: pl.DataFrame) -> pl.DataFrame:
    """(key, paper) for each cited DOI whose reference fits, in all it says, a paper without one."""
    lacking = works.filter("lacks_doi")
    cited = cited.filter(columns.is_doi(pl.col("key")) & (lacking.height > 0))
    found = matches(cited, works)
    if found.is_empty():
        return found

    def told(rows: pl.DataFrame, by: str) -> pl.DataFrame:
        venue = pl.col("venue").str.to_lowercase().str.strip_prefix("the ").str.head(1)
        title = pl.col("title_key").str.strip_prefix("the").str.head(SHORT_TITLE)
        some = rows.join(found, on=by, how="semi")
        return some.select(by, _number("volume"), _number("page"), venue, title)

    def agree(name: str) -> pl.Expr:
        return (pl.col(name) == pl.col(f"{name}_right")).fill_null(True)

    pairs = found.join(told(cited, "key"), on="key").join(told(lacking, "paper"), on="paper")
    # Venues are abbreviated at will, so they count only where no title does.
    venue = agree("venue") | pl.col("title_key").is_not_null()
    pairs = pairs.filter(venue, *map(agree, ["volume", "page", "title_key"]))
    return pairs.select("key", "paper").unique()


def _plausible(works: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """The `works` that have the title or the place of one of the `others`."""
    return works.filter(columns.among(title_key=others["title_key"], place=others["place"]))


def _number(column: str) -> pl.Expr:
    return pl.col(column).str.extract(r"0*(\d+)")
