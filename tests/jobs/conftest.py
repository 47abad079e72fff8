import itertools
import shutil

import pytest

import graphrec
from graphrec.model.settings import Settings
from tests.jobs.servers import PASSWORD, MailServer, SlackServer
from tests.jobs.support import reef, star, write_jobs
from tests.support import paper, write_jsonl

PAPERS = [
    paper("old-reef", "Coral reefs under bleaching", ["Ada Reef"], year=2015),
    paper("old-star", "Pulsar timing arrays", ["Bob Star"], year=2015),
    reef("backlist", "2016-01-01"),
    *map(reef, ["r1", "r2", "r3"]),
    *map(star, ["s1", "s2"]),
]


def fill(library, folder):
    library.load(write_jsonl(folder / "papers.jsonl", PAPERS), train=False)
    library.readers.add("ada", authors="ada-reef", words="coral")
    library.readers.add("bob", authors="bob-star", words="pulsar")


@pytest.fixture(scope="session")
def small_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jobs")
    with graphrec.Library(settings=Settings(folder / "home")) as opened:
        fill(opened, folder)
    return folder / "home"


@pytest.fixture
def small(small_home, home, monkeypatch):
    """New for ada: r1, r2 and r3. New for bob: s1 and s2."""
    monkeypatch.setenv("SMTP_PASSWORD", PASSWORD)
    shutil.copytree(small_home, home)
    with graphrec.Library() as opened:
        yield opened


@pytest.fixture
def load(small, tmp_path):
    paths = (tmp_path / f"more-{number}.jsonl" for number in itertools.count())
    return lambda *papers: small.load(write_jsonl(next(paths), papers), train=False)


@pytest.fixture
def smtp(tmp_path):
    with MailServer(tmp_path) as server:
        yield server


@pytest.fixture
def slack(monkeypatch):
    with SlackServer() as server:
        monkeypatch.setenv("HOOK", server.url)
        yield server


@pytest.fixture
def configure(home):
    """Write the job "weekly": to HTML files, or with a mail server to ada's and bob's addresses."""

    def write(smtp=None, top_level=(), **job):
        email = {name: f"{name}@example.org" for name in ("ada", "bob")}
        usual = {"schedule": "0 7 * * mon", "timezone": "UTC", "train": False}
        usual |= {"email": email} if smtp else {"html": "out"}
        job = {key: value for key, value in (usual | job).items() if value is not None}
        tables = {"jobs": {"weekly": job}} | ({"smtp": smtp.settings} if smtp else {})
        return write_jobs(home / "jobs.toml", **tables | dict(top_level))

    return write


@pytest.fixture
def open_job(configure, smtp):
    """Write "weekly" as an open job, with no address in the file unless `email` is given."""

    def write(app_url="https://papers.example.org", **job):
        return configure(smtp, {"app_url": app_url}, **{"open": True, "email": None} | job)

    return write
