"""Europe PMC's search and reference lists, after its reference guide 6.9 and recorded replies.

It serves results as JSON objects; `result` makes one of a Record. What it shares with the service:
mistakes are answered with status 200, an unknown field matches nothing, a cursor follows even a
short last page, and the page after that is empty and has none.
"""

import base64
import json
import re

from graphrec.model.ids import canonical, namespace
from graphrec.model.names import display, words
from graphrec.model.records import Record
from tests.servers.base import Response, Server, as_json, as_text

VERSION = {"version": "6.9"}
_TOKEN = re.compile(r'[()]|\w+:(?=\()|(?:\w+:)?(?:"[^"]*"|\[[^\]]*\]|[^\s()]+)')
_DATES = {
    "FIRST_IDATE": "firstIndexDate",
    "FIRST_PDATE": "firstPublicationDate",
    "UPDATE_DATE": "dateOfRevision",
}
_TEXTS = {
    "": ("title", "abstractText", "keywordList", "meshHeadingList", "authorString"),
    "TITLE": ("title",),
    "ABSTRACT": ("abstractText",),
    "TITLE_ABS": ("title", "abstractText"),
    "KW": ("keywordList", "meshHeadingList"),
    "AUTH": ("authorString",),
    "SRC": ("source",),
    "PUB_TYPE": ("pubTypeList",),
    "PUBLISHER": ("bookOrReportDetails",),
}
_CORE_ONLY = {"abstractText", "authorList", "keywordList", "meshHeadingList", "journalInfo"}


def empty_reply():
    """What it sends now and then for a sound request, and always for an unknown cursor."""
    return as_json(VERSION)


def empty_page(total):
    return as_json(VERSION | {"hitCount": total, "resultList": {"result": []}})


def refusal(message):
    return as_json({"errCode": 404, "errMsg": message})


def maintenance():
    """The reference lists gave this for days in 2026, while the search worked."""
    return as_text("This API is temporarily unavailable due to maintenance.", 503)


def result(record, number):
    """A `core` result. A preprint is bioRxiv's; anything else is in PubMed, under `number`."""
    day = f"{record.date or record.year}-01-01"[:10]
    ids = [canonical(id_) for id_ in (record.id, *record.ids)]
    names = [display(person.name).rpartition(" ") for person in record.authors]
    authors = [
        {"fullName": f"{family} {given[:1]}", "firstName": given, "lastName": family}
        for given, _, family in names
    ]
    found = {
        "id": str(number),
        "source": "MED",
        "pmid": str(number),
        "doi": next((id_ for id_ in ids if namespace(id_) == "doi"), None),
        "title": f"{record.title}.",
        "authorString": ", ".join(author["fullName"] for author in authors) + ".",
        "authorList": {"author": authors},
        "journalInfo": {"journal": {"title": record.venue or "Journal of examples"}},
        "pubYear": day[:4],
        "abstractText": record.abstract,
        "pubTypeList": {"pubType": ["Journal Article"]},
        "keywordList": {"keyword": list(record.keywords)},
        "hasReferences": "Y" if record.references else "N",
    } | dict.fromkeys(_DATES.values(), day)
    if record.kind == "preprint":
        found |= {
            "id": f"PPR{number}",
            "source": "PPR",
            "pmid": None,
            "journalInfo": None,
            "pubTypeList": {"pubType": ["Preprint"]},
            "bookOrReportDetails": {"publisher": "bioRxiv", "yearOfPublication": int(day[:4])},
        }
    return {name: value for name, value in found.items() if value}


