"""One Zotero library, as the Web API serves it (at the root) and as the desktop does (/api)."""

import re

from graphrec.ids import canonical, namespace
from graphrec.names import display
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

    def add(self, collection=None, **data):
        collections = [collection] if collection else []
        self.items.append(self._object(f"I{len(self.items):07}", collections=collections, **data))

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
        found = [item for item in found if item["version"] > int(request.query.get("since", 0))]
        start, size = (
            int(request.query.get("start", 0)),
            min(int(request.query.get("limit", 25)), 100),
        )
        response = as_json(
            found[start : start + size],
            Total_Results=len(found),
            Last_Modified_Version=self.version,
        )
        if self.backoff:
            response.headers["Backoff"], self.backoff = self.backoff, None
        return response
