"""Subscribing to open jobs, stopping mails, and who `status` says gets nothing."""

import json
import sqlite3
from contextlib import closing

import pytest

import graphrec
from graphrec.errors import LimitError, NotFoundError, ServiceError, UsageError
from graphrec.model.settings import Settings
from graphrec.state.database import State, migrate
from graphrec.state.subscriptions import Subscriptions
from tests.jobs.support import MONDAY, day, ids, linked, reef, token_in

ADA = "ada@example.org"


def confirmed(library, smtp, reader, address):
    library.jobs.subscribe(reader, "weekly", address)
    library.jobs.confirm(token_in(smtp.mails(address)[-1]))


def test_digests_start_once_the_address_is_confirmed(cli, small, smtp, open_job, home, tmp_path):
    open_job(email={"bob": "bob@example.org"})
    assert "Open the link" in cli("job", "subscribe", "ada", "weekly", "--address", ADA).stderr
    assert small.jobs.run("weekly", now=MONDAY).report.sent == {"email": 1}
    (letter,) = smtp.mails(ADA)
    token = token_in(letter)
    assert not any(token.encode() in path.read_bytes() for path in home.glob("state.db*"))
    assert not small.jobs.confirmation(token).done
    assert small.jobs.confirm(token) == small.jobs.confirm(token) == small.jobs.confirmation(token)

    small.readers.add("ada/stars", person="ada", about="pulsar timing arrays")
    small.jobs.subscribe("ada/stars", "weekly")
    small.backup.export(tmp_path / "backup")
    with graphrec.Library(settings=Settings(tmp_path / "restored")) as restored:
        restored.backup.import_(tmp_path / "backup")
        restored.jobs.run("weekly", home / "jobs.toml", now=day(7))
    _, reefs, stars = smtp.mails(ADA)
    assert (sorted(linked(reefs)), sorted(linked(stars))) == (["r1", "r2", "r3"], ["s1", "s2"])

    cli("job", "leave", "ada", "weekly")
    assert [d.reader for d in small.jobs.destinations("weekly")] == ["ada/stars", "bob"]


def test_only_what_the_owner_opened_can_be_joined(small, smtp, open_job):
    for job in ({"open": False, "html": "out"}, {"readers": ["bob"]}, {"email": {"ada": ADA}}):
        open_job(**job)
        with pytest.raises(NotFoundError, match="is open to 'ada'"):
            small.jobs.subscribe("ada", "weekly", "other@example.org")
        with pytest.raises(NotFoundError, match="is open to 'ada'"):
            small.jobs.set_address("ada", "other@example.org")
    open_job()
    for wrong in ("", "ada", "ada@example", f"{ADA}, b@example.org", f"{ADA}\nBcc: b@example.org"):
        with pytest.raises(UsageError, match="e-mail address"):
            small.jobs.subscribe("ada", "weekly", wrong)
    assert (small.jobs.run("weekly", now=MONDAY).outcome, smtp.raw) == ("ok", [])


def test_a_link_ends_with_time_a_newer_address_or_a_revocation(small, smtp, open_job):
    def ask(address):
        small.jobs.set_address("ada", address, now=MONDAY)
        return token_in(smtp.mails()[-1])

    def refused(token, when=MONDAY):
        with pytest.raises(NotFoundError, match="expired or was replaced"):
            small.jobs.confirm(token, now=when)

    open_job()
    mistyped, first = ask("adda@example.org"), ask(ADA)
    refused(mistyped)
    refused(first, day(7))
    small.jobs.confirm(first, now=day(6))
    second = ask("new@example.org")
    assert small.jobs.subscription("ada", now=MONDAY).address == ADA
    small.jobs.confirm(second, now=MONDAY)
    refused(first)
    third = ask(ADA)
    small.access.revoke("ada")
    refused(third)


def test_confirmation_mails_cannot_flood_anyone(small, smtp, open_job):
    def ask(reader, address, when=MONDAY):
        small.jobs.subscribe(reader, "weekly", address, now=when)

    open_job()
    for address in ("stranger@example.org", "Stranger+1@example.org", "s.tranger@EXAMPLE.org"):
        ask("ada", address)
    with pytest.raises(LimitError, match="at most 3"):
        ask("bob", "stranger+2@example.org", day(0, hours=23))
    ask("ada", "second@example.org")
    smtp.on_recipient = lambda _: "550 unknown"
    with pytest.raises(ServiceError, match="did not accept"):
        ask("ada", "third@example.org")
    smtp.on_recipient = lambda _: None
    small.readers.remove("ada")
    small.readers.add("ada/new", person="ada")
    with pytest.raises(LimitError, match="can ask for 5"):
        ask("ada/new", "fourth@example.org")
    assert len(smtp.raw) == 4
    ask("ada/new", "stranger@example.org", day(1))


def test_an_outage_uses_up_no_limit_and_names_no_server(small, smtp, open_job):
    open_job()
    smtp.stop()
    for _ in range(4):
        with pytest.raises(ServiceError, match="cannot be used; tell whoever") as caught:
            small.jobs.subscribe("ada", "weekly", ADA)
    found = small.jobs.subscription("ada")
    assert (found.unconfirmed, found.jobs[0].subscribed) == (None, False)
    assert "127.0.0.1" not in str(caught.value)


