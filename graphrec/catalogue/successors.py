"""Which incoming record continues which earlier one, so that the earlier one's ids lead to it."""

from collections import defaultdict
from collections.abc import Iterator

import polars as pl

from graphrec.catalogue import columns, matching
from graphrec.catalogue.descriptions import Description, describe
from graphrec.catalogue.schema import ISSUED, RECORDS

_MAX_COMPARED = 500  # earlier records that share one clue with a record
_REMEMBERED = "handle ids title title_key authors year venue volume pages kind".split()  # noqa: SIM905
_HEIRS = {"old": pl.String, "new": pl.String}
_TITLE_END = 6  # letters; a mended title still begins or ends as it did


def files(new: pl.DataFrame) -> pl.Series:
    """The sources whose records a load is compared with.

    A service's reply is only a part of what it has, so nothing is missing from it.
    """
    return new.filter(pl.col("source") != pl.col("format"))["source"].unique()


def inherit_handles(
    stored: pl.DataFrame, new: pl.DataFrame, decoded_anew: list[str]
) -> pl.DataFrame:
    """Give a reloaded record without an id the handle that it had, even if it has been edited.

    `stored` has the records of the same `files`.
    Those in `decoded_anew` are as before, but read in another encoding.
    """
    old = stored.drop_nulls("fingerprint")
    if old.is_empty():
        return new
    on = ["source", "fingerprint"]
    known = old.select(*on, inherited="handle").unique(on, keep="first")
    new = new.join(known, on=on, how="left", maintain_order="left")
    gone = old.join(new.select("source", handle="inherited"), on=["source", "handle"], how="anti")
    unknown = new["fingerprint"].is_not_null() & new["inherited"].is_null()
    handles = new["inherited"].fill_null(new["handle"])
    if gone.height and unknown.any():
        arrived, garbled = new.filter(unknown), pl.col("source").is_in(decoded_anew)
        paired = _in_order(gone.filter(garbled), arrived)
        edited = pl.Series(_edits(gone.filter(~garbled), arrived))
        handles.scatter(unknown.arg_true(), paired.fill_null(edited))
    return new.with_columns(handle=handles).drop("inherited")


def corrected_dois(stored: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """(source, old, new) for each record of a reloaded file whose id, a DOI, has been corrected."""
    on, by_doi = ["source", "handle"], columns.is_doi(pl.col("handle"))
    old = stored.filter(by_doi, columns.among(source=files(new)))
    gone, arrived = old.join(new, on=on, how="anti"), new.filter(by_doi)
    arrived = arrived.join(old, on=on, how="anti", maintain_order="left")
    edited = pl.Series(_edits(gone, arrived), dtype=pl.String)
    found = arrived.select("source", old=edited, new="handle")
    return found.filter(pl.col("old") != pl.col("new"))


def remembered(records: pl.DataFrame) -> pl.DataFrame:
    """Only what tells these records from others, should they be loaded again."""
    kept = records.drop_nulls("title").select(_REMEMBERED).unique("handle")
    return pl.concat([pl.DataFrame(schema=RECORDS), kept], how="diagonal")


def returned(removed: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """(old, new): the handle of each removed record that is back, and the one it has now."""
    if removed.is_empty():
        return pl.DataFrame(schema=_HEIRS)
    back = pl.col("handle").is_in(new["handle"].implode())
    waiting = removed.filter(~back)
    ends = pl.col("title_key").str.head(_TITLE_END), pl.col("title_key").str.tail(_TITLE_END)
    near = pl.any_horizontal(end.is_in(waiting.select(end).to_series().implode()) for end in ends)
    arrived = new.filter(near).with_columns(source=None)  # it may return in any source
    heirs = arrived.select(old=pl.Series(_edits(waiting, arrived), dtype=pl.String), new="handle")
    unchanged = removed.filter(back).select(old="handle", new="handle")
    return pl.concat([unchanged, heirs.filter(pl.col("old") != pl.col("new"))])


def inherited_ids(issued: pl.DataFrame, heirs: pl.DataFrame) -> pl.DataFrame:
    """Rows for `issued` that put each `new` handle among the ids handed out for its `old` one."""
    heirs = heirs.select("old", "new").filter(pl.col("old") != pl.col("new"))
    papers = issued.filter(pl.col("name").is_null())
    added = [
        heirs.select(id="old", paper="old"),
        heirs.select(id="new", paper="old"),
        heirs.join(papers, left_on="old", right_on="id").select(id="new", paper="paper"),
    ]
    return pl.concat([issued.clear(), *added], how="diagonal").select(*ISSUED)


def _in_order(gone: pl.DataFrame, arrived: pl.DataFrame) -> pl.Series:
    """For each record that arrived, the handle that it had in another encoding, or null.

    Records pair in order, among those that agree in what no encoding garbles. So an entry that
    could not be read before, or that left the file long ago, shifts no other.
    """
    plain = pl.concat_str("local", "year", "volume", "pages", ignore_nulls=True)
    alike = pl.struct("source", plain=plain.str.replace_all("[^0-9A-Za-z]", "")).alias("alike")
    old = gone.sort("sequence").group_by(alike).agg(had="handle")
    pairs = arrived.select(alike).join(old, on="alike", how="left", maintain_order="left")
    count, had = pl.len().over("alike"), pl.col("had").list
    from_end = pl.int_range(pl.len()).over("alike") - count.cast(pl.Int64)
    found = pl.when(had.len() >= count).then(had.get(from_end, null_on_oob=True))
    return pairs.select(found).to_series()


def _edits(gone: pl.DataFrame, arrived: pl.DataFrame) -> list[str]:
    """For each record that arrived, the handle of the one that it is an edit of, else its own."""
    if gone.is_empty() or arrived.is_empty():
        return arrived["handle"].to_list()
    candidates = defaultdict(list)
    for record, key, clues in _with_clues(gone):
        for clue in clues:
            candidates[clue].append((record, key))
    handles: list[str] = []
    taken = set()
    for record, key, clues in _with_clues(arrived):
        earlier = (
            old.handle
            for clue in clues
            for old, old_key in candidates.get(clue, ())[:_MAX_COMPARED]
            if old.handle not in taken
            and matching.is_edit(old, record, same_key=key is not None and key == old_key)
        )
        handles.append(next(earlier, record.handle))
        taken.add(handles[-1])
    return handles


def _with_clues(records: pl.DataFrame) -> Iterator[tuple[Description, str | None, list[object]]]:
    """Each record, its key in its file, and what an edit of it could be found by, best first."""
    for record, (source, key) in zip(
        describe(records), records["source", "local"].iter_rows(), strict=True
    ):
        by = record.families and (record.families, record.year)
        clues = [*sorted(record.keys), record.title_key, key, by]
        yield record, key, [(source, clue) for clue in clues if clue]
