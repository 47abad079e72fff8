"""A loopback HTTP server that logs its requests and fails on demand."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Request:
    target: str  # as sent
    path: str
    query: dict[str, str]
    headers: Message


@dataclass
class Response:
    status: int = 200
    body: bytes = b""
    headers: dict[str, object] = field(default_factory=dict)
    cut: bool = False  # hang up half-way through the body


def as_json(data, status=200, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Response(
        status, json.dumps(data).encode(), {"Content-Type": "application/json"} | headers
    )


def as_text(text, status, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Response(status, text.encode(), {"Content-Type": "text/plain"} | headers)


def too_many(seconds=0):
    return as_text("Rate exceeded.", 429, Retry_After=seconds)


def unavailable(seconds=0):
    return as_text("Service unavailable", 503, Retry_After=seconds)


def hang_up():
    return Response(body=b'{"meta": {"count": 1}, "results": []}', cut=True)


@dataclass
class Fault:
    response: Response
    times: float
    after: int
    when: Callable[[Request], bool]


class Server:
    """Use as a context manager. `env` holds the variables that point graphrec at it."""

    def __init__(self):
        self.requests = []
        self.faults = []
        self._lock = threading.Lock()

    def answer(self, request):
        raise NotImplementedError

    def fail(self, response, times=1, after=0, when=lambda request: True):
        """Let `after` matching requests pass, then give `response` to the next `times`.

        `times=math.inf` lasts until `faults.clear()`.
        """
        self.faults.append(Fault(response, times, after, when))

    def respond(self, request):
        with self._lock:
            self.requests.append(request)
            for fault in self.faults:
                if fault.times and fault.when(request):
                    if not fault.after:
                        fault.times -= 1
                        return fault.response
                    fault.after -= 1
            return self.answer(request)

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        self._thread = threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
        self._thread.join()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # the client may refuse a reply, or be killed
            super().handle()

    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        response = self.server.owner.respond(
            Request(self.path, unquote(url.path), query, self.headers)
        )
        self.send_response(response.status)
        for name, value in (response.headers | {"Content-Length": len(response.body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(
            response.body[: len(response.body) // 2] if response.cut else response.body
        )
        self.close_connection = response.cut

    def log_message(self, *_):
        pass
