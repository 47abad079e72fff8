"""PubMed: its own text format (MEDLINE, .nbib), its XML and its CSV summary."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from graphrec.loaders import references, tagged, xmlrecords
from graphrec.loaders.fields import Fields, converted, id_at
from graphrec.loaders.textfile import TextFile
from graphrec.loaders.values import orcids, person, prefixed, registry_id, scalar, split
from graphrec.loaders.xmlrecords import content, texts
from graphrec.model.records import Person, Record, Skipped

_LINE = re.compile(r"(?=[A-Z ]{4}-)([A-Z]{2,4}) *- ?(.*)")
_INITIALS = re.compile(r" ([A-Z]{1,4})( Jr| Sr| \d[a-z]{2})?$")
_TRANSLATED = re.compile(r"\[([^\[\]]+)\]\.?")
_RETRACTED = "Retracted Publication"


def _short_name(name: str) -> str:
    """ "Doe JA" is "Doe, J. A."."""
    return _INITIALS.sub(lambda found: ", " + " ".join(f"{c}." for c in found[1]), name)


def _title(titles: list[str]) -> str:
    """A translated title is in brackets. Without a translation, the original comes next."""
    title = next((t for t in titles if t and not t.lower().startswith("[not available]")), "")
    translated = _TRANSLATED.fullmatch(title)
    return translated[1] if translated else title


def _kind(types: list[str], in_book: Any) -> str:
    return "chapter" if in_book else "preprint" if "Preprint" in types else "article"


def _free_copy(pmc: Any) -> str | None:
    return f"https://pmc.ncbi.nlm.nih.gov/articles/{scalar(pmc)}/" if pmc else None


def _with_link(record: Record) -> Record:
    if record.id:
        record.url = f"https://pubmed.ncbi.nlm.nih.gov/{record.id.removeprefix('pmid:')}/"
    return record


def read_medline(file: TextFile) -> Iterator[Record | Skipped]:
    return converted(_medline, tagged.entries(file, _LINE, first={"PMID"}), file.name)


def _medline_authors(lines: tagged.Entry) -> list[Person]:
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
    id=lambda entry: prefixed("pmid", scalar(entry.get("PMID")).partition(" ")[0]),
    doi=lambda entry: [v for v in entry.get("AID", []) + entry.get("LID", []) if "[doi]" in v],
    title=lambda entry: _title([scalar(entry.get(tag)) for tag in ("TI", "TT", "BTI")]),
    abstract=lambda entry: " ".join(entry.get("AB") or entry.get("OAB", [])[:1]),
    date="DP",
    venue="JT|TA|BTI",
    volume="VI",
    pages="PG",
    kind=lambda entry: _kind(entry.get("PT", []), entry.get("BTI")),
    open_access_url=lambda entry: _free_copy(entry.get("PMC")),
    retracted=lambda entry: _RETRACTED in entry.get("PT", ()),
    keywords=lambda entry: [
        *(heading.partition("/")[0].lstrip("*") for heading in entry.get("MH", ())),
        *(term.lstrip("*") for term in entry.get("OT", ())),
    ],
)


def _medline(lines: tagged.Entry) -> Record:
    return _with_link(_MEDLINE(tagged.by_tag(lines), authors=_medline_authors(lines)))


def read_xml(file: TextFile) -> Iterator[Record | Skipped]:
    with file.open() as stream:
        articles = xmlrecords.records(stream, file.name, ("PubmedArticle", "PubmedBookArticle"))
        yield from converted(lambda article: _with_link(_XML(article)), articles, file.name)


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
    title=lambda article: _title(_titles(article) + _original_titles(article)),
    abstract=lambda article: " ".join(
        texts("*/Article/Abstract/AbstractText|*/Abstract/AbstractText")(article)
    ),
    date=lambda article: " ".join(texts("*/Article/Journal/*/PubDate/*|*/Book/PubDate/*")(article)),
    venue=texts("*/Article/Journal/Title|*/Book/BookTitle"),
    volume=texts("*/Article/Journal/*/Volume"),
    pages=texts("*/Article/Pagination/MedlinePgn|*/Article/Pagination/StartPage"),
    kind=lambda article: _kind(_types(article), article.tag == "PubmedBookArticle"),
    open_access_url=lambda article: _free_copy(
        article.findtext("*/ArticleIdList/ArticleId[@IdType='pmc']")
    ),
    retracted=lambda article: _RETRACTED in _types(article),
    authors=lambda article: [
        _xml_author(author)
        for author in article.findall("*/Article/AuthorList/Author")
        or article.findall("*/AuthorList/Author")
        if author.get("ValidYN") != "N"  # a misspelling, listed beside its correction
    ],
    keywords=lambda article: [
        *texts("*/MeshHeadingList/*/DescriptorName")(article),
        *texts("*/KeywordList/Keyword")(article),
    ],
    references=lambda article: [prefixed("pmid", pmid) for pmid in _cites(article)],
    cited=lambda article: [_xml_reference(each) for each in article.iter("Reference")],
)

_ROW = Fields(
    id=id_at("pmid", "pmid"),
    doi="doi",
    title=lambda cells: _title([cells.get("title", "")]),
    year="publicationyear",
    venue="journalbook",
    open_access_url=lambda cells: _free_copy(cells.get("pmcid")),
    authors=lambda cells: [
        _short_name(name.rstrip(".")) for name in split(split(cells.get("authors")), ",")
    ],
)


def row(cells: dict[str, str]) -> Record:
    return _with_link(_ROW(cells))
