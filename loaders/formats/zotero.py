"""Zotero items, from its API, its CSV export and Better BibTeX JSON."""

from typing import Any

from graphrec.loaders.fields import Fields, NotAPaper, id_at, kind_at
from graphrec.loaders.values import eprints, many, noted_ids, person, prefixed, split
from graphrec.model.records import Record

_NO_PAPERS = ("note", "attachment", "annotation")
_NO_AUTHORS = {
    "editor",
    "seriesEditor",
    "translator",
    "contributor",
    "reviewedAuthor",
    "bookAuthor",
}


def _authors(data: dict[str, Any]) -> list[str]:
    creators = many(data.get("creators"))
    chosen = [creator for creator in creators if creator.get("creatorType") not in _NO_AUTHORS]
    if not chosen and data.get("itemType") == "book":
        chosen = creators
    return [c.get("name") or person(c.get("lastName"), c.get("firstName")) for c in chosen]


def other_ids(extra: Any, *mentions: Any) -> list[str]:
    return [*eprints(*mentions), *noted_ids(extra)]


_ITEM = Fields(
    id=id_at("zotero", "key|itemKey"),
    title="title|caseName|nameOfAct|subject",
    doi="DOI",
    ids=lambda data: [
        prefixed("pmid", data.get("PMID")),
        *other_ids(*map(data.get, ("extra", "url", "archiveID", "publicationTitle"))),
    ],
    abstract="abstractNote",
    venue="publicationTitle|proceedingsTitle|bookTitle|conferenceName|repository|university"
    "|institution|encyclopediaTitle|websiteTitle|blogTitle|publisher",
    volume="volume",
    pages="pages",
    kind=kind_at("itemType"),
    url="url",
    authors=_authors,
    keywords=lambda data: [t["tag"] if isinstance(t, dict) else t for t in many(data.get("tags"))],
)


def item(raw: Any) -> Record:
    """An item of the API, with or without the wrapper around its `data`."""
    data = raw.get("data") or raw
    _check_type(data.get("itemType"))
    if data.get("deleted"):
        raise NotAPaper("it is in Zotero's trash")
    if "itemType" not in data:
        raise NotAPaper("a Zotero collection or search, not a paper")
    return _ITEM(data, date=(raw.get("meta") or {}).get("parsedDate") or data.get("date"))


def row_authors(authors: str, editors: str, item_type: str) -> list[str]:
    return split(authors or (editors if item_type == "book" else None))


def row_type(item_type: str, title: str) -> str:
    """`item_type`, unless the row is no paper."""
    _check_type(item_type)
    if not (item_type or title):
        raise NotAPaper("a row with neither a type nor a title, such as one of totals")
    return item_type


def _check_type(item_type: str | None) -> None:
    if item_type in _NO_PAPERS:
        raise NotAPaper(f"a Zotero {item_type}, not a paper")
