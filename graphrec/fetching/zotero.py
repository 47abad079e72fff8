"""A Zotero collection as a reader."""

from graphrec.errors import AmbiguousError, NotFoundError
from graphrec.fetching import specs
from graphrec.fetching.haul import Haul
from graphrec.loaders.services.zotero import Collection, Zotero
from graphrec.readers.registry import checked_name

WHOLE_LIBRARY_READER = "zotero"


def fetch_collection(haul: Haul, client: Zotero, spec: specs.Zotero, restart: bool) -> None:
    name, keys = WHOLE_LIBRARY_READER, [""]
    if spec.collection:
        collections = client.collections()
        chosen = _choose(collections, spec.collection)
        name = chosen.names[-1]
        keys = [
            collection.keys[-1] for collection in collections if chosen.keys[-1] in collection.keys
        ]
    reader = haul.report.reader = checked_name(spec.reader or name)
    versions = haul.state.versions
    # The desktop's version numbers are its own, and it is quick to read whole.
    whole = restart or spec.local or reader not in haul.library.readers
    for key in keys:
        label = f"{client.library}/{key} for {reader}"
        client.versions.clear()
        for items, left in client.items(key, 0 if whole else versions.get(label, 0)):
            records = haul.take("papers", items, left)
            haul.liked += [record.id for record in records if record.id]
        # If the library changed between two pages, an item may have slipped past.
        if len(client.versions) == 1 and not spec.local:
            versions[label] = client.versions.pop() or 0


def _choose(collections: list[Collection], text: str) -> Collection:
    def path(collection: Collection) -> str:
        return "/".join(collection.names)

    typed = text.strip().casefold()
    fitting = [c for c in collections if typed in (c.keys[-1].casefold(), path(c).casefold())]
    fitting = fitting or [c for c in collections if path(c).casefold().endswith(f"/{typed}")]
    if len(fitting) == 1:
        return fitting[0]
    shown = sorted(fitting or collections, key=path)[:40]
    listed = "".join(f"\n  {collection.keys[-1]}  {path(collection)}" for collection in shown)
    if fitting:
        raise AmbiguousError(f"several collections are called {text!r}; give a key:{listed}")
    raise NotFoundError(f"Zotero has no collection {text!r}; it has:{listed or ' none'}")
