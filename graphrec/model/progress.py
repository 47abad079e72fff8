"""How long-running work tells an interface where it is."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, stage: str, done: int = 0, total: int | None = None) -> None:
        """`done` of `total` units of `stage` are finished. A new stage ends the one before."""


def silent(stage: str, done: int = 0, total: int | None = None) -> None:
    """Report nothing."""
