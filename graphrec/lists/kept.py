"""The papers that a reader has kept, as a file for a reference manager or a spreadsheet."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from graphrec.errors import UsageError
from graphrec.home.home import Home
from graphrec.lists import citations
from graphrec.lists.output import as_csv
from graphrec.lookup.lookup import Lookup
from graphrec.model import names, text
from graphrec.model.details import DETAILS
from graphrec.model.ids import canonical, namespace
from graphrec.model.readers import LIKED, checked_mark
from graphrec.model.records import LOCAL, Record, citation_key
from graphrec.readers.marks import Marks
from graphrec.readers.private import Private
from graphrec.results import Author, Paper
from graphrec.state import marks as stored_marks
from graphrec.state import readers

FORMATS = ("bibtex", "ris", "csv")
_HEADER = "key id title authors year venue volume pages doi url keywords abstract mark time"


@dataclass(frozen=True)
class _Item:
    paper: Paper
    key: str | None  # the reader's own
    mark: str
    time: str = ""


class Kept:
    def __init__(self, home: Home, lookup: Lookup, marks: Marks, private: Private) -> None:
        self._home, self._lookup, self._marks, self._private = home, lookup, marks, private

    def export(self, reader: str, format: str = "bibtex", marks: Sequence[str] = LIKED) -> str:
        """The reader's papers with these marks, oldest first, as "bibtex", "ris" or "csv".

        Private papers count as relevant, and come last. Each paper has the reader's own citation
        key, or a new one; their tags are among its keywords. Removed papers are left out.
        """
        if format not in FORMATS:
            raise UsageError(f"{format!r} is no format for papers; use {', '.join(FORMATS)}")
        kinds = [checked_mark(mark) for mark in ([marks] if isinstance(marks, str) else marks)]
        items = list(self._marked(reader, kinds))
        if "relevant" in kinds:
            records = reversed(self._private.papers(reader).values())
            items += (_Item(_as_paper(r), citation_key(r.id), "relevant") for r in records)
        papers = [item.paper for item in items]
        keys = citations.keys_for(papers, [item.key for item in items])
        if format == "csv":
            return as_csv([_HEADER.split(), *map(_row, items, keys, strict=True)])
        write = citations.bibtex if format == "bibtex" else citations.ris
        return text.printable(write([(paper, None) for paper in papers], keys))

    def _marked(self, reader: str, kinds: list[str]) -> Iterator[_Item]:
        marked = [mark for mark in reversed(self._marks.of(reader)) if mark.mark in kinds]
        papers = {p.id: p for p in self._lookup.find_papers(mark.paper for mark in marked)}
        keys, tags = self._private.keys(reader), self._tags(reader)
        for mark in marked:
            if paper := papers.get(mark.paper):
                keywords = {word.casefold(): word for word in (*paper.keywords, *tags[paper.id])}
                paper = replace(paper, keywords=tuple(keywords.values()))
                yield _Item(paper, keys.get(paper.id), mark.mark, mark.time)

    def _tags(self, reader: str) -> dict[str, list[str]]:
        """The reader's tags, by today's id of the paper."""
        index, tags = self._home.index(), defaultdict(list)
        with self._home.state.reading() as db:
            for paper, tag in stored_marks.tags(db, readers.get(db, reader)["id"]):
                if (row := index.papers.row(paper)) >= 0:
                    tags[index.papers[row]].append(tag)
        return tags


def _as_paper(record: Record) -> Paper:
    """A private paper. It has no id here, but may have those of registries."""
    ids = [canonical(id_) for id_ in (record.id, *record.ids) if id_ and not id_.startswith(LOCAL)]
    return Paper(
        **{name: getattr(record, name) for name in DETAILS},
        id="",
        authors=tuple(Author("", names.display(person.name)) for person in record.authors),
        doi=next((id_ for id_ in ids if namespace(id_) == "doi"), None),
        keywords=record.keywords,
        aliases=tuple(dict.fromkeys(ids)),
    )


def _row(item: _Item, key: str) -> list[object]:
    paper = item.paper
    authors, keywords = "; ".join(a.name for a in paper.authors), "; ".join(paper.keywords)
    return [
        *(key, paper.id, paper.title, authors, paper.year, paper.venue, paper.volume, paper.pages),
        *(paper.doi, paper.link or paper.url, keywords, paper.abstract, item.mark, item.time),
    ]
