"""AMiner's citation networks: the `#*` text layout, and JSON from version 10 on."""

import re
from typing import Any

from graphrec.loaders import tagged
from graphrec.loaders.fields import Fields, Getter, at, id_at, kind_at, parts_of
from graphrec.loaders.values import eprints, from_inverted_index, many, orcids, prefixed
from graphrec.model.records import Person

_LINE = re.compile(r"#(index|year|conf|citation|arnetid|[*@tco%!])(.*)")


def _references(field: str) -> Getter:
    return lambda raw: [prefixed("aminer", id_) for id_ in parts_of(field)(raw)]


_TEXT = Fields(
    id=id_at("aminer", "index"),
    title=lambda raw: " ".join(raw.get("*", ())),
    abstract=lambda raw: " ".join(raw.get("!", ())),
    year="t|year",
    venue="c|conf",
    authors=parts_of("@", ";,"),
    references=_references("%"),
)
read_text = tagged.parser(
    lambda lines: _TEXT(tagged.by_tag(lines)), _LINE, first={"*", "index"}, once=True
)


def _author(author: Any) -> Any:
    if not isinstance(author, dict):
        return author
    id_ = prefixed("aminer", author.get("id") or author.get("_id"))
    return Person(author.get("name", ""), id_, orcids(author.get("orcid")))


def _abstract(raw: dict[str, Any]) -> Any:
    return raw.get("abstract") or from_inverted_index(at("indexed_abstract.InvertedIndex")(raw))


def _venue(raw: dict[str, Any]) -> Any:
    venue = raw.get("venue")
    return at("raw|name|name_d")(venue) if isinstance(venue, dict) else venue


paper = Fields(
    id=id_at("aminer", "id|_id"),
    doi="doi",
    ids=lambda raw: eprints(*many(raw.get("url"))),
    title="title",
    abstract=_abstract,
    year="year",
    venue=_venue,
    volume=lambda raw: None if raw.get("volume") == "null" else raw.get("volume"),
    pages="page_start",
    last_page="page_end",
    kind=kind_at("doc_type"),
    url="url",
    open_access_url="pdf",
    authors=lambda raw: [_author(author) for author in many(raw.get("authors"))],
    keywords="keywords|fos.name|fos",
    references=_references("references"),
)
