"""Who may get in: sign-in tokens, of which only the owner's is kept, and the keys of mail links."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from sqlite3 import Connection, Row

from graphrec.errors import NotFoundError
from graphrec.model.readers import checked_name
from graphrec.state import readers
from graphrec.state.database import State

_OWNER = ""  # no person can have this name
_REVOKED = f"SELECT 1 FROM readers JOIN revoked_people ON person = {readers.PERSON} WHERE name = ?"


@dataclass(frozen=True)
class SignIn:
    person: str
    loads: bool  # whether uploads may add to, and change, the papers that everyone shares
    issued: str  # ISO 8601, UTC

    @property
    def is_owner(self) -> bool:
        """Whether it opens every reader."""
        return self.person == _OWNER


class Access:
    def __init__(self, state: State) -> None:
        self._state = state

    def owner_token(self, renew: bool = False) -> str:
        """The token of the owner's link. It stays the same until `renew` ends it for a new one."""
        query = "SELECT token FROM sign_in_links WHERE person = ?"
        with self._state.writing() as db:
            if renew:
                _delete(db, _OWNER)
            kept = db.execute(query, (_OWNER,)).fetchone()
            return str(kept["token"]) if kept else _insert(db, _OWNER, True, new_token())[1]

    def issue(self, person: str, loads: bool = False) -> tuple[SignIn, str]:
        """A new sign-in, and its token, which cannot be had again. Ends a revocation."""
        with self._state.writing() as db:
            person = _as_known(db, person)
            db.execute("DELETE FROM revoked_people WHERE person = ?", (person,))
            return _insert(db, person, loads, new_token())

    def record_invitation(self, person: str, address: str, token: str) -> None:
        """Make a `new_token` that was mailed work, and end any mailed to the person before.

        Unlike `issue`, it does nothing for someone whose access was revoked.
        """
        with self._state.writing() as db:
            if not db.execute("SELECT ? IN revoked_people", (person,)).fetchone()[0]:
                db.execute(
                    "DELETE FROM sign_in_links WHERE person = ? AND mailed_to NOT NULL", (person,)
                )
                _insert(db, person, False, token, address)

    def invited(self) -> dict[str, str]:
        """The people who hold a link that was mailed to them, with the address that it went to."""
        query = "SELECT person, mailed_to FROM sign_in_links WHERE mailed_to NOT NULL"
        return dict(map(tuple, self._state.read(query)))

    def find(self, tokens: Iterable[str]) -> dict[str, SignIn]:
        """Those of the tokens that sign someone in to this home."""
        query = "SELECT * FROM sign_in_links WHERE digest = ?"
        with self._state.reading() as db:
            return {t: _sign_in(row) for t in tokens for row in db.execute(query, (hashed(t),))}

    def listed(self) -> list[SignIn]:
        """People's sign-ins, without the owner's."""
        query = "SELECT * FROM sign_in_links WHERE person != ? ORDER BY person, id"
        return list(map(_sign_in, self._state.read(query, _OWNER)))

    def revoke(self, person: str) -> int:
        """End a person's links of every kind, and their deliveries; count the sign-in links."""
        with self._state.writing() as db:
            person = _as_known(db, person)
            if person not in _known(db):
                raise NotFoundError(
                    f"{person!r} has no links; `graphrec access list` shows who does"
                )
            db.execute("INSERT OR IGNORE INTO revoked_people VALUES (?)", (person,))
            for reader in readers.rows(db, person):
                readers.end_links(db, reader["id"])
            return _delete(db, person)

    def revoked_people(self) -> set[str]:
        """Those whose access was revoked, and not given again."""
        return {row["person"] for row in self._state.read("SELECT person FROM revoked_people")}

    def is_revoked(self, reader: str) -> bool:
        """Whether the reader belongs to one of the `revoked_people`."""
        return bool(self._state.read(_REVOKED, reader))

    def link_key(self, reader: str) -> tuple[str, int, bytes]:
        """The reader's name, id and key for signing links. The first call makes the key."""
        with self._state.writing() as db:
            row = readers.get(db, reader)
            name, id_ = row["name"], row["id"]
            if db.execute(_REVOKED, (name,)).fetchone():
                raise NotFoundError(f"access to {name!r} has been revoked")
            db.execute(
                "INSERT OR IGNORE INTO link_keys VALUES (?, ?)", (id_, secrets.token_bytes(32))
            )
            (key,) = db.execute("SELECT key FROM link_keys WHERE reader = ?", (id_,)).fetchone()
        return name, id_, key

    def find_link_key(self, reader_id: str) -> tuple[str, bytes] | None:
        """The name and key of the reader whom a link names, if their links are valid."""
        query = "SELECT name, key FROM link_keys JOIN readers ON id = reader WHERE reader = ?"
        return next(map(tuple, self._state.read(query, reader_id)), None)


def new_token() -> str:
    return secrets.token_urlsafe(32)


def _insert(
    db: Connection, person: str, loads: bool, token: str, mailed_to: str | None = None
) -> tuple[SignIn, str]:
    sign_in = SignIn(person, loads, datetime.now(UTC).isoformat(timespec="seconds"))
    db.execute(
        "INSERT INTO sign_in_links VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (
            person,
            hashed(token),
            loads,
            sign_in.issued,
            token if sign_in.is_owner else None,
            mailed_to,
        ),
    )
    return sign_in, token


def _delete(db: Connection, person: str) -> int:
    return db.execute("DELETE FROM sign_in_links WHERE person = ?", (person,)).rowcount


def _known(db: Connection) -> list[str]:
    query = "SELECT person FROM sign_in_links UNION SELECT person FROM revoked_people"
    return [row["person"] for row in [*db.execute(query), *readers.rows(db)]]


def _as_known(db: Connection, person: str) -> str:
    """The spelling that is in use, so that "ada" is the owner of Ada's readers."""
    person, known = checked_name(person), _known(db)
    if person in known:
        return person
    return next((other for other in known if other.lower() == person.lower()), person)


def hashed(token: str) -> bytes:
    """What is stored in place of a token."""
    return hashlib.sha256(token.encode()).digest()


def _sign_in(row: Row) -> SignIn:
    return SignIn(row["person"], bool(row["loads"]), row["issued"])
