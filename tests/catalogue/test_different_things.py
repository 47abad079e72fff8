"""Different papers and people stay different, whatever ids, keys or names they happen to share."""

import random
from collections import defaultdict

import pytest

from graphrec.catalogue import corrections, people
from graphrec.catalogue.recognition import best_matches
from graphrec.errors import InputError
from graphrec.model.records import Record
from tests.catalogue.support import TITLE, bib, cites, own, papers, record, resolve, written

BURDEN = "Global burden of {} and its risk factors: a systematic analysis"
SERUM = "Serum protein electrophoresis in kelp disease correlated with {} findings"
OTHER_PAPERS = {
    "one word": ({"title": BURDEN.format("stroke")}, {"title": BURDEN.format("asthma")}),
    "a series": ({"title": SERUM.format("lung")}, {"title": SERUM.format("clinical")}),
    "a subtitle": ({"title": TITLE}, {"title": f"{TITLE}: a second look"}),
    "one letter, opposite sense": ({"title": f"Typical {TITLE}"}, {"title": f"Atypical {TITLE}"}),
    "one letter and the abstract": (
        {"title": "Adsorption in kelp", "abstract": "Metals stick to the blades' surface."},
        {"title": "Absorption in kelp", "abstract": "We follow light into the tissue."},
    ),
    "one letter for another": (
        {"title": f"Nitrate and {TITLE}"},
        {"title": f"Nitrite and {TITLE}"},
    ),
    "another country": ({"title": "Kelp of Iceland"}, {"title": "Kelp of Ireland"}),
    "a namesake": ({"by": "Eva Dahl", "venue": "Tides"}, {"by": "Peter Dahl", "venue": "Ice"}),
    "a yearly report": (
        {"ids": ("10.1000/a",), "year": 2020},
        {"ids": ("10.1000/b",), "year": 2021},
    ),
    "editorials": ({"title": "Editorial", "year": 2020}, {"title": "Editorial", "year": 2021}),
}
EDITS = {
    "a typo": ({"title": "Tidal mixnig under ice"}, {"title": "Tidal mixing under ice"}),
    "a dropped letter": ({"title": "Tidl mixing"}, {"title": "Tidal mixing"}),
    "a spelling": ({"title": "Visualising tides"}, {"title": "Visualizing tides"}),
    "a wrong letter, in the same place": tuple(
        {"title": title, "volume": "3", "pages": "7-9"}
        for title in ("Tidel mixing", "Tidal mixing")
    ),
    "a wrong letter, with the same abstract": tuple(
        {"title": title, "abstract": "We measure it."} for title in ("Tidel mixing", "Tidal mixing")
    ),
    "a given name": ({"by": "Bill Quill"}, {"by": "William Quill"}),
    "a doi": ({"ids": ("10.1000/wrong",)}, {"ids": ("10.1000/right",)}),
    "more fields": ({}, {"volume": "3", "pages": "1-9", "venue": "Tides"}),
}


@pytest.mark.parametrize("case", OTHER_PAPERS)
def test_a_new_export_over_an_old_one_replaces_no_other_paper(catalogue, case):
    old, new = (record(id="local:1", **fields) for fields in OTHER_PAPERS[case])
    [id_] = catalogue.add([bib(old)]).papers
    catalogue.add([bib(new)])
    assert len(papers(catalogue)) == 2
    assert (papers(catalogue)[id_]["title"], papers(catalogue)[id_]["year"]) == (
        old.title,
        old.year,
    )


@pytest.mark.parametrize("source", [bib, own])
@pytest.mark.parametrize("case", EDITS)
def test_an_edit_without_a_key_leaves_no_twin(catalogue, case, source):
    old, new = (record(year=2020, **fields) for fields in EDITS[case])
    [id_] = catalogue.add([source(old)]).papers
    [now] = catalogue.add([source(new)]).papers
    assert list(papers(catalogue)) == [now] == [resolve(catalogue.tables().papers, id_)]


def test_correcting_a_doi_that_is_the_id_leaves_no_twin(catalogue):
    for doi in ("10.1000/wrong", "10.1000/right"):
        catalogue.add([own(record(id=doi, year=2020), record("Kelp", id="10.1000/kelp"))])
    assert list(papers(catalogue)) == ["10.1000/kelp", "10.1000/right"]
    assert resolve(catalogue.tables().papers, "10.1000/wrong") == "10.1000/right"


@pytest.mark.parametrize("name", ["/own.jsonl", "/other.jsonl"])
@pytest.mark.parametrize(
    "intruder",
    [
        record("Medieval trade routes", "Bo Reed", id="p3"),
        record("Medieval trade routes", "", id="p3"),
        record("Medieval trade routes", id="p3"),
        record(BURDEN.format("asthma"), id="p3"),
    ],
)
def test_each_shared_id_is_judged(catalogue, name, intruder):
    fine = [record(f"Paper {n}", id=f"p{n}") for n in (1, 2)]
    held = record(BURDEN.format("stroke"), id="p3", ids=("10.1000/a",), abstract="Text")
    catalogue.add([own(*fine, held)])
    before = papers(catalogue)["p3"]
    citing = record("Citing", id="p4", references=("p1", "p3"))
    report = catalogue.add([own(*fine, intruder, citing, name=name)])
    assert papers(catalogue)["p3"] == before
    [skipped] = report.skipped
    assert (skipped.file, skipped.place) == (name, "id p3")
    assert all(text in skipped.cause for text in (intruder.title, held.title, "--namespace"))
    # Another file means its own p3.
    assert (("p4", "p3") in cites(catalogue)) == (name == "/own.jsonl")
    assert ("p4", "p1") in cites(catalogue)


