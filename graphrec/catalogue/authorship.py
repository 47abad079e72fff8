"""What a small load does to authors, to who wrote what, and to co-authors."""

from dataclasses import dataclass

import polars as pl

from graphrec.catalogue import authors, columns, merge, reach
from graphrec.catalogue.facts import Account
from graphrec.catalogue.ledger import Ledger
from graphrec.catalogue.manifest import Corrections
from graphrec.catalogue.name_evidence import Context
from graphrec.model.changes import Frames


@dataclass(frozen=True)
class Authorship:
    rows: list[Frames]  # those of the graph's three tables that may differ, before and after
    ledger: Ledger
    issued: pl.DataFrame  # with that of papers as it was


@dataclass(frozen=True)
class _Redone:
    before: Frames  # rows of the ledger
    after: Frames
    issued: pl.DataFrame


def amend(
    ledger: Ledger, old: Account, new: Account, corrections: Corrections, issued: pl.DataFrame
) -> Authorship:
    """`ledger` is up to date but for authors."""
    redone = _by_id(ledger, old, new, corrections, issued)
    redone = redone or _everyone(ledger, old, new, corrections, issued)
    pairs = {
        name: columns.differing(rows, redone.after[name]) for name, rows in redone.before.items()
    }
    gone, come = ({name: pair[side] for name, pair in pairs.items()} for side in (0, 1))
    moved = pl.concat(pairs["mentions"])
    # A team that grows past the limit loses the pairs of those who stay in it too.
    teams = pl.concat([ledger.rows("mentions", paper=moved["paper"]), moved])["author"].unique()
    written = pl.concat([ledger.rows("mentions", author=teams)["paper"], moved["paper"]])
    before = ledger.rows("mentions", paper=written)
    after = pl.concat([columns.without(before, gone["mentions"]), come["mentions"]])
    first = ~pl.col("repeat")
    rows: list[Frames] = [
        {
            "authors": side["authors"],
            "wrote": side["mentions"].filter(first),
            "coauthored": merge.coauthored(mentions.filter(first), columns.among(author=teams)),
        }
        for side, mentions in [(gone, before), (come, after)]
    ]
    return Authorship(rows, ledger.edited(gone, come), redone.issued)


def _by_id(
    ledger: Ledger, old: Account, new: Account, corrections: Corrections, issued: pl.DataFrame
) -> _Redone | None:
    """Redo the people whom the changed papers name. None unless ids alone tell everyone apart."""
    spaces = ledger.rows("spaces")
    if spaces.is_empty():
        return None
    splits = corrections.different_authors
    told = [key for group in corrections.same_authors for key in group]
    told += [key for split in splits for key in (split.author, split.new_id)]
    pins = pl.Series(
        [key for split in splits for key, _ in (split.kept, *split.moved)], dtype=pl.String
    )
    pinned = [ledger.rows("keys", key=pins)["paper"], ledger.rows("papers", id=pins)["paper"]]
    named = ledger.rows("mentions", paper=pl.concat([old.details["paper"], *pinned]))
    ids = pl.concat(
        ids.alias("")
        for said in (old, new)
        for ids in (said.details["id"], said.facts["keys"]["key"])
    )
    earlier = issued.drop_nulls("name").filter(columns.among(paper=ids))["id"]
    seeds = [named["author"], new.facts["claims"]["key"], earlier, pl.Series(told, dtype=pl.String)]
    keys = reach.authors(ledger, seeds)

    before = {
        "author_keys": keys,
        "authors": ledger.rows("authors", id=keys["author"]),
        "mentions": ledger.rows("mentions", author=keys["author"]),
        "spaces": spaces,
    }
    names = _names(before["mentions"], old, new)
    papers = pl.concat([names["paper"], new.details["paper"]]).unique()
    facts = {name: ledger.rows(name, paper=papers) for name in ("papers", "keys", "claims")}
    nothing = papers.clear()
    context = Context(
        facts["papers"].sort("id"),
        columns.placed(ledger.rows("cites", source=nothing), facts["papers"], "source", "target"),
        ledger.rows("handles", paper=nothing),
    )
    theirs = columns.among(id=pl.concat(ids.alias("") for ids in [*seeds, keys["key"]]))
    theirs &= pl.col("name").is_not_null()
    people = authors.identify(names, facts, context, corrections, issued.filter(theirs))
    if names["name"].count():
        spaces = spaces.filter(columns.among(space=people.spaces))
    if spaces.is_empty():
        return None
    after = {**people.by_id(context.papers), "spaces": spaces}
    return _Redone(before, after, pl.concat([issued.filter(~theirs), people.issued]))


def _everyone(
    ledger: Ledger, old: Account, new: Account, corrections: Corrections, issued: pl.DataFrame
) -> _Redone:
    """Redo all people: whether two names are one person's depends on how common each name is."""
    before = {name: ledger.rows(name) for name in ("author_keys", "authors", "mentions", "spaces")}
    papers = ledger.rows("papers").sort("id")
    cites = columns.placed(ledger.rows("cites"), papers, "source", "target")
    context = Context(papers, cites, ledger.rows("handles"))
    facts = {name: ledger.rows(name) for name in ("keys", "claims")}
    names = _names(before["mentions"], old, new)
    people = authors.identify(names, facts, context, corrections, issued)
    after = {**people.by_id(papers), "spaces": people.spaces.to_frame()}
    return _Redone(
        before, after, pl.concat([issued.filter(pl.col("name").is_null()), people.issued])
    )


def _names(mentions: pl.DataFrame, old: Account, new: Account) -> pl.DataFrame:
    others = mentions.filter(~columns.among(paper=old.details["paper"]))
    return pl.concat([others.select(new.names.columns), new.names])
