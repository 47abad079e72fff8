"""`library.roster`: plan an import, look at the plan, then carry it out."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

from filelock import FileLock

from graphrec.errors import InputError, ServiceError, UsageError
from graphrec.jobs import config, render
from graphrec.jobs.channel import DownError, secret
from graphrec.jobs.config import Config
from graphrec.jobs.files import File, known_jobs, path_of
from graphrec.jobs.mail import Mailer
from graphrec.jobs.runner import described
from graphrec.jobs.services import Services
from graphrec.model.readers import Reader
from graphrec.model.text import plural
from graphrec.roster import rows
from graphrec.roster.planning import Planner
from graphrec.roster.results import Outcome, Plan, Step
from graphrec.state.access import new_token
from graphrec.state.roster import Enrolment, Listings


class Roster:
    """`file` is the jobs file, as for `Library.jobs`."""

    def __init__(self, services: Services) -> None:
        self._services = services

    def open_jobs(self, file: File = None) -> list[str]:
        """The jobs that a roster's people can be subscribed to."""
        return _open(self._configs(file))

    def plan(
        self,
        path: str | Path,
        *,
        jobs: str | Iterable[str] | None = None,
        invite: bool = False,
        encoding: str | None = None,
        file: File = None,
    ) -> Plan:
        """What importing the roster would do. Nothing changes.

        People are subscribed to `jobs`; by default to the open job, if there is just one.
        With `invite`, each is mailed a sign-in link, unless their address has had one.
        """
        configs = self._configs(file)
        chosen = _chosen(_open(configs), [jobs] if isinstance(jobs, str) else jobs)
        if invite:
            self._mail_settings(file)
        table = rows.read(Path(path), encoding)
        return Planner(self._services, configs, chosen, invite).plan(table)

    def apply(self, plan: Plan, file: File = None) -> Outcome:
        """Carry out a plan. Mails that fail are in the result, and the rest go on."""
        home, steps = self._services.home, [step for step in plan.steps if step.action != "keep"]
        added = sum(step.action == "add" for step in steps)
        outcome, guests = Outcome(added, len(steps) - added), [s for s in plan.steps if s.invite]
        settings = self._mail_settings(file) if guests else None
        with FileLock(home.path / "locks" / "roster.lock"):  # or two imports could both mail
            for done, step in enumerate(steps, 1):
                if step.reader and step.settings and not step.creates:
                    self._services.readers.edit(step.reader, **step.settings)
                home.progress("Importing people", done, len(steps))
            Listings(home.state).save(map(_enrolment, steps))
            if settings:
                self._invite(guests, settings, outcome)
        return outcome

    def _invite(self, steps: list[Step], settings: Config, outcome: Outcome) -> None:
        access = self._services.access
        invited, revoked = access.invited(), access.revoked_people()  # the plan may be old
        steps = [s for s in steps if invited.get(s.person) != s.listing.address]
        steps = [s for s in steps if s.person not in revoked]
        with closing(Mailer(self._services, settings)) as mailer:
            for done, step in enumerate(steps):
                token = new_token()
                try:
                    mailer.send_letter(step.listing.address, _invitation(step, settings, token))
                except DownError as error:
                    unsent = plural(len(steps) - done, "link")
                    outcome.failures.append(f"{unsent} not mailed: {described(error, settings)}")
                    return
                except ServiceError as error:
                    outcome.failures.append(f"line {step.line}: {described(error, settings)}")
                    continue
                access.record_invitation(step.person, step.listing.address, token)
                outcome.invited += 1
                self._services.home.progress("Mailing sign-in links", done + 1, len(steps))

    def _configs(self, file: File) -> dict[str, Config]:
        configs, faults = known_jobs(self._services, file)
        if faults:
            raise InputError(faults[0])
        return configs

    def _mail_settings(self, file: File) -> Config:
        found = config.read(path_of(self._services, file))
        if not (found.smtp and found.app_url):
            raise InputError(f"{found.path}: mailing links needs an [smtp] table and app_url")
        if found.smtp.password_env:
            secret(found.smtp.password_env)
        return found


def _open(configs: Mapping[str, Config]) -> list[str]:
    return [name for name, found in configs.items() if found.jobs[name].open]


def _chosen(open_: list[str], jobs: Iterable[str] | None) -> list[str]:
    if jobs is None and len(open_) > 1:
        raise UsageError(f"several jobs are open; name those to subscribe to: {', '.join(open_)}")
    chosen = list(dict.fromkeys(open_ if jobs is None else jobs))
    if closed := [job for job in chosen if job not in open_]:
        raise UsageError(f"no job called {closed[0]!r} has `open = true` in the jobs file")
    return chosen


def _enrolment(step: Step) -> Enrolment:
    reader = None
    if step.reader and step.creates:
        reader = Reader(step.reader, step.person, own_papers=bool(step.authors), **step.settings)
    joins = [(step.reader, job) for job in step.jobs if step.reader]
    return Enrolment(step.person, step.listing, reader, step.readdress, joins)


def _invitation(step: Step, settings: Config, token: str) -> render.Mail:
    return render.letter(
        "Your sign-in link for paper recommendations",
        f"Hello {step.listing.name}, you now have your own list of papers to read at "
        f"{settings.app_url}. Mark what is relevant there, and it learns what you need. "
        "Its Digests page says when new papers are mailed to you, and lets you stop that.",
        "Sign in",
        f"{settings.app_url}/sign-in/{token}",
        "This link is your key. Keep this mail to sign in on other devices, and do not pass it on.",
    )
