"""Loopback stand-ins for the services, written from their documentation and source.

Each serves a list of `Record`s, which `publish` extends, and `fail` injects faults:

    with OpenAlexServer(records) as server:
        os.environ.update(server.env)
        server.fail(openalex.budget_spent(), after=2)
"""

from tests.servers.arxiv import ArxivServer
from tests.servers.base import hang_up, too_many, unavailable
from tests.servers.europepmc import EuropePmcServer
from tests.servers.openalex import OpenAlexServer
from tests.servers.zotero import ZoteroServer

__all__ = [
    "ArxivServer",
    "EuropePmcServer",
    "OpenAlexServer",
    "ZoteroServer",
    "hang_up",
    "too_many",
    "unavailable",
]
