"""Finding papers, and putting together what is known of them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

import numpy as np

from graphrec.errors import AmbiguousError, NotFoundError
from graphrec.graph.store import Row
from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.index.words import certain_stems, possible_stems, stems
from graphrec.lookup.links import best_link, resolver_link
from graphrec.lookup.matches import Matches
from graphrec.lookup.people import LISTED, author_at
from graphrec.lookup.words import respellings, title_lengths, title_letters, titled
from graphrec.model.details import CITED_AS
from graphrec.model.ids import as_pasted, canonical
from graphrec.model.records import Person, Record
from graphrec.results import Author, Paper
from graphrec.scoring.base import no_rows
from graphrec.scoring.corpus import Rows, cited_by, row_of

_AS_RECORD = ("id", "title", "abstract", "year", "venue", "volume", "pages", "kind")


def column_of(index: Index, id_: str) -> int:
    """Where a paper or stub stands in `corpus.references`, or -1. A paper's column is its row."""
    if (row := index.papers.row(id_)) >= 0:
        return row
    stub = index.stubs.row(id_)
    return len(index.papers) + stub if stub >= 0 else -1


def columns_for(index: Index, ids: Sequence[str]) -> Rows:
    """`column_of` for each id; quicker for many."""
    columns = index.papers.ids.find_all(ids)
    for position in np.flatnonzero(columns < 0).tolist():
        columns[position] = column_of(index, ids[position])
    return columns


def pasted_column(index: Index, text: str) -> int:
    """`column_of` for an id that a person gives, perhaps with a full stop or in brackets."""
    columns = (column_of(index, id_) for id_ in (text, *as_pasted(text)))
    return next((column for column in columns if column >= 0), -1)


def get_paper(home: Home, index: Index, text: str) -> int:
    """The column of the one paper or stub with this id or title."""
    if (column := pasted_column(index, text)) >= 0:
        return column
    same, close = with_title(home, index, text), []
    if not same and " " in text.strip() and not as_pasted(text):
        close = describe(home, index, Matches(index, text).best(10))
        same = _titled(close, text)  # "Orsted" has another stem than "Ørsted"
    if len(same) == 1:
        return index.papers.row(same[0].id)
    listed = "".join(f"\n  {paper.id}  {paper.title}" for paper in same[:LISTED] or close[:3])
    if same:
        raise AmbiguousError(f"several papers are titled {text!r}; give one of these ids:{listed}")
    hint = f"; did you mean:{listed}" if listed else "; find one with `graphrec search`"
    raise NotFoundError(f"no paper has the id or title {text!r}{hint}")


def get_loaded_paper(home: Home, index: Index, text: str) -> int:
    """As `get_paper`, for uses that need more than a stub."""
    if (row := get_paper(home, index, text)) >= len(index.papers):
        raise NotFoundError(f"{text} is cited but not loaded; load or fetch it first")
    return row


def with_title(home: Home, index: Index, title: str) -> list[Paper]:
    """The papers with this title, whatever its case, accents and punctuation."""
    return _titled(describe(home, index, _same_stems(index, title)), title)


def _same_stems(index: Index, title: str) -> Rows:
    """The papers whose titles have just the stems of this one, in one of its spellings."""
    return np.unique(np.concatenate([_with_stems(index, t) for t in respellings(title)]))


def _with_stems(index: Index, title: str) -> Rows:
    # In another case, or without its accents, a title may keep other stop words.
    columns = np.unique(index.stems.find_all(certain_stems(title) or stems(title)))
    if not len(columns) or columns[0] < 0:
        return no_rows()
    rarest, *others = sorted((titled(index, column) for column in columns.tolist()), key=len)
    rows = rarest[title_lengths(index, rarest) <= len(set(possible_stems(title)))]
    for holding in others:
        rows = rows[holding[np.searchsorted(holding, rows) % len(holding)] == rows]
    return np.asarray(rows)


