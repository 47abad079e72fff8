"""Europe PMC's JSON: search results, `core` or `lite`, and the entries of a reference list."""

import re
from typing import Any

from graphrec.loaders import references
from graphrec.loaders.fields import Fields, at
from graphrec.loaders.formats import pubmed
from graphrec.loaders.values import many, orcids, person, registry_id, scalar, split, year_in
from graphrec.model.records import NOTICE, Person, Record

_HEADING = re.compile(r"<(h\d|title)>\s*([^<>]{1,100}?)[:.\s]{0,5}</\1>")
_PREPRINT_SERVER = re.compile(r"\w*rxiv|res sq", re.IGNORECASE)
_WITHDRAWN = {"preprint-withdrawal", "preprint-removal"}
_NOTICES = {
    *("published erratum", "correction", "expression of concern"),
    *("retraction of publication", "retraction notice", "retraction"),
}
_KINDS = {"ETH": "thesis", "PAT": "other", "HIR": "report", "NBK": "book"}  # by source
_links = at("commentCorrectionList.commentCorrection")
_versions = at("versionList.version")


def id_of(source: str, number: str) -> str:
    """graphrec's id for a record. Preprints and PMC's articles carry their source in their id."""
    if source == "MED":
        return f"pmid:{number}"
    return f"europepmc:{number}" if number.startswith(source) else f"europepmc:{source}/{number}"


def _id(entry: dict[str, Any]) -> str | None:
    source, number = scalar(entry.get("source")), scalar(entry.get("id"))
    return id_of(source, number) if source and number else None


def address(entry: dict[str, Any]) -> str:
    """How Europe PMC names the record in a path, as in MED/1."""
    return f"{scalar(entry.get('source'))}/{scalar(entry.get('id'))}"


def _types(entry: dict[str, Any]) -> set[str]:
    return {name.lower() for name in split(at("pubTypeList.pubType|pubType")(entry))}


def _is_preprint(result: dict[str, Any]) -> bool:
    """PubMed lists some preprints itself."""
    return result.get("source") == "PPR" or "preprint" in _types(result)


def _counterparts(result: dict[str, Any]) -> list[str | None]:
    """A preprint's published version, or an article's preprints."""

    def joins(link: dict[str, Any]) -> bool:
        match link.get("type"):  # a review has updates too, which are other papers
            case "Update in":
                return _is_preprint(result)
            case "Update of":
                return bool(_PREPRINT_SERVER.match(scalar(link.get("reference"))))
            case type_:
                return type_ in {"Preprint of", "Preprint in"}

    return [_id(link) for link in many(_links(result)) if joins(link)]


def _retracted(result: dict[str, Any]) -> bool:
    latest: dict[str, Any] = max(
        many(_versions(result)), key=lambda v: v.get("versionNumber") or 0, default={}
    )
    return (
        "retracted publication" in _types(result)
        or any(link.get("type") == "Retraction in" for link in many(_links(result)))
        or (bool(_WITHDRAWN & (_types(result) | _types(latest))) and not _counterparts(result))
    )


def _kind(result: dict[str, Any]) -> str:
    if _is_preprint(result):
        return "preprint"
    if _types(result) & _NOTICES:
        return NOTICE
    in_book = at("bookOrReportDetails.comprisingTitle")(result)
    return "chapter" if in_book else _KINDS.get(scalar(result.get("source")), "article")


def _date(result: dict[str, Any]) -> str:
    """When it first appeared. An issue's date is padded to a day, and may lie in the future."""
    first = scalar(result.get("firstPublicationDate"))
    issue = result.get("journalInfo") or {}
    if first == issue.get("printPublicationDate") != result.get("electronicPublicationDate"):
        first = first[: 7 if issue.get("monthOfPublication") else 4]
    others = [
        result.get("firstIndexDate"),
        *many(at("versionList.version.firstPublishDate")(result)),
    ]
    return min(filter(None, [first, *map(scalar, others)])) if first else ""


def _author(author: dict[str, Any]) -> Person:
    family, given = author.get("lastName"), author.get("firstName")
    name = (
        author.get("collectiveName")
        or (family and given and person(family, given))
        or scalar(pubmed.row_authors(scalar(author.get("fullName"))))
        or scalar(family)
    )
    return Person(name, None, orcids(at("authorId.value")(author)))


def _free_copies(result: dict[str, Any]) -> list[Any]:
    """Pages before PDFs. The other codes are for subscribers, or free only later."""
    copies = many(at("fullTextUrlList.fullTextUrl")(result))
    free = [copy for copy in copies if copy.get("availabilityCode") in {"OA", "F"}]
    return [copy.get("url") for copy in sorted(free, key=lambda c: c.get("documentStyle") == "pdf")]


_RESULT = Fields(
    id=_id,
    doi="doi",
    ids=lambda result: [
        result.get("pmid") and id_of("MED", scalar(result["pmid"])),
        *map(_id, many(_versions(result))),
        *_counterparts(result),
    ],
    title=lambda result: pubmed.title(scalar(result.get("title"), "title")),
    abstract=lambda result: _HEADING.sub(r" \2: ", scalar(result.get("abstractText"), "abstract")),
    year=lambda result: (_is_preprint(result) and _date(result)[:4]) or result.get("pubYear"),
    date=_date,
    venue="journalInfo.journal.title|journalTitle|bookOrReportDetails.comprisingTitle"
    "|bookOrReportDetails.publisher",
    volume="journalInfo.volume|journalVolume",
    pages="pageInfo",
    kind=_kind,
    url=lambda result: _id(result) and f"https://europepmc.org/article/{address(result)}",
    open_access_url=_free_copies,
    retracted=_retracted,
    authors=lambda result: (
        [_author(author) for author in many(at("authorList.author")(result))]
        or pubmed.row_authors(scalar(result.get("authorString")))
    ),
    keywords=lambda result: [
        *many(at("meshHeadingList.meshHeading.descriptorName")(result)),
        *many(at("keywordList.keyword")(result)),
    ],
)


def paper(raw: Any) -> Record:
    return _RESULT(raw)


def _cited(entry: dict[str, Any]) -> references.Cited:
    """An entry that Europe PMC has matched to one of its records has that record's id."""
    work = references.citation(
        scalar(pubmed.row_authors(scalar(entry.get("authorString")))),
        year_in(entry.get("pubYear")),
        scalar(entry.get("title")),
        scalar(entry.get("journalAbbreviation") or entry.get("publicationTitle")),
        scalar(entry.get("volume")),
        scalar(entry.get("pageInfo")).partition("-")[0],
    )
    found = references.identified(_id(entry) or registry_id(entry.get("doi"), "doi"), work)
    return found or references.free_text(scalar(entry.get("unstructuredInformation")))


def reference_list(id_: str, entries: list[Any]) -> Record:
    """A record without a title, so that a later copy of the paper does not replace it."""
    return Fields()({}, id=id_, cited=list(map(_cited, entries)))
