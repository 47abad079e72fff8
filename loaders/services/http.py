"""The one way that graphrec asks a service: with pauses, retries, and limits on time and size."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from time import monotonic, sleep
from typing import Any

import httpx
import msgspec
import tenacity

from graphrec.errors import ServiceError, UsageError
from graphrec.model.progress import Progress, silent
from graphrec.model.records import Record, Skipped

ATTEMPTS = 5
MAX_REDIRECTS = 5
MAX_REPLY_BYTES = 64 * 2**20  # after decompression; a page of 100 works is about 1 MB
MAX_REPLY_SECONDS = 300
TIMEOUT = httpx.Timeout(60, connect=10)
FIRST_WAIT = 0.5  # doubles with each attempt

Parameters = Mapping[str, str | int]


class RefusedError(ServiceError):
    """The service understood the request and will not answer it, however often it is asked."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class LimitError(ServiceError):
    """The caller's own limit or budget is reached; the service is well."""


class TransientError(ServiceError):
    """A failure that another attempt may not meet."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait  # what the service asks for


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    body: bytes

    def number(self, header: str) -> int | None:
        value = self.headers.get(header, "")
        return int(value) if value.isdecimal() and len(value) < 19 else None


@dataclass(frozen=True)
class Page:
    """Part of a long result."""

    items: list[Record | Skipped]
    left: int  # items known to follow
    position: str | None  # where to go on from; None after the last page


class Pace:
    """When the next request may start. Share one between clients of the same service."""

    def __init__(self, pause: float = 0) -> None:
        self.pause = pause
        self._ready = 0.0

    def hold(self, seconds: float) -> None:
        self._ready = max(self._ready, monotonic() + seconds)

    def seconds_left(self) -> float:
        return max(0, self._ready - monotonic())


class Service(AbstractContextManager[Any]):
    """A connection to one service. Subclasses say what its replies mean."""

    name: str
    advice = "try again later"  # after a failure that did not pass
    transient = frozenset({408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524})  # statuses

    def __init__(
        self,
        url: str,
        patience: float,
        *,
        headers: Mapping[str, str] | None = None,
        key: str | None = None,
        pace: Pace | None = None,
        progress: Progress = silent,
    ) -> None:
        """`key` is only named here so that it can be blanked out of the service's messages."""
        self.requests = 0
        self.credits = 0  # where the service charges for requests
        self._key, self._patience, self._progress = key, patience, progress
        self._pace = pace or Pace()
        self._base = self._address(url)
        self._client = httpx.Client(
            base_url=self._base,
            headers={
                "User-Agent": f"graphrec/{version('graphrec')}",
                "Accept-Encoding": "gzip",
                **(headers or {}),
            },
            timeout=TIMEOUT,
            trust_env=self._base.host not in {"localhost", "127.0.0.1", "::1"},  # no proxy
        )

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def get[T](self, path: str, parameters: Parameters, read: Callable[[Reply], T]) -> T:
        """`read` of the reply. It may raise `TransientError` to have the request repeated."""
        backoff = tenacity.wait_exponential(max(FIRST_WAIT, self._pace.pause))

        def wait(state: Any) -> float:
            asked: float | None = state.outcome.exception().wait
            return backoff(state) if asked is None else asked

        def out_of_patience(state: tenacity.RetryCallState) -> bool:
            waited = state.idle_for + state.upcoming_sleep
            return state.attempt_number == ATTEMPTS or waited > self._patience

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            wait=wait,
            stop=out_of_patience,
            sleep=self._pace.hold,
            reraise=True,
        )
        try:
            return retrying(lambda: read(self._follow(path, parameters)))
        except TransientError as failure:
            advice = f"it asks to wait {duration(failure.wait)}" if failure.wait else self.advice
            raise ServiceError(f"{failure}; {advice}") from None

    def check(self, reply: Reply) -> None:
        """Raise what a reply's status means."""
        if reply.status == 200:
            return
        reason = httpx.codes.get_reason_phrase(reply.status)
        message = self.quoting(f"{self.name} answered {reply.status} {reason}".strip(), reply)
        if reply.status in self.transient:
            raise TransientError(message + self.remedy(reply), retry_after(reply))
        raise RefusedError(message + self.remedy(reply), reply.status)

    def explain(self, reply: Reply) -> str:
        """The service's own words for a failure."""
        plain = reply.headers.get("Content-Type", "").startswith("text/plain")
        return reply.body.decode(errors="replace") if plain or b"<" not in reply.body else ""

    def remedy(self, reply: Reply) -> str:
        """What the user can do about a failure, as the end of its message."""
        return ""

    def quoting(self, message: str, reply: Reply) -> str:
        """`message`, followed by the service's own words."""
        detail = self.quote(self.explain(reply))
        return f"{message}: {detail}" if detail else message

    def quote(self, text: str) -> str:
        """Outside text made fit for one line of a message."""
        if self._key:
            text = text.replace(self._key, "[key]")
        return "".join(filter(str.isprintable, " ".join(text[:300].split()))).rstrip(".")

    def decode[T](self, body: bytes, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(body, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            cause = self.quote(str(error))
            raise TransientError(
                f"{self.name} sent a reply that cannot be read ({cause})"
            ) from None

    def _address(self, url: str) -> httpx.URL:
        with suppress(httpx.InvalidURL):
            address = httpx.URL(url)
            if address.scheme in {"http", "https"} and address.host and not address.query:
                return address
        raise UsageError(f"the address set for {self.name} must look like https://host/path")

    def _follow(self, path: str, parameters: Parameters) -> Reply:
        """Follow redirects within the service alone, so that no other host sees a key."""
        request = self._client.build_request("GET", path, params=parameters)
        for _ in range(MAX_REDIRECTS):
            reply, redirect = self._send(request)
            if redirect is None:
                self.check(reply)
                return reply
            if _origin(redirect.url) != _origin(self._base):
                raise ServiceError(
                    f"{self.name} redirects to {self.quote(_origin(redirect.url))}, which is not "
                    f"the address set for it ({_origin(self._base)}); the request was not sent on"
                )
            request = redirect
        raise ServiceError(f"{self.name} redirects in a circle")

    def _send(self, request: httpx.Request) -> tuple[Reply, httpx.Request | None]:
        if wait := self._pace.seconds_left():
            if wait > max(self._patience, self._pace.pause):
                raise ServiceError(f"{self.name} asks to wait {duration(wait)}")
            if wait > self._pace.pause + 1:
                self._progress(f"Waiting {duration(wait)} for {self.name}")
            sleep(wait)
        self.requests += 1
        try:
            with closing(self._client.send(request, stream=True)) as response:
                body = b"" if response.next_request else self._read(response)
                return Reply(response.status_code, response.headers, body), response.next_request
        except (httpx.RequestError, httpx.InvalidURL) as error:
            cause = self.quote(str(error)) or type(error).__name__
            where = _origin(self._base)
            raise TransientError(f"{self.name} at {where} did not answer ({cause})") from None
        finally:
            self._pace.hold(self._pace.pause)

    def _read(self, response: httpx.Response) -> bytes:
        # Stacked encodings could unpack to gigabytes from one chunk, before any size check.
        if response.headers.get("Content-Encoding", "gzip").lower() not in {"gzip", "identity"}:
            raise ServiceError(f"{self.name} sent a reply in an encoding that was not asked for")
        body, deadline = bytearray(), monotonic() + MAX_REPLY_SECONDS
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                raise ServiceError(f"{self.name} sent a reply of over {MAX_REPLY_BYTES >> 20} MB")
            if monotonic() > deadline:
                raise ServiceError(f"{self.name} took over {MAX_REPLY_SECONDS} s to send a reply")
        return bytes(body)


def retry_after(reply: Reply) -> float | None:
    """The seconds that `Retry-After` asks for, given as a number or as a date."""
    if (seconds := reply.number("Retry-After")) is not None:
        return seconds
    with suppress(ValueError, TypeError, OverflowError):
        moment = parsedate_to_datetime(reply.headers.get("Retry-After", ""))
        return max(0, (moment - datetime.now(UTC)).total_seconds())
    return None


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:.0f} hours"


def _origin(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"
