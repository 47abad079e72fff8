"""Addresses within the app. Each names its interest, so that a tab never follows another's."""

import re
from collections.abc import Callable
from functools import partial
from urllib.parse import parse_qs, urlencode

from graphrec.web.visitor import Visitor

Link = Callable[..., str]  # as `url`


def url(path: str, /, **query: object) -> str:
    """Without what is empty, except a blank `reader`: that asks for the first interest."""
    given = {
        name: value
        for name, value in query.items()
        if value is not None and value is not False and (value != "" or name == "reader")
    }
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def link_for(visitor: Visitor | None) -> Link:
    """`url` with the interest in view. Templates get it under that name."""
    return partial(url, reader=visitor.interest) if visitor else url


def changed(address: str, /, **query: object) -> str:
    """The address with these parameters in place of its own."""
    address, hash_, fragment = address.partition("#")
    path, _, old = address.partition("?")
    return url(path, **parse_qs(old) | query) + hash_ + fragment


def within_app(address: str, visitor: Visitor | None) -> str:
    """For a redirect: with the interest in view. An address elsewhere leads to the list."""
    address = address if re.match(r"/(?![/\\])", address) else "/"
    return changed(address, reader=visitor.reader.name if visitor and visitor.reader else None)
