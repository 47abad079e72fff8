"""Where the services are, and the keys to them."""

import math
import os
from dataclasses import dataclass, field

from graphrec.errors import UsageError


@dataclass(frozen=True)
class ServiceSettings:
    openalex_url: str = "https://api.openalex.org"
    openalex_key: str | None = field(default=None, repr=False)
    arxiv_url: str = "https://export.arxiv.org/api"
    arxiv_pause: float = 3.0  # seconds between requests, as arXiv's terms ask
    europepmc_url: str = "https://www.ebi.ac.uk/europepmc/webservices/rest"
    zotero_url: str = "https://api.zotero.org"
    zotero_key: str | None = field(default=None, repr=False)
    zotero_local_url: str = "http://localhost:23119/api"
    patience: float = 120.0  # the most seconds spent waiting to repeat one request

    @classmethod
    def from_env(cls) -> ServiceSettings:
        return cls(
            _text("GRAPHREC_OPENALEX_URL") or cls.openalex_url,
            _key("OPENALEX_API_KEY"),
            _text("GRAPHREC_ARXIV_URL") or cls.arxiv_url,
            _seconds("GRAPHREC_ARXIV_PAUSE", cls.arxiv_pause),
            _text("GRAPHREC_EUROPEPMC_URL") or cls.europepmc_url,
            _text("GRAPHREC_ZOTERO_URL") or cls.zotero_url,
            _key("ZOTERO_API_KEY"),
            _text("GRAPHREC_ZOTERO_LOCAL_URL") or cls.zotero_local_url,
            _seconds("GRAPHREC_FETCH_PATIENCE", cls.patience),
        )


def _text(name: str) -> str:
    return os.environ.get(name, "").strip()


def _key(name: str) -> str | None:
    key = _text(name)
    # Checked here because the HTTP library would quote a bad header in its error.
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"{name} holds characters that no key has; copy it again")
    return key or None


def _seconds(name: str, default: float) -> float:
    try:
        seconds = float(_text(name) or default)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= 86_400:
        raise UsageError(f"{name} must be a number of seconds up to 86400; got {_text(name)!r}")
    return seconds
