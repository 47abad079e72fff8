"""A reader's progress through a fixed set of papers: their yield, and whether they may stop."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from graphrec.errors import UsageError
from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lists.lists import Lists
from graphrec.lookup.papers import describe
from graphrec.model.readers import LIKED
from graphrec.model.text import plural
from graphrec.readers import marks
from graphrec.results import Mark, Paper, Screening, Stretch
from graphrec.scoring.corpus import Mask, Rows
from graphrec.state import readers

MAX_UPCOMING = 1_000
NEARLY_ALL = 0.99  # the most recall that is claimed while any paper is unread
STRETCHES = 20  # at most
SHORTEST_STRETCH = 10
AT_ONCE = (
    100  # more marks in one second were imported, perhaps in another order than they were made
)


class Screenings:
    def __init__(self, home: Home, lists: Lists) -> None:
        self._home, self._lists = home, lists

    def screening(
        self,
        reader: str,
        source: str | None = None,
        *,
        recall: float = 0.95,
        confidence: float = 0.95,
        upcoming: int = 0,
    ) -> Screening:
        """The reader's yield on all loaded papers or one source's, and whether they may stop.

        That is when `recall` of the relevant papers have been found, with this `confidence`.
        `upcoming` asks for so many unread papers of the set, the likeliest first.
        """
        from graphrec.scoring import stopping

        for what, share in (("recall", recall), ("confidence", confidence)):
            if not 0.5 <= share < 1:
                raise UsageError(f"{what} must be from 0.5 to below 1, such as 0.95; got {share}")
        if not 0 <= upcoming <= MAX_UPCOMING:
            raise UsageError(f"up to {MAX_UPCOMING:,} next papers can be listed; got {upcoming}")
        index = self._home.index()
        with self._home.state.reading() as db:
            row = readers.get(db, reader)
            name, marked = row["name"], marks.in_order_of_reading(db, index, row["id"])
        inside = self._papers_of(index, source)
        rows = index.papers.ids.find_all([mark.paper for mark in marked])
        pairs = zip(marked, rows.tolist(), strict=True)
        judged = [mark for mark, row in pairs if row >= 0 and inside[row] and mark.mark != "known"]
        inside[rows[rows >= 0]] = False
        relevant = np.array([mark.mark in LIKED for mark in judged], bool)
        unread, found = int(inside.sum()), int(relevant.sum())
        p_value = stopping.p_value(relevant, unread, recall)
        missed = stopping.most_missed(relevant, unread, 1 - confidence)
        surest = max(recall, NEARLY_ALL) if unread else 1
        return Screening(
            reader=name,
            source=source,
            papers=len(judged) + unread,
            read=len(judged),
            relevant=found,
            stretches=_stretches(relevant),
            recall=recall,
            confidence=confidence,
            p_value=p_value,
            may_stop=bool(judged) and p_value < 1 - confidence,
            least_recall=min(found / max(found + missed, 1), surest),
            still_to_read=stopping.still_to_read(relevant, unread, recall, 1 - confidence),
            upcoming=self._upcoming(index, name, np.flatnonzero(inside), source, upcoming),
            note=_caution(judged),
        )

    def _papers_of(self, index: Index, source: str | None) -> Mask:
        inside = np.full(len(index.papers), source is None)
        if source is not None:
            inside[index.papers.found(self._home.catalogue.handles(source))] = True
        return inside

    def _upcoming(
        self, index: Index, reader: str, unread: Rows, source: str | None, count: int
    ) -> tuple[Paper, ...]:
        """The reader's list, and then the papers that no list shows, so that a set can be ended."""
        if not count or not len(unread):
            return ()
        within = None if source is None else [index.papers[row] for row in unread.tolist()]
        found = self._lists.recommend(reader=reader, within=within, top=count, all=True, explore=0)
        listed = [entry.paper for entry in found]
        others = np.setdiff1d(unread[:count], index.papers.found([paper.id for paper in listed]))
        return (*listed, *describe(self._home, index, others[: count - len(listed)]))


def _stretches(relevant: Mask) -> tuple[Stretch, ...]:
    length = SHORTEST_STRETCH * max(-(-len(relevant) // (STRETCHES * SHORTEST_STRETCH)), 1)
    ends = [*range(0, len(relevant), length), len(relevant)]
    return tuple(
        Stretch(start + 1, end, int(relevant[start:end].sum())) for start, end in pairwise(ends)
    )


def _caution(judged: Sequence[Mark]) -> str | None:
    most = max(Counter(mark.time for mark in judged).values(), default=0)
    if most <= AT_ONCE:
        return None
    return (
        f"{most:,} marks were made at once; "
        "the test holds only if they were given in the order of reading"
    )


def verdict(found: Screening) -> str:
    """Whether to stop, in a sentence or two."""
    target, sure = _percent(found.recall), f"with {_percent(found.confidence)} confidence"
    if not found.read:
        return "No paper of this set is marked relevant or irrelevant yet."
    if found.read == found.papers:
        return "You have read every paper of this set."
    if found.may_stop and not found.relevant:
        return f"You can stop: {sure}, this set holds no relevant paper."
    if found.may_stop:
        return f"You can stop: {sure}, you have found at least {target} of the relevant papers."
    more = plural(found.still_to_read, "more paper")
    return f"Keep going: to claim {target} recall {sure} takes {more}, if none of them is relevant."


def _percent(share: float) -> str:
    return f"{100 * share:g}%"
