"""Whom a job serves, and on which channels."""

from dataclasses import dataclass, field

from graphrec.errors import NotFoundError
from graphrec.jobs.config import Job
from graphrec.jobs.services import Services

PUBLISH = "neo4j"


@dataclass
class Audience:
    # Reader → channel → address, variable or folder. Readers whom nothing reaches are left out.
    routes: dict[str, dict[str, str]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    stopped: int = 0  # readers left out because they unsubscribed
    revoked: int = 0  # readers left out because their person's access was revoked


def audience_of(services: Services, job: Job) -> Audience:
    audience, stopped = Audience(), services.ledger().stopped()
    readers = {reader.name: reader for reader in services.readers.all()}
    revoked = services.access.revoked_people()

    def known(name: str) -> str | None:
        try:
            return name if name in readers else services.readers.get(name).name
        except NotFoundError as error:
            if str(error) not in audience.faults:
                audience.faults.append(str(error))
            return None

    messages: dict[str, dict[str, str]] = {}
    for channel, table in (("email", job.email), ("webhook", job.webhook)):
        for name, place in table.items():
            if not (reader := known(name)):
                continue
            if channel in messages.setdefault(reader, {}):
                audience.faults.append(f"{channel} names the reader {reader!r} twice")
            messages[reader].setdefault(channel, place)

    everyone = readers if job.folders else messages
    for reader in dict.fromkeys(filter(None, map(known, job.readers or everyone))):
        if reader in readers and readers[reader].person in revoked:
            audience.revoked += 1
        elif routes := ({} if reader in stopped else messages.get(reader, {})) | job.folders:
            publishes = services.browser.available and reader in readers and readers[reader].publish
            audience.routes[reader] = routes | ({PUBLISH: ""} if publishes else {})
        elif reader in messages:
            audience.stopped += 1
        else:
            audience.faults.append(f"the reader {reader!r} has no e-mail address or webhook")
    return audience