def test_a_new_title_under_an_own_id_is_an_edit_if_the_doi_or_abstract_stays(catalogue):
    same = {"p1": {"ids": ("10.1000/a",)}, "p2": {"abstract": "We measure the tides."}}
    for title in ("First thoughts", "Kelp in the tide"):
        catalogue.add([own(*(record(title, id=id_, **fields) for id_, fields in same.items()))])
    assert {paper["title"] for paper in papers(catalogue).values()} == {"Kelp in the tide"}


def test_a_registry_id_on_another_paper_blends_nothing(catalogue):
    catalogue.add([bib(record(id="pmid:1", abstract="Tides"))])
    with pytest.raises(InputError, match="pmid:1"):
        catalogue.add([bib(record("Trade routes", "Bo Reed", id="pmid:1"), name="/b.ris")])
    assert papers(catalogue)["pmid:1"]["title"] == TITLE


def test_each_shared_author_id_is_judged(catalogue):
    catalogue.add([own(record(id="p1", by="Ada Quill=a1; Bo Reed=a2; Cy Moss=a3"))])
    other = record("Kelp", id="p2", by="Ada Marsh=a1; B. Reed=a2; Di Fern=a3")
    catalogue.add([own(other, name="/other.jsonl")])
    assert sorted(map(sorted, written(catalogue).values())) == [["p1"], *[["p1", "p2"]] * 2, ["p2"]]
    assert written(catalogue)["a3"] == {"p1"}


@pytest.mark.parametrize("mine", [{"ids": ("10.1000/a",)}, {"id": "openalex:W1"}])
@pytest.mark.parametrize("order", [1, -1])
def test_a_fetched_record_with_another_papers_title_does_not_retitle(catalogue, mine, order):
    fetched = record(
        "Trade routes", id="openalex:W1", ids=("10.1000/a",), abstract="Salt", references=("x",)
    )
    for source in [bib(record(**mine)), bib(fetched, name="openalex", format="openalex")][::order]:
        catalogue.add([source])
    [paper] = papers(catalogue).values()
    assert (paper["title"], paper["abstract"], len(cites(catalogue))) == (TITLE, None, 1)


def test_a_published_version_may_retitle_its_preprint(catalogue):
    fetched = record("Ice and tides", id="openalex:W1", ids=("arxiv:2101.00001",), venue="Tides")
    preprint = record(id="arxiv:2101.00001", kind="preprint")
    catalogue.add([bib(preprint), bib(fetched, name="openalex", format="openalex")])
    assert [paper["title"] for paper in papers(catalogue).values()] == ["Ice and tides"]


@pytest.mark.parametrize("rival", ["Kelp", "Salt", "Trade", "Sea ice"])
def test_an_id_that_a_second_paper_claims_stays_with_the_first(catalogue, rival):
    catalogue.add([bib(record(ids=("10.1000/book",)))])
    catalogue.add([bib(record(rival, "Bo Reed", ids=("10.1000/book",)), name="/other.bib")])
    assert (len(papers(catalogue)), papers(catalogue)["10.1000/book"]["title"]) == (2, TITLE)


def test_only_the_removed_paper_itself_takes_its_id_back(catalogue):
    [id_] = catalogue.add([bib(record(year=2020))]).papers
    corrections.remove_papers(catalogue.contents(), [id_])
    [other] = catalogue.add([bib(record(by="Bo Reed", year=2020), name="/a.bib")]).papers
    assert papers(catalogue)[other]["aliases"] == []
    [back] = catalogue.add([bib(record(year=2020, ids=("10.1000/a",)), name="/b.bib")]).papers
    assert resolve(catalogue.tables().papers, id_) == back


@pytest.mark.parametrize("name", ["/library.bib", "/other.bib"])
@pytest.mark.parametrize("case", ["a typo", "a doi"])
def test_a_removed_paper_takes_its_id_back_though_mended(catalogue, case, name):
    old, new = (record(year=2020, **fields) for fields in EDITS[case])
    [id_] = catalogue.add([bib(old)]).papers
    corrections.remove_papers(catalogue.contents(), [id_])
    [back] = catalogue.add([bib(new, name=name)]).papers
    assert resolve(catalogue.tables().papers, id_) == back


