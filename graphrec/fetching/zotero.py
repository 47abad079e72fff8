"""A Zotero collection as a reader."""

from graphrec.errors import AmbiguousError, NotFoundError
from graphrec.fetching import specs
from graphrec.fetching.download import Download
from graphrec.fetching.zotero_marks import Follower
from graphrec.loaders.services.zotero import Collection, Zotero
from graphrec.model.readers import checked_name

WHOLE_LIBRARY_READER = "zotero"


def fetch_collection(download: Download, client: Zotero, spec: specs.Zotero, restart: bool) -> None:
    name, chosen_key, keys = WHOLE_LIBRARY_READER, "", [""]
    if spec.collection:
        collections = client.collections()
        chosen = _choose(collections, spec.collection)
        name, chosen_key = chosen.names[-1], chosen.keys[-1]
        keys = [each.keys[-1] for each in collections if chosen_key in each.keys]
    reader = download.report.reader = checked_name(spec.reader or name)
    versions = download.bookmarks.versions
    labels = {key: f"{client.library}/{key} for {reader}" for key in keys}
    # The desktop's version numbers are its own, and it is quick to read whole.
    whole = restart or spec.local or reader not in download.target.readers
    since = {key: 0 if whole else versions.get(labels[key], 0) for key in keys}
    contents = {key: client.contents(key) for key in keys}
    held = {item for items in contents.values() for item in items}

    # One name for the desktop's copy of a collection and the web's.
    collection = chosen_key or (client.library if spec.user or spec.group else "my library")
    follower = Follower(download, reader, collection, held)
    had = (i for key in keys for i, version in contents[key].items() if 0 < version <= since[key])
    follower.recall(had, _share(versions, labels, reader))
    if restart:
        follower.restart()
    download.personal, download.after_loading = True, follower.follow

    for key in keys:
        client.versions.clear()
        for items, left in client.items(key, since[key]):
            download.take("papers", items, left)
        # If the library changed between two pages, an item may have slipped past.
        if len(client.versions) == 1 and not spec.local:
            versions[labels[key]] = client.versions.pop() or 0


def _share(versions: dict[str, int], labels: dict[str, str], reader: str) -> float:
    """How much of an old batch of marks must still be in a collection for it to be the source."""
    followed = {label for label in versions if label.partition(" for ")[2] == reader}
    if not followed:  # syncs with the desktop left no trace
        return 0.5
    return 0 if followed <= set(labels.values()) else 1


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
