"""CSL-JSON, as Zotero, Better BibTeX, Pandoc and doi.org write it."""

import re
from typing import Any

from graphrec.loaders.fields import Fields, Getter, NotAPaper, kind_at, parts_of
from graphrec.loaders.values import eprints, many, noted_ids, orcids, person, prefixed, scalar
from graphrec.model.records import Person, Record

_ZOTERO_ID = re.compile(r"(?:https?://zotero\.org/.*/items|\d+)/([A-Z0-9]{8})")


def date_at(*fields: str) -> Getter:
    def get(item: dict[str, Any]) -> Any:
        for date in filter(None, map(item.get, fields)):
            if not isinstance(date, dict):
                return date
            parts = many(date.get("date-parts"))
            parts = parts[0] if parts and isinstance(parts[0], list) else parts
            spelled = "-".join(scalar(part).zfill(2) for part in parts[:3] if part)
            if found := spelled or date.get("raw") or date.get("literal"):
                return found
        return None

    return get


def authors(item: dict[str, Any]) -> list[Any]:
    """The authors, or the editors of a book that has none."""
    edited = item.get("type") in {"book", "edited-book", "proceedings"}
    people = item.get("author") or (item.get("editor") if edited else None)
    return [_person(name) if isinstance(name, dict) else name for name in many(people)]


def _person(name: dict[str, Any]) -> Person:
    parts = (name.get("dropping-particle"), name.get("non-dropping-particle"), name.get("family"))
    full = person(" ".join(filter(None, parts)), name.get("given"), name.get("suffix"))
    return Person(
        full or name.get("literal") or name.get("name", ""), None, orcids(name.get("ORCID"))
    )


def _ids(item: dict[str, Any]) -> list[str | None]:
    zotero = _ZOTERO_ID.fullmatch(scalar(item.get("id")))
    return [
        prefixed("pmid", item.get("PMID")),
        prefixed("zotero", zotero and zotero[1]),
        *eprints(*map(item.get, ("URL", "number", "container-title", "id"))),
        *noted_ids(item.get("note")),
    ]


def _key(item: dict[str, Any]) -> Any:
    """Pandoc cites by `id`, in which Zotero's own export has an address instead."""
    id_ = item.get("id")
    return item.get("citation-key") or (id_ if isinstance(id_, str) and "/" not in id_ else None)


_ITEM = Fields(
    key=_key,
    title="title",
    doi="DOI|doi",
    ids=_ids,
    abstract="abstract",
    date=date_at("issued", "original-date"),
    venue="container-title|event-title|event|publisher",
    volume="volume",
    pages="page",
    kind=kind_at("type"),
    url="URL",
    authors=authors,
    keywords=parts_of("keyword|categories", ";,"),
)


def item(raw: Any) -> Record:
    if isinstance(raw, dict) and raw.get("type") in ("note", "attachment"):
        raise NotAPaper(f"a Zotero {raw['type']}, not a paper")
    return _ITEM(raw)
