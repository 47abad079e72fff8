"""Finding papers, and putting together what is known of them."""

from collections.abc import Iterable, Sequence
from urllib.parse import quote, urlencode

import numpy as np

from graphrec import names
from graphrec.errors import AmbiguousError, NotFoundError
from graphrec.graph.store import Row
from graphrec.home import Home
from graphrec.ids import canonical, namespace
from graphrec.index import Index
from graphrec.index.words import stems
from graphrec.lookup.people import author_at
from graphrec.records import Record
from graphrec.results import Paper
from graphrec.scoring.base import best
from graphrec.scoring.corpus import Rows, cited_by, columns_of, row_of, wrote

MAX_SEARCH_WORDS = 64


def column_of(index: Index, id_: str) -> int:
    """Where a paper or stub stands in `corpus.references`, or -1. A paper's column is its row."""
    if (row := index.papers.row(id_)) >= 0:
        return row
    stub = index.stubs.row(id_)
    return len(index.papers) + stub if stub >= 0 else -1


def get_paper(home: Home, index: Index, text: str) -> int:
    """The column of the one paper or stub with this id or title."""
    if (column := column_of(index, text)) >= 0:
        return column
    close = describe(home, index, find_papers(index, text, 10)) if " " in text.strip() else []
    same = _titled(close, text)
    if len(same) == 1:
        return index.papers.row(same[0].id)
    listed = "".join(f"\n  {paper.id}  {paper.title}" for paper in same or close[:3])
    if same:
        raise AmbiguousError(f"several papers are titled {text!r}; give one of these ids:{listed}")
    hint = f"; did you mean:{listed}" if listed else "; find one with `graphrec search`"
    raise NotFoundError(f"no paper has the id or title {text!r}{hint}")


def get_loaded_paper(home: Home, index: Index, text: str) -> int:
    """As `get_paper`, for uses that need more than a stub."""
    if (row := get_paper(home, index, text)) >= len(index.papers):
        raise NotFoundError(f"{text} is cited but not loaded; load or fetch it first")
    return row


def find_papers(index: Index, text: str, limit: int) -> Rows:
    """Papers by how many words they or their authors match, then by rare words in short titles."""
    corpus = index.corpus
    if (row := index.papers.row(text)) >= 0:
        return np.array([row])
    tokens = [t for t in dict.fromkeys(text.split()[:MAX_SEARCH_WORDS]) if stems(t)]
    sought = {stem: token for token in tokens for stem in stems(token)}
    columns = index.stems.find_all(list(sought))
    present = np.unique(columns[columns >= 0])
    anywhere, in_title = (m[:, present].T.tocsr() for m in (corpus.terms, corpus.title_terms))
    title_length = np.maximum(np.diff(corpus.title_terms.indptr), 1)
    matched, score = np.zeros(len(corpus)), np.zeros(len(corpus))
    for column, token in zip(columns, sought.values(), strict=True):
        strength = np.zeros(len(corpus))
        if column >= 0:
            position = int(np.searchsorted(present, column))
            strength[row_of(anywhere, position)] = 1
            titled = row_of(in_title, position)
            strength[titled] = 2 + 2 / title_length[titled]
        words = index.name_words.find_all(names.words(token)[-1:])
        strength[columns_of(wrote(corpus), columns_of(index.named, words[words >= 0]))] = 3
        matched += strength > 0
        score += strength * np.log(1 + len(corpus) / max(int(np.count_nonzero(strength)), 1))
    citations = np.diff(cited_by(corpus).indptr[: len(corpus) + 1])
    score *= 1 + 0.03 * np.log1p(citations)
    return best(matched + score / (score + 1), matched > 0, limit)


