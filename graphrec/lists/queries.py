"""From an author, a reader or some papers to the rows that scoring needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np

from graphrec.errors import UsageError
from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lookup.neighborhoods import papers_of
from graphrec.lookup.papers import get_loaded_paper
from graphrec.lookup.people import get_author
from graphrec.model.readers import LIKED, Filters, Reader
from graphrec.readers import marks
from graphrec.readers.registry import Readers
from graphrec.scoring.base import Query, no_rows
from graphrec.scoring.corpus import Rows, columns_of, wrote
from graphrec.state import marks as stored_marks
from graphrec.state import readers as stored_readers


@dataclass(frozen=True)
class Who:
    """Whom a list is for: an author's id or name, a reader's name, or papers to start from."""

    author: str | None = None
    reader: str | None = None
    like: Sequence[str] = ()
    exclude: Sequence[str] = ()  # ids of papers to leave out, such as those already sent

    def __post_init__(self) -> None:
        if isinstance(self.like, str):
            object.__setattr__(self, "like", (self.like,))
        if (self.author is not None) + (self.reader is not None) + bool(self.like) != 1:
            raise UsageError("give exactly one of an author, a reader, or papers to start from")


@dataclass(frozen=True)
class Resolved:
    kind: str  # "author", "reader" or "like"
    id: str
    name: str
    query: Query
    filters: Filters = Filters()  # noqa: RUF009  (frozen)
    barred: Rows = field(default_factory=no_rows)  # muted or excluded: not even `among` lists them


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
    else:
        liked = np.unique([get_loaded_paper(home, index, paper) for paper in who.like])
        name = index.papers[liked[0]] if len(liked) == 1 else f"{len(liked)} papers"
        resolved = Resolved("like", "like", name, Query(liked=liked))
    barred = np.union1d(resolved.barred, index.papers.found(who.exclude))
    query = replace(resolved.query, hidden=np.union1d(resolved.query.hidden, barred))
    return replace(resolved, query=query, barred=barred)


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
