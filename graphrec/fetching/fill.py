"""Completing what the graph knows only in part."""

from collections.abc import Iterable, Iterator

import numpy as np

from graphrec.fetching import finding
from graphrec.fetching.download import Download
from graphrec.index import Ids, Index
from graphrec.loaders.services.openalex import OpenAlex, known_ids
from graphrec.scoring.corpus import cited_by
from graphrec.scoring.tfidf import word_counts

_AT_ONCE = 1_000  # papers; what they gave is noted before the next are asked for


def fill(download: Download, client: OpenAlex, limit: int, restart: bool) -> None:
    asked = download.bookmarks.asked
    if restart:
        asked.clear()
    # Under any of its ids, since filling gives a paper more of them.
    due = [ids for ids in _gaps(download.target.home.index()) if asked.keys().isdisjoint(ids)]
    download.report.waiting = len(due)
    for start in range(0, min(limit, len(due)), _AT_ONCE):
        papers = {ids[0]: ids for ids in due[start : min(start + _AT_ONCE, limit)]}
        found = finding.papers_by_ids(download, client, "papers", papers)
        asked |= dict.fromkeys(found, download.today)
        download.report.missing += [id_ for id_, work in found.items() if not work]
        download.report.waiting -= len(found)
        if download.report.partial:
            return


def _gaps(index: Index) -> list[list[str]]:
    """The ids of each incomplete paper, the most wanted first."""
    corpus = index.corpus
    no_abstract = word_counts(corpus).sum(axis=1) == corpus.title_terms.sum(axis=1)
    thin = np.flatnonzero(no_abstract | (np.diff(corpus.references.indptr) == 0))
    papers = list(_ids(index.papers, thin.tolist()))
    citations = np.diff(cited_by(corpus).indptr)[len(corpus) :]
    # A stub that nothing cites is there because someone listed it.
    order = np.lexsort((-citations, citations > 0))
    return [
        *(ids for ids in papers if not ids[0].startswith("openalex:")),
        *_ids(index.stubs, order.tolist()),
        *(ids for ids in papers if ids[0].startswith("openalex:")),  # seldom fuller than before
    ]


def _ids(table: Ids, rows: Iterable[int]) -> Iterator[list[str]]:
    aliases: dict[int, list[str]] = {}
    for row, alias in zip(table.alias_rows.tolist(), table.aliases, strict=True):
        aliases.setdefault(row, []).append(alias)
    return filter(None, (known_ids([table[row], *aliases.get(row, ())]) for row in rows))