def recognize(home: Home, index: Index, records: Iterable[Record]) -> list[str | None]:
    """For each record, the paper with one of its ids, or else the only one with its title."""
    titles = index.corpus.title_terms
    titled, lengths = titles.T.tocsr(), np.diff(titles.indptr)

    def match(record: Record) -> str | None:
        if len(rows := index.papers.found([id_ for id_ in (record.id, *record.ids) if id_])):
            return index.papers[rows[0]]
        columns = np.unique(index.stems.find_all(stems(record.title)))
        if not len(columns) or columns[0] < 0:
            return None
        rarest_first = sorted((row_of(titled, column) for column in columns.tolist()), key=len)
        rows = rarest_first[0][lengths[rarest_first[0]] == len(columns)]
        for holding in rarest_first[1:]:
            rows = rows[holding[np.searchsorted(holding, rows) % len(holding)] == rows]
        same = _titled(describe(home, index, rows), record.title)
        return same[0].id if len(same) == 1 else None

    return [match(record) for record in records]


def _titled(papers: Iterable[Paper], title: str) -> list[Paper]:
    return [paper for paper in papers if names.words(paper.title) == names.words(title)]


def describe(home: Home, index: Index, columns: Iterable[int]) -> list[Paper]:
    """The papers or stubs in these columns, in this order."""
    ids = {int(column): index.cited_id(int(column)) for column in columns}
    stored = {r["id"]: r for r in home.store.read("papers", ids=list(ids.values()))} if ids else {}
    resolver = home.settings.link_resolver
    return [_paper(index, c, stored[id_], resolver) for c, id_ in ids.items() if id_ in stored]


def newest_first(index: Index, columns: Rows) -> Rows:
    """Loaded papers by date, then stubs."""
    loaded = columns < len(index.papers)
    dates = np.full(len(columns), -1)
    dates[loaded] = index.corpus.dates[columns[loaded]]
    return columns[np.lexsort((columns, -dates))]


def _paper(index: Index, column: int, stored: Row, resolver: str | None) -> Paper:
    corpus = index.corpus
    known = {name: value for name, value in stored.items() if value is not None}
    known["aliases"] = tuple(known.get("aliases", ()))
    if column < len(corpus):
        start, end = corpus.bylines.indptr[column : column + 2]
        authors = row_of(corpus.bylines, column)[np.argsort(corpus.bylines.data[start:end])]
        known["authors"] = tuple(author_at(index, row) for row in authors.tolist())
        keywords = row_of(corpus.keywords, column).tolist()
        known["keywords"] = tuple(index.keyword_names[keyword] for keyword in keywords)
    ids = [canonical(stored["id"]), *known["aliases"]]
    return Paper(
        **known,
        citations=len(row_of(cited_by(corpus), column)),
        link=_link(stored, ids),
        resolver_link=_resolver_link(resolver, stored) if resolver else None,
    )


_ADDRESSES = {
    "arxiv": "https://arxiv.org/abs/",
    "doi": "https://doi.org/",
    "pmid": "https://pubmed.ncbi.nlm.nih.gov/",
    "openalex": "https://openalex.org/",
}


def _link(stored: Row, ids: Sequence[str]) -> str | None:
    """A free copy if one is known, else the publisher's, else an index's page."""
    pages = {
        kind: _ADDRESSES[kind] + quote(id_.removeprefix(f"{kind}:"))
        for id_ in [*reversed(ids), *filter(None, [stored["doi"]])]
        if (kind := namespace(id_)) in _ADDRESSES
    }
    pages |= {"free": stored["open_access_url"], "given": stored["url"]}
    choices = (pages.get(kind) for kind in ("free", "arxiv", "doi", "given", "pmid", "openalex"))
    return next((url for url in choices if url and url.startswith(("http://", "https://"))), None)


def _resolver_link(resolver: str, stored: Row) -> str:
    """An OpenURL (Z39.88-2004), which a library's resolver turns into its own copy."""
    fields = {
        "url_ver": "Z39.88-2004",
        "rft_val_fmt": "info:ofi/fmt:kev:mtx:journal",
        "rft_id": stored["doi"] and f"info:doi/{stored['doi']}",
        "rft.atitle": stored["title"],
        "rft.jtitle": stored["venue"],
        "rft.date": stored["year"],
        "rft.volume": stored["volume"],
        "rft.pages": stored["pages"],
    }
    query = urlencode({name: value for name, value in fields.items() if value})
    return f"{resolver.rstrip('?&')}{'&' if '?' in resolver.rstrip('?') else '?'}{query}"