class EuropePmcServer(Server):
    def __init__(self, papers=()):
        super().__init__()
        self.results = []
        self.references = {}  # by address: entries as served, or ids of Records
        self._by_record = {}
        self.publish(papers)

    @property
    def env(self):
        return {"GRAPHREC_EUROPEPMC_URL": f"{self.url}/rest"}

    def publish(self, papers):
        """Add Records or results."""
        for paper in papers:
            if isinstance(paper, Record):
                found = self._by_record[paper.id] = result(paper, 1000 + len(self.results))
                self.references[f"{found['source']}/{found['id']}"] = paper.references
                paper = found
            self.results.append(paper)

    def answer(self, request):
        if request.query.get("format") != "json":
            return Response(body=b"<responseWrapper/>", headers={"Content-Type": "application/xml"})
        size = int(request.query.get("pageSize", 25))
        if not 1 <= size <= 1000:
            return refusal("Invalid page size provided. Valid size is between 1 and 1000")
        if request.path == "/rest/search":
            return self._search(request.query, size)
        if address := re.fullmatch(r"/rest/(\w+/\w+)/references", request.path):
            return self._references(address[1], int(request.query.get("page", 1)), size)
        return Response(404)

    def _search(self, asked, size):
        query, cursor = asked.get("query", ""), asked.get("cursorMark", "*")
        if not 0 < len(query) < 1500:
            return refusal("No search criteria provided, or one of 1500 characters or more")
        if asked.get("sort", "FIRST_IDATE_D desc") != "FIRST_IDATE_D desc":
            return as_text("Search service is temporarily unavailable. Please retry later.", 503)
        try:
            tokens = _TOKEN.findall(query)
            matches = _either(tokens, "")
            after = ["~"] if cursor == "*" else json.loads(base64.b64decode(cursor))
        except ValueError, IndexError:
            return empty_reply()
        found = sorted(filter(matches, self.results), key=_place, reverse=True)
        page = [each for each in found if _place(each) < after][:size]
        body = VERSION | {"hitCount": len(found)}
        if page:
            body["nextCursorMark"] = base64.b64encode(
                json.dumps(_place(page[-1])).encode()
            ).decode()
        if asked.get("resultType") != "core":
            page = [{k: v for k, v in each.items() if k not in _CORE_ONLY} for each in page]
        request = {"queryString": query, "cursorMark": cursor, "pageSize": size}
        return as_json(body | {"request": request, "resultList": {"result": page}})

    def _references(self, address, page, size):
        entries = list(map(self._entry, self.references.get(address, ())))
        listed = {"referenceList": {"reference": entries[(page - 1) * size :][:size]}}
        return as_json(VERSION | {"hitCount": len(entries)} | (listed if entries else {}))

    def _entry(self, cited):
        if isinstance(cited, dict):
            return cited
        if known := self._by_record.get(cited):
            named = {name: known[name] for name in ("id", "source", "title", "authorString")}
            return named | {"pubYear": int(known["pubYear"]), "match": "Y"}
        return {"doi": cited, "match": "N"}


def _place(found):
    return [found["firstIndexDate"], found["id"]]


def _either(tokens, field):
    """A test for results, from the tokens up to the next closing parenthesis."""
    alternatives = [[]]
    while tokens and tokens[0] != ")":
        if tokens[0] == "OR":
            alternatives.append([])
        if tokens[0] in {"AND", "OR"}:
            del tokens[0]
        alternatives[-1].append(_term(tokens, field))
    return lambda found: any(all(test(found) for test in tests) for tests in alternatives)


def _term(tokens, field):
    token = tokens.pop(0)
    if token == "NOT":
        test = _term(tokens, field)
        return lambda found: not test(found)
    if token == "(":
        test = _either(tokens, field)
        del tokens[0]
        return test
    if named := re.match(r"(\w+):(.*)", token):
        field, token = named[1].upper(), named[2]
        if not token:
            return _term(tokens, field)
    if field in _DATES:
        first, last = token.strip("[]").split(" TO ")
        return lambda found: first <= found.get(_DATES[field], "") <= last

    def spaced(text):
        return f" {' '.join(words(text))} "

    names = _TEXTS.get(field, ())
    return lambda found: any(spaced(token) in spaced(str(found.get(name, ""))) for name in names)
