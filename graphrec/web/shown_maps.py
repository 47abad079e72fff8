"""A map as a form field, so that its download is the map on screen.

The server keeps nothing, and could not make it again: a file is gone, and marks move every dot.
"""

import hmac
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import replace

import msgspec

from graphrec.errors import UsageError
from graphrec.maps.results import Map
from graphrec.results import Paper
from graphrec.web.visitor import Visitor


def packed(found: Map, key: str) -> str:
    """With only the papers' ids, and signed."""
    papers = tuple(replace(each, paper=Paper(id=each.paper.id)) for each in found.papers)
    data = urlsafe_b64encode(zlib.compress(msgspec.json.encode(replace(found, papers=papers))))
    return f"{data.decode()}.{_signature(data, key)}"


def unpacked(text: str, key: str, visitor: Visitor) -> Map:
    """With the papers and the visitor's marks as they are now."""
    data, _, signature = text.encode(errors="replace").partition(b".")
    if not hmac.compare_digest(signature, _signature(data, key).encode()):
        raise UsageError("this map is from another sign-in; open it again")
    found = msgspec.json.decode(zlib.decompress(urlsafe_b64decode(data)), type=Map)
    now = visitor.library.lookup.papers_by_id(each.paper.id for each in found.papers)
    papers = (
        replace(
            each,
            paper=replace(now.get(each.paper.id, each.paper), id=each.paper.id),
            mark=visitor.marks.get(each.paper.id),
        )
        for each in found.papers
    )
    return replace(found, papers=tuple(papers))


def _signature(data: bytes, key: str) -> str:
    return hmac.new(key.encode(), data, "sha256").hexdigest()
