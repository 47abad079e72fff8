"""Crossref works, from its REST API and its public data file."""

from typing import Any

from graphrec.loaders import references
from graphrec.loaders.fields import Fields, NotAPaper, at, kind_at
from graphrec.loaders.formats import csl
from graphrec.loaders.values import find_dois, many, registry_id, scalar, year_in
from graphrec.model.records import Record

_NO_PAPERS = (
    *("journal", "journal-volume", "journal-issue", "component"),
    *("book-series", "book-set", "proceedings-series", "report-series"),
)
_versions = at("relation.has-preprint.id|relation.is-preprint-of.id")


def _title(work: dict[str, Any]) -> str:
    title, subtitle = scalar(work.get("title"), "title"), scalar(work.get("subtitle"))
    return f"{title}: {subtitle}" if title and subtitle.lower() not in title.lower() else title


def _reference(raw: dict[str, Any]) -> references.Cited:
    parts = {key: value for key, value in raw.items() if isinstance(value, str)}
    get = parts.get
    found = references.id_in(f"{get('unstructured', '')} {get('DOI', '')}")
    book = None if get("first-page") else get("volume-title")
    work = references.citation(
        get("author"),
        year_in(raw.get("year")),
        get("article-title") or book,
        get("journal-title") or get("series-title") or get("volume-title"),
        get("volume"),
        get("first-page"),
    )
    cited = references.identified(found, work) or references.free_text(get("unstructured", ""))
    return cited or references.or_unread(None, " ".join(map(str, raw.values())))


def _retracted(work: dict[str, Any]) -> bool:
    own = scalar(work.get("DOI")).lower()
    about_itself = [u for u in many(work.get("update-to")) if scalar(u.get("DOI")).lower() == own]
    updates = [*many(work.get("updated-by")), *about_itself]
    return any(update.get("type") in ("retraction", "withdrawal", "removal") for update in updates)


_WORK = Fields(
    id=lambda work: find_dois(scalar(work.get("DOI"))),
    ids=lambda work: [registry_id(id_, "doi", "arxiv") for id_ in many(_versions(work))],
    title=_title,
    abstract="abstract",
    date=csl.date_at("issued", "published", "published-print", "published-online", "approved"),
    venue="container-title|event.name|institution.name|publisher",
    volume="volume",
    pages="page|article-number",
    kind=kind_at("type"),
    url="resource.primary.URL|URL",
    retracted=_retracted,
    authors=csl.authors,
    keywords="subject",
    cited=lambda work: [_reference(raw) for raw in many(work.get("reference"))],
)


def work(raw: Any) -> Record:
    record = _WORK(raw)
    if raw.get("type") in _NO_PAPERS:
        raise NotAPaper(f"a {raw['type']}, not a paper")
    return record
