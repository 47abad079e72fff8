"""Texts that are not loaded, in the columns of the index."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.index.words import stems
from graphrec.lookup.papers import columns_for, recognize
from graphrec.lookup.people import sole_author
from graphrec.lookup.words import stem_columns
from graphrec.model.records import MAX_COAUTHORS, Citation, Person, Record
from graphrec.scoring.base import Outside, no_rows
from graphrec.scoring.corpus import Matrix, Rows, compact, ones


def outside_of(home: Home, index: Index, records: Sequence[Record]) -> Outside:
    """A row for each record: its stems, and those of its references and authors that are known."""
    corpus = index.corpus
    texts = [stems(record.title) * 2 + stems(record.abstract) for record in records]
    return Outside(
        counted([_terms(index, text) for text in texts], corpus.terms.shape[1]),
        ones(counted(_references(home, index, records), corpus.references.shape[1])),
        ones(counted([_authors(index, record) for record in records], corpus.bylines.shape[1])),
    )


def counted(rows: Sequence[Rows], width: int) -> Matrix:
    """How often each row names each column. A negative column is left out."""
    rows = [columns[columns >= 0] for columns in rows]
    columns = np.concatenate([no_rows(), *rows])
    starts = np.cumsum([0, *map(len, rows)])
    return compact(Matrix((np.ones(len(columns)), columns, starts), (len(rows), width)))


def columns_of_records(home: Home, index: Index, records: Sequence[Record]) -> Rows:
    """The column of the paper that each record is, or else of a stub with its id, or -1."""
    columns = np.full(len(records), -1, np.int32)
    for place, (record, id_) in enumerate(
        zip(records, recognize(home, index, records), strict=True)
    ):
        if id_:
            columns[place] = index.papers.row(id_)
        elif len(stubs := index.stubs.found(list(filter(None, (record.id, *record.ids))))):
            columns[place] = len(index.papers) + stubs[0]
    return columns


def as_cited(citation: Citation) -> Record:
    """A cited work as the matcher takes it."""
    authors = (Person(citation.author),) if citation.author else ()
    return Record(title=citation.title or "", year=citation.year, authors=authors)


def _terms(index: Index, text: list[str]) -> Rows:
    """Among longer words, a lone Chinese character would outweigh them with all its pairs."""
    if text and all(len(stem) == 1 for stem in text):
        return np.concatenate([stem_columns(index, stem) for stem in dict.fromkeys(text)])
    return index.stems.find_all(text)


def _references(home: Home, index: Index, records: Sequence[Record]) -> list[Rows]:
    described = list(dict.fromkeys(_titled(chain.from_iterable(r.cited for r in records))))
    found = columns_of_records(home, index, [as_cited(Citation(*each)) for each in described])
    columns = dict(zip(described, found.tolist(), strict=True))
    return [
        np.array(
            [*columns_for(index, r.references), *map(columns.__getitem__, _titled(r.cited))],
            np.int32,
        )
        for r in records
    ]


def _titled(citations: Iterable[Citation]) -> list[tuple[str | None, int | None, str]]:
    return [(each.author, each.year, each.title) for each in citations if each.title]


def _authors(index: Index, record: Record) -> Rows:
    people = record.authors[:MAX_COAUTHORS]
    return np.array([sole_author(index, person) for person in people], np.int32)
