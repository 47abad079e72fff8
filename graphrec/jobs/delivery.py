"""Sending what the ledger owes, each channel and reader apart from the others."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Event

from graphrec.jobs import render
from graphrec.jobs.audience import MESSAGES, PUBLISH, Audience
from graphrec.jobs.channel import DownError, Send
from graphrec.jobs.config import Config
from graphrec.jobs.services import Services
from graphrec.state.job_records import Digest, Run
from graphrec.state.ledger import Ledger, Owed
from graphrec.system.files import replacing

BATCH = 200
_SUFFIXES = {"html": ".html", "markdown": ".md"}


def newest_file(channel: str, folder: Path, slug: str) -> Path:
    if channel == "atom":
        return folder / f"{slug}.xml"
    return folder / slug / f"latest{_SUFFIXES[channel]}"


@dataclass
class Courier:
    services: Services
    ledger: Ledger
    config: Config
    run: Run
    audience: Audience
    stop: Event
    failed: Callable[[str, Exception], None]

    def deliver(self) -> None:
        routes, owed = self.audience.routes, self.ledger.owed(self.run.job)
        unwanted = [o for o in owed if o.channel not in routes.get(o.reader, ())]
        self.ledger.waive(o for o in unwanted if o.reader in self.audience.stopped)
        self.ledger.cancel(o for o in unwanted if o.reader not in self.audience.stopped)
        owed = [o for o in owed if o.channel in routes.get(o.reader, ())]
        slugs = self.ledger.slugs({o.reader for o in owed})
        for name in dict.fromkeys(o.channel for o in owed):
            try:
                with self._open(name) as send:
                    self._send_all(send, [o for o in owed if o.channel == name], slugs)
            except Exception as error:
                self.failed(name, error)

    @contextmanager
    def _open(self, name: str) -> Iterator[Send]:
        if name == "email":
            from graphrec.jobs.mail import Mailer

            with closing(Mailer(self.services, self.config)) as mailer:
                yield mailer.send
        elif name == "webhook":
            from graphrec.jobs.webhook import Webhooks

            with closing(Webhooks(self.stop)) as webhooks:
                yield webhooks.send
        else:
            yield self._publish if name == PUBLISH else partial(self._write, name)

    def _publish(self, digest: Digest, place: str, slug: str) -> None:
        run = f"{digest.job} {digest.run}"
        self.services.browser.publish_reader(digest.reader, digest.as_list(), run)

    def _write(self, channel: str, digest: Digest, place: str, slug: str) -> None:
        paths = [newest_file(channel, self.config.locate(place), slug)]
        if channel == "atom":
            digests = self.ledger.of_reader(digest.reader, render.FEED_DIGESTS)
            content = render.feed(digest.reader, slug, digests)
        else:
            content = render.page(digest) if channel == "html" else render.markdown(digest)
            if digest.entries:
                paths.append(
                    paths[0].with_stem(f"{digest.time:%Y-%m-%d}-{digest.job}-{digest.run}")
                )
        for path in paths:
            with replacing(path) as scratch:
                scratch.write_text(content, "utf-8")

    def _send_all(self, send: Send, owed: list[Owed], slugs: dict[str, str]) -> None:
        name, sent = owed[0].channel, self.run.report.sent
        zone = self.config.jobs[self.run.job].zone
        unreachable: set[str] = set()  # their later digests wait, to arrive in order
        for start in range(0, len(owed), BATCH):
            batch, done = owed[start : start + BATCH], []
            digests = self.ledger.by_id([o.digest for o in batch])
            for delivery in batch:
                reader, digest = delivery.reader, digests.get(delivery.digest)
                if self.stop.is_set() or reader in unreachable or not digest:
                    continue
                if self.services.access.is_revoked(reader):  # since this run began to deliver
                    self.ledger.cancel([delivery])
                    continue
                if name in MESSAGES and self.services.subscriptions.is_stopped(reader):
                    self.ledger.waive([delivery])
                    continue
                try:
                    local = replace(digest, time=digest.time.astimezone(zone))
                    send(local, self.audience.routes[reader][name], slugs[reader])
                except DownError:
                    raise
                except Exception as error:
                    unreachable.add(reader)
                    self.failed(f"{name} for {reader}", error)
                    continue
                if name in MESSAGES:  # a crash just here is what repeats a message
                    self.ledger.settle([delivery])
                else:
                    done.append(delivery)
                sent[name] = sent.get(name, 0) + 1
            self.ledger.settle(done)
            self.services.home.progress(f"Delivering ({name})", start + len(batch), len(owed))
