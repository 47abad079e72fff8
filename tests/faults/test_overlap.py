"""Loads and readers at the same time."""

from concurrent.futures import ThreadPoolExecutor

from tests.faults import victims
from tests.faults.conftest import open_home, snapshot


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
        writer.home.progress = progress
        writer.load(scene.file, train=False)
        assert len(stages) > 3
        expected = scene.before[1].entries[0]
        assert {(e.paper.id, e.score) for pair in stages.values() for e in pair} == {
            (expected.paper.id, expected.score)
        }
        assert snapshot(old) == scene.after
    assert len(list(home.glob("graph/*.lbug"))) == len(list(home.glob("index/*"))) == 1
