"""The merge of a small load: its steps run on what the load reaches, before and after it."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from graphrec.catalogue import authorship, columns, keywords, merge, reach, references, storage
from graphrec.catalogue.facts import Account, account, ids_of
from graphrec.catalogue.ledger import Ledger
from graphrec.catalogue.manifest import Corrections
from graphrec.model.changes import Changes, Frames
from graphrec.model.tables import ENDS


@dataclass(frozen=True)
class State:
    """A catalogue as it was last merged."""

    revision: str
    ledger: Ledger
    corrections: Corrections
    issued: pl.DataFrame
    records: Callable[[pl.Series], pl.DataFrame]  # the stored records with these handles


@dataclass(frozen=True)
class Amendment:
    changes: Changes
    ledger: Ledger
    issued: pl.DataFrame


def amend(
    state: State, gone: pl.DataFrame, added: pl.DataFrame, heirs: pl.DataFrame
) -> Amendment | None:
    """What it does to replace records, and to issue the ids in `heirs`.

    None if the papers that it touches are no longer what the last merge made of their records.
    """
    issued = pl.concat([state.issued, heirs])
    reached, old, new = _accounts(state, gone, added, issued, heirs)
    if not _is_as_merged(state.ledger, old, reached.papers):
        return None
    nodes, cites = _papers_and_citations(state, old, new)
    spelled, words, tagged = _keywords(state.ledger, old, new)
    ledger = state.ledger.edited(
        *(
            {
                **said.facts,
                "papers": merge.outlines(nodes[side]),
                "cites": cites[side],
                "spellings": spelled[side],
            }
            for side, said in enumerate([old, new])
        )
    )
    people = authorship.amend(ledger, old, new, state.corrections, issued)
    rows = [
        {
            "papers": nodes[side],
            "cites": cites[side],
            "keywords": words[side],
            "has_keyword": tagged[side],
        }
        | dict(people.rows[side])
        for side in (0, 1)
    ]
    stays = ~(pl.col("name").is_null() & columns.among(id=reached.keys))
    return Amendment(
        Changes.of(state.revision, *_with_ids(rows, state.ledger)),
        people.ledger,
        pl.concat([people.issued.filter(stays), new.issued]),
    )


def _accounts(
    state: State, gone: pl.DataFrame, added: pl.DataFrame, issued: pl.DataFrame, heirs: pl.DataFrame
) -> tuple[reach.Reached, Account, Account]:
    """The papers that the change reaches, and what their records say before and after it."""
    keys = pl.concat([ids_of(gone)["key"], ids_of(added)["key"], heirs["id"]]).unique()
    tied = reach.ties(state.corrections, issued)
    reached = reach.papers(state.ledger, keys, tied, _no_clues(state))
    while True:  # A record's clues are known only once its versions have been folded.
        stored = _records(state, reached)
        records = pl.concat([storage.without(stored, gone), added])
        new = _account(state, records, reached, issued)
        further = reach.papers(state.ledger, reached.keys, tied, new.facts["clues"])
        if further.papers.len() == reached.papers.len():
            return reached, _account(state, stored, reached, state.issued), new
        reached = further


def _no_clues(state: State) -> pl.DataFrame:
    return state.ledger.rows("clues", paper=pl.Series(dtype=pl.UInt64))


def _records(state: State, reached: reach.Reached) -> pl.DataFrame:
    return state.records(state.ledger.rows("handles", paper=reached.papers)["handle"])


def _account(
    state: State, records: pl.DataFrame, reached: reach.Reached, issued: pl.DataFrame
) -> Account:
    return account(records, state.corrections, issued.filter(columns.among(id=reached.keys)))


def _is_as_merged(ledger: Ledger, old: Account, papers: pl.Series) -> bool:
    """The ids that a merge issues are input to the next, which may then settle a dispute anew."""
    return all(
        ledger.rows(name, paper=papers).sort(pl.all()).equals(old.facts[name].sort(pl.all()))
        for name in ("keys", "handles")
    )


def _papers_and_citations(
    state: State, old: Account, new: Account
) -> tuple[list[pl.DataFrame], list[pl.DataFrame]]:
    """The nodes and the citations that may differ, each before and after."""
    others = reach.references(state.ledger, [old.facts, new.facts], state.corrections)
    sides = [
        {name: pl.concat([rows, said.facts[name]]) for name, rows in others.items()}
        for said in (old, new)
    ]
    cited = [references.resolve(facts, state.corrections) for facts in sides]
    # A reference string that finds or loses a paper changes that paper's aliases.
    renamed = pl.concat(columns.differing(*(each.aliases for each in cited)))["paper"]
    keys = others["keys"].filter(columns.among(paper=renamed))["key"]
    details = old.details.clear()
    if keys.len():
        tied = reach.ties(state.corrections, state.issued)
        reached = reach.papers(state.ledger, keys, tied, _no_clues(state))
        details = _account(state, _records(state, reached), reached, state.issued).details
        details = details.filter(
            columns.among(paper=renamed), columns.among(paper=others["keys"]["paper"])
        )
    nodes = [
        merge.paper_nodes(pl.concat([said.details, details]), facts["keys"], each)
        for said, facts, each in zip([old, new], sides, cited, strict=True)
    ]
    pairs = (each.pairs.filter(pl.col("source") != pl.col("target")).unique() for each in cited)
    return nodes, columns.differing(*pairs)


def _keywords(ledger: Ledger, old: Account, new: Account) -> list[list[pl.DataFrame]]:
    """The spellings, the nodes and the edges, each before and after."""
    lost, gained = (keywords.spellings(said.keywords) for said in (old, new))
    before = ledger.rows("spellings", id=pl.concat([lost["id"], gained["id"]]))
    counts = pl.concat([before, gained, lost.with_columns(-pl.col("count"))])
    after = counts.group_by("spelling", "name", "id").sum().filter(pl.col("count") > 0)
    return [
        [before, after],
        [keywords.nodes(before), keywords.nodes(after)],
        [
            keywords.edges(old.keywords, lost).unique(),
            keywords.edges(new.keywords, gained).unique(),
        ],
    ]


def _with_ids(sides: list[dict[str, pl.DataFrame]], ledger: Ledger) -> list[Frames]:
    """With papers' ids for their labels."""
    ends = [(name, end) for name in ENDS for end, nodes in ENDS[name].items() if nodes == "papers"]
    labels = pl.concat(side[name][end].alias("") for side in sides for name, end in ends).unique()
    known = [ledger.rows("papers", paper=labels), sides[1]["papers"]]
    ids = pl.concat(rows["paper", "id"] for rows in known).unique()
    for side in sides:
        for name, end in ends:
            named = pl.col(end).replace_strict(ids["paper"], ids["id"], return_dtype=pl.String)
            side[name] = side[name].with_columns(named)
    return list(sides)
