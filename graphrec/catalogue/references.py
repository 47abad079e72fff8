"""From reference lists to citations. What no record describes becomes a stub."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from graphrec.catalogue import columns, notes, people
from graphrec.catalogue.manifest import Corrections
from graphrec.catalogue.papers import Papers

_SHORT_TITLE = 12  # letters; a shorter title needs the exact year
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
    pairs: pl.DataFrame  # (source, target), with repeats
    stubs: pl.DataFrame  # (paper, id, *_TOLD), numbered after the papers that have records
    aliases: pl.DataFrame  # (key, paper)


def resolve(papers: Papers, corrections: Corrections) -> Citations:
    by_id = columns.flat(papers.records, "references", "paper")
    by_id = by_id.select(source="paper", key="references")
    strings, described = _described(papers)
    by_text = strings.select("source", "key")
    known = papers.keys
    with_ids = columns.flat(papers.records, "described").unnest("described").unnest("work")
    with_ids = with_ids.rename({"id": "key"}).join(known, on="key", how="anti")
    described = pl.concat([described, _lacking_doi(with_ids, papers)])
    same = {key: group[0] for group in corrections.same_papers for key in group}
    # Stubs that a user merged all lead to the paper that one of them turns out to be.
    found = dict(described.filter(pl.col("key").is_in(list(same))).sort("key").iter_rows())
    heads = {same[key]: paper for key, paper in found.items()}
    followers = [(key, heads[head]) for key, head in same.items() if head in heads]
    described = pl.concat([pl.DataFrame(followers, described.schema, orient="row"), described])
    described = described.unique("key", keep="first").join(known, on="key", how="anti")
    keys, targets = pl.concat([by_id, by_text]).lazy(), pl.concat([known, described]).lazy()
    wanted = columns.streamed(keys.join(targets, on="key", how="left"))

    missing = wanted.filter(pl.col("paper").is_null()).drop("paper")
    stubs = missing.select(pl.col("key").unique())
    stubs = stubs.with_columns(id=pl.col("key").replace(same) if same else "key")
    numbers = stubs.select(pl.col("id").unique()).with_row_index("paper", papers.details.height)
    stubs = stubs.join(numbers, on="id").select("key", "paper")
    pairs = pl.concat([wanted.drop_nulls("paper"), missing.join(stubs, on="key")])
    aliases = pl.concat([described, stubs.filter(pl.col("key").is_in(list(same)))])
    numbers = numbers.join(_told(with_ids, strings, stubs), "paper", "left", maintain_order="left")
    return Citations(pairs.select("source", target="paper"), numbers, aliases)


def _told(with_ids: pl.DataFrame, strings: pl.DataFrame, stubs: pl.DataFrame) -> pl.DataFrame:
    """What reference strings say of each stub: the fullest, and of those the commonest."""
    told = pl.concat([with_ids, strings], how="diagonal")
    told = told.join(stubs, on="key").select("paper", **_TOLD).group_by("paper", *_TOLD).len()
    filled = pl.sum_horizontal(pl.col(*_TOLD).is_not_null())
    told = told.sort(pl.col("cited_title").is_not_null(), filled, "len", *_TOLD)
    return told.unique("paper", keep="last").drop("len")


def _described(papers: Papers) -> tuple[pl.DataFrame, pl.DataFrame]:
    """References without ids, each with its source and key; and (key, paper) of those we have."""
    cited = columns.flat(papers.records, "cited", pl.col("paper").alias("source")).unnest("cited")
    if cited.is_empty():
        nothing = papers.keys.clear()
        return nothing.select(source="paper", key="key"), nothing
    cited = _clues(cited.with_columns(title_key=columns.folded(pl.col("title"))))
    loose = pl.concat_str(
        "family", "year", columns.folded(pl.col("venue")), "volume", "page",
        separator="|", ignore_nulls=True,
    )  # fmt: skip
    vague = pl.col("venue").is_null() | (pl.col("family").is_null() & pl.col("page").is_null())
    # Strings with a title share a stub with those that have only its volume and page.
    placed = pl.col("by_title").min().over("by_place")
    clue = pl.coalesce(
        "by_title",
        pl.when(pl.col("by_place").is_not_null()).then(placed),
        "by_place",
        pl.when(pl.col("title_key").str.len_chars() > _SHORT_TITLE).then("title_key"),
        pl.when(~vague).then(loose),
    )
    cited = cited.with_columns(clue=clue).drop_nulls("clue")
    cited = cited.with_columns(
        key=columns.mapped(cited["clue"], lambda text: f"cited:{columns.stable_hash(text)}")
    )
    return cited.select("source", "key", *_TOLD.values()), _matches(cited, papers)


def _lacking_doi(with_ids: pl.DataFrame, papers: Papers) -> pl.DataFrame:
    """(key, paper) for each cited DOI whose reference fits, in all it says, a paper without one."""
    lacking = papers.details.filter(pl.col("doi").is_null(), pl.col("title").is_not_null())
    cited = with_ids.filter(columns.is_doi(pl.col("key")), pl.col("year").is_not_null())
    if lacking.is_empty() or cited.is_empty():
        return papers.keys.clear()
    cited = cited.unique().with_columns(title_key=columns.folded(pl.col("title")))
    ours = lacking.select("paper", "title", "venue", "volume", page="pages")
    pairs = cited.join(_matches(cited, papers), on="key").join(ours, on="paper", suffix="_ours")

    def agree(part: Callable[[str], pl.Expr], name: str) -> pl.Expr:
        theirs, ours = part(name), part(f"{name}_ours")
        return (theirs == ours).fill_null(True)

    def start(length: int) -> Callable[[str], pl.Expr]:
        return lambda name: columns.folded(pl.col(name).str.replace("(?i)^the ", "")).str.head(
            length
        )

    # Venues are abbreviated at will, so they count only where no title does.
    venue = agree(start(1), "venue") | pl.col("title").is_not_null()
    fitting = (
        agree(_number, "volume") & agree(_number, "page") & agree(start(_SHORT_TITLE), "title")
    )
    return pairs.filter(fitting & venue).select("key", "paper").unique()


def _matches(cited: pl.DataFrame, papers: Papers) -> pl.DataFrame:
    """For each key, the one paper that its strongest clue fits."""
    cited = notes.rekeyed(cited)
    records = papers.records.select(
        "paper",
        "title_key",
        "year",
        "volume",
        page="pages",
        author=pl.col("authors").list.first().struct["name"],
    )
    records = _clues(_plausible(records, cited))
    cited = _clues(_plausible(cited, records))

    def fits(*clues: str, only: pl.Expr | bool = True) -> pl.DataFrame:
        """A clue that fits two papers names neither."""
        works = (
            records.drop_nulls(clues).group_by(clues).agg(pl.col("paper").unique(), pl.min("year"))
        )
        works = works.filter(pl.col("paper").list.len() == 1).explode("paper")
        found = cited.join(works, on=clues).filter(only).select("key", "paper")
        return found.unique().filter(pl.col("key").is_unique())

    near = (pl.col("year") - pl.col("year_right")).abs().fill_null(0) <= 1
    long = pl.col("title_key").str.len_chars() > _SHORT_TITLE
    attempts = [
        fits("by_title", "by_place"),
        fits("by_title"),
        fits("by_place"),
        fits("family", "title_key", only=near & long),
    ]
    return pl.concat(attempts).unique("key", keep="first")


def _plausible(works: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """The `works` that have the title or the place of one of the `others`."""
    place = pl.concat_str("year", _number("volume"), _number("page"), separator="|")
    shared = (
        clue.is_in(others.select(clue).to_series().implode())
        for clue in (pl.col("title_key"), place)
    )
    return works.filter(pl.any_horizontal(shared))


def _clues(works: pl.DataFrame) -> pl.DataFrame:
    """Add the two ways to name a work; each is null if a part of it is unknown."""
    works = works.with_columns(
        _number("volume"),
        _number("page"),
        family=columns.mapped(works["author"], lambda name: people.parse(name).family),
    )
    return works.with_columns(
        by_title=pl.concat_str("family", "year", "title_key", separator="|"),
        by_place=pl.concat_str("family", "year", "volume", "page", separator="|"),
    )


def _number(column: str) -> pl.Expr:
    return pl.col(column).str.extract(r"0*(\d+)")
