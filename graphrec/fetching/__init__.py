"""Loading from OpenAlex, arXiv and Zotero. Start with `Fetcher`, and the specs that it runs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graphrec.fetching.fetcher import Fetcher

__all__ = ["Fetcher"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that reading a spec does not wait for the HTTP library.
    if name == "Fetcher":
        return import_module("graphrec.fetching.fetcher").Fetcher
    raise AttributeError(f"module 'graphrec.fetching' has no attribute {name!r}")
