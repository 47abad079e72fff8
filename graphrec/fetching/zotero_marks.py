"""Keeping a reader's marks in step with their Zotero collections.

An item is marked when it enters a collection. Its mark is cleared when no collection of the reader
holds its paper any more, if it is still the very mark that a sync gave, which its time tells.
"""

from collections.abc import Collection, Iterable

from graphrec.fetching.bookmarks import Synced
from graphrec.fetching.download import Download
from graphrec.results import Mark


class Follower:
    """One reader, who need not exist yet, and one collection, which now holds `items`."""

    def __init__(
        self, download: Download, reader: str, collection: str, items: Collection[str]
    ) -> None:
        self._download, self._reader = download, reader
        self._collection, self._items = collection, items
        self._synced = download.bookmarks.synced.get(self._reader_id(), Synced())

    def recall(self, had: Iterable[str], share: float) -> None:
        """Recognise the marks that the collection gave before syncs noted theirs.

        A sync marked several Zotero items in one moment, and a reader marks one at a time. Such a
        batch was wholly this collection's if at least this `share` of it is still there.
        `had` are the items known to have come then.
        """
        if self._collection in self._synced.items:
            return
        batches: dict[str, list[Mark]] = {}
        for mark in self._marks().values():
            if mark.time <= self._download.bookmarks.noted_since:
                batches.setdefault(mark.time, []).append(mark)
        if batches:
            self._synced.items[self._collection] = list(had)
        for time, batch in batches.items():
            if len(batch) < 2 or any(mark.mark != "relevant" for mark in batch):
                continue
            papers = self._download.target.lookup.find_papers(mark.paper for mark in batch)
            ids = [[i for i in (p.id, *p.aliases) if i.startswith("zotero:")] for p in papers]
            inside = [item for each in ids for item in each if item in self._items]
            if inside and all(ids):
                gone = [each[0] for each in ids] if len(inside) >= share * len(batch) else []
                self._synced.given |= dict.fromkeys(inside + gone, time)

    def restart(self) -> None:
        """Take every item for new, even one whose mark the reader cleared."""
        self._synced.items[self._collection] = []

    def follow(self) -> None:
        """Mark the loaded papers that have entered, and clear those that have left."""
        target, collections, given = self._download.target, self._synced.items, self._synced.given
        before = set(collections.get(self._collection, ()))
        held = {i for name, items in collections.items() if name != self._collection for i in items}
        held.update(self._items)
        papers, marks = self._papers({*held, *given}), self._marks()
        loaded = sorted(item for item in self._items if item in papers)
        if new := [item for item in loaded if item not in before and papers[item] not in marks]:
            target.marks.mark_unmarked(self._reader, new)
            marks = self._marks()
            given |= {item: marks[papers[item]].time for item in new}
        kept = {papers.get(item) for item in held}
        left = {item: papers[item] for item in given if item in papers and papers[item] not in kept}
        ours = {p for item, p in left.items() if marks.get(p) == Mark(p, "relevant", given[item])}
        if ours:
            self._download.report.unmarked += target.marks.mark(self._reader, sorted(ours), "none")
        for item in left:
            del given[item]
        collections[self._collection] = loaded
        if id_ := self._reader_id():
            self._download.bookmarks.synced[id_] = self._synced

    def _reader_id(self) -> int:
        return self._download.target.readers.id_of(self._reader)

    def _marks(self) -> dict[str, Mark]:
        marks = self._download.target.marks.of(self._reader) if self._reader_id() else []
        return {mark.paper: mark for mark in marks}

    def _papers(self, items: set[str]) -> dict[str, str]:
        """Today's paper id of each item that is loaded."""
        papers = self._download.target.lookup.find_papers(items) if items else []
        return {id_: p.id for p in papers for id_ in (p.id, *p.aliases) if id_ in items}
