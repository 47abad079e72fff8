"""What is new, what is never repeated, and why a digest is empty."""

import json
import math
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from graphrec.model.records import Person, Record
from graphrec.state.history import BusyError, History
from tests.jobs.support import MONDAY, body, day, ids, linked, reef, star, write_jobs
from tests.servers import ArxivServer, unavailable


def newest(library, reader="ada"):
    return library.jobs.digests(reader)[0]


def test_a_run_lists_new_papers_and_counts_each_stage(small, configure):
    configure()
    run = small.jobs.run("weekly", now=MONDAY)
    assert (ids(newest(small)), ids(newest(small, "bob"))) == (["r1", "r2", "r3"], ["s1", "s2"])
    assert (run.outcome, run.report.candidates) == ("ok", 5)
    assert run.summary() == "5 new papers, 2 digests with 5 papers, html 2"
    assert small.jobs.history() == [run]


def test_the_backlist_can_be_offered_too(small, configure):
    configure(only_new=False, top=2)
    runs = [small.jobs.run("weekly", now=day(n)) for n in range(3)]
    sent = [id_ for digest in small.jobs.digests("ada") for id_ in ids(digest)]
    assert sorted(sent) == ["backlist", "r1", "r2", "r3"]
    assert runs[-1].report.empty == {"filtered": 2}


def test_late_and_undated_papers_are_new_but_old_references_are_not(small, configure, load):
    configure()
    small.jobs.run("weekly", now=MONDAY)
    load(reef("late", "2023-11-01"), reef("undated", None), reef("ancient", "1999-01-01"))
    small.jobs.run("weekly", now=day(7))
    assert ids(newest(small)) == ["late", "undated"]


def test_an_empty_digest_tells_of_older_papers(small, configure, load):
    configure()
    small.jobs.run("weekly", now=day(100))
    assert newest(small).note == "The library has 8 papers, and none is new enough for a digest."
    load(reef("ancient", "1999-01-01"), star("older", "1998-01-01"))
    small.jobs.run("weekly", now=day(107))
    assert "gained 2 older papers since your last digest" in newest(small).note
    small.jobs.run("weekly", now=day(114))
    assert newest(small).note.startswith("No recent paper has reached the library")


def test_a_placeholder_date_does_not_make_an_old_paper_new(small, configure, load):
    configure()
    load(reef("placeholder", "2099-01-01"))
    small.jobs.run("weekly", now=MONDAY)
    assert "placeholder" not in ids(newest(small))


def test_leftovers_compete_only_beside_new_papers_and_only_for_a_while(small, configure, load):
    configure(top=1)
    small.jobs.run("weekly", now=MONDAY)
    assert small.jobs.run("weekly", now=day(7)).report.empty == {"nothing-new": 2}
    load(star("s3"))
    small.jobs.run("weekly", now=day(14))
    assert len(ids(newest(small))) == 1
    load(star("s4"))
    small.jobs.run("weekly", now=day(35))
    assert newest(small).empty == "filtered"


def test_a_paper_is_not_sent_again_in_another_version(small, configure, load):
    configure()
    load(reef("arxiv:2405.00001", title="Coral reefs in warm water"))
    small.jobs.run("weekly", now=MONDAY)
    assert "arxiv:2405.00001" in ids(newest(small))
    load(reef("10.1000/warm", "2024-06-05", title="Warming and coral reefs"), reef("r4"))
    small.curate.merge("10.1000/warm", "arxiv:2405.00001")
    small.jobs.run("weekly", now=day(7))
    assert ids(newest(small)) == ["r4"]
    configure(only_new=False)
    small.jobs.run("weekly", now=day(14))
    assert ids(newest(small)) == ["backlist"]


def test_jobs_share_a_readers_ledger_even_at_the_same_moment(small, home):
    job = {"html": "out", "top": 2, "train": False}
    write_jobs(home / "jobs.toml", jobs={"one": job, "two": job})
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda name: small.jobs.run(name, now=MONDAY), ["one", "two"]))
    assert [run.outcome for run in runs] == ["ok", "ok"]
    assert sorted(i for d in small.jobs.digests("ada") for i in ids(d)) == ["r1", "r2", "r3"]


def test_a_running_job_is_not_started_again(cli, small, configure):
    configure()
    small.jobs.run("weekly", now=MONDAY)
    with History(small._home.state).alone("weekly"):
        with pytest.raises(BusyError):
            small.jobs.run("weekly")
        assert "running already" in cli("job", "run", status=1).stderr
        cli("job", "run", "--due")
    assert len(small.jobs.history()) == 1


def test_a_dry_run_shows_what_a_run_sends_and_records_nothing(cli, small, configure, home):
    def dump():
        with closing(sqlite3.connect(home / "state.db")) as db:
            return list(db.iterdump())

    configure(new_days=3000, late_days=3000)
    before = dump()
    assert "Coral reefs and bleaching, part r1" in cli("job", "run", "--dry-run").stdout
    shown = json.loads(cli("job", "run", "--dry-run", "--format", "json").stdout)
    assert dump() == before
    assert not (home / "out").exists()
    cli("job", "run")
    assert sorted(entry["paper"]["id"] for entry in shown[0]["entries"]) == ids(newest(small))


