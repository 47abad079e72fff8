"""How common each name is in this corpus, and what its bearers have in common."""

from dataclasses import dataclass
from functools import cache

import polars as pl

from graphrec.catalogue import columns, people
from graphrec.model.records import MAX_COAUTHORS

_OWN_FILE_POINTS, _COAUTHOR_POINTS, _COMMON_COAUTHOR_POINTS, _VENUE_POINTS = 4, 3, 2, 1
_RARE = 12  # the most given names that a rare family name comes with
_UNUSUAL = 0.003  # bearers of a rare full name that the frequencies of its parts would predict
_OWN_FILE_PAPERS, _OWN_FILE_SHARE = 4, 0.6  # a file is the own list of whoever wrote this much
_SAMPLE = 2000  # a corpus with fewer names or papers is taken as a sample of this many
_BY_CHANCE = 0.1  # namesakes that may be expected to share a mention's evidence by chance
# A name is many people's if its papers fall into this many unconnected circles of co-authors,
# and the largest holds less than this share of them.
_MANY_CIRCLES, _SMALL_CIRCLE = 8, 0.2


@dataclass(frozen=True)
class Context:
    """What is known about the papers."""

    papers: pl.DataFrame  # in order, with their labels in `paper`
    cites: pl.DataFrame  # between their rows
    handles: pl.DataFrame  # (paper, source) for each record, by label

    @property
    def citation_chance(self) -> float:
        """That one paper cites another, drawn at random."""
        return self.cites.height / max(self.papers.height, _SAMPLE) ** 2


def unlikely_by_chance() -> pl.Expr:
    """Of rows with a name's `bearers`, and the `chance` that a stranger has some evidence too."""
    return pl.col("bearers") * pl.col("chance") < _BY_CHANCE


def parsed(named: pl.DataFrame, spaces: pl.DataFrame) -> tuple[pl.DataFrame, list[people.Name]]:
    """The mentions that could matter, and the spellings that their `spelling` numbers.

    Each has its `block` and `first` name as numbers, whether its name is `rare`, and the shares of
    all names that have its block and its first name.
    """
    texts = named.group_by("name").agg(pl.col("open").any())
    everyone = max(texts.height, _SAMPLE)
    parse = cache(people.parse)  # whose own cache a large corpus outgrows
    families = {parse(name).family for name in texts.filter("open")["name"]}
    words = pl.col("name").str.to_lowercase().str.extract_all("[a-z]+")
    plain = pl.col("name").str.contains(r"^[A-Za-z .,-]*$")
    related = words.list.eval(pl.element().is_in(list(families))).list.any()
    texts = texts.filter(pl.col("open") | ~plain | related)
    names = [parse(name) for name in texts["name"]]
    spellings = sorted(set(names))
    number = {name: n for n, name in enumerate(spellings)}
    facts = pl.DataFrame(
        [(name.family, name.block, name.first, len(name.given)) for name in spellings],
        schema={"family": pl.String, "block": pl.String, "first": pl.String, "given": pl.Int64},
        orient="row",
    )
    few_bearers = pl.col("first").n_unique().over("family") <= _RARE
    rare_family = few_bearers & ~pl.col("family").is_in(people.COMMON_FAMILIES)
    family_share, sampled = pl.len().over("family") / everyone, max(facts.height, _SAMPLE)
    first_share = family_share * pl.len().over("first") / sampled
    unusual = (first_share * everyone < _UNUSUAL) & (facts.height >= _SAMPLE)
    facts = facts.select(
        pl.col("block").rank("dense"),
        first=pl.concat_str("family", "first", separator=" ").rank("dense"),
        rare_family=rare_family,
        rare=rare_family | (pl.col("first").is_not_null() & ((pl.col("given") > 1) | unusual)),
        block_share=family_share * pl.len().over(pl.col("block").str.tail(1)) / sampled,
        first_share=first_share,
    )
    texts = texts.select("name", spelling=pl.Series([number[n] for n in names], dtype=columns.ROW))
    named = named.join(texts.hstack(facts[texts["spelling"]]), on="name")
    # A name is not rare if a source, or one paper, tells two bearers of it apart.
    bearers = named.drop_nulls("first").select("first", "person").unique()
    twins = bearers.join(spaces, on="person").filter(pl.struct("first", "space").is_duplicated())
    named = named.with_columns(twin=pl.struct("paper", "spelling").is_duplicated())
    doubled = pl.concat([twins["first"], named.filter("twin")["first"]]).drop_nulls().implode()
    rare = pl.col("rare") & ~pl.col("first").is_in(doubled).fill_null(False)
    return named.with_columns(rare=rare).drop("name"), spellings


