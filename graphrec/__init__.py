"""A self-hosted recommender of scholarly papers. Start with `Library`."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from graphrec.errors import GraphrecError

if TYPE_CHECKING:
    from graphrec.library import Library
    from graphrec.lists.who import Who

__all__ = ["GraphrecError", "Library", "Who"]

# Installed, loaders/ and cypher/ lie inside this package. In a clone they lie beside it.
if not Path(__file__).with_name("loaders").exists():
    __path__.append(str(Path(__file__).parents[1]))


def __getattr__(name: str) -> object:
    # Imported on first use, so that `graphrec --help` does not wait for NumPy.
    if module := {"Library": "library", "Who": "lists.who"}.get(name):
        return getattr(import_module(f"graphrec.{module}"), name)
    raise AttributeError(f"module 'graphrec' has no attribute {name!r}")
