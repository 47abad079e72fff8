"""Signed links for mails and feeds. Each allows one thing for one reader, without signing in."""

import base64
import hmac
from dataclasses import dataclass, field
from urllib.parse import urlencode

from graphrec.errors import NotFoundError
from graphrec.model.readers import checked_mark
from graphrec.state.access import Access

UNSUBSCRIBE, FEED = "unsubscribe", "feed"
_SIGNATURE_BYTES = 18


@dataclass(frozen=True)
class MailLinks:
    """Opening one of these shows a confirmation; only a POST changes anything."""

    base_url: str
    reader: str
    reader_id: int
    key: bytes = field(repr=False)

    def mark(self, paper: str, mark: str = "relevant") -> str:
        return self._signed(checked_mark(mark), paper)

    def unsubscribe(self) -> str:
        """Also good for List-Unsubscribe: it takes the one-click POST of RFC 8058."""
        return self._signed(UNSUBSCRIBE, "")

    def feed(self) -> str:
        """For feed readers, which cannot sign in."""
        return self._signed(FEED, "", "feed")

    def why(self, paper: str) -> str:
        """An ordinary page, which asks for sign-in."""
        return f"{self.base_url}/why?{urlencode({'reader': self.reader, 'paper': paper})}"

    def start(self) -> str:
        """The page that gives the reader something to start from. It asks for sign-in."""
        return f"{self.base_url}/start?{urlencode({'reader': self.reader})}"

    def _signed(self, action: str, target: str, page: str = "mail") -> str:
        claim = f"{self.reader_id}.{action}.{_encoded(target.encode())}"
        return f"{self.base_url}/{page}/{claim}.{_signature(self.key, claim)}"


@dataclass(frozen=True)
class Grant:
    """What a link allows."""

    reader: str
    action: str  # a mark, UNSUBSCRIBE or FEED
    target: str  # the id of the paper to mark


def mail_links(access: Access, base_url: str, reader: str) -> MailLinks:
    """Links into the app at `base_url`. Do not call it inside a transaction on state.db."""
    return MailLinks(base_url.rstrip("/"), *access.link_key(reader))


def grant_of(access: Access, token: str) -> Grant:
    """What the last part of a link allows; NotFoundError if it is forged or revoked."""
    claim, _, signature = token.rpartition(".")
    row = access.find_link_key(claim.partition(".")[0])
    if not (row and token.isascii() and hmac.compare_digest(signature, _signature(row[1], claim))):
        raise NotFoundError("this link is incomplete or has been revoked")
    _, action, target = claim.split(".")
    return Grant(row[0], action, base64.urlsafe_b64decode(target + "==").decode())


def _signature(key: bytes, claim: str) -> str:
    return _encoded(hmac.digest(key, claim.encode(), "sha256")[:_SIGNATURE_BYTES])


def _encoded(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")
