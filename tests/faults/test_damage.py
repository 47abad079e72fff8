"""Whatever is derived from the catalogue is rebuilt when it is damaged."""

import json

import pytest

from tests.faults.conftest import open_home, snapshot


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def overwrite(path):
    content = path.read_bytes()
    half = len(content) // 2
    path.write_bytes(content[:half] + b"\xff" * (len(content) - half))


def delete(path):
    path.unlink()


@pytest.mark.parametrize("damage", [truncate, overwrite, delete])
@pytest.mark.parametrize(
    "pattern",
    ["graph/*.lbug", "graph/current.json", "index/*/*.terms.data.npy", "index/*/contents.json"],
)
def test_a_damaged_file_is_rebuilt(scene, home, pattern, damage):
    (path,) = scene.copy(home).glob(pattern)
    damage(path)
    with open_home(home) as library:
        assert snapshot(library) == scene.before
        assert [mark.paper for mark in library.marks("ada")] == ["syn50"]


def test_a_graph_from_another_ladybug_is_rebuilt(scene, home):
    pointer = scene.copy(home) / "graph/current.json"
    old = json.loads(pointer.read_text())
    pointer.write_text(json.dumps(old | {"made_by": ["0.1", old["made_by"][1]]}))
    with open_home(home) as library:
        assert snapshot(library) == scene.before
    assert not (home / "graph" / old["file"]).exists()


def test_a_home_may_have_quotes_and_wildcards_in_its_path(scene, tmp_path):
    with open_home(scene.copy(tmp_path / "Zoë's [old] h*me\\")) as library:
        library.load(scene.file, train=False)
        assert snapshot(library) == scene.after
