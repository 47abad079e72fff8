"""What the last load of a source means for its next one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from graphrec.catalogue.manifest import Reading
from graphrec.model.records import Source


class Readings:
    def __init__(self, earlier: dict[str, Reading]) -> None:
        self._earlier = earlier
        self._now: dict[str, Reading] = {}
        self.decoded_anew: list[str] = []  # files with the same bytes, but other titles

    def noting(self, sources: Iterable[Source]) -> Iterator[Source]:
        """`sources`, of which those that were ever personal are personal."""
        for source in sources:
            before = self._earlier.get(source.name, Reading())
            personal = source.personal or before.personal
            now = Reading(personal, source.checksum, source.encoding, source.hints)
            titles = (each.hints.columns.get("title") for each in (now, before))
            differently = now.encoding != before.encoding or len(set(titles)) > 1
            if now.checksum and now.checksum == before.checksum and differently:
                self.decoded_anew.append(source.name)
            self._now[source.name] = now
            yield replace(source, personal=now.personal)

    def after(self, loaded: Iterable[str]) -> dict[str, Reading]:
        """What to store, if the sources with these names gave records."""
        return self._earlier | {name: self._now[name] for name in loaded}
