"""What a change can affect. Each function gives a set that no step of the merge looks out of."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from graphrec.catalogue import blocking, columns, works
from graphrec.catalogue.ledger import Ledger
from graphrec.catalogue.manifest import Corrections
from graphrec.model.changes import Frames


@dataclass(frozen=True)
class Reached:
    papers: pl.Series
    keys: pl.Series  # all their ids, and those that issued ids or corrections tie to these


def ties(corrections: Corrections, issued: pl.DataFrame) -> pl.DataFrame:
    """Pairs (a, b) of papers' ids that a user or an earlier merge put together."""
    told = [(key, group[0]) for group in corrections.same_papers for key in group]
    earlier = issued.filter(pl.col("name").is_null()).select(a="id", b="paper")
    return pl.concat([earlier, pl.DataFrame(told, earlier.schema, orient="row")])


def papers(ledger: Ledger, keys: pl.Series, tied: pl.DataFrame, clues: pl.DataFrame) -> Reached:
    """The papers that records with these `keys` and `clues` could join, part or take an id from."""
    found, own = clues["paper"].clear(), clues
    while True:
        ids = ledger.rows("ids", key=keys, paper=found)
        pairs = tied.filter(columns.among(a=keys, b=keys))
        more_keys = _all([keys, ids["key"], pairs["a"], pairs["b"]])
        met = ledger.rows("clues", paper=found, **own.select(blocking.CLUES).to_dict())
        mine = pl.concat([clues, met.filter(columns.among(paper=found))])
        rivals = [found, ids["paper"]]
        for clue in blocking.CLUES:
            block = pl.concat([clues, met]).filter(columns.among(**{clue: mine[clue]}))
            open_ = block.filter(blocking.mixed().over(clue))[clue]
            rivals.append(met.filter(columns.among(**{clue: open_}))["paper"])
        more = _all(rivals)
        if (more.len(), more_keys.len(), mine.height) == (found.len(), keys.len(), own.height):
            return Reached(found, keys)
        found, keys, own = more, more_keys, mine


def references(ledger: Ledger, sides: list[Frames], corrections: Corrections) -> Frames:
    """What `references.resolve` needs of other papers, beside some papers' facts before and after.

    That is all that bears on these papers, and on what they cite other than by a paper's own id.
    """
    own = {name: pl.concat(side[name] for side in sides) for name in sides[0]}
    changed = own["keys"]["paper"]
    cited = _all([own["references"]["key"], own["described"]["key"]])
    # To cite another paper by an id of its own changes nothing else about it.
    settled = ledger.rows("keys", key=cited).filter(~columns.among(paper=changed))
    told = pl.Series([key for group in corrections.same_papers for key in group], dtype=pl.String)
    keys = _all([cited.filter(~cited.is_in(settled["key"].implode())), own["keys"]["key"], told])
    described = works.with_clues(own["described"].filter(columns.among(key=keys)))
    by_text = described.height > 0 or not ledger.is_empty("described")
    named = pl.concat([described, works.with_clues(own["works"])], how="diagonal")
    named = named.select("title_key", "place", "by_name", "by_place").filter(by_text)
    targets, size = changed.unique(), None

    def sharing(table: str, **wanted: pl.Series) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The rows that are wanted or have a clue of `named`, and their own clues."""
        coarse = named["title_key", "place"].to_dict() | wanted
        rows = ledger.rows(
            table, **{n: values if by_text else values.clear() for n, values in coarse.items()}
        )
        clues = works.with_clues(rows)
        chosen = columns.among(**named["by_name", "by_place"].to_dict(), **wanted)
        kept = clues.select(chosen.fill_null(False)).to_series()
        return rows.filter(kept), clues.filter(kept).select(named.columns)

    while size != (size := (keys.len(), targets.len(), named.height)):
        found = {"keys": ledger.rows("keys", key=keys, paper=targets)}
        found["described"], theirs = sharing("described", key=keys)
        found["works"], ours = sharing("works", paper=targets)
        keys = _all([keys, found["keys"]["key"], found["described"]["key"]])
        targets = _all([targets, found["keys"]["paper"], found["works"]["paper"]])
        named = pl.concat([named, theirs, ours]).unique()
    found["references"] = ledger.rows("references", key=keys)
    found["keys"] = pl.concat([found["keys"], settled]).unique()
    return {name: rows.filter(~columns.among(paper=changed)) for name, rows in found.items()}


def authors(ledger: Ledger, keys: Iterable[pl.Series]) -> pl.DataFrame:
    """(author, key) for everyone who has or claims one of these ids, or one of those people's."""
    wanted, found = _all(keys), pl.Series(dtype=pl.String)
    while True:
        rows = ledger.rows("author_keys", key=wanted, author=found)
        more, people = _all([wanted, rows["key"]]), rows["author"].unique()
        if (more.len(), people.len()) == (wanted.len(), found.len()):
            return rows
        wanted, found = more, people


def _all(values: Iterable[pl.Series]) -> pl.Series:
    return pl.concat(each.alias("") for each in values).drop_nulls().unique()
