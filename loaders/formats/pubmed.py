"""PubMed: its own text format (MEDLINE, .nbib), its XML and its CSV summary."""

import re
from typing import Any
from xml.etree.ElementTree import Element

from graphrec.loaders import references, tagged, xmlrecords
from graphrec.loaders.fields import Fields
from graphrec.loaders.values import orcids, person, prefixed, registry_id, scalar, split
from graphrec.loaders.xmlrecords import content, elements, texts
from graphrec.model.records import Person, Record

_LINE = re.compile(r"(?=[A-Z ]{4}-)([A-Z]{2,4}) *- ?(.*)")
_INITIALS = re.compile(r" ([A-Z]{1,4})( Jr| Sr| \d[a-z]{2})?$")
_TRANSLATED = re.compile(r"\[([^\[\]]+)\]\.?")
_RETRACTED = "Retracted Publication"


def _short_name(name: str) -> str:
    """ "Doe JA" is "Doe, J. A."."""
    return _INITIALS.sub(lambda found: ", " + " ".join(f"{c}." for c in found[1]), name)


def title(*titles: str) -> str:
    """The first title that is given, without the brackets that mark a translation."""
    found = next((t for t in titles if t and not t.lower().startswith("[not available]")), "")
    translated = _TRANSLATED.fullmatch(found)
    return translated[1] if translated else found


def _kind(types: list[str], in_book: Any) -> str:
    return "chapter" if in_book else "preprint" if "Preprint" in types else "article"


def free_copy(pmc: Any) -> str | None:
    return f"https://pmc.ncbi.nlm.nih.gov/articles/{scalar(pmc)}/" if pmc else None


def page(pmid: str | None) -> str | None:
    return f"https://pubmed.ncbi.nlm.nih.gov/{pmid.strip()}/" if pmid else None


def row_authors(names: str) -> list[str]:
    return [_short_name(name.rstrip(".")) for name in split(split(names), ",")]


def _medline_authors(lines: tagged.Lines) -> list[Person]:
    """AU repeats the FAU before it in short, and AUID belongs to the author before it."""
    people: list[Person] = []
    previous = ""
    for tag, parts in lines:
        if tag in {"FAU", "CN"}:
            people.append(Person(" ".join(parts)))
        elif tag == "AU" and previous != "FAU":
            people.append(Person(_short_name(" ".join(parts))))
        elif tag == "AUID" and people:
            people[-1].ids = orcids(parts[0]) or people[-1].ids
        previous = tag
    return people


_MEDLINE = Fields(
    doi=lambda tags: [v for v in tags.get("AID", []) + tags.get("LID", []) if "[doi]" in v],
    title=lambda tags: title(*(scalar(tags.get(tag)) for tag in ("TI", "TT", "BTI"))),
    abstract=lambda tags: " ".join(tags.get("AB") or tags.get("OAB", [])[:1]),
    date="DP",
    venue="JT|TA|BTI",
    volume="VI",
    pages="PG",
    kind=lambda tags: _kind(tags.get("PT", []), tags.get("BTI")),
    open_access_url=lambda tags: free_copy(tags.get("PMC")),
    retracted=lambda tags: _RETRACTED in tags.get("PT", ()),
    keywords=lambda tags: [
        *(heading.partition("/")[0].lstrip("*") for heading in tags.get("MH", ())),
        *(term.lstrip("*") for term in tags.get("OT", ())),
    ],
)


def _medline(lines: tagged.Lines) -> Record:
    tags = tagged.by_tag(lines)
    pmid = scalar(tags.get("PMID")).partition(" ")[0]
    return _MEDLINE(
        tags, id=prefixed("pmid", pmid), url=page(pmid), authors=_medline_authors(lines)
    )


def _xml_author(author: Element) -> Person:
    get = author.findtext
    name = person(get("LastName"), get("ForeName") or get("Initials"), get("Suffix"))
    ids = orcids(get("Identifier[@Source='ORCID']"))
    return Person(name or content(author.find("CollectiveName")), None, ids)


def _xml_reference(reference: Element) -> references.Cited:
    """The DOI comes first, since papers from other sources seldom have a PMID."""
    return (
        registry_id(reference.findtext("*/ArticleId[@IdType='doi']"), "doi")
        or prefixed("pmid", reference.findtext("*/ArticleId[@IdType='pubmed']"))
        or references.free_text(content(reference.find("Citation")))
    )


_types = texts("*/Article/PublicationTypeList/PublicationType")
_titles = texts("*/Article/ArticleTitle|*/ArticleTitle|*/Book/BookTitle")
_original_titles = texts("*/Article/VernacularTitle")
_cites = texts("*/*/CommentsCorrections[@RefType='Cites']/PMID")  # in files from before 2019
_XML = Fields(
    id=lambda article: prefixed("pmid", article.findtext("*/PMID")),
    doi=texts("*/ArticleIdList/ArticleId[@IdType='doi']|*/Article/ELocationID[@EIdType='doi']"),
    title=lambda article: title(*_titles(article), *_original_titles(article)),
    abstract=lambda article: " ".join(
        texts("*/Article/Abstract/AbstractText|*/Abstract/AbstractText")(article)
    ),
    date=lambda article: " ".join(texts("*/Article/Journal/*/PubDate/*|*/Book/PubDate/*")(article)),
    venue=texts("*/Article/Journal/Title|*/Book/BookTitle"),
    volume=texts("*/Article/Journal/*/Volume"),
    pages=texts("*/Article/Pagination/MedlinePgn|*/Article/Pagination/StartPage"),
    kind=lambda article: _kind(_types(article), article.tag == "PubmedBookArticle"),
    url=lambda article: page(article.findtext("*/PMID")),
    open_access_url=lambda article: free_copy(
        article.findtext("*/ArticleIdList/ArticleId[@IdType='pmc']")
    ),
    retracted=lambda article: _RETRACTED in _types(article),
    authors=lambda article: [
        _xml_author(author)
        for author in elements(article, "*/Article/AuthorList/Author|*/AuthorList/Author")
        if author.get("ValidYN") != "N"  # a misspelling, listed beside its correction
    ],
    keywords=lambda article: [
        *texts("*/MeshHeadingList/*/DescriptorName")(article),
        *texts("*/KeywordList/Keyword")(article),
    ],
    references=lambda article: [prefixed("pmid", pmid) for pmid in _cites(article)],
    cited=lambda article: [_xml_reference(each) for each in article.iter("Reference")],
)

read_medline = tagged.parser(_medline, _LINE, first={"PMID"})
read_xml = xmlrecords.parser(_XML, ("PubmedArticle", "PubmedBookArticle"))
