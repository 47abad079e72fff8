"""Specs run into a library: what is loaded, and where the next run goes on."""

import json
import math
import tomllib
from datetime import date

import msgspec
import pytest

from graphrec.cli import fetch_common
from graphrec.errors import StoreError
from graphrec.fetching import download, specs
from graphrec.model.records import Person, Record, Source
from tests.fetch.conftest import ORCID, run, work
from tests.servers import too_many, unavailable
from tests.servers.base import as_json
from tests.servers.openalex import budget_spent, short_id, timed_out

BEES = ("bees",)


def test_specs_decode_from_toml():
    text = 'source = "openalex-works"\ntopics = ["T1"]\nsince = 2020-01-01'
    spec = msgspec.convert(tomllib.loads(text), specs.Spec)
    assert spec == specs.Works(topics=("T1",), since=date(2020, 1, 1))
    assert spec.describe() == "openalex-works T1"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"source": "openalex"}, "name authors, topics or a search"),
        ({"source": "openalex", "authors": [" "]}, "authors must not be blank"),
        ({"source": "openalex", "search": "x", "days": 10**7}, "days is out of range"),
        ({"source": "arxiv", "categories": ["cs.LG OR x"]}, "no arXiv category"),
        ({"source": "arxiv", "category": "cs.LG"}, "unknown field `category`"),
        ({"source": "zotero", "user": 1, "group": 2}, "neither group"),
    ],
)
def test_wrong_specs_are_refused(table, message):
    with pytest.raises(msgspec.ValidationError, match=message):
        msgspec.convert(table, specs.Spec)


