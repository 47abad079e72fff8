"""One paper as several databases give it, beside the papers that resemble it."""

import pytest

from benchmarks import identity
from graphrec.model.records import Citation, Described
from tests.catalogue.support import TITLE, bib, cites, papers, record, resolve

TEAM = "Ada Quill; Bo Reed; Cy Moss"
PAGE = {"pages": "11", "by": TEAM}
NOWHERE = {"volume": None, "pages": None}


def printed(title=TITLE, **fields):
    place = {"year": 2020, "venue": "Shore Studies", "volume": "3", "pages": "11-19"}
    return record(title, **place | fields)


# What the first record changes, and what the second does.
SAME = {
    "notes": (NOWHERE, {"title": f"{TITLE}. [Review] [12 refs] [Norwegian]"}),
    "a note cut off": (NOWHERE, {"title": f"{TITLE}.[Erratum appears in Shore [sic] Stud. 20"}),
    "a note on a translated title": (NOWHERE, {"title": f"[{TITLE}]. [German]"}),
    "a subtitle": ({}, {"title": f"{TITLE}: a field study"}),
    "a rubric": (PAGE, PAGE | {"title": f"FIELD NOTES {TITLE}"}),
    "a typo": ({}, {"title": TITLE.replace("antarctic", "antartic")}),
    "a typo, online first": (NOWHERE, {"title": TITLE.replace("antarctic", "antartic")}),
    "a translation": ({}, {"title": "Gezeitenmischung unter dem Schelfeis der Antarktis"}),
    "two translations": ({"title": f"[{TITLE}]"}, {"title": "How tides stir. [Polish]"}),
    "a supplement's page": ({"pages": "S109-S112"}, {"pages": "Suppl-12"}),
    "a wrong first page": ({"pages": "2097-108"}, {"pages": "2297-2108"}),
    "a reversed name": ({"by": "Lin, Mei-hua"}, {"by": "Mei-hua, Lin"}),
    "a group's name": ({}, {"by": "Shelf Consortium"}),
    "no author": (PAGE, PAGE | {"title": f"{TITLE} (news)", "by": "Anonymous"}),
    "its abstract": (PAGE, {"by": TEAM, "pages": "200-209"}),
    "an erratum twice": (
        PAGE | {"title": f"Erratum: {TITLE}"},
        PAGE | {"title": f"{TITLE} (vol 3, pg 2, 2020)"},
    ),
}
DIFFERENT = {
    "parts": ({"title": f"{TITLE}. I"}, {"title": f"{TITLE}. II"}),
    "parts in brackets": tuple(NOWHERE | {"title": f"{TITLE} [Part {n}]"} for n in "12"),
    "a sequel on one page": (PAGE, PAGE | {"title": f"{TITLE}, part II"}),
    "intervals": tuple(NOWHERE | {"title": f"{TITLE} on [0,{n}]"} for n in "12"),
    "an erratum": (NOWHERE, NOWHERE | {"title": f"{TITLE} [Erratum]"}),
    "an erratum under the title": ({"by": TEAM}, {"by": TEAM, "pages": "207"}),
    "a reply": (PAGE, PAGE | {"title": f"{TITLE} - Reply"}),
    "a reply under the title": (PAGE, PAGE | {"by": "Di Fern"}),
    "abstracts on one page": tuple(PAGE | {"title": f"{TITLE} in {x}"} for x in ("May", "June")),
    "opposites on one page": tuple(PAGE | {"title": f"{x}pical {TITLE}"} for x in ("Ty", "Aty")),
    "a column on the same pages": ({}, {"title": "What limpets know"}),
    "a column of one page": ({"pages": "11"}, {"pages": "90"}),
    "pages counted from 1": ({"pages": "1-9"}, {"pages": "1-9", "title": "[Kelp]. [German]"}),
    "a talk elsewhere": ({}, NOWHERE | {"title": f"{TITLE} [Abstract]", "venue": "Ice Meeting"}),
    "a subtitle elsewhere": ({}, {"title": f"{TITLE}: a second look", "pages": "40-49"}),
    "two dois": ({"ids": ("10.1000/a",)}, {"ids": ("10.1000/b",), "title": f"{TITLE}: a study"}),
}


@pytest.mark.parametrize("case", [*SAME, *DIFFERENT])
def test_two_records(catalogue, case):
    catalogue.add([bib(*(printed(**fields) for fields in (SAME | DIFFERENT)[case]))])
    assert len(papers(catalogue)) == (1 if case in SAME else 2)


def test_the_title_without_a_note_is_shown(catalogue):
    catalogue.add([bib(printed(f"{TITLE}. [Review]", abstract="Text"), printed())])
    assert [(p["title"], p["abstract"]) for p in papers(catalogue).values()] == [(TITLE, "Text")]


@pytest.mark.parametrize(
    ("work", "ids", "reached"),
    [
        (Citation("Quill A", 2020, None, "SHORE STUD", "3", "11"), (), True),
        (Citation("Quill, A.", 2020, TITLE), (), True),
        (Citation("Quill A", 2020, None, "SHORE STUD", "3", "11"), ("10.1000/other",), False),
        (Citation("Quill A", 2020, None, "KELP Q", "3", "11"), (), False),
        (Citation("Quill A", 2020, "What limpets know", None, "3", "11"), (), False),
        (Citation("Quill A", 2020, TITLE, None, "4", "70"), (), False),
    ],
)
def test_a_cited_doi_reaches_a_paper_that_lacks_it(catalogue, work, ids, reached):
    doi = "10.1000/a"
    told = record("Citing", id="pmid:1", references=(doi,), described=(Described(doi, work),))
    catalogue.add([bib(told, record("Citing too", id="pmid:2", references=(doi,)))])
    [paper] = catalogue.add([bib(printed(ids=ids), name="/later.bib")]).papers
    target = paper if reached else doi
    assert cites(catalogue) == {("pmid:1", target), ("pmid:2", target)}
    assert resolve(catalogue.tables().papers, doi) == target


def test_labelled_searches(shared):
    counts = map(identity.count_duplicates, (shared / "corpora/duplicates").glob("*.ris.gz"))
    right, wrong, missed = map(sum, zip(*counts, strict=True))
    assert (wrong, right / (right + missed) >= 0.97) == (0, True)
