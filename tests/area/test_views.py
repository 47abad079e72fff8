"""`foundations`, `recent` and `surveys`."""

import pytest

from graphrec.errors import UsageError
from graphrec.lists.surveys import says_so
from graphrec.model.records import Citation, Record, Source
from graphrec.results import Paper
from graphrec.scoring.options import VIEWS
from tests.area.conftest import CLASSIC, KELP

ADA, TOPICS = "Ada Kelp", {"Kelp forests", "Sand dunes"}


def listed(library, view, *who, **options):
    found = library.recommend(*who, view=view, **options)
    return [entry.paper.title if entry.paper.stub else entry.paper.id for entry in found.entries]


def test_both_stores_give_the_same_views_and_map(store, library, shore_file):
    library.load([shore_file], train=False)
    found = library.recommend(ADA, view="foundations", top=5)
    by_year = {entry.paper.year: entry for entry in found.entries}
    assert found.view == "foundations" and by_year.keys() == {1961, 1970, 2000, 2001, 2002}
    classic = by_year[1961].paper
    assert (classic.authors[0].name, classic.title) == ("Doe, J.", "Life between the tides")
    assert by_year[1970].paper.title == "J SHORE, 3, 14"
    assert by_year[1961].reason.startswith("cited by 3 of your 3 papers")
    assert by_year[1961].reason.endswith("; not loaded")
    assert set(listed(library, "recent", ADA, top=2)) <= {"kelp10", "kelp11", "dune10", "dune11"}
    assert listed(library, "surveys", ADA) == ["survey"]
    assert {c.label for c in library.map(like=["kelp3", "dune3"]).clusters} == TOPICS


def test_foundations_leave_out_what_is_known_to_the_subject(shore):
    assert {"kelp0", "kelp2"} <= set(listed(shore, "foundations", ADA))  # though she cites them
    assert not {"kelp3", "kelp4"} & set(listed(shore, "foundations", ADA))
    shore.readers.add("ada", authors=ADA)
    stubs = [e.paper for e in shore.recommend(ADA, view="foundations").entries if e.paper.stub]
    shore.mark("ada", [stubs[0].id, "kelp0"], "known")
    left = listed(shore, "foundations", reader="ada")
    assert stubs[1].title in left and not {stubs[0].title, "kelp0"} & set(left)

    draft = Record("Kelp forests in winter", references=("kelp0", stubs[0].id))
    left = listed(shore, "foundations", draft=draft)
    assert stubs[1].title in left and not {stubs[0].title, "kelp0"} & set(left)


@pytest.mark.parametrize(
    ("settings", "liked", "wording"),
    [
        ({"authors": ADA}, ["kelp3"], "3 of your 3 papers and"),
        ({"authors": ADA}, ["kelp7"], "4 of the 4 papers you wrote or liked and"),
        ({"about": "kelp forests"}, ["kelp7", "kelp8"], "2 of the 2 papers you liked and"),
        ({"about": "kelp forests"}, ["kelp7"], "the paper you liked and"),
    ],
)
def test_reasons_call_only_written_papers_yours(shore, settings, liked, wording):
    shore.readers.add("ada", **settings)
    shore.mark("ada", liked, "relevant")
    first = shore.recommend(reader="ada", view="foundations").entries[0]
    assert first.reason.startswith(f"cited by {wording}")


def test_a_text_has_the_views_of_its_best_matches(shore):
    assert CLASSIC["title"] in listed(shore, "foundations", about="kelp forests", top=3)
    assert listed(shore, "surveys", about="kelp forests") == ["survey"]
    for view in VIEWS:
        assert "no word" in shore.recommend(about="zzzz", view=view).note


def test_filters_narrow_a_view(shore):
    assert set(listed(shore, "foundations", ADA, until=2001, words="kelp")) == set(KELP[:2])
    assert set(listed(shore, "recent", ADA, until=2009, words="kelp", top=1)) <= {
        *KELP[8:10],
        "both",
    }
    assert "within the filters" in shore.recommend(ADA, view="surveys", since=2010).note


def test_a_stub_takes_its_fullest_description(library):
    short = Citation("Doe J", 1961, None, "J SHORE", "3", "14")
    full = Citation("Doe J", 1961, "Life between the tides", "J SHORE", "3", "14")
    citing = [Record(f"Paper {n}", f"p{n}", cited=(c,)) for n, c in enumerate([short, full, short])]
    library.add([Source("test", "graphrec", citing)], train=False)
    (stub,) = library.neighbors("p0").references
    assert (stub.title, stub.year, stub.stub) == ("Life between the tides", 1961, True)


def test_a_reference_with_an_id_keeps_its_description(library, tmp_path):
    (file := tmp_path / "savedrecs.txt").write_text(
        "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nTI Limpets at low tide\n"
        "CR Roe K, 1999, TIDES, V3, P14, DOI 10.1000/x\nUT WOS:000000000000001\nER\n\nEF\n"
    )
    library.load([file], train=False)
    (entry,) = library.recommend(like="Limpets at low tide", view="foundations")
    stub = entry.paper
    assert (stub.doi, stub.authors[0].name, stub.year) == ("10.1000/x", "Roe K", 1999)
    assert stub.title == "TIDES, 3, 14"


def test_the_command(shore, cli):
    table = cli("recommend", "--author", ADA, "--view", "foundations").stdout
    assert "Life between the tides" in table and "Doe, J. · 1961" in table
    assert "cited:" not in table
    bibtex = cli("recommend", "--author", ADA, "--view", "foundations", "--format", "bibtex").stdout
    assert "title = {{Life between the tides}}" in bibtex
    trec = cli("recommend", "--like", "kelp3", "kelp4", "--view", "surveys", "--format", "trec")
    assert trec.stdout.startswith("like Q0 survey 1 ")


@pytest.mark.parametrize(
    "options",
    [{"view": "old"}, {"explore": 0.5}, {"among": KELP}, {"diversify": "mmr"}, {"top": 0}],
)
def test_refusals(shore, options):
    with pytest.raises(UsageError):
        shore.recommend(ADA, **{"view": "recent"} | options)


@pytest.mark.parametrize(
    ("title", "abstract", "expected"),
    [
        ("A Survey of Kelp", "", True),
        ("Kelp loss: a systematic review.", "", True),
        ("Lectures on tides", "", True),
        ("Tides", "We review what is known of tides.", True),
        ("Bias in peer review", "", False),
        ("Mining customer reviews", "", False),
        ("The deep sky survey", "", False),
        ("Tides", "Our model beats the state of the art.", False),
    ],
)
def test_what_calls_itself_a_survey(title, abstract, expected):
    assert says_so(Paper(id="p", title=title, abstract=abstract)) == expected


def test_untitled_foundations_show_their_doi_and_private_ones_are_left_out(shore, cli):
    dois = ["10.5555/mine", "10.5555/other"]
    shore.add([Record("Kelp forests at last", "last", references=tuple(dois))], train=False)
    asked = "recommend", "--like", "last", "--view", "foundations", "--top", 30, "--format"
    shown = cli(*asked, "markdown")
    assert "[10.5555/other](" in shown.stdout and "fetch fill" in shown.stderr
    shore.readers.add("me")
    shore.mark("me", ["last", "kelp3"])
    shore.private.add("me", [Record(ids=(dois[0],)), Record(CLASSIC["title"])])
    left = shore.recommend(reader="me", view="foundations", top=30)
    assert {e.paper.doi or e.paper.year for e in left if e.paper.stub} == {dois[1], 1970}
