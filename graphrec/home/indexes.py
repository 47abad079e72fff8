"""The folder of indexes, each named after the code and the graph revision that it was made from."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_hexdigest

import graphrec.scoring.methods  # noqa: F401  (registers the derived arrays)
from graphrec.errors import StoreError
from graphrec.graph.store import Store
from graphrec.index import Index, embeddings
from graphrec.index.files import CONTENTS, open_index, save
from graphrec.model.progress import Progress
from graphrec.system.files import NoSpaceError, code_stamp, out_of_space


class Indexes:
    def __init__(self, root: Path, model: str | None) -> None:
        """They lie in `root`/index. `model` names the embeddings, if any."""
        self.root, self._model = root, model
        self._recipe = xxh3_64_hexdigest(f"{code_stamp()} {model or ''}".encode())
        self._held: Index | None = None

    def folder(self, revision: str) -> Path:
        return self.root / "index" / f"{self._recipe}-{xxh3_64_hexdigest(revision.encode())}"

    def open(self, revision: str) -> Index | None:
        """None if it is missing or damaged."""
        index = self._held
        if not index or index.revision != revision:
            index = open_index(self.folder(revision))
            self._held = index or self._held
        return index

    def latest(self) -> Index | None:
        """An index that this code made, of whichever revision."""
        self._held = self._held or self._stored()
        return self._held

    def build(self, store: Store, revision: str, progress: Progress) -> Index:
        """Index the graph, and then delete the other indexes."""
        from graphrec.index.build import build

        embed = None
        if self._model:
            cache = self.root / "embeddings"
            embed = partial(embeddings.embed, model=self._model, cache=cache, progress=progress)

        def export(name: str, *rest: Any, **parameters: Any) -> Iterator[Any]:
            yield from store.export(name, *rest, **parameters)
            if store.revision() != revision:  # Neo4j's owner may be another home
                raise StoreError(f"the graph ({store.describe()}) has just changed; try again")

        folder, previous = self.folder(revision), self._stored()
        for other in self.root.glob("index/*"):
            if other == folder or not other.name.startswith(self._recipe):  # makes room
                shutil.rmtree(other, ignore_errors=True)
        try:
            save(build(revision, export, previous, embed, progress), folder, progress)
        except OSError as error:
            full = out_of_space(error, self.root)
            shutil.rmtree(folder, ignore_errors=True)
            if full:
                raise NoSpaceError(folder.parent) from error
            raise
        for other in folder.parent.iterdir():
            if other != folder:  # whoever has it mapped keeps their view
                shutil.rmtree(other, ignore_errors=True)
        if index := self.open(revision):
            return index
        raise StoreError(f"the new index in {folder} cannot be read")

    def _stored(self) -> Index | None:
        finished = (self.root / "index").glob(f"{self._recipe}-*/{CONTENTS}")
        return next(filter(None, (open_index(file.parent) for file in finished)), None)
