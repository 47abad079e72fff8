"""Loads and readers at the same time."""

import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.faults import victims
from tests.faults.conftest import open_home, snapshot
from tests.web.conftest import connect, serve  # noqa: F401  (fixtures)


def test_two_loads_at_once(scene, home):
    files = [scene.file, scene.file.with_name("first.jsonl")]
    with ThreadPoolExecutor() as pool:
        outcomes = list(pool.map(lambda file: victims.run(victims.load, home, file), files))
    assert all(isinstance(outcome, int) for outcome in outcomes)
    with open_home(home) as library:
        assert snapshot(library) == scene.after


def test_a_reader_is_not_blocked_by_a_load(scene, home):
    """At each stage of a load, a new reader and an old one get the list from before it."""
    scene.copy(home)
    stages = {}

    def look():
        with open_home(home) as new:
            return [each.recommend(like="syn7", method="basic").entries[0] for each in (old, new)]

    def progress(stage, *_):
        if stage not in stages:
            stages[stage] = pool.submit(look).result(timeout=60)

    with open_home(home) as old, open_home(home) as writer, ThreadPoolExecutor(1) as pool:
        writer._home.progress = progress
        writer.load(scene.file, train=False)
        assert len(stages) > 3
        expected = scene.before[1].entries[0]
        assert {(e.paper.id, e.score) for pair in stages.values() for e in pair} == {
            (expected.paper.id, expected.score)
        }
        assert snapshot(old) == scene.after
    assert len(list(home.glob("graph/*.lbug"))) == len(list(home.glob("index/*"))) == 1


def test_a_load_a_job_and_the_web_app_at_once(store, library, scene, home, serve, connect):  # noqa: F811
    library.load(scene.file.with_name("first.jsonl"), train=False)
    library.readers.add("ada")
    library.mark("ada", "syn50")
    (home / "jobs.toml").write_text('[jobs.daily]\nonly_new = false\natom = "feeds"\n')
    web, marked = connect(serve(library)), {"syn50"}
    commands = ["load", scene.file], ["job", "run"]
    others = [subprocess.Popen([sys.executable, "-m", "graphrec", *call]) for call in commands]
    for number in itertools.count():
        paper, reader = f"syn{number % 20}", {"reader": "ada"}
        web.post("/api/marks", params=reader, json={"papers": [paper]}).raise_for_status()
        marked.add(paper)
        assert len(web.get("/api/list", params=reader).json()["entries"]) >= 10
        if None not in [process.poll() for process in others]:
            break
    assert [process.returncode for process in others] == [0, 0]
    assert {mark.paper for mark in library.marks("ada")} == marked
    assert len(library.jobs.digests("ada")[0].entries) == 10
    assert snapshot(library)[0] == scene.after[0]
    assert web.get("/api/search", params={"q": "syn99"}).json()["papers"][0]["id"] == "syn99"
