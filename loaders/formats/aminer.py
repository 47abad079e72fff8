"""AMiner's citation networks: the `#*` text layout, and JSON from version 10 on."""

import re
from typing import Any

from graphrec.loaders import tagged
from graphrec.loaders.fields import Fields, at, id_at, kind_at, parts_of
from graphrec.loaders.values import eprints, many, orcids, prefixed, uninverted
from graphrec.model.records import Person

_LINE = re.compile(r"#(index|year|conf|citation|arnetid|[*@tco%!])(.*)")


def _references(field: str) -> Any:
    return lambda entry: [prefixed("aminer", id_) for id_ in parts_of(field)(entry)]


_TEXT = Fields(
    id=id_at("aminer", "index"),
    title=lambda entry: " ".join(entry.get("*", ())),
    abstract=lambda entry: " ".join(entry.get("!", ())),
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


def _abstract(entry: dict[str, Any]) -> Any:
    return entry.get("abstract") or uninverted(at("indexed_abstract.InvertedIndex")(entry))


def _venue(entry: dict[str, Any]) -> Any:
    venue = entry.get("venue")
    return at("raw|name|name_d")(venue) if isinstance(venue, dict) else venue


paper = Fields(
    id=id_at("aminer", "id|_id"),
    doi="doi",
    ids=lambda entry: eprints(*many(entry.get("url"))),
    title="title",
    abstract=_abstract,
    year="year",
    venue=_venue,
    volume=lambda entry: None if entry.get("volume") == "null" else entry.get("volume"),
    pages="page_start",
    last_page="page_end",
    kind=kind_at("doc_type"),
    url="url",
    open_access_url="pdf",
    authors=lambda entry: [_author(author) for author in many(entry.get("authors"))],
    keywords="keywords|fos.name|fos",
    references=_references("references"),
)
