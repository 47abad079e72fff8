"""A small field with two topics, one paper between them, and works that are only cited."""

import shutil

import pytest

from graphrec import Library
from graphrec.model.settings import Settings
from tests.support import paper, write_jsonl

CLASSIC = {"author": "Doe, J.", "year": 1961, "title": "Life between the tides"}
UNTITLED = {"author": "Roe K", "year": 1970, "venue": "J SHORE", "volume": "3", "page": "14"}
KELP, DUNES = ([f"{topic}{n}" for n in range(12)] for topic in ("kelp", "dune"))
BOTH = [*KELP[:2], *DUNES[:2]]


def _topic(ids, title, author, **fields):
    return [
        paper(
            id_,
            f"{title} at {id_}",
            [author if n in (3, 4, 5) else f"Eve {id_.title()}"],
            ids[:n],
            year=2000 + n,
            **fields,
        )
        for n, id_ in enumerate(ids)
    ]


PAPERS = [
    *_topic(KELP, "Kelp forests", "Ada Kelp", cited=[CLASSIC, UNTITLED]),
    *_topic(DUNES, "Sand dunes", "Bo Dune"),
    paper("both", "Kelp forests and sand dunes", ["Cy Both"], [*KELP[6:8], *DUNES[6:8]], year=2008),
    paper("survey", "Kelp forests: a review", ["Di Wide"], KELP[2:7], year=2007),
]


@pytest.fixture(scope="session")
def shore_file(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("shore") / "shore.jsonl", PAPERS)


@pytest.fixture(scope="session")
def shore_home(shore_file):
    with Library(settings=Settings(shore_file.parent / "home")) as library:
        library.load([shore_file], train=False)
    return shore_file.parent / "home"


@pytest.fixture
def shore(shore_home, home):
    shutil.copytree(shore_home, home)
    with Library() as library:
        yield library
