"""Which of the home's people each row of a roster means."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field

from graphrec.jobs.audience import audience_of
from graphrec.jobs.config import Config
from graphrec.jobs.mailboxes import mailbox
from graphrec.jobs.services import Services
from graphrec.model.readers import Reader
from graphrec.roster.rows import Row, name_key
from graphrec.state.roster import Listing, Listings


@dataclass
class Known:
    """What the home has on one person."""

    person: str
    listing: Listing | None = None
    address: str | None = None  # for open jobs
    readers: list[Reader] = field(default_factory=list)
    mailed: dict[str, str] = field(default_factory=dict)  # job → the address in the jobs file
    revoked: bool = False

    @property
    def name(self) -> tuple[str, ...]:
        return name_key(self.listing.name if self.listing else self.person)

    @property
    def orcid(self) -> str:
        return self.listing.orcid if self.listing else ""

    @property
    def addresses(self) -> set[str]:
        held = [self.listing.address if self.listing else "", self.address, *self.mailed.values()]
        return {address.lower() for address in held if address}

    @property
    def reader(self) -> Reader | None:
        """The interest that a roster speaks for: the one named after them, or else their first."""
        return min(self.readers, key=lambda reader: reader.name != self.person, default=None)


def everyone(services: Services, configs: Mapping[str, Config]) -> dict[str, Known]:
    """All who have a reader, a listing, an address or a link, or were revoked."""
    readers = {reader.name: reader for reader in services.readers.all()}
    listings, addresses = Listings(services.home.state).all(), services.addresses.all()
    revoked = services.access.revoked_people()
    others = [r.person for r in readers.values()] + [s.person for s in services.access.listed()]
    people = {
        person: Known(
            person, listings.get(person), addresses.get(person), revoked=person in revoked
        )
        for person in [*listings, *addresses, *revoked, *others]
    }
    for reader in readers.values():
        people[reader.person].readers.append(reader)
    for job, config in configs.items():
        for name, routes in audience_of(services, job, config.jobs[job]).named.items():
            if "email" in routes and name in readers:
                people[readers[name].person].mailed[job] = mailbox(routes["email"]).addr_spec
    return people


@dataclass(frozen=True)
class _Rule:
    """Pairs a row and a person who alone share a key."""

    of_row: Callable[[Row], Hashable]
    of_person: Callable[[Known], Iterable[Hashable]]
    allows: Callable[[Row, Known], bool] = lambda _row, _known: True


_RULES = (  # the surest first
    _Rule(
        lambda row: (name_key(row.name), row.address.lower()),
        lambda known: [(known.name, address) for address in known.addresses],
    ),
    _Rule(lambda row: row.orcid, lambda known: filter(None, [known.orcid])),
    _Rule(  # a new address, unless ORCIDs show them to be namesakes
        lambda row: name_key(row.name),
        lambda known: [known.name],
        lambda row, known: not (row.orcid and known.orcid),
    ),
    _Rule(  # a new name, unless it has nothing of the one that a roster gave
        lambda row: row.address.lower(),
        lambda known: known.addresses,
        lambda row, known: not known.listing or bool({*known.name} & {*name_key(row.name)}),
    ),
)


def matched(rows: Iterable[Row], people: Mapping[str, Known]) -> dict[Row, Known]:
    """The rows that mean someone who is here already. No two mean the same person."""
    found, left, free = dict[Row, Known](), list(rows), dict(people)
    for rule in _RULES:
        asking, holding = defaultdict(list), defaultdict(list)
        for row in left:
            asking[rule.of_row(row)].append(row)
        for known in free.values():
            for key in rule.of_person(known):
                holding[key].append(known)
        for key, (row, *rivals) in asking.items():
            fitting = [] if rivals else [k for k in holding[key] if rule.allows(row, k)]
            if len(fitting) == 1 and fitting[0].person in free:
                found[row] = free.pop(fitting[0].person)
        left = [row for row in left if row not in found]
    return found
