"""A real SMTP server, with TLS and sign-in, and a webhook that answers as Slack's do."""

import json
import logging
import socket
import ssl
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

USERNAME, PASSWORD = "papers", "correct-horse-battery"
logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd warns at each sign-in


class MailServer:
    """`on_recipient(address)` and `on_data()` may return a reply in place of success."""

    def __init__(self, folder, security="starttls", certified="127.0.0.1"):
        self.security, self.raw, self.connections = security, [], set()
        self.on_recipient = self.on_data = lambda *_: None
        authority = trustme.CA()
        self.ca_file = folder / "ca.pem"
        authority.cert_pem.write_to_path(self.ca_file)
        self._tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(certified).configure_cert(self._tls)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._controller = None

    @property
    def settings(self):
        """The [smtp] table. The password goes in SMTP_PASSWORD."""
        table = {"host": "127.0.0.1", "port": self.port, "security": self.security}
        table |= {"sender": "Library <papers@example.org>", "ca_file": str(self.ca_file)}
        login = {"username": USERNAME, "password_env": "SMTP_PASSWORD"}
        return table | (login if self.security == "starttls" else {})

    def mails(self, to=None):
        return [
            message_from_bytes(content, policy=policy.default)
            for recipients, content in self.raw
            if to is None or recipients == [to]
        ]

    def start(self):
        options = {
            "starttls": {
                "tls_context": self._tls,
                "require_starttls": True,
                "auth_required": True,
                "authenticator": self._authenticate,
            },
            "tls": {"ssl_context": self._tls},
            "none": {},
        }[self.security]
        self._controller = Controller(self, "127.0.0.1", self.port, ready_timeout=60, **options)
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
        self._controller = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def _authenticate(self, server, session, envelope, mechanism, data):
        known = (data.login.decode(), data.password.decode()) == (USERNAME, PASSWORD)
        return AuthResult(success=known, handled=False, auth_data=None)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if refusal := self.on_recipient(address):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.raw.append((envelope.rcpt_tos, envelope.content))
        self.connections.add(session.peer)
        return self.on_data() or "250 OK"


class SlackServer(ThreadingHTTPServer):
    """`faults` holds (status, body, headers) to give before the next success."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _SlackHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/services/T0/B0/hiddenPart"
        self.messages, self.faults = [], []
        self._thread = threading.Thread(target=self.serve_forever, args=(0.01,))

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        self._thread.join()


class _SlackHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        payload = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.faults:
            status, body, headers = self.server.faults.pop(0)
        elif self.headers["Content-Type"] != "application/json" or not payload.get("text"):
            status, body, headers = 400, "invalid_payload", {}
        else:
            self.server.messages.append(payload["text"][:40_000])
            status, body, headers = 200, "ok", {}
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
