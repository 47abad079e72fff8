"""Writing readers' marks, and lists, beside the graph."""

from collections.abc import Callable, Iterable
from typing import Any

from graphrec.results import Entry, Mark


class Publication:
    """One transaction's changes. Papers that the graph lacks are left out."""

    def __init__(self, run: Callable[..., list[dict[str, Any]]]) -> None:
        self._run = run  # takes a query's name and its parameters

    def readers(self) -> set[str]:
        return {row["name"] for row in self._run("write/published_readers")}

    def remove_reader(self, name: str) -> None:
        self._run("write/unpublish_reader", name=name)

    def set_marks(self, reader: str, marks: Iterable[Mark]) -> None:
        rows = [{"paper": mark.paper, "mark": mark.mark} for mark in marks]
        self._run("write/publish_marks", name=reader, marks=rows)

    def set_list(self, kind: str, subject: str, entries: Iterable[Entry], run_: str) -> None:
        """`kind` is "author" or "reader"."""
        rows = [
            {
                "paper": entry.paper.id,
                "properties": {
                    "rank": entry.rank,
                    "score": entry.score,
                    "reason": entry.reason,
                    "discovery": entry.discovery,
                    "strength": entry.strength,
                    "run": run_,
                },
            }
            for entry in entries
        ]
        who = {"author": None, "reader": None, kind: subject}
        self._run("write/publish_list", entries=rows, **who)
