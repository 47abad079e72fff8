"""Signed links for mails and feeds. Each allows one thing for one reader, without signing in."""

import base64
import hmac
import secrets
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from graphrec.errors import NotFoundError
from graphrec.readers.marks import checked_mark
from graphrec.readers.registry import is_revoked, stored

if TYPE_CHECKING:
    from graphrec.library import Library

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

    def _signed(self, action: str, target: str, page: str = "mail") -> str:
        claim = f"{self.reader_id}.{action}.{_encoded(target.encode())}"
        return f"{self.base_url}/{page}/{claim}.{_signature(self.key, claim)}"


@dataclass(frozen=True)
class Grant:
    """What a link allows."""

    reader: str
    action: str  # a mark, UNSUBSCRIBE or FEED
    target: str  # the id of the paper to mark


def mail_links(library: "Library", base_url: str, reader: str) -> MailLinks:
    """Links into the app at `base_url`. Do not call it inside a transaction on state.db."""
    with library.home.state.writing() as db:
        row = stored(db, reader)
        if is_revoked(db, row["name"]):
            raise NotFoundError(f"access to {row['name']!r} has been revoked")
        db.execute(
            "INSERT OR IGNORE INTO link_keys VALUES (?, ?)", (row["id"], secrets.token_bytes(32))
        )
        key = db.execute("SELECT key FROM link_keys WHERE reader = ?", (row["id"],)).fetchone()[0]
    return MailLinks(base_url.rstrip("/"), row["name"], row["id"], key)


def grant_of(library: "Library", token: str) -> Grant:
    """What the last part of a link allows; NotFoundError if it is forged or revoked."""
    claim, _, signature = token.rpartition(".")
    with library.home.state.reading() as db:
        row = db.execute(
            "SELECT name, key FROM link_keys JOIN readers ON id = reader WHERE reader = ?",
            (claim.partition(".")[0],),
        ).fetchone()
    if not (row and token.isascii() and hmac.compare_digest(signature, _signature(row[1], claim))):
        raise NotFoundError("this link is incomplete or has been revoked")
    _, action, target = claim.split(".")
    return Grant(row["name"], action, base64.urlsafe_b64decode(target + "==").decode())


def _signature(key: bytes, claim: str) -> str:
    return _encoded(hmac.digest(key, claim.encode(), "sha256")[:_SIGNATURE_BYTES])


def _encoded(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")
