"""Who someone is belongs to the person, and what is said of their papers is true."""

import json

import pytest

from graphrec.model.records import Record
from tests.support import paper, write_jsonl

CITED = [f"10.5555/cited{n}" for n in range(6)]
PAPERS = [
    paper("own", "Tidal mixing in fjords", ["M. Edda Grill", "Bo Ek"], year=2001),
    paper("late", "Tidal mixing again", ["Edda Grill", "Bo Ek"], year=2024),
    paper("kin", "Tidal mixing at home", ["M. Edda Grill", "E. Grill"], year=2005),
    paper("liked", "Tidal mixing at sills", ["Di Wu"], [*CITED, "own"], year=2020),
    paper("next", "Tidal mixing of plumes", ["Emil Grill"], [*CITED, "own", "liked"], year=2022),
]
ME = "m.-edda-grill"


@pytest.fixture
def papers(library_of):
    library = library_of(PAPERS)
    library.readers.add("edda", authors=ME)
    library.readers.add("teaching", person="edda")
    library.mark("teaching", "liked")
    return library


def listed(library, reader, **options):
    return {entry.paper.id for entry in library.recommend(reader=reader, all=True, **options)}


def test_a_second_interest_leaves_out_ones_papers_but_does_not_start_from_them(papers, cli):
    assert papers.readers.get("teaching").authors == (ME,)
    assert listed(papers, "teaching") == {"late", "next"}
    assert listed(papers, "teaching", without_coauthors=True) == {"next"}
    assert papers.explain("kin", reader="teaching").note == "not listed: you wrote it"
    assert ME not in [entry.author.id for entry in papers.people(reader="teaching")]

    def ties():
        return {each.kind for each in papers.explain("next", reader="teaching").evidence}

    assert "cites-own" not in ties()
    cli("reader", "edit", "teaching", "--own-papers")
    assert "cites-own" in ties()


def test_records_stay_with_the_person(papers):
    readers = papers.readers
    readers.edit("teaching", authors=[ME, "edda-grill"])
    assert readers.get("edda").authors == (ME, "edda-grill")
    readers.edit("edda", authors="edda-grill")
    readers.add("spare", person="edda")
    assert {reader.authors for reader in readers.all()} == {("edda-grill",)}
    assert readers.edit("spare", person="bob").authors == ()
    assert readers.edit("teaching", person="cy").authors == ("edda-grill",)
    readers.edit("edda", authors=())
    assert [reader.authors for reader in readers.all()] == [(), (), ("edda-grill",)]


def test_an_older_homes_records_outlast_the_reader_that_named_them(papers):
    with papers._home.state.writing() as db:
        for name, authors in (("edda", [ME]), ("teaching", [])):
            settings = json.dumps({"person": "edda", "authors": authors})
            db.execute("UPDATE readers SET settings = ? WHERE name = ?", (settings, name))
    assert [(r.authors, r.own_papers) for r in papers.readers.all()] == [
        ((ME,), True),
        ((ME,), False),
    ]
    papers.readers.remove("edda")
    assert "kin" not in listed(papers, "teaching")


def test_other_records_are_offered_both_ways(papers, cli):
    assert [(each.author.id, each.period) for each in papers.namesakes(ME)] == [
        ("edda-grill", "2024")
    ]
    assert papers.namesakes("edda-grill")[0].author.id == ME
    said = cli("reader", "add", "new", "--author", "Edda Grill").stderr
    assert f"{ME}  M. Edda Grill (2 papers, 2001–2005, “Tidal mixing at home”)" in said
    assert ME in cli("recommend", "--author", "edda-grill").stderr


def test_explanations_call_no_paper_yours_that_is_not(papers, cli):
    assert "cites your papers" in papers.explain("next", reader="edda").contributions
    why = papers.explain("next", reader="teaching")
    assert "cites papers you liked" in why.contributions
    assert not [name for name in why.contributions if "your papers" in name or "yours" in name]
    (shared,) = (each for each in why.evidence if each.kind == "shared-references")
    assert (len(shared.papers), shared.paper_count, shared.papers[0].id) == (5, 7, "own")
    assert "2 more" in cli("explain", "--reader", "teaching", "next").stdout
    whole = cli("explain", "--reader", "teaching", "next", "--shown", 7).stdout
    assert all(id_ in whole for id_ in CITED)


def test_a_file_is_accounted_for(papers, cli, tmp_path):
    papers.mark("teaching", "next", "irrelevant")
    papers.mark("teaching", "late", "known")
    records = [Record(id=id_) for id_ in ("next", "late", "liked", "10.5555/unknown")]
    taken = papers.private.add("teaching", [*records, Record("A study of our own")])
    assert (taken.followed, taken.waiting) == (2, 1)
    assert taken.stayed == {"irrelevant": 1, "known": 1}
    file = write_jsonl(tmp_path / "mine.jsonl", PAPERS[3:])
    assert (
        "Earlier marks stay: 1 irrelevant."
        in cli("load", file, "--reader", "teaching", "--no-train").stderr
    )
