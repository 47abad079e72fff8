"""Whom a job serves, and on which channels."""

from dataclasses import dataclass, field

from graphrec.errors import NotFoundError
from graphrec.jobs.config import Job
from graphrec.jobs.services import Services
from graphrec.model.text import plural, some

PUBLISH = "neo4j"
MESSAGES = ("email", "webhook")  # sending these twice would show, unlike writing a file twice

type Routes = dict[str, dict[str, str]]  # reader → channel → address, variable or folder


@dataclass
class Audience:
    # All who get a digest. One who has no channel left finds it in the app and its feed.
    routes: Routes = field(default_factory=dict)
    stopped: Routes = field(default_factory=dict)  # the messages that readers have stopped
    named: Routes = field(default_factory=dict)  # the messages that the jobs file gives
    eligible: set[str] = field(default_factory=set)  # the readers who may subscribe
    deleted: dict[str, str] = field(default_factory=dict)  # readers in the file → their person
    revoked: int = 0  # readers left out because their person's access was revoked
    faults: list[str] = field(default_factory=list)

    def notes(self) -> list[str]:
        """Who is left out, by no fault of the job."""
        notes = {
            f"{plural(len(self.stopped), 'reader')} unsubscribed": self.stopped,
            f"{plural(self.revoked, 'reader')} left out, as access was revoked": self.revoked,
            f"deleted, and still in the jobs file: {some(list(self.deleted))}": self.deleted,
        }
        return [note for note, applies in notes.items() if applies]


def audience_of(services: Services, name: str, job: Job) -> Audience:
    audience, subscriptions = Audience(), services.subscriptions
    readers = {reader.name: reader for reader in services.readers.all()}
    revoked = services.access.revoked_people()
    stopped, joined = subscriptions.stopped(), subscriptions.joined()
    addresses = services.addresses.all()

    def known(reader: str) -> str | None:
        try:
            found = reader if reader in readers else services.readers.get(reader).name
        except NotFoundError as error:
            if person := subscriptions.deleted_by(reader):
                audience.deleted[reader] = person
            elif str(error) not in audience.faults:
                audience.faults.append(str(error))
            return None
        return found if found in readers else None  # one made just now waits for the next run

    for channel, table in (("email", job.email), ("webhook", job.webhook)):
        for written, place in table.items():
            if not (reader := known(written)):
                continue
            if channel in audience.named.setdefault(reader, {}):
                audience.faults.append(f"{channel} names the reader {reader!r} twice")
            audience.named[reader].setdefault(channel, place)

    everyone = readers if job.folders or job.open else audience.named
    for reader in dict.fromkeys(filter(None, map(known, job.readers or everyone))):
        person, messages = readers[reader].person, audience.named.get(reader, {})
        if job.open and "email" not in messages:
            audience.eligible.add(reader)
            if joined.get(reader, {}).get(name) and person in addresses:
                messages = {"email": addresses[person]} | messages
        if person in revoked:
            audience.revoked += bool(messages or job.folders or job.readers)
        elif messages or job.folders:
            if messages and reader in stopped:
                audience.stopped[reader], messages = messages, {}
            publishes = services.browser.available and readers[reader].publish
            audience.routes[reader] = messages | job.folders | ({PUBLISH: ""} if publishes else {})
        elif not job.open:
            audience.faults.append(f"the reader {reader!r} has no e-mail address or webhook")
    return audience
