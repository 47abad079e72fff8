"""Fixtures for every area. No test sees the real home, environment or network settings."""

import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import graphrec
from graphrec import synthetic
from graphrec.model.settings import Settings
from tests.support import write_jsonl

pytest_plugins = ["tests.neo4j_fixtures"]

settings.register_profile(
    "quick",
    max_examples=40,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")

SHARED = Path(os.environ.get("GRAPHREC_TEST_DATA") or Path(__file__).parents[2] / "shared")
NO_SHARED = "GRAPHREC_TEST_DATA names no folder of third-party corpora and exports"
SETTING_PREFIXES = ("NEO4J_", "GRAPHREC_", "OPENALEX_", "ZOTERO_")


def pytest_configure(config):
    for name in list(os.environ):
        if name.startswith(SETTING_PREFIXES) and "_TEST_" not in name:
            del os.environ[name]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep the tests that share a Neo4j server in one worker."""
    for item in items:
        parameters = getattr(item, "callspec", None)
        on_neo4j = parameters and parameters.params.get("store") == "neo4j"
        if on_neo4j or "neo4j_server" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("neo4j"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """In CI a skip is a failure, unless only third-party data is missing."""
    report = yield
    if report.skipped and os.environ.get("CI") and NO_SHARED not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def shared():
    if not SHARED.exists():
        pytest.skip(NO_SHARED)
    return SHARED.absolute()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The home that the CLI and `Library()` use in this test."""
    monkeypatch.setenv("GRAPHREC_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(params=["embedded", "neo4j"])
def store(request, monkeypatch):
    """Run the test on each store: the CLI and `library` follow it."""
    if request.param == "neo4j":
        server = request.getfixturevalue("neo4j")
        monkeypatch.setenv("NEO4J_URI", server.uri)
        monkeypatch.setenv("NEO4J_USERNAME", server.username)
        monkeypatch.setenv("NEO4J_PASSWORD", server.password)
    return request.param


@pytest.fixture
def library(request, home):
    """An empty library on the test's home; embedded, unless the test also takes `store`."""
    if "store" in request.fixturenames:
        request.getfixturevalue("store")
    with graphrec.Library() as opened:
        yield opened


@pytest.fixture(scope="session")
def home_with(tmp_path_factory):
    """Give a home that holds these papers, loaded once. Copy it before changing it."""
    homes = {}

    def find(papers):
        if (key := json.dumps(papers)) not in homes:
            folder = tmp_path_factory.mktemp("loaded")
            with graphrec.Library(settings=Settings(folder / "home")) as opened:
                opened.load(write_jsonl(folder / "papers.jsonl", papers), train=False)
            homes[key] = folder / "home"
        return homes[key]

    return find


@pytest.fixture
def library_of(request, home_with, home):
    """Open a library of these papers on the test's home, without the cost of a load."""
    store = request.getfixturevalue("store") if "store" in request.fixturenames else "embedded"

    def open_(papers):
        shutil.copytree(home_with(papers), home)
        library = request.getfixturevalue("library")
        if store == "neo4j":
            library.sync()
        return library

    return open_


@pytest.fixture(scope="session")
def generated_home(tmp_path_factory):
    """A home with 600 generated papers. Copy it, as `generated` does, before changing it."""
    folder = tmp_path_factory.mktemp("generated")
    with graphrec.Library(settings=Settings(folder / "home")) as opened:
        opened.load([synthetic.write(folder / "papers.jsonl", 600)], train=False)
    return folder / "home"


@pytest.fixture
def generated(generated_home, home):
    """A library on the test's home, holding papers syn0…syn599 by authors invented-0…"""
    shutil.copytree(generated_home, home)
    with graphrec.Library() as opened:
        yield opened


@pytest.fixture
def cli():
    """Run the command in this process and check its exit status."""
    from graphrec.cli import main

    def run(*arguments, status=0, input=None):
        arguments = [str(argument) for argument in arguments]
        result = CliRunner().invoke(main, arguments, input, {"COLUMNS": "200"}, False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture(scope="module")
def chromium():
    """A Playwright browser. Its event loop rules out `asyncio.run` in the same module."""
    from playwright.sync_api import sync_playwright

    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), 0
    )
    if not path:
        pytest.skip("the browser tests need Chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()
