import re

import pytest

from graphrec.jobs.config import PORTS
from graphrec.readers.links import grant_of
from tests.jobs.servers import PASSWORD, MailServer
from tests.jobs.support import MONDAY, body, day, linked, reef, write_jobs

APP = {"app_url": "https://papers.main-library.a-university-with-a-long-name.example.org"}


@pytest.mark.parametrize("security", ["starttls", "tls", "none"])
def test_each_reader_gets_their_own_mail(small, configure, tmp_path, security):
    with MailServer(tmp_path, security) as smtp:
        configure(smtp)
        assert small.jobs.run("weekly", now=MONDAY).report.sent == {"email": 2}
    (mail,) = smtp.mails("ada@example.org")
    assert (mail["To"], mail["From"]) == ("ada@example.org", "Library <papers@example.org>")
    assert mail["List-Unsubscribe"].startswith("<mailto:papers@example.org?subject=unsubscribe")
    assert sorted(linked(mail)) == ["r1", "r2", "r3"]
    for text in (body(mail), body(mail, "html")):
        for entry in small.jobs.digests("ada")[0].entries:
            assert all(part in text for part in (entry.paper.title, entry.paper.link, entry.reason))
        assert "reply and say so" in text and "graphrec job" not in text
        assert "bob" not in text
    assert len(smtp.connections) == 1


def test_links_into_the_app_are_signed_for_the_reader(small, smtp, configure):
    configure(smtp, APP)
    small.jobs.run("weekly", now=MONDAY)
    (mail,) = smtp.mails("bob@example.org")
    tokens = re.findall(r"/mail/(\S+)", body(mail))
    grants = [grant_of(small.access, token) for token in tokens]
    assert {grant.reader for grant in grants} == {"bob"}
    assert [grant.action for grant in grants] == [*["relevant", "irrelevant"] * 2, "unsubscribe"]
    header = f"List-Unsubscribe: <{APP['app_url']}/mail/{tokens[-1]}>\r\n"
    assert header.encode() in smtp.raw[1][1]
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert all(token in body(mail, "html") for token in tokens)


def test_one_click_is_offered_over_https_alone(small, smtp, configure):
    configure(smtp, {"app_url": "http://papers.example.org"})
    small.jobs.run("weekly", now=MONDAY)
    (mail,) = smtp.mails("bob@example.org")
    assert mail["List-Unsubscribe"].startswith("<http://papers.example.org/mail/")
    assert mail["List-Unsubscribe-Post"] is None


def test_names_stay_text_in_headers(small, smtp, configure):
    name = "Zoë =?utf-8?q?=0ABcc:_x@example.org?= <b>"
    small.readers.edit("ada", name=name)
    configure(smtp, email={name: "Zoë Ré <zoe@example.org>"})
    assert small.jobs.run("weekly", now=MONDAY).outcome == "ok"
    (mail,) = smtp.mails("zoe@example.org")
    assert smtp.raw[0][1].isascii()
    assert (mail["Bcc"], mail["To"]) == (None, "Zoë Ré <zoe@example.org>")
    assert mail["Subject"].startswith("3 papers for Zoë = ?utf-8")
    assert "<b>" not in body(mail, "html")


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # the server's, after a failed handshake
@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize("fault", ["authority", "name"])
def test_nothing_goes_to_an_unverified_server(small, configure, tmp_path, security, fault):
    certified = "other.example.org" if fault == "name" else "127.0.0.1"
    with MailServer(tmp_path, security, certified) as smtp:
        table = {k: v for k, v in smtp.settings.items() if k != "ca_file" or fault == "name"}
        configure(smtp, {"smtp": table})
        (error,) = small.jobs.run("weekly", now=MONDAY).report.errors
    assert "certificate cannot be verified" in error
    assert not smtp.raw


def test_the_tls_port_needs_no_other_setting(small, configure, tmp_path, monkeypatch):
    with MailServer(tmp_path, "tls") as smtp:
        monkeypatch.setitem(PORTS, "tls", smtp.port)  # a test may not bind 465
        configure(smtp, {"smtp": {k: v for k, v in smtp.settings.items() if k != "security"}})
        assert small.jobs.run("weekly", now=MONDAY).report.sent == {"email": 2}


def test_there_is_no_fallback_to_plain_text(small, configure, tmp_path):
    with MailServer(tmp_path, "none") as smtp:
        configure(smtp, {"smtp": smtp.settings | {"security": "starttls"}})
        assert "STARTTLS" in small.jobs.run("weekly", now=MONDAY).report.errors[0]
    assert not smtp.raw


def test_check_can_sign_in(cli, small, smtp, configure, monkeypatch):
    configure(smtp)
    cli("job", "check", "--connect")
    monkeypatch.setenv("SMTP_PASSWORD", "wrong")
    assert "password was refused" in cli("job", "check", "--connect", status=1).stderr
    assert not smtp.raw


def test_an_outage_delays_mail_but_not_files(cli, small, smtp, configure, load, home):
    configure(smtp, html="out")
    smtp.stop()
    run = small.jobs.run("weekly", now=MONDAY)
    assert (run.outcome, run.report.sent, run.report.waiting) == ("failed", {"html": 2}, 2)
    load(reef("r4"))
    small.jobs.run("weekly", now=day(7))
    small.jobs.run("weekly", now=day(14))
    smtp.start()
    assert "retry" in cli("job", "run", "--retry").stderr
    assert [sorted(linked(m)) for m in smtp.mails("ada@example.org")] == [
        ["r1", "r2", "r3"],
        ["r4"],
    ]
    assert len(smtp.mails("bob@example.org")) == 1  # no "nothing new" beside the late digest
    assert "Nothing was left" in cli("job", "run", "--retry").stderr


def test_a_refused_address_waits_for_its_correction(cli, small, smtp, configure, home):
    configure(smtp)
    smtp.on_recipient = lambda to: f"550 unknown, {PASSWORD}" if to == "ada@example.org" else None
    (error,) = small.jobs.run("weekly", now=MONDAY).report.errors
    assert error == "email for ada: ada@example.org was not accepted: 550 unknown, $SMTP_PASSWORD"
    assert len(smtp.mails("bob@example.org")) == 1
    assert not any(PASSWORD.encode() in path.read_bytes() for path in home.glob("state.db*"))
    configure(smtp, email={"ada": "right@example.org", "bob": "bob@example.org"})
    assert small.jobs.retry("weekly").outcome == "ok"
    assert [len(linked(mail)) for mail in smtp.mails()] == [2, 3]


def test_a_server_that_limits_a_connection_gets_another(small, smtp, configure):
    configure(smtp)
    replies = iter([None, "421 too many messages", None])
    smtp.on_recipient = lambda _: next(replies)
    assert small.jobs.run("weekly", now=MONDAY).outcome == "ok"
    assert (len(smtp.raw), len(smtp.connections)) == (2, 2)


def test_renaming_a_job_strands_no_waiting_paper(small, smtp, configure, home):
    configure(smtp)
    smtp.stop()
    small.jobs.run("weekly", now=MONDAY)
    smtp.start()
    job = {"email": {"ada": "ada@example.org"}, "train": False}
    write_jobs(home / "jobs.toml", smtp=smtp.settings, jobs={"renamed": job})
    small.jobs.run("renamed", now=day(1))
    assert sorted(linked(*smtp.mails())) == ["r1", "r2", "r3"]
