"""One Zotero library, through the Web API or the desktop program."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote

from msgspec import Struct

from graphrec.errors import UsageError
from graphrec.loaders import fields
from graphrec.loaders.formats import zotero
from graphrec.loaders.services.http import Parameters, RefusedError, Reply, Service, TransientError
from graphrec.loaders.services.settings import ServiceSettings
from graphrec.model.progress import Progress, silent
from graphrec.model.records import Record, Skipped

PAGE = 100
MAX_ITEMS = 1_000_000


@dataclass(frozen=True)
class Collection:
    """Both fields run from the topmost collection above it down to itself."""

    keys: tuple[str, ...]
    names: tuple[str, ...]


class _CollectionData(Struct, rename="camel"):
    key: str
    name: str
    parent_collection: str | bool | None = False
    deleted: bool | int = False


class _WrappedCollection(Struct):
    data: _CollectionData


class _KeyInfo(Struct, rename={"user": "userID"}):
    user: int


class Zotero(Service):
    name = "Zotero"

    def __init__(
        self,
        settings: ServiceSettings,
        local: bool = False,
        user: int | None = None,
        group: int | None = None,
        progress: Progress = silent,
    ) -> None:
        key = None if local else settings.zotero_key
        if not (local or key or user or group):
            raise UsageError(
                "Say which Zotero library: --local for the program on this computer, a key from "
                "zotero.org/settings/keys in ZOTERO_API_KEY, or --user or --group for a public one"
            )
        headers = {"Zotero-API-Version": "3"}
        if key:
            headers["Zotero-API-Key"] = key
        if local:
            headers["Zotero-Allowed-Request"] = "1"
            self.advice = "is Zotero 7 or later running on this computer?"
        url = settings.zotero_local_url if local else settings.zotero_url
        super().__init__(url, settings.patience, headers=headers, key=key, progress=progress)
        self._local, self._user, self._group = local, user, group
        self.versions: set[int | None] = set()  # of the library, in each list received

    @cached_property
    def library(self) -> str:
        """Such as "users/4711"."""
        if self._group:
            return f"groups/{self._group}"
        if self._local or self._user:
            return f"users/{self._user or 0}"
        return f"users/{self.get('keys/current', {}, lambda r: self.decode(r.body, _KeyInfo)).user}"

    def collections(self) -> list[Collection]:
        pages = self._pages("collections", {}, list[_WrappedCollection])
        found = {each.data.key: each.data for page, _ in pages for each in page}

        def lineage(key: object) -> list[_CollectionData]:
            line: list[_CollectionData] = []
            while isinstance(key, str) and key in found and len(line) < len(found):
                line.insert(0, found[key])
                key = found[key].parent_collection
            return line

        return [
            Collection(tuple(data.key for data in line), tuple(data.name for data in line))
            for line in map(lineage, found)
            if not any(data.deleted for data in line)
        ]

    def items(self, collection: str, since: int) -> Iterator[tuple[list[Record | Skipped], int]]:
        """Pages of the items changed after version `since`, each with how many follow.

        `collection` is a key; empty for the whole library.
        """
        parameters: dict[str, str | int] = {"sort": "dateAdded", "direction": "asc"}
        if since:  # with since=0, Zotero 7 leaves out the items that it has not synced
            parameters["since"] = since
        for page, left in self._pages(_items_path(collection), parameters, list[dict[str, Any]]):
            places = [f"item {self.quote(str(item.get('key')))}" for item in page]
            items = zip(page, places, strict=True)
            yield [fields.convert(zotero.item, item, "zotero", at) for item, at in items], left

    def contents(self, collection: str) -> dict[str, int]:
        """The record id and version of every item that is in a collection and not in the trash."""

        def read(reply: Reply) -> dict[str, int]:
            versions = self.decode(reply.body, dict[str, int])
            if len(versions) < (reply.number("Total-Results") or 0):
                raise TransientError("Zotero listed only some of a collection's items")
            return {f"zotero:{key}": version for key, version in versions.items()}

        return self.get(f"{self.library}/{_items_path(collection)}", {"format": "versions"}, read)

    def check(self, reply: Reply) -> None:
        self._pace.hold(reply.number("Backoff") or 0)
        super().check(reply)

    def remedy(self, reply: Reply) -> str:
        if reply.status != 403:
            return ""
        if self._local:
            return "; allow other applications to talk to it, in its Settings under Advanced"
        if self._key:
            return "; the key in ZOTERO_API_KEY is wrong, or does not cover this library"
        return "; put a key from zotero.org/settings/keys in ZOTERO_API_KEY"

    def _pages[T](
        self, path: str, parameters: Parameters, shape: type[list[T]]
    ) -> Iterator[tuple[list[T], int]]:
        def read(reply: Reply) -> tuple[list[T], int]:
            page = self.decode(reply.body, shape)
            self.versions.add(reply.number("Last-Modified-Version"))
            return page, reply.number("Total-Results") or 0

        start = 0
        while True:
            window = {**parameters, "start": start, "limit": PAGE}
            page, total = self.get(f"{self.library}/{path}", window, read)
            if total > MAX_ITEMS:
                raise RefusedError(f"Zotero lists {total:,} items; the limit is {MAX_ITEMS:,}", 200)
            start += len(page)
            yield page, max(total - start, 0)
            if not page or start >= total:
                return


def _items_path(collection: str) -> str:
    return f"collections/{quote(collection, safe='')}/items/top" if collection else "items/top"
