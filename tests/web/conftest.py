"""The real server, on a free loopback port, in a thread of the test."""

import re
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from threading import Thread

import httpx
import pytest
from playwright.sync_api import expect

from graphrec.web.server import listen, server_for
from graphrec.web.site import Site

AUTHOR = "invented-0"
expect.set_options(timeout=20_000)
_owner_tokens = {}  # by the address of each app that `serve` has started


@pytest.fixture
def serve():
    """Start an app and give its address. It listens on loopback, whatever `site` believes."""
    with ExitStack() as stack:

        def start(library, site=None):
            listener = stack.enter_context(listen("127.0.0.1", 0))
            server = server_for(library, site or Site())
            thread = Thread(target=server.run, args=([listener],))
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            _owner_tokens[address] = library.access.owner_token()
            thread.start()
            httpx.get(f"{address}/healthz", verify=False, trust_env=False, timeout=60)
            return address

        yield start


@pytest.fixture
def connect():
    """A client that behaves as one of the app's own pages would: the owner's, or a token's.

    With the token "", it is not signed in.
    """
    with ExitStack() as stack:

        def client(address, token=None):
            token = _owner_tokens[address] if token is None else token
            headers = {"Origin": address} | ({"Authorization": f"Bearer {token}"} if token else {})
            options = {"follow_redirects": True, "verify": False, "trust_env": False, "timeout": 60}
            return stack.enter_context(httpx.Client(base_url=address, headers=headers, **options))

        yield client


@pytest.fixture
def visit(chromium, serve):
    """Open an address in a new profile. Script errors and requests to elsewhere fail the test."""
    contexts, faults = [], []

    def open_(address, path="/", **options):
        def refuse(route):
            faults.append(route.request.url)
            route.abort()

        context = chromium.new_context(base_url=address, **options)
        contexts.append(context)
        context.route(lambda url: not url.startswith(f"{address}/"), refuse)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        page.goto(path)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def web(generated, serve, connect):
    """The owner's client, on the generated papers."""
    return connect(serve(generated))


@pytest.fixture
def people(generated, serve, connect):
    """Clients of two signed-in people, ada and bob."""
    address = serve(generated)
    return [connect(address, generated.access.issue(name)[1]) for name in ("ada", "bob")]


@pytest.fixture
def digest(generated, home):
    """Run a job, which makes a digest for every reader."""

    def run():
        settings = 'schedule = "0 7 * * mon"\nonly_new = false\ntrain = false\natom = "feeds"\n'
        (home / "jobs.toml").write_text(f"[jobs.weekly]\n{settings}")
        assert generated.jobs.run("weekly").outcome == "ok"

    return run


@contextmanager
def serving(*options):
    """Run `graphrec serve`; gives the address and the token of the link that it prints."""
    command = [sys.executable, "-m", "graphrec", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = "".join(server.stderr.readline() for _ in range(3))
            yield re.search(r"(https?://[\w.]+:\d+)/sign-in/(\S+)", said).groups()
        finally:
            server.send_signal(signal.SIGINT)
        assert server.stderr.read() == ""
    assert server.returncode == 0


def marks_of(library, reader):
    return {mark.paper: mark.mark for mark in library.marks(reader)}


@pytest.fixture
def listing(generated, serve, visit):
    generated.readers.add("me", authors=AUTHOR)
    return visit(serve(generated), owners_link(generated))


def owners_link(library):
    return f"/sign-in/{library.access.owner_token()}"


def listed(page, cards="#entries .paper"):
    return page.locator(cards).evaluate_all("cards => cards.map(c => c.dataset.paper)")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)
