"""Europe PMC's results as records, and as the same papers as those of other sources.

The papers are invented. Their shapes follow the reference guide and recorded replies.
"""

import json

import pytest

from graphrec.errors import GraphrecError
from graphrec.loaders.formats.europepmc import paper, reference_list
from graphrec.model.records import Citation, Person
from tests.fetch.conftest import ORCID


def linked(type_, source, id_, **more):
    link = {"id": id_, "source": source, "type": type_, "orderIn": 1} | more
    return {"commentCorrectionList": {"commentCorrection": [link]}}


def typed(*types):
    return {"pubTypeList": {"pubType": list(types)}}


def versions(*versions):
    listed = [
        {"id": id_, "source": "PPR", "firstPublishDate": day, "versionNumber": number} | typed(kind)
        for number, (id_, day, kind) in enumerate(versions, 1)
    ]
    return {"versionList": {"version": listed}}


AUTHORS = [
    {"fullName": "de Vries AM", "firstName": "Anna M", "lastName": "de Vries", "initials": "AM"}
    | {"authorId": {"type": "ORCID", "value": ORCID}},
    {"fullName": "Okafor CN", "lastName": "Okafor", "initials": "CN"},
    {"collectiveName": "Reef Survey Consortium"},
]
COPIES = [
    {"availabilityCode": "S", "documentStyle": "doi", "url": "https://doi.org/10.5555/heat"},
    {"availabilityCode": "OA", "documentStyle": "pdf", "url": "https://example.org/1.pdf"},
    {"availabilityCode": "OA", "documentStyle": "html", "url": "https://example.org/1"},
]
ARTICLE = {
    "id": "101",
    "source": "MED",
    "pmid": "101",
    "doi": "10.5555/heat",
    "title": "Heat tolerance of &lt;i&gt;Acropora&lt;/i&gt; at high CO<sub>2</sub>.",
    "authorString": "de Vries AM, Okafor CN, Reef Survey Consortium.",
    "authorList": {"author": AUTHORS},
    "journalInfo": {
        "volume": "12",
        "monthOfPublication": 2,
        "printPublicationDate": "2020-02-01",
        "journal": {"title": "Reefs & shores"},
    },
    "pubYear": "2020",
    "pageInfo": "10-19",
    "abstractText": "<h4>Aims</h4>Corals bleach.<h4>Results:</h4>Few died (<i>p</i> < .05, n > 9).",
    "meshHeadingList": {"meshHeading": [{"majorTopic_YN": "Y", "descriptorName": "Anthozoa"}]},
    "keywordList": {"keyword": ["Bleaching", None]},
    "fullTextUrlList": {"fullTextUrl": COPIES},
    "firstIndexDate": "2020-01-09",
    "electronicPublicationDate": "2020-01-07",
    "firstPublicationDate": "2020-01-07",
} | typed("research-article", "Journal Article")
PREPRINT = {
    "id": "PPR8",
    "source": "PPR",
    "doi": "10.1101/2018.12.30.000001",
    "title": "Some corals survive a warm summer",
    "authorList": {"author": AUTHORS},
    "pubYear": "2019",
    "abstractText": "<title>Abstract</title> <p>Corals bleach.</p>",
    "bookOrReportDetails": {"publisher": "bioRxiv", "yearOfPublication": 2019},
    "firstIndexDate": "2019-03-03",
    "firstPublicationDate": "2019-03-01",
    **typed("Preprint"),
    **versions(("PPR7", "2018-12-31", "preprint"), ("PPR8", "2019-03-01", "preprint")),
}


def test_an_article():
    found = paper(ARTICLE)
    assert (found.id, found.ids, found.kind) == ("pmid:101", ("10.5555/heat",), "article")
    assert found.title == "Heat tolerance of Acropora at high CO2."
    assert found.abstract == "Aims: Corals bleach. Results: Few died (p < .05, n > 9)."
    assert found.authors == (
        Person("de Vries, Anna M", None, (f"orcid:{ORCID}",)),
        Person("Okafor, C. N."),
        Person("Reef Survey Consortium"),
    )
    assert found.keywords == ("Anthozoa", "Bleaching")
    assert (found.venue, found.volume, found.pages) == ("Reefs & shores", "12", "10-19")
    assert (found.year, found.date, found.retracted) == (2020, "2020-01-07", False)
    assert found.open_access_url == "https://example.org/1"


def test_a_preprint_dates_from_its_first_version():
    found = paper(PREPRINT)
    assert (found.id, found.ids) == ("europepmc:PPR8", (PREPRINT["doi"], "europepmc:PPR7"))
    assert (found.kind, found.venue, found.abstract) == ("preprint", "bioRxiv", "Corals bleach.")
    assert (found.year, found.date) == (2018, "2018-12-31")


