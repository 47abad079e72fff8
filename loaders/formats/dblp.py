"""DBLP XML: the whole dump, a person's page, or a single record."""

import re
from xml.etree.ElementTree import Element

from graphrec.loaders import xmlrecords
from graphrec.loaders.fields import Fields, NotAPaper
from graphrec.loaders.values import eprints, kind_of, prefixed, registry_id
from graphrec.loaders.xmlrecords import content, elements, texts
from graphrec.model.records import Person

_RECORDS = (
    *("article", "inproceedings", "proceedings", "book", "incollection"),
    *("phdthesis", "mastersthesis", "data", "www"),
)
_NAMESAKE_NUMBER = re.compile(r" \d{4}$")
_links = texts("ee")


def _author(element: Element) -> Person:
    """The dump has no person ids, but numbers namesakes: "Wei Wang 0001" is one person."""
    numbered = " ".join(content(element).split())
    name = _NAMESAKE_NUMBER.sub("", numbered)
    ids = [
        prefixed("dblp", element.get("pid")),
        f"dblp:{numbered.replace(' ', '_')}" if name != numbered else None,
    ]
    own = ids[0] or ids[1]
    ids.append(registry_id(element.get("orcid"), "orcid"))
    return Person(name, own, tuple(id_ for id_ in ids if id_ and id_ != own))


def _kind(record: Element) -> str | None:
    if record.tag == "www":
        raise NotAPaper("a person's page or a web site, not a paper")
    return "book" if record.tag == "proceedings" else kind_of(record.tag)


_PAPER = Fields(
    id=lambda record: prefixed("dblp", record.get("key")),
    ids=lambda record: eprints(*_links(record), record.findtext("volume")),
    title=lambda record: content(record.find("title")).removesuffix("."),
    year=texts("year"),
    month=texts("month"),
    venue=texts("journal|booktitle|school|publisher"),
    volume=texts("volume"),
    pages=texts("pages"),
    kind=_kind,
    url=_links,
    open_access_url=texts("ee[@type='oa']"),
    retracted=lambda record: "withdrawn" in record.get("publtype", ""),
    authors=lambda record: list(map(_author, elements(record, "author|editor"))),
    references=lambda record: [
        prefixed("dblp", key) for key in texts("cite")(record) if key != "..."
    ],
)
read = xmlrecords.parser(_PAPER, _RECORDS)
