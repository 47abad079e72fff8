import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from graphrec import Library, synthetic
from graphrec.model.settings import Settings


def open_home(home):
    return Library(settings=Settings(home))


def snapshot(library):
    """The graph's content, and a list made from its index."""
    queries = [
        "MATCH (p:Paper) RETURN p.id AS a, p.title AS b",
        "MATCH (p:Paper)-[:CITES]->(r:Paper) RETURN p.id AS a, r.id AS b",
        "MATCH (w:Author)-[:WROTE]->(p:Paper) RETURN w.id AS a, p.id AS b",
        "MATCH (w:Author)-[:COAUTHORED]->(v:Author) RETURN w.id AS a, v.id AS b",
    ]
    graph = [{(row["a"], row["b"]) for row in library.query(query)} for query in queries]
    return graph, library.recommend(like="syn7", method="basic")


@dataclass
class Scene:
    """A home of 60 papers with one mark, a file of more, and both undisturbed states."""

    home: Path
    file: Path
    before: tuple
    after: tuple

    def copy(self, target):
        return shutil.copytree(self.home, target)


def staged(folder, added):
    lines = synthetic.write(folder / "all.jsonl", 100).read_text().splitlines(keepends=True)
    (folder / "first.jsonl").write_text("".join(lines[:60]))
    (folder / "second.jsonl").write_text("".join(lines[60 : 60 + added]))
    with open_home(folder / "home") as library:
        library.load(folder / "first.jsonl", train=False)
        library.readers.add("ada")
        library.mark("ada", "syn50")
        before = snapshot(library)
    stages = []
    finished = Settings(shutil.copytree(folder / "home", folder / "finished"))
    with Library(settings=finished, progress=lambda stage, *_: stages.append(stage)) as library:
        library.load(folder / "second.jsonl", train=False)
        after = snapshot(library)
    assert before != after
    assert ("Checking the graph" in stages) == (added == 1)
    return Scene(folder / "home", folder / "second.jsonl", before, after)


@pytest.fixture(scope="session")
def scene(tmp_path_factory):
    """The load writes the graph anew."""
    return staged(tmp_path_factory.mktemp("scene"), 40)


@pytest.fixture(scope="session")
def small_scene(tmp_path_factory):
    """The load amends the graph."""
    return staged(tmp_path_factory.mktemp("small-scene"), 1)


@pytest.fixture(params=["scene", "small_scene"])
def either_scene(request):
    return request.getfixturevalue(request.param)