IN_PRINT = {"electronicPublicationDate": None, "firstPublicationDate": "2020-02-01"}


@pytest.mark.parametrize(
    ("raw", "field", "expected"),
    [
        (ARTICLE | IN_PRINT, "date", "2020-01-09"),  # indexed before its issue's month
        (ARTICLE | IN_PRINT | {"firstIndexDate": "2020-05-05"}, "date", "2020-02"),
        (ARTICLE | {"title": "[Corals of the north]."}, "title", "Corals of the north"),
        (ARTICLE | typed("Retracted Publication"), "retracted", True),
        (ARTICLE | linked("Retraction in", "MED", "9"), "retracted", True),
        (ARTICLE | linked("Retraction of", "MED", "9"), "retracted", False),
        (ARTICLE | typed("Published Erratum") | {"title": "Our errors."}, "kind", "notice"),
        (ARTICLE | linked("Update in", "MED", "9"), "ids", ("10.5555/heat",)),
        (
            ARTICLE | linked("Update of", "MED", "9", reference="Rev. 2001"),
            "ids",
            ("10.5555/heat",),
        ),
        (
            ARTICLE | linked("Update of", "MED", "9", reference="bioRxiv. 2019 Mar 1"),
            "ids",
            ("10.5555/heat", "pmid:9"),
        ),
        (PREPRINT | versions(("PPR8", "2019-03-01", "preprint-withdrawal")), "retracted", True),
    ],
)
def test_special_results(raw, field, expected):
    assert getattr(paper(raw), field) == expected


def test_references_by_id_by_doi_and_by_description():
    unmatched = {"title": "A reef book", "authorString": "Doe JA, Roe B.", "pubYear": 1990}
    entries = [{"id": "5", "source": "MED"}, {"id": "PPR7", "source": "PPR"}, {"doi": "10.5555/X"}]
    found = reference_list("pmid:101", [*entries, unmatched, {"match": "N"}])
    assert found.references == ("pmid:5", "europepmc:PPR7", "10.5555/x")
    assert found.cited == (Citation("Doe, J. A.", 1990, "A reef book"),)


def saved(path, *results, **layout):
    reply = {"version": "6.9", "hitCount": len(results), "request": {"queryString": "coral"}}
    path.write_text(json.dumps(reply | {"resultList": {"result": results}}, **layout))
    return path


MEDLINE = """PMID- 101
DP  - 2020 Feb
TI  - Heat tolerance of Acropora at high CO2.
FAU - de Vries, Anna M
FAU - Okafor, C N
CN  - Reef Survey Consortium
"""


@pytest.mark.parametrize(
    ("article", "preprint"),
    [({}, linked("Preprint of", "MED", "101")), (linked("Preprint in", "PPR", "PPR7"), {})],
)
def test_saved_replies_merge_with_each_other_pubmed_and_openalex(
    library, tmp_path, article, preprint
):
    (tmp_path / "pubmed.nbib").write_text(MEDLINE)
    byline = [{"author": {"display_name": "Anna de Vries", "orcid": ORCID}}]
    works = [
        {"id": f"https://openalex.org/W{number}", "doi": raw["doi"], "authorships": byline}
        | {"title": paper(raw).title, "type": type_}
        for number, (raw, type_) in enumerate([(ARTICLE, "article"), (PREPRINT, "preprint")])
    ]
    (tmp_path / "openalex.json").write_text(json.dumps(works))
    saved(tmp_path / "one.json", ARTICLE | article)
    saved(tmp_path / "other.json", PREPRINT | preprint, indent=1, sort_keys=True)
    files = ["one.json", "other.json", "pubmed.nbib", "openalex.json"]
    assert library.load([tmp_path / name for name in files], train=False).new == 1
    found = library.show(PREPRINT["doi"])
    assert (found.id, found.kind, found.year) == ("10.5555/heat", "article", 2020)
    assert found.title.startswith("Heat tolerance")
    assert len(found.authors) == 3


def test_lite_results_and_refusals_as_files(library, tmp_path):
    names = ["id", "source", "pmid", "title", "authorString", "pubYear", "firstPublicationDate"]
    lite = {name: ARTICLE[name] for name in names}
    lite |= {"journalTitle": "Reefs", "pubType": "retracted publication; journal article"}
    library.load(saved(tmp_path / "lite.json", lite), train=False)
    found = library.show("pmid:101")
    assert (found.venue, found.retracted, len(found.authors)) == ("Reefs", True, 3)
    (tmp_path / "refusal.json").write_text('{"errCode":404,"errMsg":"Invalid page size"}')
    with pytest.raises(GraphrecError, match=r"an error reply.*Invalid page size"):
        library.load(tmp_path / "refusal.json")
