"""From a `Who` to the rows that scoring needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

import numpy as np
from msgspec import structs

from graphrec.errors import InputError
from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lists.reasons import short_title
from graphrec.lists.who import Who
from graphrec.lookup.neighborhoods import papers_of
from graphrec.lookup.outside import columns_of_records, outside_of
from graphrec.lookup.papers import get_loaded_paper, recognize
from graphrec.lookup.people import get_author
from graphrec.model.drafts import Draft
from graphrec.model.readers import LIKED, Filters, Reader
from graphrec.model.records import Record
from graphrec.model.text import plural
from graphrec.readers import marks
from graphrec.readers.registry import Readers
from graphrec.scoring.base import Query, no_rows
from graphrec.scoring.corpus import Rows, columns_of, wrote
from graphrec.state import marks as stored_marks
from graphrec.state import readers as stored_readers


@dataclass(frozen=True)
class Resolved:
    kind: str  # "author", "reader", "like", "about" or "draft"
    id: str
    name: str
    query: Query
    filters: Filters = Filters()  # noqa: RUF009  (frozen)
    barred: Rows = field(default_factory=no_rows)  # muted or excluded: not even `among` lists them
    texts: Sequence[Record] = ()  # the rows of `query.outside`


def resolve(home: Home, index: Index, readers: Readers, who: Who) -> Resolved:
    if who.author is not None:
        row = get_author(index, who.author)
        authors = np.array([row])
        query = Query(authors=authors, own=papers_of(home, index, authors))
        resolved = Resolved("author", index.authors[row], index.author_names[row], query)
    elif who.reader is not None:
        reader = readers.get(who.reader)
        query = reader_query(home, index, reader)
        muted = _muted(index, reader)
        resolved = Resolved("reader", reader.name, reader.name, query, reader.filters, muted)
    elif who.about is not None:
        texts = [Record(abstract=who.about)]
        query = Query(outside=outside_of(home, index, texts))
        resolved = Resolved("about", "about", f"“{short_title(who.about)}”", query, texts=texts)
    elif who.draft is not None:
        resolved = _for_draft(home, index, _draft(who.draft, who.bib))
    else:
        resolved = _for_papers(home, index, who.like)
    barred = np.union1d(resolved.barred, index.papers.found(who.exclude))
    query = replace(resolved.query, hidden=np.union1d(resolved.query.hidden, barred))
    return replace(resolved, query=query, barred=barred)


def _for_papers(home: Home, index: Index, like: Sequence[str | Path | Record]) -> Resolved:
    """The papers that are loaded are liked; the others steer by what their records say."""
    records = [each for each in like if isinstance(each, Record)]
    for path in (each for each in like if isinstance(each, Path)):
        from graphrec.loaders.entries import entries_of

        records += entries_of(path).records
    found = recognize(home, index, records)
    named = [get_loaded_paper(home, index, each) for each in like if isinstance(each, str)]
    liked = index.papers.found([*filter(None, found), *(index.papers[row] for row in named)])
    texts = [record for record, id_ in zip(records, found, strict=True) if not id_ and record.title]
    query = Query(liked=liked, outside=outside_of(home, index, texts) if texts else None)
    alone = len(liked) == 1 and not texts
    name = index.papers[liked[0]] if alone else plural(len(liked) + len(texts), "paper")
    return Resolved("like", "like", name, query, texts=texts)


def _draft(given: str | Path | Record | Draft, bib: str | Path | None) -> Draft:
    if isinstance(given, Draft | Record):
        return given if isinstance(given, Draft) else Draft(given)
    from graphrec.loaders import manuscripts

    first, *others = manuscripts.read(Path(given), Path(bib) if bib else None)
    if others:
        raise InputError(f"{given}: it holds {len(others) + 1:,} drafts; give a `Who` for each")
    return first


def _for_draft(home: Home, index: Index, draft: Draft) -> Resolved:
    record = draft.record
    itself, *entries = columns_of_records(home, index, [record, *draft.bibliography]).tolist()
    cited = (index.cited_id(column) for column in entries if column >= 0)
    record = structs.replace(record, references=(*record.references, *cited))
    outside = outside_of(home, index, [record])
    hidden = np.union1d(outside.references.indices, [itself])
    query = Query(outside=outside, hidden=hidden[(hidden >= 0) & (hidden < len(index.papers))])
    subject = (record.id or draft.name or "draft").removeprefix("local:")
    name = f"“{short_title(record.title)}”" if record.title else subject
    return Resolved("draft", subject, name, query, texts=[record])


def _muted(index: Index, reader: Reader) -> Rows:
    return columns_of(wrote(index.corpus), index.authors.found(reader.muted))


def reader_query(home: Home, index: Index, reader: Reader) -> Query:
    with home.state.reading() as db:
        id_ = stored_readers.get(db, reader.name)["id"]
        marked, tagged = marks.current(db, index, id_).values(), stored_marks.tags(db, id_)
    liked, disliked, known = (
        [mark for mark in marked if mark.mark in kinds]
        for kinds in (LIKED, ["irrelevant"], ["known"])
    )
    rows = index.papers.rows([mark.paper for mark in liked])
    days = np.array([datetime.fromisoformat(mark.time).toordinal() for mark in liked], np.float32)
    loaded = np.argsort(rows)[np.count_nonzero(rows < 0) :]
    authors = index.authors.found(reader.authors)
    keywords = index.keyword_ids.find_all([" ".join(tag.casefold().split()) for _, tag in tagged])
    on_liked = np.isin(index.papers.rows([paper for paper, _ in tagged]), rows[loaded])
    return Query(
        tags=keywords[on_liked & (keywords >= 0)],
        authors=authors,
        own=papers_of(home, index, authors),
        liked=rows[loaded],
        liked_days=days.max(initial=0) - days[loaded],
        disliked=index.papers.found([mark.paper for mark in disliked]),
        hidden=np.union1d(
            index.papers.found([mark.paper for mark in known]), _muted(index, reader)
        ),
        followed=index.authors.found(reader.followed),
    )
