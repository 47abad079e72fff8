"""Joining people who share no id, by compatible names and what else they have in common.

A pair of compatible names earns points for how unlikely the match is by chance, and for each
piece of evidence. Pairs with enough points are joined, best first.
"""

from dataclasses import dataclass
from itertools import product

import polars as pl

from graphrec.catalogue import columns, people
from graphrec.catalogue.mentions import SPLIT_SPACE
from graphrec.records import MAX_COAUTHORS

ENOUGH = 4
# For the name, by whether it is written out on both sides, and whether it is rare: by its family
# name, or by a second given name.
_NAME_POINTS = {(True, True): 4, (True, False): 2, (False, True): 2, (False, False): 0}
_OWN_FILE, _COAUTHOR, _CITATION, _COMMON_COAUTHOR, _VENUE = 4, 3, 2, 2, 1
_RARE = 12  # the most given names that a rare family name comes with
_CROWD = 30  # evidence that more namesakes than this share says nothing
_OWN_FILE_PAPERS, _OWN_FILE_SHARE = 4, 0.6  # a file is the own list of whoever wrote this much


@dataclass(frozen=True)
class Context:
    """What is known about the papers."""

    papers: pl.DataFrame
    cites: pl.DataFrame
    files: pl.LazyFrame  # (paper, source)


def join(named: pl.DataFrame, keys: pl.DataFrame, context: Context) -> pl.Series:
    """For each person so far, the number of the person that they turn out to be."""
    count = keys.height + named.height
    spaces = keys.select("person", "space").unique()
    named = named.join(spaces.filter(space=SPLIT_SPACE), on="person", how="anti")
    # People with ids in one namespace are different people, so one side must lack the main one.
    main = spaces["space"].mode().min()
    settled = spaces.filter(pl.col("space").eq_missing(main))["person"]
    named = named.drop_nulls("name").with_columns(open=~pl.col("person").is_in(settled.implode()))
    if not named["open"].any():
        return pl.int_range(count, dtype=columns.ROW, eager=True)

    named, spellings = _parsed(named, spaces)
    evidence = _evidence(named, context)
    sure = columns.components(count, _sure_links(named, evidence, spaces))
    named = named.with_columns(person=sure.gather(named["person"]))
    spaces = spaces.with_columns(person=sure.gather(spaces["person"]))
    pairs = _scored_pairs(named, evidence, context.cites)
    return columns.components(count, _settle(pairs, named, spaces, spellings)).gather(sure)


def _parsed(named: pl.DataFrame, spaces: pl.DataFrame) -> tuple[pl.DataFrame, list[people.Name]]:
    """The mentions that could matter, with `block`, `first` name and `spelling` as numbers."""
    texts = named.group_by("name").agg(pl.col("open").any())
    families = {people.parse(name).family for name in texts.filter("open")["name"]}
    words = pl.col("name").str.to_lowercase().str.extract_all("[a-z]+")
    plain = pl.col("name").str.contains(r"^[A-Za-z .,-]*$")
    related = words.list.eval(pl.element().is_in(list(families))).list.any()
    texts = texts.filter(pl.col("open") | ~plain | related)
    parsed = [people.parse(name) for name in texts["name"]]
    spellings = sorted(set(parsed))
    number = {name: n for n, name in enumerate(spellings)}
    facts = pl.DataFrame(
        [(name.family, name.block, name.first, len(name.given)) for name in spellings],
        schema={"family": pl.String, "block": pl.String, "first": pl.String, "given": pl.Int64},
        orient="row",
    )
    few_bearers = pl.col("first").n_unique().over("family") <= _RARE
    facts = facts.select(
        pl.col("block").rank("dense"),
        first=pl.concat_str("family", "first", separator=" ").rank("dense"),
        rare=(few_bearers & ~pl.col("family").is_in(people.COMMON_FAMILIES))
        | (pl.col("first").is_not_null() & (pl.col("given") > 1)),
    )
    texts = texts.select("name", spelling=pl.Series([number[n] for n in parsed], dtype=columns.ROW))
    named = named.join(texts.hstack(facts[texts["spelling"]]), on="name")
    # A name is not rare if a source, or one paper, tells two bearers of it apart.
    bearers = named.drop_nulls("first").select("first", "person").unique()
    twins = bearers.join(spaces, on="person").filter(pl.struct("first", "space").is_duplicated())
    named = named.with_columns(twin=pl.struct("paper", "spelling").is_duplicated())
    doubled = pl.concat([twins["first"], named.filter("twin")["first"]]).drop_nulls().implode()
    rare = pl.col("rare") & ~pl.col("first").is_in(doubled).fill_null(False)
    return named.with_columns(rare=rare).drop("name"), spellings


def _evidence(named: pl.DataFrame, context: Context) -> pl.DataFrame:
    """(mention, block, token, points): namesakes with the same token have something in common."""
    mentions = named.filter(pl.col("block").is_duplicated() & pl.col("open").any().over("block"))
    mentions = mentions.select("mention", "paper", "position", "block")
    others = named.select("paper", "position", "rare", other="block")
    small = pl.col("position").max().over("paper") <= MAX_COAUTHORS
    beside = pl.concat(others.filter(~small).with_columns(pl.col("position") + n) for n in (-1, 1))
    coauthors = pl.concat(
        [
            mentions.join(others.filter(small).drop("position"), on="paper"),
            mentions.join(beside, on=["paper", "position"]),  # in a huge list, only neighbours
        ]
    ).filter(pl.col("block") != pl.col("other"))
    venues = mentions.with_columns(venue=context.papers["venue"].gather(mentions["paper"]))
    venues = venues.drop_nulls("venue")
    files = context.files.collect().with_columns(size=pl.len().over("source"))
    files = files.join(mentions, on="paper")
    written = pl.col("paper").n_unique().over("source", "block")
    files = files.filter(written >= _OWN_FILE_PAPERS, written >= _OWN_FILE_SHARE * pl.col("size"))
    kinds = [
        (coauthors, pl.col("other"), pl.when("rare").then(_COAUTHOR).otherwise(_COMMON_COAUTHOR)),
        (venues, pl.col("venue").str.to_lowercase(), pl.lit(_VENUE)),
        (files, pl.col("source"), pl.lit(_OWN_FILE)),
    ]
    return pl.concat(
        frame.select("mention", "block", token=token.hash(seed), points=points.cast(pl.Int32))
        for seed, (frame, token, points) in enumerate(kinds)
    )


