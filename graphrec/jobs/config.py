"""The jobs file, checked strictly."""

import difflib
import os
import re
import tomllib
from dataclasses import fields
from datetime import UTC, date, datetime, tzinfo
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import msgspec
import tzlocal
from cronsim import CronSim, CronSimError
from msgspec import Meta, Struct

from graphrec.errors import InputError, NotFoundError, UsageError
from graphrec.fetching.specs import Spec
from graphrec.jobs.mailboxes import mailbox
from graphrec.model.readers import FILTERS, Filters
from graphrec.model.settings import checked_url
from graphrec.readers.filters import checked
from graphrec.scoring.options import Options

MAX_BYTES = 10 * 2**20
MAX_TOP = 200
MAX_WEBHOOK_TOP = 50  # Slack cuts a message at 40,000 characters
PORTS = {"starttls": 587, "tls": 465, "none": 25}

_Days = Annotated[int, Meta(ge=1, le=36_500)]
_Text = Annotated[str, Meta(pattern=r"^[^\x00-\x1f]+\Z")]
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")
_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*")
_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
}
_OPTIONS = {field.name for field in fields(Options)} - {"method"}


class Smtp(Struct, forbid_unknown_fields=True, frozen=True):
    host: _Text
    sender: _Text
    reply_to: _Text | None = None
    security: Literal["starttls", "tls", "none"] | None = None
    port: Annotated[int, Meta(ge=1, le=65_535)] | None = None
    username: _Text | None = None
    password_env: str | None = None
    ca_file: _Text | None = None

    def __post_init__(self) -> None:
        mailbox(self.sender)
        mailbox(self.reply_to or self.sender)
        if self.port == PORTS["tls"] and self.security not in (None, "tls"):
            raise ValueError(
                f'port {self.port} speaks TLS from the start; drop security = "{self.security}"'
            )
        if (self.username is None) != (self.password_env is None):
            raise ValueError("username and password_env go together")
        if self.password_env is not None:
            _check_variable(self.password_env, "password_env")
            if self.security == "none":
                raise ValueError('a password is never sent with security = "none"')

    @property
    def connection(self) -> tuple[str, int]:
        """The security and the port. Either implies the other."""
        security = self.security or ("tls" if self.port == PORTS["tls"] else "starttls")
        return security, self.port or PORTS[security]


class Job(Struct, forbid_unknown_fields=True, frozen=True):
    schedule: str | None = None
    timezone: str | None = None
    readers: Annotated[tuple[str, ...], Meta(min_length=1)] | None = None
    method: str = "blend"
    top: Annotated[int, Meta(ge=1, le=MAX_TOP)] = 10
    options: dict[str, Any] = {}
    only_new: bool = True
    new_days: _Days = 30
    late_days: _Days = 365
    stale_days: _Days = 30
    send_empty: bool = True
    train: bool = True
    sources: tuple[Spec, ...] = ()
    open: bool = False  # readers may subscribe, and rosters subscribe them
    email: dict[str, _Text] = {}  # reader → address
    webhook: dict[str, str] = {}  # reader → the variable that holds the URL
    atom: _Text | None = None  # folders
    html: _Text | None = None
    markdown: _Text | None = None

    def __post_init__(self) -> None:
        self.next_time(datetime.now(UTC))
        self.choices()
        if not (self.mails or self.webhook or self.folders):
            raise ValueError("give a delivery: open, email, webhook, atom, html or markdown")
        if self.late_days < self.new_days:
            raise ValueError(f"late_days ({self.late_days}) is less than new_days")
        if self.webhook and self.top > MAX_WEBHOOK_TOP:
            raise ValueError(f"top is at most {MAX_WEBHOOK_TOP} with a webhook")
        for address in self.email.values():
            mailbox(address)
        for reader, variable in self.webhook.items():
            _check_variable(variable, f"webhook.{reader}")

    @property
    def mails(self) -> bool:
        return self.open or bool(self.email)

    @property
    def folders(self) -> dict[str, str]:
        """The channels that write files."""
        given = {"atom": self.atom, "html": self.html, "markdown": self.markdown}
        return {channel: folder for channel, folder in given.items() if folder}

    @property
    def zone(self) -> tzinfo:
        try:
            return ZoneInfo(self.timezone) if self.timezone else tzlocal.get_localzone()
        except LookupError, ValueError, OSError:
            name = self.timezone or "this machine's setting"
            raise ValueError(f'timezone: {name!r} is unknown; try "Europe/Paris"') from None

    def next_time(self, after: datetime) -> datetime | None:
        """The first scheduled time after `after`, as Debian's cron would have it."""
        local = after.astimezone(self.zone)
        if self.schedule is None:
            return None
        try:
            times = _cron(self.schedule, local)
            if len(self.schedule.split()) > 5:
                raise CronSimError("Wrong number of fields")
            # In the hour that autumn repeats, the first answer may lie in the past.
            return next(time for time in times if time.timestamp() > after.timestamp())
        except (CronSimError, StopIteration) as error:
            raise ValueError(
                f"schedule: {str(error).lower() or 'no such day'} in {self.schedule!r}; the five "
                'fields are minute, hour, day, month and weekday, as in "0 7 * * mon"'
            ) from None

    def when(self) -> str | None:
        """The schedule in words: "At 07:00 on Monday (Europe/Paris)"."""
        return (
            self.schedule and f"{_cron(self.schedule, datetime.now(UTC)).explain()} ({self.zone})"
        )

    def choices(self) -> dict[str, Any]:
        """The method, its parameters and the filters, for `Library.recommend_many`."""
        given = {k: str(v) if isinstance(v, date) else v for k, v in self.options.items()}
        if unknown := given.keys() - FILTERS - _OPTIONS:
            raise ValueError(f"options: {_unknown(min(unknown), _OPTIONS | FILTERS)}")
        given["method"] = self.method
        try:
            options = msgspec.convert(given, Options)
            filters = checked(msgspec.convert(given, Filters))
        except UsageError as error:
            raise ValueError(str(error)) from None
        except msgspec.ValidationError as error:
            raise ValueError(f"options: {error}".replace("$.", "")) from None
        return vars(options) | vars(filters)


