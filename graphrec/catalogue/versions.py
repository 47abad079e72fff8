"""Records that are versions of one another: which replace which, and what each still says."""

from collections import defaultdict

import polars as pl

from graphrec.catalogue import columns, matching, people
from graphrec.catalogue.intake import Problems
from graphrec.catalogue.schema import DETAILS, FIELDS, LISTS
from graphrec.errors import InputError
from graphrec.records import Skipped

_SAMPLE = 500  # shared ids whose titles are compared
_SLOT = ("source", "handle", "titled")


def refuse_unrelated(stored: pl.DataFrame, new: pl.DataFrame) -> None:
    """Refuse a file whose own ids mostly name other papers, or people, than they do already."""
    sources = new.drop_nulls("space")["source"].unique(maintain_order=True)
    if sources.len() + (not stored.is_empty()) < 2:
        return
    both = pl.concat(
        [
            frame.select("source", "sequence", "space", "id", "title", "authors")
            for frame in (stored, new)
        ]
    ).drop_nulls("space")
    papers = both.select("source", "sequence", "id", text="title")
    authors = columns.flat(both, "authors", "source", "sequence").unnest("authors")
    authors = authors.select("source", "sequence", "id", text="name")
    first = new["sequence"].min()
    for kind, named, related in [
        ("paper", papers, matching.related),
        ("author", authors, _related_names),
    ]:
        named = named.drop_nulls().with_columns(fresh=pl.col("sequence") >= first)
        named = named.filter(pl.col("id").is_in(named.filter("fresh")["id"].implode()))
        named = named.sort("sequence").unique(
            ["id", "source", "fresh"], keep="first", maintain_order=True
        )
        shared = named.with_columns(known=pl.col("text").shift().over("id")).drop_nulls()
        for (source,), rows in shared.filter("fresh").group_by("source", maintain_order=True):
            sample = rows.gather_every(rows.height // _SAMPLE + 1)["id", "known", "text"].rows()
            odd = [row for row in sample if not related(row[1], row[2])]
            if len(odd) * 2 > len(sample):
                id_, known, text = odd[0]
                raise InputError(
                    f"{source}: most of the {kind} ids that it shares with other records name"
                    f' something else ({id_} is "{known}", but here "{text}"). Nothing was loaded.'
                    " Use --namespace NAME to keep this file's ids apart, or --overwrite if it"
                    " corrects them."
                )


def without_displaced(stored: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Drop records whose id now names another work by other people, which inherits nothing."""
    latest = new.drop_nulls(["space", "title"]).unique("handle", keep="last")
    old = stored.with_row_index("row").drop_nulls(["space", "title"])
    old = old.join(latest.select("handle", new_title="title"), on="handle")
    old = old.filter(pl.col("title") != pl.col("new_title"))
    successors = matching.entries(latest.join(old, on="handle", how="semi"))
    by_handle = {entry.handle: entry for entry in successors}
    displaced = [
        row
        for row, entry in zip(old["row"], matching.entries(old), strict=True)
        if not matching.same_by_id(entry, by_handle[entry.handle])
    ]
    return stored.filter(~pl.int_range(pl.len()).is_in(displaced))


def _related_names(one: str, other: str) -> bool:
    return people.parse(one).family == people.parse(other).family or matching.related(one, other)


def without_reused_ids(new: pl.DataFrame, problems: Problems) -> pl.DataFrame:
    """Skip a record whose id comes again in its file with an unrelated title: it is no version."""
    titled = new.select("source", "sequence", "id", "handle", "title").drop_nulls()
    repeated = titled.filter(pl.col("handle").is_duplicated())
    repeated = repeated.with_columns(last=pl.col("title").last().over("source", "handle"))
    differing, dropped = repeated.filter(pl.col("title") != pl.col("last")), []
    for source, sequence, id_, _, title, last in differing.iter_rows():
        if not matching.related(title, last):
            cause = f'"{title}" has the same id as the later "{last}"'
            problems.skip(Skipped(source, f"id {id_}", cause))
            dropped.append(sequence)
    return new.filter(~pl.col("sequence").is_in(dropped)) if dropped else new


def inherit_handles(stored: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Give a reloaded record without an id the handle that it had, even if it has been edited."""
    old = stored.filter(
        pl.col("fingerprint").is_not_null(),
        pl.col("source").is_in(new["source"].unique().implode()),
    )
    if old.is_empty():
        return new
    on = ["source", "fingerprint"]
    known = old.select(*on, inherited="handle").unique(on, keep="first")
    new = new.join(known, on=on, how="left", maintain_order="left")
    gone = old.join(new.select("source", handle="inherited"), on=["source", "handle"], how="anti")
    unknown = new["fingerprint"].is_not_null() & new["inherited"].is_null()
    edits = _edits(gone, new.filter(unknown)) if gone.height else []
    handles = new["inherited"].fill_null(new["handle"])
    if edits:
        handles.scatter(unknown.arg_true(), pl.Series(edits))
    return new.with_columns(handle=handles).drop("inherited")


def _edits(gone: pl.DataFrame, arrived: pl.DataFrame) -> list[str]:
    """For each record that arrived, the handle of the one that it is an edit of, else its own."""
    candidates = defaultdict(list)
    for entry, (source, local) in zip(
        matching.entries(gone), gone["source", "local"].iter_rows(), strict=True
    ):
        for clue in {local, entry.title_key, *entry.keys} - {None}:
            candidates[source, clue].append((entry, local))
    handles: list[str] = []
    taken = set()
    for entry, (source, local) in zip(
        matching.entries(arrived), arrived["source", "local"].iter_rows(), strict=True
    ):
        clues = [*sorted(entry.keys), local, entry.title_key]
        earlier = (
            old.handle
            for clue in clues
            for old, old_local in candidates.get((source, clue), ())[:_SAMPLE]
            if old.handle not in taken
            and matching.is_edit(old, entry, same_key=local is not None and local == old_local)
        )
        handles.append(next(earlier, entry.handle))
        taken.add(handles[-1])
    return handles


def upsert(stored: pl.DataFrame, new: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The stored records that stay, and the new ones that are not among them already."""
    touched = stored["handle"].is_in(new["handle"].implode())
    if not touched.any():
        return stored, new

    def slots(records: pl.DataFrame) -> pl.DataFrame:
        return records.select("source", "handle", titled=pl.col("title").is_not_null())

    def contents(records: pl.DataFrame) -> pl.DataFrame:
        hashes = slots(records).with_columns(content=records.select(*FIELDS, "space").hash_rows())
        return hashes.group_by(_SLOT).agg(pl.col("content").sum())

    def among(records: pl.DataFrame, chosen: pl.DataFrame) -> pl.Series:
        marks = chosen.select(*_SLOT, found=True)
        joined = slots(records).join(marks, on=_SLOT, how="left", maintain_order="left")
        return joined["found"].is_not_null()

    old, arrived = stored.filter(touched), contents(new)
    same = arrived.join(contents(old), on=[*_SLOT, "content"], how="semi")
    # A version that another source has overtaken becomes the newest again.
    versioned = pl.concat(
        [slots(frame.drop_nulls(["id", "title"])) for frame in (old, new)]
    ).unique()
    same = same.join(versioned.filter(pl.col("handle").is_duplicated()), on=_SLOT, how="anti")
    changed = arrived.join(same, on=_SLOT, how="anti")
    return stored.filter(~among(stored, changed)), new.filter(among(new, changed))


def fold(records: pl.DataFrame) -> pl.DataFrame:
    """One row for each handle and format, with each field from the newest version that has it.

    Records without an id have no order in time, so their lists add up. So do the lists of
    records without a title, which come from link files.
    """
    repeated = records["handle"].is_duplicated()
    if not repeated.any():
        return records
    dated = pl.col("id").is_not_null() & pl.col("title").is_not_null()
    rows = records.filter(repeated).with_columns(age=pl.when(dated).then("sequence"))
    rows = rows.sort("age", pl.col("abstract").str.len_bytes(), *DETAILS)

    def newest(name: str) -> pl.Expr:
        return pl.col(name).drop_nulls().last()

    def combined(name: str) -> pl.Expr:
        column, age = pl.col(name), pl.col("age")
        current = age.is_null() | (age == age.filter(column.is_not_null()).max())
        return column.filter(current).explode().drop_nulls()

    rows = rows.with_columns(newest(name).over("handle") for name in [*DETAILS, "title_key"])
    added = [name for name in LISTS if name != "authors"]
    groups = ["handle", "format"]
    folded = rows.group_by(groups).agg(
        *map(combined, added),
        *(newest(name) for name in records.columns if name not in [*added, *groups, "retracted"]),
        pl.col("retracted").any(),
    )
    return pl.concat([records.filter(~repeated), folded.select(records.columns)])
