import shutil

import pytest

from graphrec import Library
from graphrec.model.settings import Settings
from tests.core.conftest import SMALL
from tests.support import write_jsonl


@pytest.fixture(scope="session")
def reefs_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reefs")
    with Library(settings=Settings(folder / "home")) as library:
        library.load(write_jsonl(folder / "small.jsonl", SMALL), train=False)
    return folder / "home"


@pytest.fixture
def reefs(reefs_home, home):
    """A library of the seven papers of `tests.core.conftest`, on the test's home."""
    shutil.copytree(reefs_home, home)
    with Library() as library:
        yield library
