"""When runs are due, the daemon, and `status`."""

import json
import os
import queue
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from graphrec.jobs import schedule
from graphrec.state.history import History
from tests.jobs.support import MONDAY, day, linked, reef


def saved_at(path, time):
    os.utime(path, (time.timestamp(), time.timestamp()))


def test_a_job_is_due_once_for_each_time_and_once_after_downtime(small, configure):
    saved_at(configure(), day(-2))
    moments = [day(-1), MONDAY, day(0, minutes=1), day(6), day(30), day(31), day(35)]
    ran = [bool(small.jobs.run_if_due("weekly", now=moment)) for moment in moments]
    assert ran == [False, True, False, False, True, False, True]


def test_a_run_under_a_wrong_clock_does_not_end_the_schedule(small, configure):
    configure()
    small.jobs.run("weekly", now=day(4000))
    assert small.jobs.run_if_due("weekly", now=MONDAY)
    assert not small.jobs.run_if_due("weekly", now=day(1))


def test_retries_slow_down_and_make_no_second_digest(small, smtp, configure):
    configure(smtp, top=1)
    smtp.stop()
    small.jobs.run("weekly", now=MONDAY)
    tried = [m for m in range(1, 40) if small.jobs.run_if_due("weekly", now=day(0, minutes=m))]
    assert tried == [5, 15, 35]
    smtp.start()
    assert small.jobs.run_if_due("weekly", now=day(1)).outcome == "ok"
    assert not small.jobs.run_if_due("weekly", now=day(2))
    assert [len(linked(mail)) for mail in smtp.mails()] == [1, 1]


def test_a_stop_ends_the_run_between_mails_and_the_next_look_finishes_it(small, smtp, configure):
    configure(smtp)
    stop = Event()
    smtp.on_data = stop.set
    run = small.jobs.run("weekly", now=MONDAY, stop=stop)
    assert (run.outcome, run.report.waiting, len(smtp.raw)) == ("interrupted", 1, 1)
    assert "was interrupted" in small.jobs.status(now=MONDAY).problems[0]
    assert small.jobs.run_if_due("weekly", now=MONDAY).outcome == "ok"
    assert [mail["To"] for mail in smtp.mails()] == ["ada@example.org", "bob@example.org"]


def test_the_daemon_catches_up_and_stops_on_sigterm(small, smtp, configure):
    saved_at(configure(smtp, only_new=False), MONDAY)
    command = [sys.executable, "-m", "graphrec", "job", "daemon"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "weekly, run 1, ok" in process.stderr.readline()
            assert "weekly: next run" in process.stderr.readline()
            process.send_signal(signal.SIGTERM)
            assert process.wait(60) == 0
            assert process.stderr.read().endswith(" stopped\n")
        finally:
            process.kill()
    assert len(smtp.raw) == 2


def test_the_daemon_waits_for_a_file_and_outlives_a_broken_one(small, configure, monkeypatch):
    monkeypatch.setattr(schedule, "PERIOD", 1)
    stop, log = Event(), queue.Queue()

    def hear(words):
        while words not in str(log.get(timeout=60)):  # it may see a half-written file
            pass

    with ThreadPoolExecutor() as pool:
        running = pool.submit(small.jobs.daemon, stop, log.put)
        try:
            hear("job init`; waiting")
            path = configure(schedule=None)
            hear("weekly: no schedule")
            path.write_text("[jobs")
            hear("going on with the file as it was")
            saved_at(configure(), MONDAY)
            hear("outcome='ok'")
        finally:
            stop.set()
        running.result()
    assert len(small.jobs.digests("ada")) == 1


def test_the_daemon_looks_once_in_each_minute_whatever_fails(monkeypatch, caplog):
    clock = [59, 59.9, 60, 119, 4000, 30, 31]  # it is set forward, and then back
    stop, looks = Event(), []

    def wait(_):
        del clock[0]
        if not clock:
            stop.set()

    def run_due():
        looks.append(clock[0])
        raise OSError("the disk is full")

    monkeypatch.setattr(schedule, "time", lambda: clock[0])
    monkeypatch.setattr(stop, "wait", wait)
    schedule.keep(run_due, stop)
    assert looks == [59, 60, 4000, 30]
    assert "the disk is full" in caplog.text


def test_status_of_an_empty_home(cli, tmp_path):
    assert "Nothing needs attention" in cli("status").stdout
    assert "there is no" in cli("status", "--file", tmp_path / "absent.toml", status=1).stdout


def test_status_of_an_unreachable_neo4j(cli, configure, monkeypatch):
    configure()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("NEO4J_PASSWORD", "hunter2")
        output = cli("job", "run", status=1).output + cli("status", status=1).output
    assert "Needs attention: job weekly: the run:" in output
    assert "hunter2" not in output


def test_status_shows_a_healthy_home(cli, small, configure):
    configure(only_new=False)
    cli("job", "run")
    output = cli("status").stdout
    for part in ("embedded", "up to date", "8, the newest of 2024-06-01", "ok: ", "2 digests"):
        assert part in output
    assert json.loads(cli("status", "--format", "json").stdout)["jobs"][0]["last"]["id"] == 1


@pytest.mark.parametrize("has_run", [False, True])
def test_status_notices_that_nothing_keeps_the_schedule(small, configure, has_run):
    saved_at(configure(), day(1))
    if has_run:
        small.jobs.run("weekly", now=MONDAY)
    assert not small.jobs.status(now=day(7, minutes=30)).problems
    (problem,) = small.jobs.status(now=day(8)).problems
    assert "was due at 2024-06-10 07:00 UTC" in problem


def test_status_notices_runs_that_pass_while_nothing_arrives(small, configure, load):
    configure()
    for week in range(6):
        assert not small.jobs.status(now=day(7 * week)).problems
        assert small.jobs.run("weekly", now=day(7 * week)).outcome == "ok"
    (problem,) = small.jobs.status(now=day(35)).problems
    assert "no reader has had a paper for 35 days" in problem
    assert "nothing new" in problem
    load(reef("r4"))
    small.jobs.run("weekly", now=day(42))
    assert not small.jobs.status(now=day(42)).problems


def test_status_tells_a_long_run_from_a_dead_one(small, configure):
    path, history = configure(), History(small._home.state)
    with history.alone("weekly"):
        history.begin("weekly", path, MONDAY, None)
        assert not small.jobs.status(now=day(0, hours=2)).problems
        assert "going for 24 hours" in small.jobs.status(now=day(1)).problems[0]
    assert "was interrupted" in small.jobs.status(now=day(1)).problems[0]


def test_status_follows_another_jobs_file(cli, small, configure, tmp_path):
    path = configure(only_new=False).rename(tmp_path / "mine.toml")
    cli("job", "run", "--file", path)
    assert len(list((tmp_path / "out").iterdir())) == 2
    assert "weekly" in cli("status").stdout
    path.write_text("[jobs")
    assert str(path) in cli("status", status=1).stdout