def test_a_stopped_fetch_keeps_its_papers_and_is_resumed(library, store, openalex, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", "s3cret")
    openalex.key = "s3cret"
    openalex.publish(work(n, keywords=BEES) for n in range(250))
    spec = specs.Works(topics=(short_id("T", "bees"),))
    openalex.fail(budget_spent(), after=2)
    first = run(library, spec)
    assert (first.new, first.failed) == (200, True) and "daily budget" in first.stopped
    assert "s3cret" not in (library.settings.home / "fetch.json").read_text()
    second = run(library, spec)
    assert (second.fetched, second.new, second.credits, second.partial) == (50, 50, 1, False)
    assert library.stats().papers == 250


def test_a_limit_stops_exactly_and_an_expired_cursor_starts_over(library, openalex, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", "s3cret")
    openalex.key = "s3cret"
    openalex.publish(work(n, keywords=BEES) for n in range(9))
    first = run(library, specs.Works(topics=BEES, limit=4))
    assert (first.fetched, first.partial, first.failed) == (4, True, False)
    openalex.fail(as_json({"error": "Invalid cursor"}, 400), when=lambda r: "cursor" in r.query)
    second = run(library, specs.Works(topics=BEES, limit=9))
    assert (second.fetched, second.new, second.partial) == (9, 5, False)


def test_nothing_is_noted_as_fetched_until_it_is_loaded(library, arxiv, monkeypatch):
    def full_disk(*_, **__):
        raise StoreError("no space left")

    arxiv.publish([work(1, date="2020-05-30")])
    spec = specs.Arxiv(categories=("hep-th",), overlap_days=1)
    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(library.ingest, "add", full_disk)
        run(library, spec)
    assert run(library, spec).new == 1


def test_an_interrupt_keeps_what_came(library, openalex, monkeypatch):
    def progress(stage, done=0, total=None):
        if done == 200:
            raise KeyboardInterrupt

    monkeypatch.setattr(download, "MAX_HELD", 100)
    openalex.publish(work(n, keywords=BEES) for n in range(250))
    with pytest.raises(KeyboardInterrupt):
        run(library, specs.Works(topics=BEES), progress=progress)
    assert library.stats().papers == 200
    assert run(library, specs.Works(topics=BEES)).new == 50


def test_new_works_overlap_so_that_late_ones_are_found(library, openalex):
    spec = specs.NewWorks(search="subject", days=90, overlap_days=30)
    openalex.publish([work("old", date="2020-01-01"), work("first", date="2020-03-20")])
    assert run(library, spec).new == 1
    openalex.publish([work("late", date="2020-05-10"), work("missed", date="2020-07-01")])
    later = run(library, spec, "2021-01-01")
    assert (later.fetched, later.new) == (2, 2)
    assert openalex.requests[-1].query["filter"] == "from_publication_date:2020-05-02"


def test_arxiv_catches_up_after_an_outage_and_reaches_back_when_asked(library, arxiv):
    days = ["2020-04-01", "2020-05-28", "2020-06-10", "2020-07-30"]
    arxiv.publish(work(day, date=day) for day in days)
    spec = specs.Arxiv(categories=("hep-th",))
    arxiv.fail(too_many(7200))
    assert "asks to wait 2 hours" in run(library, spec).stopped
    assert run(library, spec, "2020-08-01").new == 3
    assert run(library, spec, "2020-08-02").fetched == 1
    assert run(library, specs.Arxiv(categories=("hep-th",), days=200), "2020-08-02").new == 1


def test_state_from_a_newer_graphrec_is_left_alone(library, arxiv):
    library.settings.home.mkdir(exist_ok=True)
    path = library.settings.home / "fetch.json"
    for text, message in [('{"format": 99, "covered": 1}', "newer graphrec"), ("{", "delete it")]:
        path.write_text(text)
        with pytest.raises(StoreError, match=message):
            run(library, specs.Arxiv(query="x"))
        assert path.read_text() == text


def test_fill_completes_papers_then_stubs_and_does_not_ask_twice(library, openalex):
    openalex.publish([work(1, abstract="Bees dance.", references=("10.5555/2",)), work(2), work(3)])
    cites = (
        "10.5555/2",
        f"openalex:{short_id('W', '10.5555/3')}",
        "10.5555/gone",
        "not-for-openalex",
    )
    thin = [work(1), Record("No id", abstract="Some text.", references=cites)]
    library.add([Source("mine", "ris", thin)], train=False)
    first = run(library, specs.Fill(limit=1))
    assert (first.fetched, first.waiting) == (1, 3)
    assert library.get_paper("10.5555/1").abstract == "Bees dance."
    assert run(library, specs.Fill()).missing == ["10.5555/gone"]
    assert library.get_paper(cites[1]).title == work(3).title
    assert not library.get_paper("10.5555/2").stub
    assert run(library, specs.Fill()).requests == 0
    assert run(library, specs.Fill(), "2020-08-01").requests > 0


@pytest.mark.parametrize("spec", [specs.Fill(), specs.Papers(ids=("W5",))])
def test_a_work_that_openalex_merged_away_is_found_by_its_doi(library, openalex, spec):
    openalex.publish([work(1, abstract="Bees dance.")])
    old = Record(work(1).title, "openalex:W5", ids=("10.5555/1",), year=2020)
    library.add([Source("openalex", "openalex", [old])], train=False)
    assert not run(library, spec).missing
    assert library.get_paper("openalex:W5").abstract == "Bees dance."
    assert library.stats().papers == 1


def test_a_merged_author_is_followed(library, openalex):
    openalex.publish([work(1, authors=(Person("Ada Example", "a"),))])
    openalex.merged_authors["A5000000005"] = short_id("A", "a")
    assert run(library, specs.Works(authors=("A5000000005",))).new == 1


@pytest.mark.parametrize("search", ["waggle", "wagg*"])
def test_a_search_is_not_met_by_a_mention_in_the_full_text(library, openalex, search):
    openalex.publish([work(1, title="The waggle dance"), work(2, abstract="Bees waggle.")])
    openalex.publish([work(3)], full_text="We thank the waggle club.")
    report = run(library, specs.Works(search=search))
    assert (report.new, report.partial) == (2, False) and not library.find_papers(["10.5555/3"])


def test_a_reply_that_timed_out_covers_no_days(library, openalex):
    openalex.publish([work(1, date="2020-04-10")])
    spec = specs.NewWorks(search="subject", overlap_days=1)
    openalex.fail(timed_out(10), times=math.inf)
    first = run(library, spec)
    assert first.failed and "ran out of time" in first.stopped
    openalex.faults.clear()
    assert run(library, spec, "2020-09-01").new == 1


def test_a_zotero_collection_becomes_a_reader(library, zotero, cli, monkeypatch):
    monkeypatch.setenv("ZOTERO_API_KEY", "k3y")
    zotero.key = "k3y"
    thesis = zotero.collection("Thesis")
    zotero.publish([work(1)], thesis)
    zotero.publish([work(2)], zotero.collection("Notes", thesis))
    zotero.publish([work(3)], zotero.collection("Notes", zotero.collection("Hobby")))
    zotero.add(thesis, itemType="note", note="Read again")
    assert "fetch related Thesis" in cli("fetch", "zotero", "thesis", "--no-train").stderr
    library.mark("Thesis", "10.5555/1", "irrelevant")
    zotero.publish([work(4)], thesis)
    assert run(library, specs.Zotero(collection="Thesis")).fetched == 1
    assert run(library, specs.Zotero(collection="Thesis", local=True)).fetched == 3
    assert {mark.paper[-1]: mark.mark for mark in library.marks("Thesis")} == {
        "1": "irrelevant",
        "2": "relevant",
        "4": "relevant",
    }
    assert "Hobby/Notes" in cli("fetch", "zotero", "Notes", status=1).stderr
    assert "Thesis/Notes" in cli("fetch", "zotero", "Tesis", status=1).stderr


def test_a_shared_name_gives_a_choice(openalex, cli, monkeypatch):
    people = [Person("Ada Example", "a", (ORCID,)), Person("Ada Example", "b")]
    openalex.publish(work(n, authors=(people[n % 2],), year=2018 + n) for n in range(3))
    listed = cli("fetch", "author", "Ada Example", status=1).stderr
    assert short_id("A", "b") in listed and ORCID in listed
    monkeypatch.setattr(fetch_common, "_interactive", lambda: True)
    options = "--until", "2019", "--format", "json", "--no-train"
    result = cli("fetch", "author", "Ada Example", *options, input="7\n1, 2\n")
    assert json.loads(result.stdout[result.stdout.index("{") :])["new"] == 2


def test_papers_by_id(openalex, cli, tmp_path):
    preprint = Record("A preprint", "arxiv:2001.00001")
    openalex.publish([work(1), preprint, work(2, ids=("pmid:7",))])
    (tmp_path / "ids.txt").write_text("https://doi.org/10.5555/1\n\n10.5555/gone\n")
    ids = "2001.00001v2", "pmid:7", "--from", tmp_path / "ids.txt"
    said = cli("fetch", "papers", *ids, "--no-train").stderr
    assert "Fetched 3 papers" in said and "Not found in OpenAlex:\n  10.5555/gone" in said


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["papers", "nonsense"], 2, "no DOI"),
        (["author", ""], 2, "must not be blank"),
        (["author", "0000-0002-1825"], 2, "no ORCID"),
        (["author", ORCID], 1, "no papers under"),
        (["topic", "T1", "--since", "2021", "--until", "2020"], 2, "is after"),
        (["topic", "T1", "--since", "7d", "--until", "1m"], 2, "is after"),
        (["topic", "knitting"], 1, "no topic called"),
        (["new"], 2, "name authors"),
        (["author", "A5000000005"], 1, "no papers under"),
        (["related", "nobody"], 1, "no reader"),
        (["new", "--search", "x", "--budget", 5], 0, "budget of 5"),
    ],
)
def test_calls_that_cannot_be_served_say_why(openalex, cli, arguments, status, message):
    assert message in cli("fetch", *arguments, status=status).stderr


def test_a_failed_service_fails_the_command(arxiv, cli):
    arxiv.fail(unavailable(), times=math.inf)
    assert "Stopped early: arXiv answered 503" in cli("fetch", "arxiv", "cs.IR", status=1).stderr