def test_an_empty_digest_says_why(small, smtp, configure, load):
    small.readers.add("cy")
    configure(smtp, email={name: f"{name}@example.org" for name in ("ada", "cy")})
    small.jobs.run("weekly", now=MONDAY)
    small.jobs.run("weekly", now=day(7))
    load(star("s3"))
    run = small.jobs.run("weekly", now=day(14))
    assert [mail["Subject"] for mail in smtp.mails("ada@example.org")] == [
        "3 papers for ada",
        "No papers for ada: nothing new",
        "No papers for ada: all filtered",
    ]
    assert "mark a few papers" in body(smtp.mails("cy@example.org")[0])
    assert run.report.empty == {"filtered": 1, "no-profile": 1}


def test_empty_digests_can_be_kept_from_the_mail(small, smtp, configure):
    configure(smtp, send_empty=False)
    small.jobs.run("weekly", now=day(100))
    assert (smtp.raw, newest(small).empty) == ([], "nothing-new")


def test_a_failed_source_is_told_and_then_retried_alone(small, smtp, configure, monkeypatch):
    sources = [{"source": "arxiv", "categories": [name]} for name in ("q-bio.PE", "astro-ph")]
    configure(smtp, sources=sources)
    records = [
        Record(
            title,
            f"arxiv:2409.0000{n}",
            date="2024-09-07",
            authors=(Person(f"W {n}"),),
            keywords=(category,),
        )
        for n, (title, category) in enumerate(
            [("Coral reefs", "q-bio.PE"), ("Pulsar timing", "astro-ph")]
        )
    ]
    with ArxivServer(records) as arxiv:
        for name, value in (arxiv.env | {"GRAPHREC_FETCH_PATIENCE": "0"}).items():
            monkeypatch.setenv(name, value)
        arxiv.fail(unavailable(), math.inf, when=lambda request: "q-bio" in request.target)
        run = small.jobs.run("weekly", now=day(98))
        assert (run.outcome, [s.failed for s in run.report.sources]) == ("failed", [True, False])
        assert small.jobs.retry("weekly", now=day(98, hours=1)).outcome == "failed"
        arxiv.faults.clear()
        retry = small.jobs.retry("weekly", now=day(98, hours=2))
    assert (retry.outcome, [s.source for s in retry.report.sources]) == ("ok", ["arxiv q-bio.PE"])
    first, second = smtp.mails("ada@example.org")
    assert first["Subject"] == "No papers for ada: a source failed"
    assert linked(second) == ["2409.00000"]
    (only,) = smtp.mails("bob@example.org")
    assert linked(only) == ["2409.00001"]
    assert "A source failed (arxiv)" in body(only)


def test_a_reader_who_fails_loses_nothing_and_stops_no_one(small, configure, load, monkeypatch):
    configure()
    small.jobs.run("weekly", now=MONDAY)
    load(reef("r4"), star("s3"))
    recommend_many = small.recommend_many

    def failing(whos, **options):
        if any(who.reader == "ada" for who in whos):
            raise MemoryError("too many marks")
        return recommend_many(whos, **options)

    with monkeypatch.context() as patch:
        patch.setattr(small._lists, "recommend_many", failing)
        run = small.jobs.run("weekly", now=day(7))
    assert run.report.errors == ["reader ada: MemoryError: too many marks"]
    assert ids(newest(small, "bob")) == ["s3"]
    small.jobs.run("weekly", now=day(70))
    assert ids(newest(small)) == ["r4"]


def test_an_unknown_reader_fails_the_run_but_not_the_others(cli, small, configure):
    configure(readers=["gone", "bob"], only_new=False)
    assert "no reader is called 'gone'" in cli("job", "run", status=1).stderr
    assert len(small.jobs.digests("bob")) == 1
    assert not small.jobs.digests("ada")


def test_a_job_without_readers_does_not_pass(cli, configure):
    configure()
    assert "readers: there are none" in cli("job", "run", status=1).stderr
    assert "has no job 'daily'" in cli("job", "run", "daily", status=1).stderr
    cli("job", "run", "--due", "--dry-run", status=2)


def test_the_ledger_follows_a_renamed_reader_and_goes_with_a_removed_one(small, configure):
    configure(only_new=False)
    small.jobs.run("weekly", now=MONDAY)
    files = small.jobs.destinations("weekly")[0].place
    small.readers.edit("ada", name="adele")
    small.jobs.run("weekly", now=day(7))
    assert newest(small, "adele").empty
    assert small.jobs.destinations("weekly")[0].place == files
    small.readers.remove("adele")
    small.readers.add("ada")
    assert not small.jobs.digests("ada")
    assert small.jobs.destinations("weekly")[0].place != files
