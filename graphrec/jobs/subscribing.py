"""What a reader decides about their digests. The errors are worded for readers."""

import logging
from contextlib import closing
from datetime import datetime

from graphrec.errors import GraphrecError, NotFoundError, ServiceError, UsageError
from graphrec.jobs import render
from graphrec.jobs.audience import audience_of
from graphrec.jobs.channel import DownError
from graphrec.jobs.config import Config
from graphrec.jobs.files import File, known_jobs
from graphrec.jobs.mailboxes import bare_address
from graphrec.jobs.runner import described
from graphrec.jobs.schedule import scheduled_time, utc
from graphrec.jobs.services import Services
from graphrec.model.readers import Reader
from graphrec.state.addresses import VALID, Confirmation
from graphrec.state.job_records import Offer, Subscription

_log = logging.getLogger(__name__)
_ASK_OWNER = "tell whoever runs this server"


class Subscribing:
    def __init__(self, services: Services) -> None:
        self._services = services

    def subscription(
        self, reader: str, file: File = None, *, now: datetime | None = None
    ) -> Subscription:
        """Where the reader's digests go and when, and the jobs that are open to them.

        ServiceError while a jobs file is faulty.
        """
        services, now = self._services, utc(now)
        found = services.readers.get(reader)
        joined, offers = services.subscriptions.joined().get(found.name, {}), []
        for name, config in self._jobs(file).items():
            job = config.jobs[name]
            audience = audience_of(services, name, job)
            served, may = found.name in audience.routes, found.name in audience.eligible
            if served or may:
                routes = audience.stopped.get(found.name) or audience.routes.get(found.name, {})
                due = scheduled_time(config, name, services.history.last_round(name), now)
                subscribed = joined.get(name, False) if may else served
                address, webhook = routes.get("email"), "webhook" in routes
                offers.append(Offer(name, job.when(), due, may, subscribed, address, webhook))
        return Subscription(
            tuple(offers),
            services.addresses.all().get(found.person),
            services.addresses.unconfirmed(now).get(found.person),
            services.subscriptions.is_stopped(found.name),
        )

    def subscribe(
        self,
        reader: str,
        job: str,
        address: str | None = None,
        file: File = None,
        *,
        now: datetime | None = None,
    ) -> Subscription:
        """Join an open job, and start the reader's mails if they were stopped.

        `address` is needed if the person has none, and is taken as by `set_address`.
        """
        found, before = self._admitted(reader), self.subscription(reader, file, now=now)
        if not any(offer.job == job and offer.may_subscribe for offer in before.jobs):
            raise NotFoundError(f"no job called {job[:80]!r} is open to {found.name!r}")
        if address:
            self._ask(found.person, address, self._jobs(file)[job], utc(now))
        elif not (before.address or before.unconfirmed):
            raise UsageError("give the e-mail address that the digests should go to")
        self._services.subscriptions.join(found.name, job)
        return self.subscription(reader, file, now=now)

    def leave(self, reader: str, job: str) -> None:
        """End a subscription to an open job."""
        if not self._services.subscriptions.leave(reader, job):
            raise NotFoundError(f"{reader!r} has not subscribed to a job called {job[:80]!r}")

    def set_address(
        self, reader: str, address: str, file: File = None, *, now: datetime | None = None
    ) -> Subscription:
        """Mail a link to `address`. Once it is confirmed, open jobs mail the person there.

        LimitError if the person or the address has had too many such mails.
        """
        found = self._admitted(reader)
        offers = self.subscription(reader, file, now=now).jobs
        if not (job := next((offer.job for offer in offers if offer.may_subscribe), None)):
            raise NotFoundError(f"no job is open to {found.name!r}, so no address is needed")
        self._ask(found.person, address, self._jobs(file)[job], utc(now))
        return self.subscription(reader, file, now=now)

    def confirmation(self, token: str, *, now: datetime | None = None) -> Confirmation:
        """What the last part of a confirmation link stands for. Nothing changes."""
        return self._services.addresses.confirmation(token, utc(now))

    def confirm(self, token: str, *, now: datetime | None = None) -> Confirmation:
        return self._services.addresses.confirm(token, utc(now))

    def unsubscribe(self, reader: str) -> None:
        """Stop the reader's mails and webhooks from every job. Digests, feeds and files go on."""
        self._services.subscriptions.set_stopped(reader, True)

    def resubscribe(self, reader: str) -> None:
        self._services.subscriptions.set_stopped(self._admitted(reader).name, False)

    def is_subscribed(self, reader: str) -> bool:
        """False if the reader has stopped their mails; `subscription` says whether any are sent."""
        return not self._services.subscriptions.is_stopped(self._services.readers.get(reader).name)

    def _admitted(self, reader: str) -> Reader:
        found = self._services.readers.get(reader)
        if self._services.access.is_revoked(found.name):  # only the owner gets this far
            raise GraphrecError(
                f"the access of {found.person!r} was revoked; `graphrec access add` gives it back"
            )
        return found

    def _jobs(self, file: File) -> dict[str, Config]:
        jobs, faults = known_jobs(self._services, file)
        if faults:  # they name paths
            _log.error("%s", faults[0])
            raise ServiceError(f"the settings of the digests cannot be read; {_ASK_OWNER}")
        return jobs

    def _ask(self, person: str, text: str, config: Config, now: datetime) -> None:
        from graphrec.jobs.mail import Mailer

        addresses = self._services.addresses
        try:
            address = bare_address(text)
        except ValueError as error:
            raise UsageError(str(error)) from None
        if addresses.all().get(person, "").lower() == address.lower():
            addresses.set(person, address)  # and no longer wait for another
            return
        token = addresses.ask(person, address, now)
        # Nothing in it is the asker's own text, so it cannot carry a message to a stranger.
        letter = render.letter(
            "Confirm your address for paper digests",
            f"{person} asked for digests of new papers from {config.app_url} to be sent here.",
            "Confirm this address",
            f"{config.app_url}/mail/confirm/{token}",
            f"The link works for {VALID.days} days. If you did not ask, ignore this mail: "
            "no digest will be sent to you.",
        )
        try:
            with closing(Mailer(self._services, config)) as mailer:
                mailer.send_letter(address, letter)
        except ServiceError as error:
            down = isinstance(error, DownError)
            addresses.withdraw(token, counted=not down)
            _log.error("A confirmation mail was not sent: %s", described(error, config))
            cause = f"cannot be used; {_ASK_OWNER}" if down else f"did not accept {address}"
            raise ServiceError(f"no mail was sent, as the mail server {cause}") from None