def _name_points(written_out: pl.Expr) -> pl.Expr:
    return pl.sum_horizontal(
        ((written_out == full) & (pl.col("rare") == rare)) * points
        for (full, rare), points in _NAME_POINTS.items()
    ).cast(pl.Int32)


def _sure_links(named: pl.DataFrame, evidence: pl.DataFrame, spaces: pl.DataFrame) -> pl.DataFrame:
    """The bulk of the work: one spelling, no ids, and enough points from one piece of evidence."""
    free = named.join(spaces, on="person", how="anti").filter(~pl.col("twin"))
    free = free.select(
        "mention", "person", "spelling", base=_name_points(pl.col("first").is_not_null())
    )
    shared = free.join(evidence, on="mention").filter(pl.col("base") + pl.col("points") >= ENOUGH)
    return pl.concat(
        [
            columns.links(free.filter(pl.col("base") >= ENOUGH), "person", "spelling"),
            columns.links(shared, "person", "spelling", "token"),
        ]
    )


def _scored_pairs(named: pl.DataFrame, evidence: pl.DataFrame, cites: pl.DataFrame) -> pl.DataFrame:
    """(person, person_right) for namesakes with enough points, best first."""
    named = named.filter(pl.col("person").n_unique().over("block") > 1)
    both = ["person", "person_right", "block"]

    def pairs(tokens: pl.DataFrame) -> pl.DataFrame:
        tokens = tokens.group_by("block", "token", "person").agg(pl.col("points").max())
        tokens = tokens.filter(pl.len().over("block", "token").is_between(2, _CROWD))
        joined = tokens.join(tokens.drop("points"), on=["block", "token"])
        return joined.filter(pl.col("person") < pl.col("person_right")).select(*both, "points")

    places = named.select("paper", "block", "person").filter(pl.len().over("paper", "block") <= 3)
    citing = cites.join(places, left_on="source", right_on="paper")
    cited = citing.join(places, left_on=["target", "block"], right_on=["paper", "block"])
    cited = cited.filter(pl.col("person") != pl.col("person_right")).select(
        person=pl.min_horizontal(both[:2]),
        person_right=pl.max_horizontal(both[:2]),
        block="block",
        points=pl.lit(_CITATION, pl.Int32),
    )
    found = pl.concat(
        [
            pairs(evidence.join(named.select("mention", "person"), on="mention")),
            pairs(named.drop_nulls("first").select("block", "person", token="first", points=0)),
            cited.unique(),
        ]
    )
    facts = named.group_by("person", "block").agg(
        pl.col("first").max(), pl.col("rare").all(), pl.col("open").any()
    )
    scored = (
        found.group_by(both)
        .agg(pl.col("points").sum())
        .join(facts, on=["person", "block"])
        .join(facts.rename({"person": "person_right"}), on=["person_right", "block"])
        .filter(pl.col("open") | pl.col("open_right"))
        .with_columns(rare=pl.col("rare") & pl.col("rare_right"))
    )
    written_out = pl.col("first").is_not_null() & pl.col("first_right").is_not_null()
    scored = scored.with_columns(pl.col("points") + _name_points(written_out))
    best_first = scored.filter(pl.col("points") >= ENOUGH).sort(-pl.col("points"), *both)
    return best_first["person", "person_right"]


@dataclass(slots=True)
class _Person:
    members: list[int]
    spellings: set[int]
    papers: set[int]
    spaces: set[str]


def _settle(
    pairs: pl.DataFrame, named: pl.DataFrame, spaces: pl.DataFrame, spellings: list[people.Name]
) -> pl.DataFrame:
    """Join pairs in turn, unless their names or ids conflict, or they wrote a paper together."""
    involved = pl.col("person").is_in(pl.concat(pairs.get_columns()).implode())
    facts = named.filter(involved).group_by("person").agg(pl.col("spelling", "paper").unique())
    persons = {n: _Person([n], set(names), set(wrote), set()) for n, names, wrote in facts.rows()}
    for number, space in spaces.filter(involved).iter_rows():
        persons[number].spaces.add(space)

    def fit(one: _Person, other: _Person) -> bool:
        # The spellings that come with one id may differ, so there one that fits is enough.
        fits = (
            people.compatible(spellings[a], spellings[b])
            for a, b in product(fullest(one), fullest(other))
        )
        return any(fits) if one.spaces or other.spaces else all(fits)

    def fullest(person: _Person) -> list[int]:
        return [n for n in person.spellings if spellings[n].first] or list(person.spellings)

    joined = []
    for pair in pairs.iter_rows():
        small, large = sorted((persons[n] for n in pair), key=lambda person: len(person.members))
        if small.spaces & large.spaces or not small.papers.isdisjoint(large.papers):
            continue
        if fit(small, large):
            large.members += small.members
            large.spellings |= small.spellings
            large.papers |= small.papers
            large.spaces |= small.spaces
            persons.update(dict.fromkeys(small.members, large))
            joined.append(pair)
    return columns.pairs(joined)
