"""Retries, limits and keys, seen through the OpenAlex client."""

import gzip
import logging
import math
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from graphrec.errors import ServiceError, UsageError
from graphrec.loaders.services import http
from graphrec.loaders.services.openalex import OpenAlex, SpentError, WorksQuery
from graphrec.loaders.services.settings import ServiceSettings
from tests.fetch.conftest import settings, work
from tests.servers import OpenAlexServer, hang_up, too_many, unavailable
from tests.servers import openalex as faults
from tests.servers.base import Response, as_json

KEY = "s3cret-key-value"


def ask(**changes):
    with OpenAlex(settings(**changes), 100) as client:
        return client.page(WorksQuery({}))


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        (faults.too_fast(2), [2, 2]),
        (faults.search_overloaded(30), [30, 30]),
        (Response(502, b"<html>Bad gateway"), [0.5, 1]),
        (Response(200, b"<html>Sign in to the guest network"), [0.5, 1]),
        (as_json({"results": "none"}), [0.5, 1]),
        (Response(200, b'{"meta": {"count": 1}, "results": ' + b"[" * 100_000), [0.5, 1]),
        (Response(200, b"not gzip", {"Content-Encoding": "gzip"}), [0.5, 1]),
        (hang_up(), [0.5, 1]),
    ],
)
def test_passing_failures_are_waited_out(openalex, waits, fault, expected):
    openalex.publish([work(1)])
    openalex.fail(fault, times=2)
    assert len(ask().items) == 1
    assert waits == expected


def test_retry_after_may_be_a_date(openalex, waits):
    openalex.fail(too_many(format_datetime(datetime.now(UTC) + timedelta(seconds=100))))
    ask()
    assert 10 < waits[0] <= 100


@pytest.mark.parametrize(
    ("fault", "requests", "error", "message"),
    [
        (faults.budget_spent(), 1, SpentError, "in 15 hours.*Insufficient budget.*a free key"),
        (faults.plan_required(), 1, ServiceError, "paid plan.*This filter is paid"),
        (faults.too_fast(54_000), 1, ServiceError, "asks to wait 15 hours"),
        (faults.search_overloaded(50), 3, ServiceError, "free key"),
        (unavailable(), http.ATTEMPTS, ServiceError, "503 Service Unavailable"),
        (Response(301, headers={"Location": "/works"}), http.MAX_REDIRECTS, ServiceError, "circle"),
    ],
)
def test_lasting_failures_end_soon(openalex, waits, fault, requests, error, message):
    openalex.fail(fault, times=math.inf)
    with pytest.raises(error, match=message):
        ask()
    assert len(openalex.requests) == requests
    assert sum(waits) <= ServiceSettings.patience


def test_a_reply_that_unpacks_past_the_limit_is_refused(openalex, monkeypatch):
    monkeypatch.setattr(http, "MAX_REPLY_BYTES", 2**20)
    packed = gzip.compress(b" " * 2**21)
    openalex.fail(Response(200, packed, {"Content-Encoding": "gzip"}))
    openalex.fail(Response(200, gzip.compress(packed), {"Content-Encoding": "gzip, gzip"}))
    for message in ("over 1 MB", "encoding that was not asked for"):
        with pytest.raises(ServiceError, match=message):
            ask()


def test_the_key_travels_in_a_header_and_nowhere_else(openalex, caplog):
    caplog.set_level(logging.DEBUG)
    openalex.key = KEY
    ask(openalex_key=KEY)
    assert openalex.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    openalex.fail(as_json({"message": f"\x1b[2J{KEY} is suspended"}, 403))
    with pytest.raises(ServiceError, match=r"\[2J\[key\] is suspended") as caught:
        ask(openalex_key=KEY)
    shown = [openalex.requests[0].target, caplog.text, repr(settings(openalex_key=KEY))]
    shown += traceback.format_exception(caught.value)
    assert KEY not in "".join(shown) and "\x1b" not in str(caught.value)


def test_a_wrong_key_is_not_retried(openalex):
    with pytest.raises(ServiceError, match="does not accept the key in OPENALEX_API_KEY"):
        ask(openalex_key=KEY)
    assert len(openalex.requests) == 1


def test_a_key_that_is_not_set_is_not_blamed(openalex):
    openalex.fail(as_json({"error": "Sign-in needed", "message": "Lists are closed today."}, 401))
    with pytest.raises(ServiceError, match="Sign-in needed: Lists are closed today") as caught:
        ask()
    assert "not accept" not in str(caught.value) and "a free key" in str(caught.value)


def test_a_refusal_in_plain_words_is_quoted_whatever_its_label(openalex):
    openalex.fail(Response(403, b"Blocked address", {"Content-Type": "text/html"}))
    with pytest.raises(ServiceError, match="403 Forbidden: Blocked address"):
        ask()


def test_a_redirect_to_another_server_is_not_followed(openalex):
    with OpenAlexServer() as other:
        openalex.fail(Response(302, headers={"Location": f"{other.url}/works"}))
        with pytest.raises(ServiceError, match=f"redirects to {other.url}"):
            ask(openalex_key=KEY)
        assert not other.requests


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OPENALEX_API_KEY", f"{KEY}\nmore"),
        ("ZOTERO_API_KEY", f"“{KEY}”"),
        ("GRAPHREC_FETCH_PATIENCE", "long"),
        ("GRAPHREC_ARXIV_PAUSE", "-1"),
    ],
)
def test_bad_settings_are_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(UsageError, match=name) as caught:
        ServiceSettings.from_env()
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("url", ["unset", "http://", "ftp://127.0.0.1", "http://127.0.0.1:port"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(UsageError, match="address set for OpenAlex"):
        OpenAlex(settings(openalex_url=url), 1)