def recognize(home: Home, index: Index, records: Sequence[Record]) -> list[str | None]:
    """The id of the loaded paper that each record is, if any."""
    offered = [
        [*index.papers.found(list(filter(None, (r.id, *r.ids)))), *_same_stems(index, r.title)]
        for r in records
    ]
    if not any(offered):
        return [None] * len(records)
    from graphrec.catalogue.recognition import best_matches

    papers = describe(home, index, sorted({int(row) for rows in offered for row in rows}))
    known = {index.papers.row(paper.id): as_record(paper) for paper in papers}
    candidates = [[known[int(row)] for row in rows if row in known] for rows in offered]
    matches = best_matches(records, candidates, as_cited=True)
    return [match.id if match else None for match in matches]


def as_record(paper: Paper) -> Record:
    """A paper as the matcher takes it."""
    return Record(
        **{name: getattr(paper, name) for name in _AS_RECORD},
        ids=paper.aliases,
        authors=tuple(Person(author.name) for author in paper.authors),
    )


def _titled(papers: Iterable[Paper], title: str) -> list[Paper]:
    return [paper for paper in papers if title_letters(paper.title) == title_letters(title)]


def describe(home: Home, index: Index, columns: Iterable[int]) -> list[Paper]:
    """The papers or stubs in these columns, in this order."""
    return describe_with_titles(home, index, columns, ())[0]


def describe_with_titles(
    home: Home, index: Index, columns: Iterable[int], others: Iterable[int]
) -> tuple[list[Paper], dict[int, str]]:
    """`describe`, and from the same query the title (or else the id) of each of `others`."""
    ids, titled_ids = ({int(c): index.cited_id(int(c)) for c in some} for some in (columns, others))
    wanted = sorted((ids | titled_ids).values())  # Ladybug pays for each jump to another block
    stored = {r["id"]: r for r in home.store.read("papers", ids=wanted)} if wanted else {}
    author = cache(partial(author_at, index))  # a collaboration's papers share thousands
    papers = [
        _paper(index, column, stored[id_], author, home.settings.link_resolver)
        for column, id_ in ids.items()
        if id_ in stored
    ]
    return papers, {c: stored.get(id_, {}).get("title") or id_ for c, id_ in titled_ids.items()}


def paper_at(home: Home, index: Index, column: int) -> Paper:
    if found := describe(home, index, [column]):
        return found[0]
    raise NotFoundError(f"{index.cited_id(column)} is being changed by a load; try again")


def newest_first(index: Index, columns: Rows) -> Rows:
    """Loaded papers by date, then stubs."""
    loaded = columns < len(index.papers)
    dates = np.full(len(columns), -1)
    dates[loaded] = index.corpus.dates[columns[loaded]]
    return columns[np.lexsort((columns, -dates))]


def _paper(
    index: Index, column: int, stored: Row, author: Callable[[int], Author], resolver: str | None
) -> Paper:
    corpus = index.corpus
    known = {name: value for name, value in stored.items() if value is not None}
    known["aliases"] = tuple(known.get("aliases", ()))
    cited_author, cited_title = (known.pop(name, None) for name in CITED_AS)
    if column < len(corpus):
        start, end = corpus.bylines.indptr[column : column + 2]
        authors = row_of(corpus.bylines, column)[np.argsort(corpus.bylines.data[start:end])]
        known["authors"] = tuple(map(author, authors.tolist()))
        keywords = row_of(corpus.keywords, column).tolist()
        known["keywords"] = tuple(index.keyword_names[keyword] for keyword in keywords)
    else:
        place = (known.get(name) for name in ("venue", "volume", "pages"))
        known["title"] = cited_title or ", ".join(filter(None, place))
        known["authors"] = (Author("", cited_author),) if cited_author else ()
    ids = [canonical(stored["id"]), *known["aliases"]]
    return Paper(
        **known,
        citations=len(row_of(cited_by(corpus), column)),
        link=best_link(stored, ids),
        resolver_link=resolver_link(resolver, stored) if resolver else None,
    )
