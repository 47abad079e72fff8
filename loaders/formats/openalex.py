"""OpenAlex works, from API replies and the snapshot."""

import re
from typing import Any

from graphrec.loaders.fields import Fields, NotAPaper, at, kind_at
from graphrec.loaders.values import eprints, from_inverted_index, many, orcids, registry_id
from graphrec.model.ids import canonical
from graphrec.model.records import Person, Record

# The top-level fields that `work` reads, for a request's `select`.
SELECT = (
    *("id", "doi", "ids", "title", "type", "publication_year", "publication_date", "biblio"),
    *("authorships", "primary_location", "locations", "open_access", "is_retracted"),
    *("keywords", "abstract_inverted_index", "referenced_works"),
)

_SITE = "https://openalex.org/"
_NOBODY = {"openalex:A9999999999", "openalex:A5317838346"}  # shared by unresolved authors
_PARATEXT = "front matter, not a paper"
_landing_pages = at("locations.landing_page_url")


def _short(id_: str) -> str:
    return f"openalex:{id_[len(_SITE) :]}" if id_.startswith(_SITE) else canonical(id_)


def _authors(work: dict[str, Any]) -> list[Person]:
    people = []
    for authorship in many(work.get("authorships")):
        author = authorship.get("author") or {}
        id_ = _short(author.get("id") or "")
        if id_ in _NOBODY:
            id_, author = "", {}
        ids = orcids(author.get("orcid") or authorship.get("raw_orcid"))
        name = author.get("display_name") or authorship.get("raw_author_name") or ""
        people.append(Person(name, id_ or None, ids))
    return people


def _ids(work: dict[str, Any]) -> list[str | None]:
    preprints = [url for url in many(_landing_pages(work)) if "arxiv" in url]
    return [registry_id((work.get("ids") or {}).get("pmid"), "pmid"), *eprints(*preprints)[:1]]


_WORK = Fields(
    id=lambda work: _short(work.get("id") or ""),
    doi="doi|ids.doi",
    ids=_ids,
    title="title|display_name",
    abstract=lambda work: (
        from_inverted_index(work.get("abstract_inverted_index")) or work.get("abstract")
    ),
    year="publication_year",
    date="publication_date",
    venue="primary_location.source.display_name|primary_location.raw_source_name"
    "|host_venue.display_name",
    volume="biblio.volume",
    pages="biblio.first_page",
    last_page="biblio.last_page",
    kind=kind_at("type"),
    url="primary_location.landing_page_url|host_venue.url",
    open_access_url="open_access.oa_url|best_oa_location.pdf_url",
    retracted="is_retracted",
    authors=_authors,
    keywords="keywords.display_name|keywords.keyword",
    references=lambda work: [
        _short(id_) for id_ in many(work.get("referenced_works")) if id_ and id_ != work.get("id")
    ],
)


def work(raw: Any) -> Record:
    """ValueError says why `raw` gives no record; `fields.convert` turns that into a Skipped."""
    record = _WORK(raw)
    if raw.get("type") == "paratext" or raw.get("is_paratext"):
        raise NotAPaper(_PARATEXT)
    if record.id and record.id.startswith("openalex:") and record.id[9:10] != "W":
        raise NotAPaper(f"{record.id} is not a work")
    return record


def row_ids(cell: str, letter: str = "W") -> list[str]:
    """The ids in a cell of the website's CSV, which has them as links or bare."""
    return [f"openalex:{id_}" for id_ in re.findall(rf"\b{letter}\d+\b", cell)]


def row_authors(names: str, ids: str, orcids: str) -> list[Person]:
    """From lists that have a place for each author. One that has too few is of no use."""
    listed = names.split("|")
    own, others = (
        places if len(places := cell.split("|")) == len(listed) else [""] * len(listed)
        for cell in (ids, orcids)
    )
    authors = (
        {"display_name": name, "id": "".join(row_ids(id_, "A")), "orcid": orcid.strip()}
        for name, id_, orcid in zip(listed, own, others, strict=True)
    )
    return _authors({"authorships": [{"author": author} for author in authors]})


def row_type(cell: str) -> str:
    """`cell`, unless it says that the row is no paper."""
    if cell == "paratext":
        raise NotAPaper(_PARATEXT)
    return cell
