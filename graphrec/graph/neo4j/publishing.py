"""Writing readers' marks, and lists, beside the graph."""

from collections.abc import Iterable

from graphrec.graph.neo4j.connection import Transaction, run
from graphrec.results import Entry, Mark


class Publication:
    """One transaction's changes. Papers that the graph lacks are left out."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction

    def readers(self) -> set[str]:
        return {row["name"] for row in run(self._transaction, "write/published_readers")}

    def remove_reader(self, name: str) -> None:
        run(self._transaction, "write/unpublish_reader", name=name)

    def set_marks(self, reader: str, marks: Iterable[Mark]) -> None:
        rows = [{"paper": mark.paper, "mark": mark.mark} for mark in marks]
        run(self._transaction, "write/publish_marks", name=reader, marks=rows)

    def set_list(self, kind: str, subject: str, entries: Iterable[Entry], run_: str) -> None:
        rows = [
            {
                "paper": entry.paper.id,
                "properties": {
                    "rank": entry.rank,
                    "score": entry.score,
                    "reason": entry.reason,
                    "discovery": entry.discovery,
                    "run": run_,
                },
            }
            for entry in entries
        ]
        who = {"author": None, "reader": None, kind: subject}
        run(self._transaction, "write/publish_list", entries=rows, **who)
