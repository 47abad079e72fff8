"""Telling which of some known papers a record is, without loading it."""

from collections.abc import Sequence

import polars as pl

from graphrec.catalogue import columns, matching
from graphrec.catalogue.descriptions import Description, describe
from graphrec.catalogue.schema import RECORDS
from graphrec.model import ids
from graphrec.model.records import LOCAL, Record

_COMPARED = ("title", "abstract", "year", "venue", "volume", "pages", "kind")


def best_matches(
    wanted: Sequence[Record], candidates: Sequence[Sequence[Record]], *, as_cited: bool = False
) -> list[Record | None]:
    """For each wanted record, the one of its `candidates` that it is.

    None if it is none of them, or fits different people's papers equally well. With
    `as_cited`, the wanted records are what people wrote down, so a year may be one off.
    """
    fits = matching.cites if as_cited else matching.same_paper
    records = {id(record): record for group in (wanted, *candidates) for record in group}
    described = dict(zip(records, _described(list(records.values())), strict=True))

    def best(record: Record, offered: Sequence[Record]) -> Record | None:
        one = described[id(record)]
        doubts = [
            ((one.keys.isdisjoint(other.keys), matching.doubt(one, other)), candidate)
            for candidate in offered
            if fits(one, other := described[id(candidate)])
        ]
        least = min((doubt for doubt, _ in doubts), default=None)
        tied = [candidate for doubt, candidate in doubts if doubt == least]
        people = [described[id(candidate)] for candidate in tied]
        if any(matching.authors_agree(people[0], other) is False for other in people):
            return None
        return max(tied, key=lambda candidate: len(candidate.references), default=None)

    return [best(*pair) for pair in zip(wanted, candidates, strict=True)]


def _described(records: list[Record]) -> list[Description]:
    rows = []
    for number, record in enumerate(records):
        given = (id_ for id_ in (record.id, *record.ids) if id_ and not id_.startswith(LOCAL))
        rows.append(
            {name: getattr(record, name) or None for name in _COMPARED}
            | {
                "handle": f"{columns.DERIVED}:{number}",
                "ids": [ids.canonical(id_) for id_ in given],
                "authors": [{"name": person.name or None} for person in record.authors],
            }
        )
    frame = pl.DataFrame(rows, schema=RECORDS)
    return describe(frame.with_columns(title_key=columns.folded(pl.col("title"))))