def gathered(named: pl.DataFrame, context: Context) -> tuple[pl.DataFrame, pl.DataFrame]:
    """`named` with the most `bearers` that each name can have, and the evidence on its mentions.

    Namesakes with the same `token` have something in common, worth `points`, which a stranger has
    by some `chance`. A `blurred` token counts only beside one that is not.
    """
    bearers = pl.col("person").n_unique()
    by_initial = pl.col("first").is_null()
    named = named.with_columns(
        bearers=pl.when(by_initial).then(bearers.over("block")).otherwise(bearers.over("first"))
    )
    mentions = named.filter(pl.col("block").is_duplicated() & pl.col("open").any().over("block"))
    places = mentions.select("mention", "paper", "position", "block")
    scattered = pl.col("spelling").is_in(_scattered(mentions, named).implode())
    seen = scattered * pl.len().over("spelling") / max(named.height, _SAMPLE)
    named = named.with_columns(
        *(pl.max_horizontal(share, seen) for share in ("block_share", "first_share")),
        rare=pl.col("rare") & ~scattered,
    )
    venues = context.papers.select(venue=pl.col("venue").str.to_lowercase())
    venues = venues.with_columns(
        chance=pl.len().over("venue") / max(venues["venue"].count(), _SAMPLE)
    )
    venues = places.hstack(venues[places["paper"]]).drop_nulls("venue")
    files = columns.placed(context.handles["paper", "source"].unique(), context.papers, "paper")
    files = files.with_columns(size=pl.len().over("source"))
    files = files.join(mentions.filter(~scattered), on="paper")
    written = pl.col("paper").n_unique().over("source", "block")
    files = files.filter(written >= _OWN_FILE_PAPERS, written >= _OWN_FILE_SHARE * pl.col("size"))
    evidence = [
        _coauthors(places, named),
        _evidence(venues, "venue", pl.lit(_VENUE_POINTS), pl.col("chance")),
        _evidence(files, "source", pl.lit(_OWN_FILE_POINTS), pl.lit(0.0)),
    ]
    return named, pl.concat(evidence)


def _evidence(
    rows: pl.DataFrame,
    shared: str,
    points: pl.Expr,
    chance: pl.Expr,
    blurred: pl.Expr | bool = False,
) -> pl.DataFrame:
    return rows.select(
        "mention",
        "block",
        token=pl.col(shared).hash(int(columns.stable_hash(shared)[:8], 16)),
        points=points.cast(pl.Int32),
        chance=chance.clip(upper_bound=1),
        blurred=blurred,
    )


def _coauthors(places: pl.DataFrame, named: pl.DataFrame) -> pl.DataFrame:
    """Jun Li and Jing Li are no shared co-author, though either and J. Li are."""
    others = named.select(
        "paper",
        "position",
        "rare",
        "block_share",
        "first_share",
        other="block",
        other_first=pl.when(~pl.col("rare_family")).then("first"),
        abbreviated=pl.col("first").has_nulls().over("block"),
        team=pl.col("position").max().over("paper"),
    )
    small = pl.col("team") <= MAX_COAUTHORS
    beside = pl.concat(others.filter(~small).with_columns(pl.col("position") + n) for n in (-1, 1))
    found = pl.concat(
        [
            places.join(others.filter(small).drop("position"), on="paper"),
            places.join(beside, on=["paper", "position"]),  # in a huge list, only neighbours
        ]
    ).filter(pl.col("block") != pl.col("other"))
    points = pl.when("rare").then(_COAUTHOR_POINTS).otherwise(_COMMON_COAUTHOR_POINTS)
    team = max(named.height / named["paper"].n_unique() - 1, 1)
    in_full = pl.col("other_first").is_not_null()
    by_block = found.filter(~in_full | pl.col("abbreviated"))
    return pl.concat(
        [
            _evidence(found.filter(in_full), "other_first", points, team * pl.col("first_share")),
            _evidence(by_block, "other", points, team * pl.col("block_share"), in_full),
        ]
    )


def _scattered(mentions: pl.DataFrame, named: pl.DataFrame) -> pl.Series:
    """The spellings whose co-authors show them to be many people's, however rare they look."""
    many = mentions.filter(pl.col("person").n_unique().over("spelling") >= _MANY_CIRCLES)
    coauthors = _coauthors(many.select("mention", "paper", "position", "block"), named)
    known = many.select("mention", "spelling", "bearers").join(coauthors, on="mention")
    known = known.with_columns(node=pl.col("mention").rank("dense") - 1)
    links = known.filter(~pl.col("blurred"), unlikely_by_chance())
    circle = columns.components(known.height, columns.links(links, "node", "spelling", "token"))
    nodes = known.unique("node").select("spelling", "node")
    sizes = (
        nodes.with_columns(circle=circle.gather(nodes["node"])).group_by("spelling", "circle").len()
    )
    circles, size = (pl.col("len") > 1).sum(), pl.col("len")
    verdicts = sizes.group_by("spelling").agg(
        scattered=(circles >= _MANY_CIRCLES) & (size.max() < _SMALL_CIRCLE * size.sum())
    )
    return verdicts.filter("scattered")["spelling"]
