"""Records that may not be loaded, as a query's start: a file's, or a reader's private papers."""

from collections.abc import Sequence
from dataclasses import dataclass

from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lookup.outside import outside_of
from graphrec.lookup.papers import recognize
from graphrec.lookup.words import per_index
from graphrec.model.readers import Reader
from graphrec.model.records import Record
from graphrec.readers.private import steers
from graphrec.scoring.base import Outside, no_rows
from graphrec.scoring.corpus import Rows
from graphrec.state import private

MOST_TEXTS = 1_000  # of more that are not loaded, an even sample steers


@dataclass(frozen=True)
class Texts:
    loaded: Rows  # the papers that some of the records are
    others: int  # how many records are left
    records: Sequence[Record]  # the rows of `outside`
    outside: Outside | None
    stubs: Rows  # the columns of the cited works that some of the others are


def texts_of(home: Home, index: Index, records: Sequence[Record], about: str = "") -> Texts:
    """`about`, a description, is the last row."""
    found = recognize(home, index, records)
    others = [record for record, id_ in zip(records, found, strict=True) if not id_]
    rows = list(filter(steers, others))
    rows = rows[:: (len(rows) - 1) // MOST_TEXTS + 1 or 1]
    rows += [Record(abstract=about)] * bool(about)
    loaded = index.papers.found(list(filter(None, found))) if records else no_rows()
    stubs = index.stubs.found([id_ for r in others for id_ in (r.id, *r.ids) if id_])
    outside = outside_of(home, index, rows) if rows else None
    return Texts(loaded, len(others), rows, outside, len(index.papers) + stubs)


def texts_for(home: Home, index: Index, reader: Reader, id_: int) -> Texts:
    """A reader's private papers and description."""
    with home.state.reading() as db:
        stamp, kept = (*private.stamp(db, id_), reader.about), _kept(index).get(id_)
        if kept and kept[0] == stamp:
            return kept[1]
        records = list(private.papers(db, id_).values())
    texts = texts_of(home, index, records, reader.about)
    if records:
        _kept(index)[id_] = stamp, texts
    return texts


@per_index
def _kept(_: Index) -> dict[int, tuple[object, Texts]]:
    return {}
