"""Incoming records whose ids already name another paper or person."""

from collections.abc import Callable

import polars as pl

from graphrec.catalogue import authors, columns, matching, titles
from graphrec.catalogue.descriptions import DISTINCTIVE, Description, describe
from graphrec.catalogue.intake import Problems
from graphrec.catalogue.storage import Query
from graphrec.errors import InputError
from graphrec.model import names
from graphrec.model.records import Skipped

type Select = Callable[[Query], pl.DataFrame]

_WAYS_OUT = (
    "Use --namespace NAME to keep this file's ids apart, or --overwrite if it corrects them."
)


def without_reused_ids(new: pl.DataFrame, problems: Problems) -> pl.DataFrame:
    """Skip a record whose id comes again in its file for another paper: it is no version."""
    repeated = _named(new.filter(pl.col("handle").is_duplicated()))
    last = pl.struct("source", "handle").is_last_distinct()
    pairs = _compared(repeated.filter(~last), repeated.filter(last), ["source", "handle"])
    clashing = pairs.filter("clash")
    for source, id_, known, text in clashing["source", "id", "known", "text"].iter_rows():
        cause = f'"{known}" has the same id as a later entry, {_other(known, text)}'
        problems.skip(Skipped(source, f"id {id_}", cause))
    return new.filter(~pl.col("sequence").is_in(clashing["earlier"].implode()))


def without_clashing(
    stored: pl.DataFrame, new: pl.DataFrame, problems: Problems, select: Select
) -> pl.DataFrame:
    """Skip each record whose id names another paper, and give such authors ids of their own.

    `stored` has the records with the handles of `new`, and `select` queries all of them.
    Raises InputError for a file in which most of the shared ids are like that.
    """
    if new.is_empty():
        return new
    held = _named(stored.filter(pl.col("handle").is_in(new["handle"].implode())))
    named = _named(
        new.filter(
            pl.col("handle").is_duplicated() | pl.col("handle").is_in(held["handle"].implode())
        )
    )
    # The id is that of its newest stored record, or else of the first file that brings it.
    holders = pl.concat([held.sort("sequence", descending=True), named])
    pairs = _compared(holders.unique("handle", keep="first"), named, ["handle"])
    one_file = pl.col("source") == pl.col("earlier_source")
    is_service = pl.col("source") == pl.col("format")  # which may say anything new of its items
    pairs = pairs.filter(~(one_file & (is_service | (pl.col("earlier") >= new["sequence"].min()))))
    _refuse_if_most("paper", pairs.drop_nulls("space"))
    if (clashing := pairs.filter("clash")).height:
        for source, id_, known, text in clashing["source", "id", "known", "text"].iter_rows():
            cause = f'the id is that of "{known}", but here of {_other(known, text)}. {_WAYS_OUT}'
            problems.skip(Skipped(source, f"id {id_}", cause))
        new = new.join(clashing, on=["source", "handle"], how="anti", maintain_order="left")
        # Where such a file cites the id, it means its own paper.
        meant = clashing.filter(~one_file).group_by("source").agg(meant="handle")
        new = new.join(meant, on="source", how="left", maintain_order="left")
        others = pl.col("references").list.set_difference(pl.col("meant").fill_null([]))
        new = new.with_columns(references=others).drop("meant")
    return _with_authors_apart(select, new)


