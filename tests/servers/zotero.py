"""One Zotero library, as the Web API serves it (at the root) and as Zotero 7 does (/api)."""

import re

from graphrec.model.ids import canonical, namespace
from graphrec.model.names import display
from tests.servers.base import Server, as_json, as_text

USER = 4711


class ZoteroServer(Server):
    """With a `key` the library is private. It also answers as the group of the same number."""

    def __init__(self, records=(), key=None):
        super().__init__()
        self.key = key
        self.local_enabled = True
        self.backoff = None  # seconds to ask for, with the next good reply
        self.version = 0
        self.items, self.collections = [], []
        self.publish(records)

    @property
    def env(self):
        return {"GRAPHREC_ZOTERO_URL": self.url, "GRAPHREC_ZOTERO_LOCAL_URL": f"{self.url}/api"}

    def collection(self, name, parent=False):
        """Make a collection; return its key."""
        key = f"C{len(self.collections):07}"
        self.collections.append(self._object(key, name=name, parentCollection=parent))
        return key

    def publish(self, records, collection=None):
        for record in records:
            ids = map(canonical, filter(None, (record.id, *record.ids)))
            names = [display(person.name).rpartition(" ") for person in record.authors]
            self.add(
                collection,
                itemType="journalArticle",
                title=record.title,
                abstractNote=record.abstract,
                date=str(record.date or record.year or ""),
                DOI=next((id_ for id_ in ids if namespace(id_) == "doi"), ""),
                creators=[
                    {"creatorType": "author", "firstName": given, "lastName": family}
                    for given, _, family in names
                ],
            )

    def add(self, collection=None, synced=True, **data):
        """An item that is not `synced` is only on the desktop, with version 0."""
        collections = [collection] if collection else []
        item = self._object(f"I{self.version:07}", collections=collections, **data)
        self.items.append(item if synced else item | {"version": 0})

    def change(self, entry, **data):
        """Edit an item or collection: `deleted=1` trashes it, `collections=[]` unfiles it."""
        self.version += 1
        entry["version"] = self.version
        entry["data"] |= data

    def delete(self, item):
        self.version += 1
        self.items.remove(item)

    def _object(self, key, **data):
        self.version += 1
        stamp = {"key": key, "version": self.version}
        return stamp | {"library": {"type": "user", "id": USER}, "data": stamp | data}

    def answer(self, request):
        local = request.path.startswith("/api/")
        sent = request.headers.get("Zotero-API-Key")
        if local and not self.local_enabled:
            return as_text("Local API is not enabled", 403)
        if not local and sent != self.key:
            return as_text("Invalid key" if sent else "Forbidden", 403)
        if request.path == "/keys/current":
            return as_json({"key": sent, "userID": USER})
        prefix = f"/api/(?:users/0|groups/{USER})" if local else f"/(?:users|groups)/{USER}"
        route = re.fullmatch(
            rf"{prefix}/(?:collections|(?:collections/(\w+)/)?(items/top))", request.path
        )
        if not route:
            return as_text("Not found", 404)
        found = self.collections
        if route[2]:
            found = [i for i in self.items if not route[1] or route[1] in i["data"]["collections"]]
            found = [i for i in found if not i["data"].get("deleted") and (local or i["version"])]
        if "since" in request.query:
            found = [item for item in found if item["version"] > int(request.query["since"])]
        start, size = int(request.query.get("start", 0)), int(request.query.get("limit", 25))
        shown = found[start : start + min(size, 100)]
        if request.query.get("format") == "versions":  # which has no default limit
            shown = {item["key"]: item["version"] for item in found}
        response = as_json(shown, Total_Results=len(found), Last_Modified_Version=self.version)
        if self.backoff:
            response.headers["Backoff"], self.backoff = self.backoff, None
        return response
