"""What rosters have said of each person."""

from collections.abc import Iterable
from dataclasses import dataclass

import msgspec

from graphrec.state import addresses, subscriptions
from graphrec.state.database import State


@dataclass(frozen=True)
class Listing:
    """As of the last import. The person may have changed any of it since."""

    name: str
    address: str
    orcid: str = ""
    topics: str = ""
    authors: tuple[str, ...] = ()  # the records that an import gave them
    jobs: tuple[str, ...] = ()  # those that an import subscribed them to


class Listings:
    def __init__(self, state: State) -> None:
        self._state = state

    def all(self) -> dict[str, Listing]:
        """By person."""
        rows = self._state.read("SELECT person, listing FROM roster")
        return {person: msgspec.json.decode(listing, type=Listing) for person, listing in rows}

    def save(
        self, person: str, listing: Listing, readdress: bool, joins: Iterable[tuple[str, str]]
    ) -> None:
        """With `readdress`, the listed address becomes the person's. `joins` are (reader, job)."""
        text = msgspec.json.encode(listing).decode()
        with self._state.writing() as db:
            db.execute("INSERT OR REPLACE INTO roster VALUES (?, ?)", (person, text))
            if readdress:
                addresses.save(db, person, listing.address)
            for reader, job in joins:
                subscriptions.add(db, reader, job)
