"""Sign-in links: a random token for a person, of which only a hash is kept, or for the owner."""

import hashlib
import secrets
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from graphrec.errors import NotFoundError
from graphrec.readers.registry import checked_name, end_links, people, readers_of

if TYPE_CHECKING:
    from graphrec.library import Library

_OWNER = ""  # no person can have this name


@dataclass(frozen=True)
class SignIn:
    person: str
    loads: bool  # whether uploads may add to, and change, the papers that everyone shares
    issued: str  # ISO 8601, UTC

    @property
    def is_owner(self) -> bool:
        """Whether it opens every reader."""
        return self.person == _OWNER


def owner_token(library: "Library", renew: bool = False) -> str:
    """The token of the owner's link. It stays the same until `renew` ends it for a new one."""
    with library.home.state.writing() as db:
        if renew:
            _delete(db, _OWNER)
        kept = db.execute("SELECT token FROM sign_in_links WHERE person = ?", (_OWNER,)).fetchone()
        return str(kept["token"]) if kept else _insert(db, _OWNER, loads=True)[1]


def issue(library: "Library", person: str, loads: bool = False) -> tuple[SignIn, str]:
    """A new link's entry, and its token, which cannot be had again. Ends a revocation."""
    with library.home.state.writing() as db:
        person = _as_known(db, person)
        db.execute("DELETE FROM revoked_people WHERE person = ?", (person,))
        return _insert(db, person, loads)


def find(library: "Library", token: str) -> SignIn | None:
    return find_all(library, [token]).get(token)


def find_all(library: "Library", tokens: Iterable[str]) -> dict[str, SignIn]:
    """Those of the tokens that sign someone in to this home."""
    query = "SELECT * FROM sign_in_links WHERE digest = ?"
    with library.home.state.reading() as db:
        return {t: _sign_in(row) for t in tokens for row in db.execute(query, (_digest(t),))}


def listed(library: "Library") -> list[SignIn]:
    """People's links, without the owner's."""
    query = "SELECT * FROM sign_in_links WHERE person != ? ORDER BY person, id"
    with library.home.state.reading() as db:
        return list(map(_sign_in, db.execute(query, (_OWNER,))))


def revoke(library: "Library", person: str) -> int:
    """End a person's links of every kind, and their deliveries; count the sign-in links."""
    with library.home.state.writing() as db:
        person = _as_known(db, person)
        if person not in _known(db):
            raise NotFoundError(f"{person!r} has no links; `graphrec access list` shows who does")
        db.execute("INSERT OR IGNORE INTO revoked_people VALUES (?)", (person,))
        for reader in readers_of(db, person):
            end_links(db, reader["id"])
        return _delete(db, person)


def _insert(db: sqlite3.Connection, person: str, loads: bool) -> tuple[SignIn, str]:
    token = secrets.token_urlsafe(32)
    sign_in = SignIn(person, loads, datetime.now(UTC).isoformat(timespec="seconds"))
    db.execute(
        "INSERT INTO sign_in_links (person, digest, loads, issued, token) VALUES (?, ?, ?, ?, ?)",
        (person, _digest(token), loads, sign_in.issued, token if sign_in.is_owner else None),
    )
    return sign_in, token


def _delete(db: sqlite3.Connection, person: str) -> int:
    return db.execute("DELETE FROM sign_in_links WHERE person = ?", (person,)).rowcount


def _known(db: sqlite3.Connection) -> list[str]:
    query = "SELECT person FROM sign_in_links UNION SELECT person FROM revoked_people"
    return [row["person"] for row in db.execute(query)] + people(db)


def _as_known(db: sqlite3.Connection, person: str) -> str:
    """The spelling that is in use, so that "ada" is the owner of Ada's readers."""
    person, known = checked_name(person), _known(db)
    if person in known:
        return person
    return next((other for other in known if other.lower() == person.lower()), person)


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def _sign_in(row: sqlite3.Row) -> SignIn:
    return SignIn(row["person"], bool(row["loads"]), row["issued"])
