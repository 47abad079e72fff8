"""Where open jobs mail each person, and the mails that ask to confirm an address."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from sqlite3 import Connection

from graphrec.errors import LimitError, NotFoundError
from graphrec.state.access import hashed, new_token
from graphrec.state.database import State

VALID = timedelta(days=7)  # a link that confirms an address
PER_INBOX, PER_PERSON = 3, 5  # confirmation mails in any 24 hours


@dataclass(frozen=True)
class Confirmation:
    person: str
    address: str
    done: bool  # the person's digests go to this address


class Addresses:
    """Times are in UTC."""

    def __init__(self, state: State) -> None:
        self._state = state

    def all(self) -> dict[str, str]:
        """By person."""
        return dict(map(tuple, self._state.read("SELECT person, address FROM addresses")))

    def unconfirmed(self, now: datetime) -> dict[str, str]:
        """The address that each person has been asked to confirm, and still can."""
        query = "SELECT person, address FROM confirmations WHERE open AND sent > ?"
        return dict(map(tuple, self._state.read(query, (now - VALID).isoformat())))

    def set(self, person: str, address: str) -> None:
        with self._state.writing() as db:
            save(db, person, address)

    def ask(self, person: str, address: str, now: datetime) -> str:
        """The token for one confirmation mail; LimitError if there have been too many."""
        token, inbox = new_token(), _inbox(address)
        with self._state.writing() as db:
            db.execute("DELETE FROM confirmations WHERE sent <= ?", ((now - VALID).isoformat(),))
            to_inbox, by_person = db.execute(
                "SELECT total(inbox = ?), total(person = ?) FROM confirmations WHERE sent > ?",
                (inbox, person, (now - timedelta(days=1)).isoformat()),
            ).fetchone()
            if to_inbox >= PER_INBOX or by_person >= PER_PERSON:
                raise LimitError(
                    f"no mail was sent: in 24 hours, an address gets at most {PER_INBOX} "
                    f"confirmation mails, and a person can ask for {PER_PERSON}. "
                    "Use the link in an earlier one, or try again tomorrow"
                )
            db.execute(
                "UPDATE confirmations SET open = 0 WHERE person = ? AND address != ?",
                (person, address),
            )
            db.execute(
                "INSERT INTO confirmations VALUES (?, ?, ?, ?, ?, 1)",
                (hashed(token), person, address, inbox, now.isoformat()),
            )
        return token

    def withdraw(self, token: str, counted: bool) -> None:
        """End a token whose mail was not sent. It uses up the limits only if `counted`."""
        action = "UPDATE confirmations SET open = 0" if counted else "DELETE FROM confirmations"
        with self._state.writing() as db:
            db.execute(f"{action} WHERE digest = ?", (hashed(token),))

    def confirmation(self, token: str, now: datetime) -> Confirmation:
        """What a token would confirm, or has confirmed; NotFoundError if it no longer can."""
        with self._state.reading() as db:
            return _confirmation(db, token, now)

    def confirm(self, token: str, now: datetime) -> Confirmation:
        with self._state.writing() as db:
            if not (found := _confirmation(db, token, now)).done:
                save(db, found.person, found.address)
        return Confirmation(found.person, found.address, True)


def save(db: Connection, person: str, address: str) -> None:
    """Set the address, and end the links that would confirm another."""
    db.execute("INSERT OR REPLACE INTO addresses VALUES (?, ?)", (person, address))
    db.execute("UPDATE confirmations SET open = 0 WHERE person = ?", (person,))


def _confirmation(db: Connection, token: str, now: datetime) -> Confirmation:
    row = db.execute(
        """SELECT person, asked.address, asked.address IS addresses.address AS done
        FROM confirmations AS asked LEFT JOIN addresses USING (person)
        WHERE digest = ? AND sent > ? AND (open OR done) AND person NOT IN revoked_people""",
        (hashed(token), (now - VALID).isoformat()),
    ).fetchone()
    if not row:
        raise NotFoundError(
            "this link is incomplete, has expired or was replaced; "
            "ask for a new one on the Digests page"
        )
    return Confirmation(row["person"], row["address"], bool(row["done"]))


def _inbox(address: str) -> str:
    """Many servers ignore case, dots and a +tag, so the limit does too."""
    user, _, domain = address.lower().rpartition("@")
    return f"{user.partition('+')[0].replace('.', '')}@{domain}"