@pytest.mark.parametrize(
    ("one", "other", "year", "count"),
    [
        ("Wei Wang", "Xiaoming Wang", 2021, 2),
        ("Eva Dahl", "Dahl, P.", 2021, 2),
        ("Eva Dahl", "Dahl, E.", 2021, 1),
        ("Eva Dahl", "Dahl", 2021, 1),
        ("Jörg Müller", "Joerg Mueller", 2021, 1),
        ("Bill Quill", "William Quill", 2020, 1),
        ("Bill Quill; Bo Reed", "William Quill; B. Reed", 2021, 1),
    ],
)
def test_one_title_by_namesakes_is_two_papers_if_more_differs(catalogue, one, other, year, count):
    catalogue.add([bib(record(by=one, year=2020)), bib(record(by=other, year=year), name="/b.bib")])
    assert len(papers(catalogue)) == count


@pytest.mark.parametrize("company", [0, 2])
def test_a_clash_of_equal_titles_says_so(catalogue, company):
    fine = [record(f"Paper {n}", id=f"q{n}") for n in range(company)]
    catalogue.add([own(*fine, record("Kelp", "Eva Dahl", id="p1", year=2020))])
    namesake = own(*fine, record("Kelp", "Peter Dahl", id="p1", year=2021), name="/other.jsonl")
    try:
        message = catalogue.add([namesake]).skipped[0].cause
    except InputError as error:
        message = str(error)
    assert '"Kelp"' in message
    assert "another paper of that title" in message


def by(title, author="Ada Example", year=2020, **fields):
    return record(title, author, year=year, **fields)


@pytest.mark.parametrize(
    ("wanted", "found", "same"),
    [
        (by("Multi-scale Visualisation", "Example, A."), by("Multiscale visualisation"), True),
        (by("Visualisation of bees"), by("Visualization of Bees", year=2021), True),
        (by("Hive: a tool for bees"), by("Hive"), True),
        (by("Hive: a tool for bees"), by("Hive: a game"), False),
        (by("Bees of the world, part II"), by("Bees of the world, part III"), False),
        (by("A long study of sleep in rats"), by("A long study of sleep in bats"), False),
        (by("Bees of the world"), by("Correction to: Bees of the world"), False),
        (by("Bees of the world"), by("Bees of the world", "Bo Other"), False),
        (by("Bees of the world"), by("Bees of the world", year=2010), False),
        (by(TITLE, "", None), by(TITLE), True),
        (by("Introduction", ""), by("Introduction"), False),
        (by(TITLE, ids=("10.1000/a",)), by(TITLE, id="10.1000/b"), False),
        (by("Trade routes", id="p1"), by(TITLE, id="p1"), False),
        (by(TITLE, id="p7"), by(TITLE, id="p1"), True),
        (Record(ids=("https://doi.org/10.1000/A",)), by(TITLE, id="10.1000/a"), True),
    ],
)
def test_recognition(wanted, found, same):
    assert best_matches([wanted], [[found]]) == [found if same else None]


def test_a_bare_title_that_fits_two_peoples_papers_names_neither():
    assert best_matches([Record(TITLE)], [[by(TITLE), by(TITLE, "Bo Other")]]) == [None]


def test_an_upload_is_not_taken_for_a_namesake_paper(library):
    library.add([bib(by("Deep learning", "Yann Quill", 2015, ids=("10.1000/a",)))], train=False)
    asked = [
        by("Deep Learning", "Ian Reed", 2016, ids=("10.1000/b",)),
        by("Deep Learning", "Ian Reed", 2015),
        by("DEEP LEARNING", "Quill, Y.", 2015),
    ]
    assert library.lookup.recognize(asked) == [None, None, "10.1000/a"]


@pytest.mark.parametrize(
    ("head", "labs", "spell"),
    [
        ("Wei Wang", 600, str),
        ("Wei Wang", 200, str),  # as from a search for the name
        ("Xiao-Ming Wang", 600, str),
        ("Wei Wang", 600, lambda name: f"{name[0]}. {name.split()[-1]}"),
    ],
)
def test_two_hundred_namesakes_stay_apart(catalogue, head, labs, spell):
    rng = random.Random(0)
    families = people.COMMON_FAMILIES[:18]
    syllables = [start + end for start in "bcdfghjlmqrstwxyz" for end in ("ei", "ing")]

    def name():
        family = rng.choices(families, [1 / (rank + 3) for rank in range(len(families))])[0]
        return f"{''.join(rng.choices(syllables, k=rng.choice([1, 2, 2]))).title()} {family}"

    records = []
    for lab in range(labs):
        leader, members = head if lab < 200 else name(), [name() for _ in range(5)]
        venue = f"Journal {rng.randrange(2000)}"
        for n in range(3):
            byline = "; ".join(map(spell, [leader, *rng.sample(members, 3)]))
            records.append(record(f"Study {lab} {n}", byline, id=f"{lab}.{n}", venue=venue))
    catalogue.add([own(*records)])
    tables, labs_of, leaders = catalogue.tables(), defaultdict(set), set()
    for paper, author, position in tables.wrote.rows():
        lab = int(tables.papers["id"][paper].partition(".")[0])
        labs_of[author].add(lab)
        leaders |= {author} if position == 1 and lab < 200 else set()
    assert max(map(len, labs_of.values())) <= 10
    assert len(leaders) <= 2 * 200
    assert len(labs_of) <= 2 * 6 * labs
