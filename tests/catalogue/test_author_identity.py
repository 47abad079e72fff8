"""Which names become one person."""

import pytest

from graphrec.catalogue import corrections, people
from tests.catalogue.support import bib, own, record, resolve, written

ORCID, OTHER_ORCID = "orcid:0000-0001-0000-0001", "orcid:0000-0001-0000-0002"


def bylines(*lists, start=0, name="/library.bib"):
    rows = [record(f"Paper {n}", by, id=f"pmid:{n}") for n, by in enumerate(lists, start)]
    return bib(*rows, name=name)


def first_authors(catalogue):
    return catalogue.tables().wrote.filter(position=1)["author"].n_unique()


@pytest.mark.parametrize(
    "spelling",
    ["Jan P. van der Berg", "van der Berg, Jan Pieter", "Berg, JP", "van der Berg JP", "BERG J"],
)
def test_spellings_of_one_name_are_compatible(spelling):
    assert people.compatible(people.parse(spelling), people.parse("Jan Pieter van der Berg Jr."))
    assert not people.compatible(people.parse(spelling), people.parse("Kim van der Berg"))


@pytest.mark.parametrize(
    ("lists", "count"),
    [
        (["Ada Quill", "Quill, Ada"], 1),
        (["Ada Quill; Bo Reed", "A. Quill; B. Reed"], 1),
        (["Ada Quill", "A. Quill"], 2),
        (["Ada Quill; Bo Reed", "Alan Quill; Bo Reed"], 2),
        (["Ada M. Quill; Bo Reed", "Ada T. Quill; Bo Reed"], 2),
        (["Ada Quill; Bo Reed", "Alan Quill; Bo Reed", "A. Quill; Bo Reed"], 2),
        (["Wei Wang; Bo Reed", "Wei Wang; Cy Moss"], 2),
        (["Wei Wang; Bo Reed", "Wei Wang; Bo Reed"], 1),
        (["Wei Wang", "W. Wang", "Wang, Wei", "Wang W"], 1),  # a person's own list
        (["Ada Quill=openalex:A1", "Ada Quill=dblp:1", "Ada Quill"], 1),
        (["Ada Quill=openalex:A1; Bo Reed", "Ada Quill=openalex:A2; Bo Reed"], 2),
        ([f"Ada Quill=openalex:A1,{ORCID}", f"Ada Marsh=openalex:A2,{ORCID}"], 1),
        ([f"Ada Quill=openalex:A1,{ORCID}", f"Ada Quill=openalex:A1,{OTHER_ORCID}"], 2),
        ([f"Ada Quill={n}; Bo Reed" for n in (ORCID, OTHER_ORCID)] + ["Ada Quill; Bo Reed"], 2),
    ],
)
def test_first_authors(catalogue, lists, count):
    catalogue.add([bylines(*lists)])
    assert first_authors(catalogue) == count


def test_a_self_citation_is_evidence(catalogue):
    citing = record("Citing", "A. Quill", references=("pmid:0",))
    catalogue.add([bylines("Ada Quill"), bib(citing, name="/other.bib")])
    assert first_authors(catalogue) == 1


def test_namesakes_on_one_paper_are_two_people(catalogue):
    catalogue.add([bylines("Ada Quill; Ada Quill; Bo Reed")])
    assert len(written(catalogue)) == 3


def test_records_of_one_paper_pool_their_author_ids(catalogue):
    doi = ("10.1000/a",)
    catalogue.add(
        [
            own(record(id="p1", ids=doi, by="A. Quill=a1; B. Reed=b1")),
            bib(record(ids=doi, by=f"Reed, Bo; Quill, Ada={ORCID}")),
        ]
    )
    assert catalogue.tables().authors.rows() == [
        ("a1", "Ada Quill", [ORCID]),
        ("b1", "Bo Reed", []),
    ]


def test_the_fullest_common_spelling_is_shown(catalogue):
    spellings = ["A. Quill"] * 9 + ["Quill, Ada"] * 3 + ["Adda Marie Quill"]
    catalogue.add([bylines(*(f"{name}=dblp:1" for name in spellings))])
    assert catalogue.tables().authors["name"].to_list() == ["Ada Quill"]


def test_an_id_resolves_after_a_better_one_arrives_and_after_its_paper_goes(catalogue):
    catalogue.add([bylines("Ada Quill", "Ada Quill", "Ada Quill")])
    [derived] = written(catalogue)
    corrections.remove_papers(catalogue.contents(), ["pmid:0", "pmid:2"])
    catalogue.add([bylines(f"Ada Quill={ORCID}", start=5, name="/later.bib")])
    assert written(catalogue) == {ORCID: {"pmid:1", "pmid:5"}}
    assert resolve(catalogue.tables().authors, derived) == ORCID


def test_a_corrected_id_leads_to_the_new_one(catalogue):
    catalogue.add([own(record(id="p1", by="Ada Quil=typo; Bo Reed=b"))])
    catalogue.add([own(record(id="p1", by="Bo Reed=b; Ada Quill=a"))])
    assert resolve(catalogue.tables().authors, "typo") == "a"