class _File(Struct, forbid_unknown_fields=True):
    jobs: dict[str, Any] = {}
    smtp: Smtp | None = None
    app_url: str | None = None


class Config(Struct, frozen=True):
    path: Path
    saved: datetime  # a job that has never run is first due at its next time after this
    jobs: dict[str, Job]
    smtp: Smtp | None
    app_url: str | None

    def job(self, name: str) -> Job:
        if name not in self.jobs:
            raise NotFoundError(f"{self.path} has no job {name!r}; it has {', '.join(self.jobs)}")
        return self.jobs[name]

    def locate(self, path: str) -> Path:
        """Paths in the file are relative to the file."""
        return self.path.parent / os.path.expanduser(path)  # noqa: PTH111  (keeps an unknown ~x)

    def variables(self, job: Job) -> list[str]:
        """The environment variables that hold the job's secrets."""
        password = self.smtp.password_env if self.smtp and job.mails else None
        return list(dict.fromkeys(filter(None, [password, *job.webhook.values()])))


def read(path: Path) -> Config:
    try:
        with path.open("rb") as file:
            data, saved = file.read(MAX_BYTES + 1), os.fstat(file.fileno()).st_mtime
        if len(data) > MAX_BYTES:
            raise ValueError(f"a jobs file holds at most {MAX_BYTES // 2**20} MB")
        top = _convert(tomllib.loads(data.decode("utf-8-sig")), _File, "")
        app_url = top.app_url or os.environ.get("GRAPHREC_WEB_URL")
        top.app_url = checked_url(app_url) if app_url else None
        jobs = {name: _job(name, table, top) for name, table in top.jobs.items()}
        if not jobs:
            raise ValueError("there is no job; each is a table such as [jobs.weekly]")
    except FileNotFoundError:
        raise NotFoundError(f"there is no {path}; write one with `graphrec job init`") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: TOML must be saved as UTF-8") from None
    except RecursionError:
        raise InputError(f"{path}: values are nested too deeply") from None
    except (ValueError, UsageError) as error:
        raise InputError(f"{path}: {error}") from None
    return Config(path, datetime.fromtimestamp(saved, UTC), jobs, top.smtp, top.app_url)


def _job(name: str, table: object, top: _File) -> Job:
    if not _NAME.fullmatch(name):
        raise ValueError(f"the job name {name!r} is not 1 to 40 letters, digits, - and _")
    job = _convert(table, Job, f".jobs.{name}")
    if job.email and not top.smtp:
        raise ValueError(f"jobs.{name}.email needs an [smtp] table")
    if job.open and not (top.smtp and top.app_url):
        raise ValueError(f"jobs.{name}.open needs an [smtp] table and app_url")
    return job


def _cron(schedule: str, start: datetime) -> CronSim:
    return CronSim(_SHORTHANDS.get(schedule, schedule), start)


def _convert[T](table: object, shape: type[T], place: str) -> T:
    """msgspec's errors, in the file's terms."""
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        cause, _, below = str(error).partition(" - at `$")
        place = f"{place}{below.rstrip('`')}".lstrip(".")
        if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", cause):
            known = Smtp if place == "smtp" else None if below else shape
            cause = _unknown(unknown[1], set(getattr(known, "__struct_fields__", ())))
        cause = re.sub(r" matching regex .*", " of one line, not empty", cause)
        cause = cause.replace("Object missing required field", "there is no")
        cause = cause.replace("`object", "`table").replace(" | null", "")
        raise ValueError(f"{place}: {cause}" if place else cause) from None


def _unknown(key: str, known: set[str]) -> str:
    close = difflib.get_close_matches(key, known, 1)
    return f"unknown key `{key}`" + (f"; did you mean `{close[0]}`?" if close else "")


def _check_variable(name: str, key: str) -> None:
    if not _VARIABLE.fullmatch(name):  # it may be the secret itself, so it is not quoted
        raise ValueError(f"{key} must be the NAME, in capitals, of the variable with the secret")
