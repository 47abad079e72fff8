"""Specs as the services' queries."""

from collections.abc import Sequence

from graphrec.errors import UsageError
from graphrec.fetching import finding, specs, windows
from graphrec.fetching.bookmarks import Pass
from graphrec.fetching.download import Download
from graphrec.loaders.services.arxiv import Arxiv
from graphrec.loaders.services.arxiv_query import search_query
from graphrec.loaders.services.http import Page
from graphrec.loaders.services.openalex import NEWEST_FIRST, OpenAlex, WorksQuery, known_ids


def papers(download: Download, client: OpenAlex, ids: Sequence[str]) -> None:
    ids = [finding.typed_id(id_) for id_ in ids]
    for id_ in ids:
        if not known_ids([id_]):
            raise UsageError(f"{id_!r} is no DOI, arXiv id, pmid:NUMBER or OpenAlex work id")
    found = finding.by_ids(download, client, "papers", known_ids(ids))
    missed = [id_ for id_, work in found.items() if not work]
    # The id of a merged work leads nowhere, but a loaded paper may have another.
    others = {
        id_: {paper.id, *paper.aliases} - {id_}
        for id_ in missed
        for paper in download.target.lookup.find_papers([id_])
    }
    found = finding.papers_by_ids(download, client, "papers", others)
    download.report.missing += [id_ for id_ in missed if not found.get(id_)]


def works(
    download: Download,
    client: OpenAlex,
    spec: specs.Works | specs.NewWorks,
    restart: bool,
    choose: finding.Chooser | None,
) -> None:
    filters = {}
    for name, texts, find in [
        ("author.id", spec.authors, finding.find_authors),
        ("topics.id", spec.topics, finding.find_topics),
    ]:
        if found := [entity for text in texts for entity in find(client, text, choose)]:
            filters[name] = "|".join(sorted({entity.short_id for entity in found}))
            download.report.chosen += [entity.describe() for entity in found if entity.display_name]
    if isinstance(spec, specs.Works) and spec.until:
        filters["to_publication_date"] = str(spec.until)

    def pages(pass_: Pass, size: int) -> Page:
        window = {"from_publication_date": str(pass_.since)} if pass_.since else {}
        query = WorksQuery(
            filters | window, spec.search, sort=None if spec.search else NEWEST_FIRST
        )
        return client.page(query, pass_.position, size)

    # Of the filters, not the spec: a name may be settled differently next time.
    key = repr((filters, spec.search, str(spec.since) if isinstance(spec, specs.Works) else "new"))
    if restart:
        download.bookmarks.forget(key)
    if isinstance(spec, specs.Works):
        windows.walk(download, key, pages, spec.since, spec.limit)
    else:
        windows.catch_up(download, key, pages, spec.days, spec.overlap_days, spec.limit)


def preprints(download: Download, client: Arxiv, spec: specs.Arxiv, restart: bool) -> None:
    query = search_query(spec.categories, spec.query)

    def pages(pass_: Pass, size: int) -> Page:
        return client.page(query, pass_.since or pass_.day, pass_.day, pass_.position, size)

    if restart:
        download.bookmarks.forget(query)
    windows.catch_up(download, query, pages, spec.days, spec.overlap_days, spec.limit)
