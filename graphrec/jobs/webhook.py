"""Digests to Slack, and to whatever takes Slack's messages. A webhook's URL is a secret."""

import re
from collections import Counter
from threading import Event

import httpx

from graphrec.errors import ServiceError
from graphrec.jobs import render
from graphrec.jobs.channel import MAX_SILENCES, TIMEOUT_SECONDS, secret
from graphrec.loaders.services.http import Reply, retry_after
from graphrec.state.job_records import Digest

ATTEMPTS = 3
MAX_WAIT_SECONDS = 60
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SLACK_CODE = re.compile(r"[a-z_]{1,40}")  # such as channel_is_archived


class Webhooks:
    def __init__(self, stop: Event) -> None:
        self._stop = stop
        self._client = httpx.Client(timeout=TIMEOUT_SECONDS)
        self._silences: Counter[bytes] = Counter()  # by host

    def send(self, digest: Digest, place: str, slug: str) -> None:
        url, payload = address(place), render.chat(digest)
        for attempt in range(1, ATTEMPTS + 1):
            reply = self._post(url, payload, place)
            if 200 <= reply.status < 300:
                return
            asked = retry_after(reply)
            wait = 1 if asked is None else asked
            worth_waiting = reply.status == 429 and wait <= MAX_WAIT_SECONDS and attempt < ATTEMPTS
            if not worth_waiting or self._stop.wait(wait):
                break
        said = reply.body.decode(errors="replace").strip()
        code = f" {said}" if _SLACK_CODE.fullmatch(said) and said not in str(url) else ""
        raise ServiceError(f"the URL in {place} answered {reply.status}{code}")

    def close(self) -> None:
        self._client.close()

    def _post(self, url: httpx.URL, payload: object, variable: str) -> Reply:
        if self._silences[url.netloc] >= MAX_SILENCES:
            raise ServiceError(f"the host in {variable} keeps failing to answer")
        try:
            with self._client.stream("POST", url, json=payload) as response:
                start = b"" if response.is_success else next(response.iter_bytes(64), b"")
        except httpx.HTTPError as error:  # its text may hold the URL
            self._silences[url.netloc] += 1
            cause = type(error).__name__
            raise ServiceError(f"the URL in {variable} gave no answer ({cause})") from None
        self._silences[url.netloc] = 0
        return Reply(response.status_code, response.headers, start)


def address(variable: str) -> httpx.URL:
    try:
        url = httpx.URL(secret(variable).strip())
        if url.host and url.scheme in ("https", "http" if url.host in _LOOPBACK else "https"):
            return url
    except httpx.InvalidURL, UnicodeError:
        pass
    raise ServiceError(f"{variable} must hold an https:// URL")
