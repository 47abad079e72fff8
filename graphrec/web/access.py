"""Sign-in links: a random token for one person, of which only a hash is kept."""

import hashlib
import secrets
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from graphrec.errors import NotFoundError
from graphrec.readers.registry import checked_name
from graphrec.web.links import revoke_links

if TYPE_CHECKING:
    from graphrec.library import Library


@dataclass(frozen=True)
class SignIn:
    person: str
    loads: bool  # whether uploads may add to, and change, the papers that everyone shares
    issued: str  # ISO 8601, UTC


def issue(library: "Library", person: str, loads: bool = False) -> tuple[SignIn, str]:
    """A new link's entry, and its token, which cannot be had again."""
    token = secrets.token_urlsafe(32)
    issued = datetime.now(UTC).isoformat(timespec="seconds")
    sign_in = SignIn(_as_known(library, person), loads, issued)
    with library.home.state.writing() as db:
        db.execute(
            "INSERT INTO sign_in_links (person, digest, loads, issued) VALUES (?, ?, ?, ?)",
            (sign_in.person, _digest(token), loads, issued),
        )
    return sign_in, token


def find(library: "Library", token: str) -> SignIn | None:
    with library.home.state.reading() as db:
        found = db.execute("SELECT * FROM sign_in_links WHERE digest = ?", (_digest(token),))
        return next(map(_sign_in, found), None)


def listed(library: "Library") -> list[SignIn]:
    with library.home.state.reading() as db:
        return list(map(_sign_in, db.execute("SELECT * FROM sign_in_links ORDER BY person, id")))


def revoke(library: "Library", person: str) -> int:
    """End a person's sign-in links, mail links and feed addresses; count the first."""
    person = _as_known(library, person)
    readers = [reader.name for reader in library.readers.of(person)]
    with library.home.state.writing() as db:
        ended = db.execute("DELETE FROM sign_in_links WHERE person = ?", (person,)).rowcount
    if not ended and not readers:
        raise NotFoundError(f"{person!r} has no links; `graphrec access list` shows who does")
    revoke_links(library, readers)
    return ended


def _as_known(library: "Library", person: str) -> str:
    """The spelling that is in use, so that "ada" is the owner of Ada's readers."""
    person = checked_name(person)
    known = [entry.person for entry in listed(library)] + [r.person for r in library.readers.all()]
    if person in known:
        return person
    return next((other for other in known if other.lower() == person.lower()), person)


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def _sign_in(row: sqlite3.Row) -> SignIn:
    return SignIn(row["person"], bool(row["loads"]), row["issued"])
