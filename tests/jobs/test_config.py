import re
from datetime import datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec.errors import InputError
from graphrec.jobs import config
from graphrec.jobs.config import Job
from graphrec.jobs.mailboxes import bare_address, mailbox

SMTP = {"host": "127.0.0.1", "sender": "papers@example.org"}


def test_the_first_file_passes_in_an_empty_home_and_is_never_overwritten(cli, home):
    assert "job init" in cli("job", "check", status=1).stderr
    cli("job", "init")
    assert "in order: 1 job" in cli("job", "check").stderr
    assert "0 7 * * mon (UTC)" in cli("job", "list").stdout
    (home / "jobs.toml").write_text("mine")
    cli("job", "init", status=1)
    assert (home / "jobs.toml").read_text() == "mine"


def test_every_commented_setting_of_the_first_file_works(library):
    path = library.jobs.init()
    path.write_text(re.sub(r"(?m)^# (?=\[|\w+ = )", "", path.read_text()))
    job = library.jobs.read().jobs["weekly"]
    assert (len(job.sources), len(job.folders), job.choices()["explore"]) == (3, 3, 0.3)


@pytest.mark.parametrize(
    ("job", "message"),
    [
        ({"shedule": "x"}, "jobs.weekly: unknown key `shedule`; did you mean `schedule`?"),
        ({"top": "ten"}, "jobs.weekly.top: Expected `int`, got `str`"),
        ({"top": 0}, "jobs.weekly.top"),
        ({"top": 51, "webhook": {"ada": "HOOK"}}, "at most 50"),
        ({"schedule": "0 25 * * *"}, "schedule: bad hour"),
        ({"schedule": "0 0 7 * * mon"}, "wrong number of fields"),
        ({"schedule": "0 0 30 2 *"}, "bad day-of-month"),
        ({"timezone": "Paris"}, "timezone: 'Paris' is unknown"),
        ({"timezone": "Europe"}, "timezone: 'Europe' is unknown"),
        ({"method": "best"}, "method must be one of"),
        ({"options": {"explor": 1}}, "did you mean `explore`?"),
        ({"options": {"explore": "half"}}, "options: Expected `float"),
        ({"options": {"gamma": 0.5}}, "gamma belongs to"),
        ({"options": {"since": "soon"}}, "since"),
        ({"html": None}, "give a delivery"),
        ({"html": ""}, "jobs.weekly.html: Expected `str` of one line"),
        ({"readers": []}, "jobs.weekly.readers"),
        ({"new_days": 400}, "late_days"),
        ({"email": {"ada": "ada@example.org"}}, "needs an [smtp] table"),
        ({"email": {"ada": "ada"}}, "not one e-mail address"),
        ({"email": {"ada": "a@example.org, b@example.org"}}, "not one e-mail address"),
        ({"email": {"ada": "a@example.org\nBcc: b@example.org"}}, "of one line"),
        ({"sources": [{"source": "arxiv"}]}, "jobs.weekly.sources[0]: name categories"),
        ({"sources": [{"source": "scholar"}]}, "sources[0].source"),
        ({"top_level": {"app_url": "papers.example.org"}}, "the app's address is http(s)://NAME"),
        ({"top_level": {"jobs": {"../x": {}}}}, "job name"),
        ({"top_level": {"jobs": {}}}, "there is no job"),
        ({"open": True, "top_level": {"smtp": SMTP}}, "open needs an [smtp] table and app_url"),
        ({"top_level": {"smtp": SMTP | {"port": 465, "security": "starttls"}}}, "465 speaks TLS"),
        ({"top_level": {"smtp": {"host": "h"}}}, "smtp: there is no `sender`"),
        ({"top_level": {"smtp": SMTP | {"username": "u"}}}, "go together"),
    ],
)
def test_a_fault_is_named_with_its_place(configure, job, message):
    path = configure(**job)
    with pytest.raises(InputError) as caught:
        config.read(path)
    assert str(caught.value).startswith(str(path))
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "job",
    [
        {"webhook": {"ada": "https://example.org/hunter2"}},
        {"top_level": {"smtp": SMTP | {"password": "hunter2"}}},
        {"top_level": {"smtp": SMTP | {"username": "u", "password_env": "hunter2"}}},
        {"top_level": {"smtp": SMTP | {"username": "u", "password_env": "P", "security": "none"}}},
    ],
)
def test_an_exposed_secret_is_refused_and_not_quoted(cli, configure, job):
    configure(**job)
    assert "hunter2" not in cli("job", "check", status=1).output


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n[jobs.weekly\n", "line 2"),
        ("# é".encode("utf-16"), "UTF-8"),
        (b"a = " + b"[" * 5000, "nested"),
    ],
    ids=["syntax", "encoding", "nesting"],
)
def test_an_unreadable_file(tmp_path, content, message):
    (tmp_path / "jobs.toml").write_bytes(content)
    with pytest.raises(InputError, match=message):
        config.read(tmp_path / "jobs.toml")


