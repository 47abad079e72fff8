"""Joining people who share no id, by compatible names and what else they have in common.

A pair of compatible names earns points for how unlikely the match is by chance, and for each
piece of evidence. Pairs with enough points are joined, best first, unless the name is so common
in this corpus that two of its bearers would often have that much in common.
"""

from dataclasses import dataclass
from itertools import product

import polars as pl

from graphrec.catalogue import columns, name_evidence, people
from graphrec.catalogue.mentions import SPLIT_SPACE
from graphrec.catalogue.name_evidence import Context, unlikely_by_chance

ENOUGH = 4
# For the name, by whether it is written out on both sides, and whether it is rare: by its family
# name, by a second given name, or by how seldom its parts occur in a large corpus.
_NAME_POINTS = {(True, True): 4, (True, False): 2, (False, True): 2, (False, False): 0}
_CITATION_POINTS = 2
_CROWD = 30  # evidence that more namesakes than this share says nothing


def join(named: pl.DataFrame, keys: pl.DataFrame, context: Context) -> tuple[pl.Series, pl.Series]:
    """For each person so far, the number of the person that they turn out to be.

    Also the namespaces in which everyone has an id. If there is one, names join nobody.
    """
    count = keys.height + named.height
    spaces = keys.select("person", "space").unique()
    named = named.drop_nulls("name").join(spaces.filter(space=SPLIT_SPACE), on="person", how="anti")
    everyone = named["person"].unique()
    common = spaces.filter(columns.among(person=everyone)).group_by("space").len()
    common_spaces = common.filter(len=everyone.len())["space"]
    if common_spaces.len() or everyone.is_empty():
        return pl.int_range(count, dtype=columns.ROW, eager=True), common_spaces
    # People with ids in one namespace are different people, so one side must lack the main one.
    main = spaces["space"].mode().min()
    settled = spaces.filter(pl.col("space").eq_missing(main))["person"]
    named = named.with_columns(open=~columns.among(person=settled))

    named, spellings = name_evidence.parsed(named, spaces)
    named, evidence = name_evidence.gathered(named, context)
    sure = columns.components(count, _sure_links(named, evidence, spaces))
    named = named.with_columns(person=sure.gather(named["person"]))
    spaces = spaces.with_columns(person=sure.gather(spaces["person"]))
    pairs = _scored_pairs(named, evidence, context)
    joined = columns.components(count, _settle(pairs, named, spaces, spellings))
    return joined.gather(sure), common_spaces


def _name_points(written_out: pl.Expr) -> pl.Expr:
    return pl.sum_horizontal(
        ((written_out == full) & (pl.col("rare") == rare)) * points
        for (full, rare), points in _NAME_POINTS.items()
    ).cast(pl.Int32)


def _sure_links(named: pl.DataFrame, evidence: pl.DataFrame, spaces: pl.DataFrame) -> pl.DataFrame:
    """The bulk of the work: one spelling, no ids, and enough points from one piece of evidence."""
    free = named.join(spaces, on="person", how="anti").filter(~pl.col("twin"))
    base = _name_points(pl.col("first").is_not_null())
    free = free.select("mention", "person", "spelling", "bearers", base=base)
    shared = free.join(evidence.filter(~pl.col("blurred")), on="mention")
    shared = shared.filter(pl.col("base") + pl.col("points") >= ENOUGH, unlikely_by_chance())
    return pl.concat(
        [
            columns.links(free.filter(pl.col("base") >= ENOUGH), "person", "spelling"),
            columns.links(shared, "person", "spelling", "token"),
        ]
    )


def _scored_pairs(named: pl.DataFrame, evidence: pl.DataFrame, context: Context) -> pl.DataFrame:
    """(person, person_right) for namesakes with enough points, best first."""
    named = named.filter(pl.col("person").n_unique().over("block") > 1)
    both = ["person", "person_right", "block"]

    def pairs(tokens: pl.DataFrame) -> pl.DataFrame:
        tokens = tokens.group_by("block", "token", "person").agg(
            pl.col("points", "chance").max(), pl.col("blurred").all()
        )
        tokens = tokens.filter(pl.len().over("block", "token").is_between(2, _CROWD))
        joined = tokens.join(tokens.drop("points", "chance"), on=["block", "token"])
        counts = (pl.col("person") < pl.col("person_right")) & ~pl.all_horizontal("^blurred.*$")
        return joined.filter(counts).select(*both, "points", "chance")

    places = named.select("paper", "block", "person").filter(pl.len().over("paper", "block") <= 3)
    citing = context.cites.join(places, left_on="source", right_on="paper")
    cited = citing.join(places, left_on=["target", "block"], right_on=["paper", "block"])
    cited = cited.filter(pl.col("person") != pl.col("person_right")).select(
        person=pl.min_horizontal(both[:2]),
        person_right=pl.max_horizontal(both[:2]),
        block="block",
        points=pl.lit(_CITATION_POINTS, pl.Int32),
        chance=pl.lit(context.citation_chance, pl.Float64),
    )
    same_name = named.drop_nulls("first").select(
        "block", "person", token="first", points=0, chance=1.0, blurred=False
    )
    found = pl.concat(
        [
            pairs(evidence.join(named.select("mention", "person"), on="mention")),
            pairs(same_name),
            cited.unique(),
        ]
    )
    facts = named.group_by("person", "block").agg(
        pl.col("first", "bearers").max(), pl.col("rare").all(), pl.col("open").any()
    )
    scored = (
        found.group_by(both)
        .agg(pl.col("points").sum(), pl.col("chance").product())
        .join(facts, on=["person", "block"])
        .join(facts.rename({"person": "person_right"}), on=["person_right", "block"])
        .filter(pl.col("open") | pl.col("open_right"))
        .with_columns(
            rare=pl.col("rare") & pl.col("rare_right"),
            bearers=pl.max_horizontal("bearers", "bearers_right"),
        )
    )
    written_out = pl.col("first").is_not_null() & pl.col("first_right").is_not_null()
    scored = scored.with_columns(pl.col("points") + _name_points(written_out))
    scored = scored.filter(pl.col("points") >= ENOUGH, pl.col("rare") | unlikely_by_chance())
    return scored.sort(-pl.col("points"), *both)["person", "person_right"]


@dataclass(slots=True)
class _Person:
    spellings: set[int]
    papers: set[int]
    spaces: set[str]


def _settle(
    pairs: pl.DataFrame, named: pl.DataFrame, spaces: pl.DataFrame, spellings: list[people.Name]
) -> pl.DataFrame:
    """Join pairs in turn, unless their names or ids conflict, or they wrote a paper together."""
    involved = pl.col("person").is_in(pl.concat(pairs.get_columns()).implode())
    facts = named.filter(involved).group_by("person").agg(pl.col("spelling", "paper").unique())
    persons = {n: _Person(set(names), set(wrote), set()) for n, names, wrote in facts.rows()}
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

    def absorb(smaller: list[int], larger: list[int]) -> bool:
        small, large = persons[smaller[0]], persons[larger[0]]
        if small.spaces & large.spaces or small.papers & large.papers or not fit(small, large):
            return False
        large.spellings |= small.spellings
        large.papers |= small.papers
        large.spaces |= small.spaces
        return True

    return columns.joined_in_turn(pairs.iter_rows(), absorb)
