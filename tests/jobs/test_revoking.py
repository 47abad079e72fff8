"""What jobs deliver after `access revoke`, and after access is given again."""

import re

import httpx
import pytest

import graphrec
from graphrec.model.settings import Settings
from tests.jobs.support import MONDAY, body, day, linked, reef, star
from tests.web.conftest import serve  # noqa: F401  (a fixture)

ADA, BOB = "ada@example.org", "bob@example.org"


def files_of(home, reader):
    paths = (path for path in (home / "out").rglob("*") if path.is_file())
    return {p: p.read_bytes() for p in paths if str(p.relative_to(home / "out")).startswith(reader)}


def answers(mail):
    """The statuses that the mail's signed links give."""
    links = re.findall(r"http://127\S+/mail/\S+", body(mail))
    return {httpx.get(link, trust_env=False, verify=False).status_code for link in links}


def test_every_channel_stops_and_resumes(cli, small, smtp, slack, configure, load, home, serve):  # noqa: F811
    channels = {"webhook": {"ada": "HOOK"}, "atom": "out", "html": "out", "markdown": "out"}
    configure(smtp, {"app_url": serve(small)}, **channels)
    cli("access", "add", "ada")  # bob never has a link
    small.jobs.run("weekly", now=MONDAY)
    (first,), files = smtp.mails(ADA), files_of(home, "ada")
    assert (answers(first), len(files)) == ({200}, 5)

    cli("access", "revoke", "ada")
    small.readers.add("ada/later", person="ada", authors="ada-reef")
    load(reef("r4"), star("s3"))
    run = small.jobs.run("weekly", now=day(7))
    assert (run.outcome, run.report.notes) == ("ok", ["2 readers left out, as access was revoked"])
    assert run.report.sent == {"email": 1, "atom": 1, "html": 1, "markdown": 1}
    assert (len(smtp.mails(ADA)), files_of(home, "ada"), answers(first)) == (1, files, {404})
    assert (linked(smtp.mails(BOB)[1]), answers(smtp.mails(BOB)[0])) == (["s3"], {200})
    assert "graphrec access add" in cli("job", "resubscribe", "ada", status=1).stderr

    cli("access", "add", "ADA")
    assert small.jobs.run("weekly", now=day(14)).report.sent["webhook"] == 1
    _, second = smtp.mails(ADA)
    assert (linked(second), answers(second), answers(first)) == (["r4"], {200}, {404})
    assert all(b"part r4" in files_of(home, "ada")[p] for p in files if "2024" not in p.stem[:4])


def test_what_was_owed_is_dropped_and_no_paper_is_lost(cli, small, smtp, configure):
    configure(smtp)
    smtp.stop()
    small.jobs.run("weekly", now=MONDAY)
    smtp.start()
    cli("access", "revoke", "ada")
    run = small.jobs.retry("weekly", now=day(1))
    assert (run.outcome, run.report.waiting, smtp.mails(ADA)) == ("ok", 0, [])
    cli("access", "add", "ada")
    small.jobs.run("weekly", now=day(7))
    assert sorted(linked(*smtp.mails(ADA))) == ["r1", "r2", "r3"]


def test_revoking_holds_in_a_run_that_is_delivering(small, smtp, configure, home):
    def revoke_bob(_):
        small.access.revoke("bob")

    configure(smtp, markdown="out")  # written after the mails
    smtp.on_recipient = revoke_bob  # while ada's mail is handed over
    run = small.jobs.run("weekly", now=MONDAY)
    assert (run.outcome, run.report.waiting) == ("ok", 0)
    assert (len(smtp.mails(ADA)), smtp.mails(BOB), files_of(home, "bob")) == (1, [], {})


@pytest.mark.parametrize("readers", [None, ["ada"]])
def test_a_job_whose_readers_are_all_revoked_does_not_fail(cli, small, configure, readers):
    configure(readers=readers)
    for person in ("ada", "bob"):
        cli("access", "revoke", person)
    run = small.jobs.run("weekly", now=MONDAY)
    assert (run.outcome, run.report.sent) == ("ok", {})


def test_a_restored_home_remembers_who_was_revoked(cli, small, smtp, configure, tmp_path):
    cli("access", "revoke", "ada")
    small.backup.export(tmp_path / "backup")
    with graphrec.Library(settings=Settings(tmp_path / "restored")) as restored:
        restored.backup.import_(tmp_path / "backup")
        restored.jobs.run("weekly", configure(smtp), now=MONDAY)
    assert [mail["To"] for mail in smtp.mails()] == [BOB]