def displaced(stored: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """The records whose id now names another work by other people, which inherits nothing."""
    held = _named(stored.filter(pl.col("handle").is_in(new["handle"].implode())))
    latest = _named(new).unique("handle", keep="last")
    pairs = _compared(held, latest, ["handle"], matching.same_by_id)
    return stored.filter(pl.col("sequence").is_in(pairs.filter("clash")["earlier"].implode()))


def _other(known: str, text: str) -> str:
    return "another paper of that title" if text.casefold() == known.casefold() else f'"{text}"'


def _named(records: pl.DataFrame) -> pl.DataFrame:
    return records.drop_nulls(["id", "title"])


def _compared(
    earlier: pl.DataFrame,
    later: pl.DataFrame,
    on: list[str],
    same: Callable[[Description, Description], bool] = matching.is_version,
) -> pl.DataFrame:
    """A row for each pair of records that agree in `on`, with whether they `clash`."""
    pairs = later.select("source", "format", "space", "id", "handle", "title_key", text="title")
    known = earlier.select(
        *on, earlier="sequence", earlier_source="source", known="title", known_key="title_key"
    )
    pairs = pairs.with_row_index("new").join(known.with_row_index("old"), on=on).sort("new", "old")
    key = pl.col("title_key")
    plain = key.eq_missing(pl.col("known_key")) & (key.str.len_chars() >= DISTINCTIVE)
    doubtful = pairs.with_row_index("pair").filter(~plain.fill_null(False))
    verdicts = map(
        same, describe(earlier[doubtful["old"]]), describe(later[doubtful["new"]]), strict=True
    )
    clashing = doubtful["pair"].filter(~pl.Series(verdicts, dtype=pl.Boolean))
    return pairs.with_columns(
        clash=pl.int_range(pl.len(), dtype=columns.ROW).is_in(clashing.implode())
    )


def _with_authors_apart(select: Select, new: pl.DataFrame) -> pl.DataFrame:
    """Replace an author's own-format id wherever another file has it for someone else."""
    if not new["space"].count():
        return new
    brought = _authors(new.lazy()).collect()
    held = select(lambda rows: _authors(rows, columns.among(id=brought["id"])))
    uses = pl.concat([held, brought]).filter(pl.col("id").is_duplicated())
    uses = uses.sort("sequence", "id", "name")
    fresh = pl.col("sequence") >= new["sequence"].min()
    first = (pl.col("source") == pl.col("source").first()) & (fresh == fresh.first())
    holders = uses.filter(~fresh | first.over("id")).group_by("id").agg("name", holders="source")
    pairs = uses.filter(fresh & ~first.over("id")).unique(["source", "id"], maintain_order=True)
    pairs = pairs.rename({"name": "text"}).join(holders, on="id", maintain_order="left")
    clash = [
        text not in known and not any(_alike(name, text) for name in known)
        for text, known in pairs["text", "name"].iter_rows()
    ]
    pairs = pairs.with_columns(
        clash=pl.Series(clash, dtype=pl.Boolean), known=pl.col("name").list.first()
    )
    _refuse_if_most("author", pairs)
    foreign = pairs.filter("clash", ~pl.col("holders").list.contains(pl.col("source")))
    for (source,), rows in foreign.group_by("source"):
        renamed = {id_: authors.new_id(text, id_) for id_, text in rows["id", "text"].iter_rows()}
        person = pl.element().struct.with_fields(pl.field("id").replace(renamed))
        apart = pl.when(pl.col("source") == source).then(pl.col("authors").list.eval(person))
        new = new.with_columns(apart.otherwise("authors"))
    return new


def _authors(records: pl.LazyFrame, only: pl.Expr | bool = True) -> pl.LazyFrame:
    """(id, source, name, sequence) for each way in which a file names an own-format author id."""
    own = records.select("source", "sequence", "space", "authors").drop_nulls()
    people = own.explode("authors").unnest("authors").drop("ids").filter(only)
    return people.drop_nulls().group_by("id", "source", "name").agg(pl.min("sequence"))


def _alike(one: str, other: str) -> bool:
    """People change their family names, and sources their spelling."""
    shared = set(names.words(one)) & set(names.words(other))
    return any(len(word) > 1 for word in shared) or titles.related(one, other)


def _refuse_if_most(kind: str, pairs: pl.DataFrame) -> None:
    """Such a file numbers its papers or people in its own way, so its other ids mislead too."""
    foreign = pairs.filter(pl.col("clash") & (pl.col("clash").mean().over("source") > 0.5))
    if foreign.height:
        source, id_, known, text = foreign["source", "id", "known", "text"].row(0)
        raise InputError(
            f"{source}: most of the {kind} ids that it shares with other records name something"
            f' else ({id_} is "{known}", but here {_other(known, text)}).'
            f" Nothing was loaded. {_WAYS_OUT}"
        )
