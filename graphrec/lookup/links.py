"""Where a paper can be read."""

from collections.abc import Sequence
from urllib.parse import quote, urlencode

from graphrec.graph.store import Row
from graphrec.model.ids import namespace

_ADDRESSES = {
    "arxiv": "https://arxiv.org/abs/",
    "doi": "https://doi.org/",
    "pmid": "https://pubmed.ncbi.nlm.nih.gov/",
    "openalex": "https://openalex.org/",
}


def best_link(stored: Row, ids: Sequence[str]) -> str | None:
    """A free copy if one is known, else the publisher's, else an index's page."""
    pages = {
        kind: _ADDRESSES[kind] + quote(id_.removeprefix(f"{kind}:"))
        for id_ in [*reversed(ids), *filter(None, [stored["doi"]])]
        if (kind := namespace(id_)) in _ADDRESSES
    }
    pages |= {"free": stored["open_access_url"], "given": stored["url"]}
    choices = (pages.get(kind) for kind in ("free", "arxiv", "doi", "given", "pmid", "openalex"))
    return next((url for url in choices if url and url.startswith(("http://", "https://"))), None)


def resolver_link(resolver: str, stored: Row) -> str:
    """An OpenURL (Z39.88-2004), which a library's resolver turns into its own copy."""
    fields = {
        "url_ver": "Z39.88-2004",
        "rft_val_fmt": "info:ofi/fmt:kev:mtx:journal",
        "rft_id": stored["doi"] and f"info:doi/{stored['doi']}",
        "rft.atitle": stored["title"],
        "rft.jtitle": stored["venue"],
        "rft.date": stored["year"],
        "rft.volume": stored["volume"],
        "rft.pages": stored["pages"],
    }
    query = urlencode({name: value for name, value in fields.items() if value})
    return f"{resolver.rstrip('?&')}{'&' if '?' in resolver.rstrip('?') else '?'}{query}"
