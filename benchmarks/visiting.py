"""Using a loaded home for a while, without leaving anything in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from benchmarks import harness
from graphrec import Library
from graphrec.model.settings import Settings
from graphrec.scoring.corpus import wrote

_LENT = ("catalogue", "graph", "index", "embeddings", "weights.json", "id")


@contextmanager
def borrowed(settings: Settings) -> Iterator[Library]:
    """A scratch home with the papers and weights of another, but no readers or jobs."""
    with harness.scratch() as folder:
        for path in settings.home.iterdir():
            if path.name in _LENT:
                (folder / path.name).symlink_to(path.absolute())
        with Library(settings=replace(settings, home=folder)) as library:
            yield library


def store_env(settings: Settings) -> dict[str, str]:
    """The variables that make a command use the same store and index."""
    env = {"GRAPHREC_EMBEDDINGS": settings.embeddings}
    if neo4j := settings.neo4j:
        env |= {f"NEO4J_{name.upper()}": value for name, value in vars(neo4j).items()}
    return {name: value for name, value in env.items() if value}


def prolific_authors(library: Library, count: int) -> list[str]:
    """The ids of those with the most papers, who are the costliest to serve."""
    index = library._home.index()
    order = np.argsort(-np.diff(wrote(index.corpus).indptr), kind="stable")
    return [index.authors[row] for row in order[:count].tolist()]
