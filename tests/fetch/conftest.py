from dataclasses import replace
from datetime import date

import msgspec
import pytest

from graphrec import synthetic
from graphrec.loaders.services import http
from graphrec.loaders.services.settings import ServiceSettings
from graphrec.model.records import Person, Record
from tests.servers import ArxivServer, EuropePmcServer, OpenAlexServer, ZoteroServer

ORCID = "0000-0002-1825-0097"  # ORCID's own fictitious researcher
ME = "invented-0"


def work(number, **fields):
    fields = {"title": f"On the subject numbered {number}", "year": 2020} | fields
    return Record(id=f"10.5555/{number}", **fields)


def run(library, spec, day="2020-06-01", **options):
    return library.fetch.run(spec, today=date.fromisoformat(day), train=False, **options)


@pytest.fixture(scope="session")
def papers():
    """A generated corpus with DOIs, in which one author has an ORCID."""

    def identified(person):
        return Person(person.name, ME, (ORCID,)) if person.id == ME else person

    return [
        msgspec.structs.replace(
            paper, ids=(f"10.5555/{paper.id}",), authors=tuple(map(identified, paper.authors))
        )
        for paper in synthetic.papers(300)
    ]


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The clients' pauses, which pass at once."""
    waited = []
    monkeypatch.setattr(http, "sleep", waited.append)
    monkeypatch.setattr(http, "monotonic", lambda: sum(waited))
    return waited


@pytest.fixture(autouse=True)
def _no_real_service(monkeypatch):
    """An address that is refused before any connection, until a server's fixture replaces it."""
    for name in ("OPENALEX", "ARXIV", "EUROPEPMC", "ZOTERO", "ZOTERO_LOCAL"):
        monkeypatch.setenv(f"GRAPHREC_{name}_URL", "unset")


def _serving(server, monkeypatch):
    with server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def openalex(monkeypatch):
    yield from _serving(OpenAlexServer(), monkeypatch)


@pytest.fixture
def arxiv(monkeypatch):
    yield from _serving(ArxivServer(), monkeypatch)


@pytest.fixture
def europepmc(monkeypatch):
    yield from _serving(EuropePmcServer(), monkeypatch)


@pytest.fixture
def zotero(monkeypatch):
    yield from _serving(ZoteroServer(), monkeypatch)


def settings(**changes):
    return replace(ServiceSettings.from_env(), **changes)
