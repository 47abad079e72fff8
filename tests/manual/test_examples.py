"""Each page's examples run as they stand, in order, in a new copy of an invented home."""

import re
import shutil
import tomllib
import webbrowser
from contextlib import ExitStack, closing
from operator import attrgetter
from pathlib import Path

import click
import pytest

from graphrec import Library
from tests.jobs.servers import MailServer
from tests.jobs.support import write_jobs
from tests.manual import world
from tests.manual.pages import PAGES, ROOT, anchors, blocks, links
from tests.manual.shell import Shell, lines, parse_inside
from tests.servers import ArxivServer, EuropePmcServer, OpenAlexServer, ZoteroServer
from tests.support import NO_ONNX

MODEL = "Xenova/all-MiniLM-L6-v2"
# A page starts with papers and the reader ada, unless it tells users how to get those.
WITHOUT_PAPERS = {"README", "first-list", "loading", "embeddings", "python"}
WITHOUT_READER = {"readers"}
WITH_A_JOB = {"scheduling"}
WITH_MAIL = {"department"}
ON_NEO4J = {"browser"}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    world.write_files(folder)
    return folder


@pytest.fixture(scope="module")
def loaded_home(files, tmp_path_factory):
    home = tmp_path_factory.mktemp("loaded")
    with Library(home) as library:
        library.load([files / "corpus.jsonl.gz", files / "old-library.bib"], train=False)
    return home


@pytest.fixture
def services(monkeypatch):
    """OpenAlex, arXiv, Europe PMC and Zotero on loopback. Gives Zotero."""
    zotero = ZoteroServer()
    zotero.publish(world.LIBRARY, zotero.collection("Chapter 2", zotero.collection("Thesis")))
    with ExitStack() as running:
        recent = ArxivServer([world.PREPRINT]), EuropePmcServer([world.PREPRINT])
        for server in (OpenAlexServer(world.PAPERS), *recent, zotero):
            for name, value in running.enter_context(server).env.items():
                monkeypatch.setenv(name, value)
        yield zotero


@pytest.fixture
def shell(request, cli, monkeypatch, services, files, tmp_path):
    def zotero_key():
        services.key = "a-key"
        return services.key

    def model():
        pytest.importorskip("onnxruntime", reason=NO_ONNX)
        from huggingface_hub import hf_hub_download

        try:
            hf_hub_download(MODEL, "onnx/model.onnx")
            return str(Path(hf_hub_download(MODEL, "tokenizer.json")).parent)
        except OSError as error:
            pytest.skip(f"{MODEL} cannot be downloaded: {error}")

    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))
    monkeypatch.setattr(webbrowser, "open", lambda _: True)
    stand_ins = {
        "NEO4J_URI": lambda: request.getfixturevalue("neo4j").uri,
        "NEO4J_PASSWORD": lambda: request.getfixturevalue("neo4j").password,
        "ZOTERO_API_KEY": zotero_key,
        "GRAPHREC_EMBEDDINGS": model,
        "GRAPHREC_CLUSTER": lambda: "",  # so few lists would not go to a cluster
    }
    return Shell(cli, monkeypatch, stand_ins)


@pytest.fixture
def mailing_job(home, tmp_path):
    """An open job whose mail goes to a server on loopback."""
    with MailServer(tmp_path, "tls") as smtp:
        jobs, url = {"weekly": {"open": True}}, "https://papers.example.org"
        yield write_jobs(home / "jobs.toml", app_url=url, smtp=smtp.settings, jobs=jobs)


def prepare(name, shell, loaded_home, home):
    if name in WITHOUT_PAPERS:
        return
    shutil.copytree(loaded_home, home)
    if name not in WITHOUT_READER:
        shell.run('graphrec reader add ada --author "Ada Example"')
        shell.run("graphrec mark --from marks.csv")
    if name in WITH_A_JOB:
        shell.run("graphrec job init")
    if name in ON_NEO4J:
        shell.run("export NEO4J_URI= NEO4J_PASSWORD=")
        shell.run("graphrec sync")


def run_python(block, page):
    names = {}
    try:
        exec(compile("\n" * (block.line - 1) + block.text, page, "exec"), names)
    finally:  # what a notebook leaves open
        with ExitStack() as opened:
            for value in names.values():
                if hasattr(value, "close") and not isinstance(value, type):
                    opened.enter_context(closing(value))


def run_file(block, shell):
    """An example of a file is given to the command that reads it."""
    Path("example").write_text(block.text, "utf-8")
    if block.language == "toml":
        shell.monkeypatch.setenv("SMTP_PASSWORD", "a-password")
        shell.run("graphrec job check --file example")
    else:
        shell.run("graphrec load example --strict")


def example_pages():
    for page in filter(blocks, PAGES):
        needs_neo4j = page.stem in ON_NEO4J or any("NEO4J_URI=" in b.text for b in blocks(page))
        marks = [pytest.mark.xdist_group("neo4j")] if needs_neo4j else []
        yield pytest.param(page, id=page.stem, marks=marks)


@pytest.mark.parametrize("page", list(example_pages()))
def test_the_examples_succeed(page, shell, loaded_home, home, request):
    prepare(page.stem, shell, loaded_home, home)
    if page.stem in WITH_MAIL:
        request.getfixturevalue("mailing_job")
    for block in blocks(page):
        if block.language == "python":
            run_python(block, page)
        elif block.language in ("toml", "json", "csv"):
            run_file(block, shell)
        else:
            run = shell.run if block.language == "sh" else parse_inside
            for offset, line in lines(block.text):
                print(f"{page.name}, line {block.line + offset}: {line}")  # shown on failure
                run(line)


@each_page
def test_links_lead_somewhere(page):
    for link in links(page):
        if not link.startswith("http"):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_library_has_the_members_in_the_table(library):
    table = re.findall(r"^\|.*", (ROOT / "docs/python.md").read_text("utf-8"), re.MULTILINE)
    assert all(attrgetter(*re.findall("`(.+?)`", "".join(table)))(library))


def test_the_layers_are_those_that_lint_checks():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    _main, *checked = contracts["contracts"][0]["layers"]
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    rows = re.findall(r"^\| (`.+?`) \|", page.split("## Layers")[1].split("##")[0], re.MULTILINE)
    assert [row.replace("`", "").replace(",", " |") for row in rows] == checked


def test_the_readme_leads_to_every_page():
    assert {ROOT / link for link in links(PAGES[0])} >= set(PAGES[1:])


@pytest.mark.parametrize(
    "line",
    [
        "graphrec serve --port many",
        "graphrec job daemon --forever",
        "docker compose exec web graphrec access boss",
        "0 9 * * * set -a; out=$(/opt/graphrec/bin/graphrec status --quiet) || echo $out",
    ],
)
def test_a_wrong_line_fails_though_it_is_not_run(shell, line):
    with pytest.raises(click.UsageError):
        shell.run(line)
