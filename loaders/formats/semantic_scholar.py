"""Semantic Scholar papers, from its Graph API and its datasets."""

from typing import Any

from graphrec.loaders import references
from graphrec.loaders.fields import Fields, NotAPaper, at, id_at
from graphrec.loaders.values import kind_of, many, prefixed, scalar, year_in
from graphrec.model.records import Person, Record

_REGISTRIES = {"ArXiv": "arxiv", "PubMed": "pmid", "DBLP": "dblp", "ACL": "acl"}
_external = at("externalIds|externalids")
_corpus_id = at("corpusId|corpusid|externalIds.CorpusId")


def _ids(paper: dict[str, Any]) -> list[str | None]:
    external = _external(paper) or {}
    return [
        prefixed("corpusid", _corpus_id(paper)),
        prefixed("arxiv", paper.get("arxivId")),
        *(prefixed(prefix, external.get(name)) for name, prefix in _REGISTRIES.items()),
    ]


def _kind(paper: dict[str, Any]) -> str | None:
    types = many(paper.get("publicationTypes") or paper.get("publicationtypes"))
    return "conference" if "Conference" in types else kind_of(scalar(types))


def _reference(cited: dict[str, Any]) -> references.Cited:
    work = references.citation(
        scalar(at("authors.name")(cited)), year_in(cited.get("year")), scalar(cited.get("title"))
    )
    found = references.identified(prefixed("s2", cited.get("paperId")), work)
    return references.or_unread(found, "an entry with neither id nor title")


_PAPER = Fields(
    id=id_at("s2", "paperId|id"),
    ids=_ids,
    doi="externalIds.DOI|externalids.DOI|doi",
    title="title",
    abstract="abstract|paperAbstract",
    year="year",
    date="publicationDate|publicationdate",
    venue="venue|journal.name|publicationVenue.name",
    volume="journal.volume",
    pages="journal.pages",
    kind=_kind,
    url="url",
    open_access_url="openAccessPdf.url",
    authors=lambda paper: [
        Person(author.get("name"), prefixed("s2", author.get("authorId")))
        for author in many(paper.get("authors"))
    ],
    keywords="fieldsOfStudy|s2FieldsOfStudy.category|s2fieldsofstudy.category",
    references=lambda paper: [prefixed("s2", id_) for id_ in many(paper.get("outCitations"))],
    cited=lambda paper: [_reference(cited) for cited in many(paper.get("references")) if cited],
)


def paper(raw: Any) -> Record:
    if raw is None:
        raise NotAPaper("null: Semantic Scholar did not know the id that was asked for")
    if "citingcorpusid" in raw:
        citing, cited = (
            prefixed("corpusid", raw.get(f"{end}corpusid")) for end in ("citing", "cited")
        )
        return _PAPER({}, ids=[citing], references=[cited])
    return _PAPER(raw.get("citedPaper") or raw.get("citingPaper") or raw)
