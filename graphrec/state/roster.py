"""What rosters have said of each person."""

from collections.abc import Iterable
from dataclasses import dataclass

import msgspec

from graphrec.model.readers import Reader
from graphrec.state import addresses, readers, subscriptions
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


@dataclass(frozen=True)
class Enrolment:
    """What an import stores for one person."""

    person: str
    listing: Listing
    new_reader: Reader | None  # their first
    readdress: bool  # the listed address becomes the person's
    joins: list[tuple[str, str]]  # reader and job


class Listings:
    def __init__(self, state: State) -> None:
        self._state = state

    def all(self) -> dict[str, Listing]:
        """By person."""
        rows = self._state.read("SELECT person, listing FROM roster")
        return {person: msgspec.json.decode(listing, type=Listing) for person, listing in rows}

    def save(self, enrolments: Iterable[Enrolment]) -> None:
        """All or nothing. It raises if a reader to make exists, or one to subscribe does not."""
        with self._state.writing() as db:
            for each in enrolments:
                if each.new_reader:
                    readers.save(db, each.new_reader)
                listing = msgspec.json.encode(each.listing).decode()
                db.execute("INSERT OR REPLACE INTO roster VALUES (?, ?)", (each.person, listing))
                if each.readdress:
                    addresses.save(db, each.person, each.listing.address)
                for reader, job in each.joins:
                    subscriptions.add(db, reader, job)
