"""Comparing the methods on a home's own data."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graphrec.evaluation.evaluator import Evaluator

__all__ = ["Evaluator"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `graphrec evaluate --help` does not wait for NumPy.
    if name == "Evaluator":
        return import_module("graphrec.evaluation.evaluator").Evaluator
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
