"""arXiv: replies of its API, its daily RSS and Atom feeds, and its metadata snapshot."""

import re
from collections.abc import Iterator
from typing import Any, TextIO
from xml.etree.ElementTree import Element

from graphrec.loaders import text, xmlrecords
from graphrec.loaders.fields import Fields, at, convert
from graphrec.loaders.textfile import NoPapers, TextFile
from graphrec.loaders.values import many, person, registry_id, scalar, split
from graphrec.loaders.xmlrecords import content, texts
from graphrec.model.records import SAYS_WITHDRAWN, Record, Skipped

_ANNOUNCEMENT = re.compile(r"^arXiv:\S+\s+Announce Type: \S+\s+Abstract:")
_OLD_FEED_TITLE = re.compile(r"\. \(arXiv:[^()]*\)$")
_AFFILIATION = re.compile(r"\([^()]*\)")
_id_of_entry = texts("id|guid|link")


def read(file: TextFile) -> Iterator[Record | Skipped]:
    with file.open() as stream:
        yield from papers(stream, file.name)


def papers(stream: TextIO, name: str) -> Iterator[Record | Skipped]:
    """The papers in an API reply or a feed. InputError if it is an error reply."""
    for line, element in xmlrecords.records(stream, name, ("entry", "item")):
        if isinstance(element, Element) and "/api/errors" in scalar(_id_of_entry(element)):
            cause = text.for_message(content(element.find("summary")))
            raise NoPapers(f"{name}: an error reply from arXiv, not papers: {cause}")
        yield convert(_paper, element, name, f"line {line}")


def _authors(element: Element) -> list[str]:
    return texts("author/name")(element) or _names(", ".join(texts("creator")(element)))


def _names(line: str) -> list[str]:
    line = text.from_latex_and_html(_AFFILIATION.sub("", _AFFILIATION.sub("", line)))
    return split(re.sub(r", (?=Jr\b|Sr\b|III?\b)", " ", line).replace(" and ", ", "), ",")


def _arxiv_id(value: Any) -> str:
    if not (id_ := registry_id(value, "arxiv")):
        raise ValueError(f"{scalar(value)[:60]!r} is not an arXiv id")
    return id_


def _first_month(id_: str) -> str:
    """The month of the first version, from the id. A feed dates only its announcement."""
    digits = id_.removeprefix("arxiv:").rpartition("/")[2]
    return f"{'19' if digits[:2] > '90' else '20'}{digits[:2]}-{digits[2:4]}"


def _common(id_: str) -> dict[str, str]:
    number = id_.removeprefix("arxiv:")
    return {
        "id": id_,
        "kind": "preprint",
        "url": f"https://arxiv.org/abs/{number}",
        "open_access_url": f"https://arxiv.org/pdf/{number}",
    }


def _withdrawn(comment: Any) -> bool:
    return bool(re.search(SAYS_WITHDRAWN, " ".join(scalar(comment).split()), re.IGNORECASE))


_ENTRY = Fields(
    text.from_latex_and_html,
    title=lambda element: _OLD_FEED_TITLE.sub("", content(element.find("title"))),
    doi=texts("doi|DOI"),
    abstract=lambda element: _ANNOUNCEMENT.sub("", scalar(texts("summary|description")(element))),
    venue=lambda element: texts("journal_ref|journal_reference")(element) or "arXiv",
    authors=_authors,
    retracted=lambda element: _withdrawn(texts("comment")(element)),
    keywords=lambda element: [c.get("term") or c.text for c in element.findall("category")],
)


def _paper(element: Element) -> Record:
    id_ = _arxiv_id(_id_of_entry(element))
    date = scalar(texts("published|pubDate")(element))
    if not date or element.findtext("announce_type", "new").strip() != "new":
        date = _first_month(id_)
    return _ENTRY(element, date=date, **_common(id_))


def _parsed_authors(line: dict[str, Any]) -> list[str]:
    parsed = [person(*parts[:3]) for parts in many(line.get("authors_parsed"))]
    return parsed or _names(scalar(line.get("authors")))


_SNAPSHOT = Fields(
    text.from_latex_and_html,
    title="title",
    doi="doi",
    abstract="abstract",
    venue=lambda line: line.get("journal-ref") or "arXiv",
    authors=_parsed_authors,
    retracted=lambda line: _withdrawn(line.get("comments")),
    keywords=lambda line: split(line.get("categories"), " "),
)


def snapshot_line(line: Any) -> Record:
    if not isinstance(line.get("id"), str):
        raise ValueError("the id must be text: as a number, an arXiv id loses its zeros")
    id_ = _arxiv_id(line["id"])
    return _SNAPSHOT(line, date=at("versions.created")(line) or _first_month(id_), **_common(id_))
