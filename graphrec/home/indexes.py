"""The folder of indexes, each named after the code and the graph revision that it was made from."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xxhash import xxh3_64_hexdigest

import graphrec.scoring.methods  # noqa: F401  (registers the derived arrays)
from graphrec.errors import StoreError
from graphrec.graph.store import Store
from graphrec.index import Index, embeddings
from graphrec.index.files import CONTENTS, open_index, save
from graphrec.index.shelf import Writer
from graphrec.model.progress import Progress, silent
from graphrec.system.files import NoSpaceError, code_stamp, out_of_space

if TYPE_CHECKING:
    from graphrec.index.build import Embed
    from graphrec.model.changes import Changes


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
        """Index the whole graph, and then delete the other indexes."""
        from graphrec.index.build import build

        def export(name: str, *rest: Any, **parameters: Any) -> Iterator[Any]:
            yield from store.export(name, *rest, **parameters)
            if store.revision() != revision:  # Neo4j's owner may be another home
                raise StoreError(f"the graph ({store.describe()}) has just changed; try again")

        with self._writing(revision) as writer:
            save(build(revision, export, self._embed(progress), progress), writer, progress)
        self.keep_only(revision)
        if index := self.open(revision):
            return index
        raise StoreError(f"the new index in {writer.folder} cannot be read")

    def update(self, changes: Changes) -> None:
        """Write the index that `changes` lead to, if there is one of their base. That one stays."""
        from graphrec.index.update import updated

        if changes.revision != changes.base and (old := open_index(self.folder(changes.base))):
            with self._writing(changes.revision) as writer:
                save(updated(old, changes, writer.join, self._embed(silent)), writer)

    def keep_only(self, revision: str) -> None:
        for other in self.root.glob("index/*"):
            if other != self.folder(revision):  # whoever has it mapped keeps their view
                shutil.rmtree(other, ignore_errors=True)

    @contextmanager
    def _writing(self, revision: str) -> Iterator[Writer]:
        folder = self.folder(revision)
        for other in self.root.glob("index/*"):
            if other == folder or not other.name.startswith(self._recipe):  # makes room
                shutil.rmtree(other, ignore_errors=True)
        try:
            folder.mkdir(parents=True)
            with Writer(folder) as writer:
                yield writer
        except OSError as error:
            full = out_of_space(error, self.root)
            shutil.rmtree(folder, ignore_errors=True)
            if full:
                raise NoSpaceError(folder.parent) from error
            raise

    def _embed(self, progress: Progress) -> Embed | None:
        if not self._model:
            return None
        cache = self.root / "embeddings"
        return partial(embeddings.embed, model=self._model, cache=cache, progress=progress)

    def _stored(self) -> Index | None:
        finished = (self.root / "index").glob(f"{self._recipe}-*/{CONTENTS}")
        return next(filter(None, (open_index(file.parent) for file in finished)), None)