def test_a_file_from_a_windows_editor(library):
    path = library.jobs.init()
    before = library.jobs.read().jobs
    path.write_text(path.read_text(), "utf-8-sig", newline="\r\n")
    assert library.jobs.read().jobs == before


def test_check_finds_missing_readers_addresses_and_secrets(
    cli, small, smtp, configure, monkeypatch
):
    configure(smtp, readers=["Ada", "bob", "adda"], email={"ADA": "a@example.org"})
    monkeypatch.delenv("SMTP_PASSWORD")
    faults = cli("job", "check", status=1).stderr.splitlines()
    assert len(faults) == 3
    for fault in ("did you mean 'ada'", "'bob' has no e-mail", "SMTP_PASSWORD is not set"):
        assert any(fault in line for line in faults)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, ("starttls", 587)),
        ({"port": 465}, ("tls", 465)),
        ({"security": "tls"}, ("tls", 465)),
        ({"port": 2525}, ("starttls", 2525)),
    ],
)
def test_the_port_and_the_security_imply_each_other(given, expected):
    assert config.Smtp(**SMTP, **given).connection == expected


@given(st.text('ab@.<>",;:()[]\\ =?é', max_size=12))
def test_any_text_is_an_address_or_refused(text):
    try:
        assert "@" in mailbox(text).addr_spec
        assert bare_address(bare := bare_address(f"{text}.org")) == bare and bare.isascii()
    except ValueError as error:
        assert "not one e-mail address" in str(error)


def times(schedule, start, count):
    job, time = Job(schedule, "Europe/Paris", html="x"), datetime.fromisoformat(start)
    return [(time := job.next_time(time)).strftime("%a %d %H:%M%z") for _ in range(count)]


@pytest.mark.parametrize(
    ("schedule", "start", "expected"),
    [
        ("0 7 * * 0", "2024-06-03T00Z", ["Sun 09 07:00+0200"]),
        ("0 7 * * 7", "2024-06-03T00Z", ["Sun 09 07:00+0200"]),
        ("0 7 * * 1", "2024-06-04T00Z", ["Mon 10 07:00+0200"]),
        ("@daily", "2024-06-04T00Z", ["Wed 05 00:00+0200"]),
        ("0 7 5 * fri", "2024-06-03T00Z", ["Wed 05 07:00+0200", "Fri 07 07:00+0200"]),
        ("30 2 * * *", "2024-03-30T12Z", ["Sun 31 03:00+0200", "Mon 01 02:30+0200"]),
        ("30 2 * * *", "2024-10-26T12Z", ["Sun 27 02:30+0200", "Mon 28 02:30+0100"]),
        ("30 2 * * *", "2024-10-27T01:10Z", ["Mon 28 02:30+0100"]),
    ],
)
def test_schedules_mean_what_they_do_to_cron(schedule, start, expected):
    assert times(schedule, start, len(expected)) == expected


@given(st.integers(0, 59), st.integers(0, 23), st.sampled_from(["Europe/Paris", "America/Havana"]))
def test_a_daily_job_runs_once_a_day_all_year(minute, hour, zone):
    job = Job(f"{minute} {hour} * * *", zone, html="x")
    time = datetime.fromisoformat("2024-01-01T00Z")
    days = [(time := job.next_time(time)).date() for _ in range(366)]
    assert {b - a for a, b in pairwise(days)} == {timedelta(1)}