def test_stopping_mail_stops_only_mail(cli, small, smtp, configure, load):
    configure(smtp)
    smtp.stop()
    small.jobs.run("weekly", now=MONDAY)
    smtp.start()
    cli("job", "unsubscribe", "ADA")
    load(reef("r4"))
    run = small.jobs.run("weekly", now=day(7))
    assert (run.outcome, run.report.notes) == ("ok", ["1 reader unsubscribed"])
    assert (smtp.mails(ADA), run.report.waiting) == ([], 0)
    assert list(map(ids, small.jobs.digests("ada"))) == [["r4"], ["r1", "r2", "r3"]]
    assert all(f"part {id_}" in small.jobs.feed("ada") for id_ in ("r1", "r4"))

    cli("job", "resubscribe", "ada")
    load(reef("r5"))
    smtp.on_recipient = lambda _: small.jobs.unsubscribe("bob")  # while the run is delivering
    before = len(smtp.mails("bob@example.org"))
    small.jobs.run("weekly", now=day(14))
    assert (linked(*smtp.mails(ADA)), len(smtp.mails("bob@example.org"))) == (["r5"], before)


def test_a_deleted_interest_fails_no_run_and_its_mails_stay_stopped(cli, small, smtp, configure):
    configure(smtp, readers=["ada", "bob"])
    small.jobs.unsubscribe("ada")
    small.readers.remove("ada")
    run = small.jobs.run("weekly", now=MONDAY)
    assert (run.outcome, run.report.notes) == ("ok", ["deleted, and still in the jobs file: ada"])
    cli("job", "check")
    (group,) = small.jobs.status(now=MONDAY).unserved
    assert group.people == ("ada",) and "deleted the interest" in group.cause

    small.readers.add("Ada", authors="ada-reef")
    small.jobs.run("weekly", now=day(7))
    assert not smtp.mails(ADA) and small.jobs.digests("ada")[0].entries
    small.readers.edit("ada", name="adele")
    assert not small.jobs.is_subscribed("adele")


def test_status_names_who_gets_nothing_and_why(cli, small, smtp, open_job):
    named = ("bob", "blank", "picky", "bounced", "quiet")
    open_job(email={name: f"{name}@example.org" for name in named}, only_new=False, schedule=None)
    small.readers.add("blank")
    small.readers.add("picky", authors="ada-reef", words="unheard")
    for name in ("bounced", "quiet", "pending", "left", "idle", "gone"):
        small.readers.add(name, about="coral reefs")
    small.readers.add("bob/unsubscribed", person="bob")
    confirmed(small, smtp, "ada", ADA)
    confirmed(small, smtp, "left", "left@example.org")
    small.jobs.leave("left", "weekly")
    small.jobs.subscribe("pending", "weekly", "pending@example.org")
    small.jobs.unsubscribe("quiet")
    small.access.issue("newcomer")
    small.readers.add("tidy")
    small.access.issue("tidy")
    small.readers.remove("tidy")
    small.access.revoke("gone")
    smtp.on_recipient = lambda to: "550 unknown" if to.startswith("bounced") else None
    small.jobs.run("weekly")

    groups = json.loads(cli("status", "--format", "json", status=1).stdout)["unserved"]
    found = {p: (g["cause"], g["needs_attention"]) for g in groups for p in g["people"]}
    expected = {
        "bounced": ("could not be delivered", True),
        "blank": ("nothing to start from", True),
        "pending": ("not confirmed", True),
        "idle": ("subscribed to none", True),
        "newcomer": ("no interest", True),
        "tidy": ("were deleted", False),
        "gone": ("revoked", False),
        "quiet": ("stopped", False),
        "left": ("left the job", False),
        "picky": ("filters", False),
    }
    assert found.keys() == expected.keys()
    assert all(w in found[p][0] and found[p][1] == urgent for p, (w, urgent) in expected.items())
    said = cli("status", status=1).stdout
    assert "Needs attention: no papers are sent to bounced, blank, pending, idle, newcomer" in said
    assert all(cause in said for cause, _ in found.values())

    open_job(open=False, email={"bob": "bob@example.org"})
    assert any(g.people == ("ada", "pending") for g in small.jobs.status().unserved)


def test_a_home_without_jobs_wants_nothing_for_its_readers(cli, small):
    small.access.issue("ada")
    assert "Nothing needs attention" in cli("status").stdout


def test_an_older_home_keeps_its_stops_and_file_names(tmp_path):
    with closing(sqlite3.connect(tmp_path / "state.db")) as db:
        migrate(db, 7)
        db.executescript(
            """INSERT INTO readers VALUES (1, 'ada', '{"person": "ada"}'), (2, 'bob', '{}');
            INSERT INTO subscriptions VALUES (1, 'ada-1', 1), (2, 'bob-2', 0)"""
        )
    state = State(tmp_path / "state.db")
    assert Subscriptions(state).stopped() == {"ada"}
    assert [row["slug"] for row in state.read("SELECT * FROM subscriptions")] == ["ada-1", "bob-2"]
