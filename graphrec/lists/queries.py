"""From a `Who` to the rows that scoring needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import reduce
from pathlib import Path

import numpy as np

from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.index.words import spellings, stems
from graphrec.lists import drafts
from graphrec.lists.texts import Texts, texts_for, texts_of
from graphrec.lists.who import Who
from graphrec.lookup.neighborhoods import papers_of
from graphrec.lookup.papers import get_loaded_paper
from graphrec.lookup.people import get_author
from graphrec.lookup.words import stem_columns
from graphrec.model.drafts import Draft
from graphrec.model.readers import LIKED, Filters, Reader
from graphrec.model.records import LOCAL, Record
from graphrec.model.text import plural, short_title, some
from graphrec.readers import marks
from graphrec.readers.registry import Readers
from graphrec.scoring.base import Query, no_rows
from graphrec.scoring.corpus import Rows, columns_of, wrote
from graphrec.state import marks as stored_marks
from graphrec.state import readers as stored_readers

WORDS_NAMED = 12


@dataclass(frozen=True)
class Resolved:
    kind: str  # "author", "reader", "like", "about" or "draft"
    id: str
    name: str
    query: Query
    filters: Filters = Filters()  # noqa: RUF009  (frozen)
    barred: Rows = field(default_factory=no_rows)  # muted or excluded: not even `among` lists them
    texts: Sequence[Record] = ()  # the rows of `query.outside`
    itself: Rows = field(default_factory=no_rows)  # the loaded paper that a draft is
    remarks: tuple[str, ...] = ()  # what was read of a file, and what not
    stubs: Rows = field(default_factory=no_rows)  # the cited works that its records are
    off_subject: bool = False  # it is a description alone, of something that the library lacks
    selves: Rows = field(default_factory=no_rows)  # a reader's person, even if not in the query

    @property
    def work(self) -> str:
        """What to call the papers that the query starts from."""
        if len(self.query.own):
            return "papers you wrote or liked" if len(self.query.liked) else "your papers"
        if self.kind == "reader" and len(self.query.liked):
            return "papers you liked"
        return "papers you started from"

    def written(self, index: Index) -> Rows:
        """The person's own papers, whether or not the query starts from them."""
        return np.union1d(self.query.own, columns_of(wrote(index.corpus), self.selves))


def resolve(home: Home, index: Index, readers: Readers, who: Who) -> Resolved:
    if who.author is not None:
        row = get_author(index, who.author)
        authors = np.array([row])
        query = Query(authors=authors, own=papers_of(home, index, authors))
        resolved = Resolved("author", index.authors[row], index.author_names[row], query)
    elif who.reader is not None:
        reader = readers.get(who.reader)
        query, texts = _for_reader(home, index, reader)
        name, muted = reader.name, _muted(index, reader)
        resolved = Resolved(
            "reader", name, name, query, reader.filters, muted, texts.records, stubs=texts.stubs
        )
        resolved = replace(resolved, selves=index.authors.found(reader.authors))
        if reader.about and not (len(query.seeds) or len(query.followed) or texts.others):
            resolved = _described(index, resolved, reader.about)
    elif who.about is not None:
        about = texts_of(home, index, (), who.about)
        name, query = f"“{short_title(who.about)}”", Query(outside=about.outside)
        resolved = Resolved("about", "about", name, query, texts=about.records)
        resolved = _described(index, resolved, who.about)
    elif who.draft is not None:
        resolved = _for_draft(home, index, drafts.as_draft(who.draft, who.bib))
    else:
        resolved = _for_papers(home, index, who.like)
    barred = np.union1d(resolved.barred, index.papers.found(who.exclude))
    query = replace(resolved.query, hidden=np.union1d(resolved.query.hidden, barred))
    return replace(resolved, query=query, barred=barred)


def _described(index: Index, resolved: Resolved, about: str) -> Resolved:
    """With the words that no loaded paper has. Half of them or more are another subject."""
    sought = list(dict.fromkeys(stems(about)))
    lacking = [stem for stem in sought if not len(stem_columns(index, stem))]
    if not (lacking and len(index.papers)):
        return resolved
    remark = f"No loaded paper has these words: {some(spellings(lacking, about), WORDS_NAMED)}."
    return replace(resolved, remarks=(remark,), off_subject=2 * len(lacking) >= len(sought))


def _for_papers(home: Home, index: Index, like: Sequence[str | Path | Record]) -> Resolved:
    """The papers that are loaded are liked; the others steer by what their records say."""
    records, remarks = [each for each in like if isinstance(each, Record)], list[str]()
    for path in (each for each in like if isinstance(each, Path)):
        from graphrec.loaders.entries import entries_of

        entries = entries_of(path)
        records += entries.records
        remarks += entries.remarks
    texts = texts_of(home, index, records)
    named = [get_loaded_paper(home, index, each) for each in like if isinstance(each, str)]
    liked = np.union1d(texts.loaded, np.array(named, np.int32))
    if texts.others:
        remarks.append(
            f"Not loaded: {texts.others:,} of {plural(len(records), 'paper')}. They count by the "
            "text, authors and references that the file gives."
        )
    alone = len(liked) == 1 and not texts.others
    name = index.papers[liked[0]] if alone else plural(len(liked) + texts.others, "paper")
    query = Query(liked=liked, outside=texts.outside)
    resolved = Resolved("like", "like", name, query, texts=texts.records, stubs=texts.stubs)
    return replace(resolved, remarks=tuple(remarks))


def _for_draft(home: Home, index: Index, draft: Draft) -> Resolved:
    placed, title = drafts.place(home, index, draft), draft.record.title
    subject = (draft.record.id or draft.name or "draft").removeprefix(LOCAL)
    name = f"“{short_title(title)}”" if title else subject
    resolved = Resolved("draft", subject, name, placed.query, texts=[placed.record])
    return replace(resolved, itself=placed.itself, remarks=placed.remarks)


def _muted(index: Index, reader: Reader) -> Rows:
    return columns_of(wrote(index.corpus), index.authors.found(reader.muted))


def reader_query(home: Home, index: Index, reader: Reader) -> Query:
    return _for_reader(home, index, reader)[0]


def _for_reader(home: Home, index: Index, reader: Reader) -> tuple[Query, Texts]:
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
    authors = index.authors.found(reader.starting_authors)
    selves = np.setdiff1d(index.authors.found(reader.authors), authors)
    keywords = index.keyword_ids.find_all([" ".join(tag.casefold().split()) for _, tag in tagged])
    on_liked = np.isin(index.papers.rows([paper for paper, _ in tagged]), rows[loaded])
    texts = texts_for(home, index, reader, id_)
    # A private paper that is loaded, and not yet marked, is no news to the reader.
    hidden = index.papers.found([mark.paper for mark in known]), _muted(index, reader), texts.loaded
    query = Query(
        outside=texts.outside,
        tags=keywords[on_liked & (keywords >= 0)],
        authors=authors,
        own=papers_of(home, index, authors),
        liked=rows[loaded],
        liked_days=days.max(initial=0) - days[loaded],
        disliked=index.papers.found([mark.paper for mark in disliked]),
        hidden=reduce(np.union1d, hidden, columns_of(wrote(index.corpus), selves)),
        followed=index.authors.found(reader.followed),
    )
    return query, texts
