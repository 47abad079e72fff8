"""OpenAlex's works, authors and topics: filters, search, paging, prices and refusals.

A record's keywords serve as its topics. References to papers that it was not given get ids that
resolve to nothing, as deleted and merged works do.
"""

import base64
import re
from collections import Counter, defaultdict
from functools import cache

from xxhash import xxh64_intdigest

from graphrec.model.ids import canonical, namespace
from graphrec.model.names import display, words
from tests.servers.base import Response, Server, as_json

SITE = "https://openalex.org/"
MAX_URL = 4094
SEARCHES = {"search.title": 0, "search.title_and_abstract": 1, "search": 2}  # how much text
FIELDS = {
    *("id", "doi", "title", "display_name", "publication_year", "publication_date", "ids", "type"),
    *("primary_location", "best_oa_location", "locations", "open_access", "authorships", "biblio"),
    *("is_retracted", "is_paratext", "primary_topic", "topics", "keywords", "mesh", "language"),
    *("referenced_works", "related_works", "abstract_inverted_index", "cited_by_count"),
}


def too_fast(seconds=0):
    body = {"error": "Rate limit exceeded", "message": "Over 100 requests per second."}
    return as_json(body, 429, Retry_After=seconds)


def budget_spent(seconds=54_000):
    body = {
        "error": "Rate limit exceeded",
        "message": "Insufficient budget. Resets at midnight UTC.",
    }
    return as_json(body, 429, Retry_After=seconds, X_RateLimit_Remaining=0)


def plan_required():
    return as_json({"error": "Plan upgrade required", "message": "This filter is paid."}, 429)


def search_overloaded(seconds=0):
    body = {"error": "Search temporarily unavailable", "message": "Anonymous search is paused."}
    return as_json(body, 503, Retry_After=seconds)


def timed_out(credits=1):
    """A query that took too long is answered, and charged, with what it had found by then."""
    body = {"meta": {"count": 0, "timed_out": True}, "results": []}
    return as_json(body, X_RateLimit_Credits_Used=credits)


@cache
def short_id(letter, key):
    """The OpenAlex id that the server gives to a paper (W), a person (A) or a keyword (T)."""
    return f"{letter}{10**12 + xxh64_intdigest(key.encode()) % 10**12}"


class BadRequestError(Exception):
    pass


class OpenAlexServer(Server):
    def __init__(self, records=(), credits=1000, key=None):
        super().__init__()
        self.credits, self.key = credits, key
        self.works, self.authors, self.topics = {}, {}, {}
        self.max_numbered = 10_000  # results that page numbers reach
        self.merged_authors = {}  # an old id, to the one that it still leads to
        self._having = defaultdict(set)  # (filter, value) → works
        self._text = {}
        self.publish(records)

    @property
    def env(self):
        return {"GRAPHREC_OPENALEX_URL": self.url}

    def publish(self, records, full_text=""):
        for record in records:
            work = self._work(record)
            id_ = _short(work["id"])
            self.works[id_] = work
            parts = [record.title, record.abstract, " ".join([full_text, *record.keywords])]
            self._text[id_] = [_spaced(" ".join(parts[:n])) for n in (1, 2, 3)]
            people = [a["author"] for a in work["authorships"]]
            for name, values in {
                "openalex": [id_],
                "doi": [work["doi"]],
                "pmid": [work["ids"].get("pmid")],
                "cites": work["referenced_works"],
                "author.id": [person["id"] for person in people],
                "author.orcid": [person["orcid"] for person in people],
                "topics.id": [topic["id"] for topic in work["topics"]],
            }.items():
                for value in filter(None, values):
                    self._having[name, _short(value)].add(id_)

    def _work(self, record):
        ids = {namespace(id_): id_ for id_ in map(canonical, (record.id, *record.ids))}
        doi = ids.get("doi") or ("arxiv" in ids and "10.48550/arxiv." + ids["arxiv"][6:])
        links = {"openalex": SITE + short_id("W", record.id)}
        if doi:
            links["doi"] = f"https://doi.org/{doi}"
        if "pmid" in ids:
            links["pmid"] = f"https://pubmed.ncbi.nlm.nih.gov/{ids['pmid'][5:]}"
        positions = defaultdict(list)
        for position, word in enumerate(record.abstract.split()):
            positions[word].append(position)
        topics = [{"id": SITE + short_id("T", k), "display_name": k} for k in record.keywords]
        self.topics |= {_short(topic["id"]): topic for topic in topics}
        return dict.fromkeys(FIELDS) | {
            "id": links["openalex"],
            "doi": links.get("doi"),
            "ids": links,
            "title": record.title,
            "display_name": record.title,
            "publication_year": record.year,
            "publication_date": f"{record.date or record.year or 1900}-01-01"[:10],
            "type": "article",
            "primary_location": {"source": record.venue and {"display_name": record.venue}},
            "locations": [],
            "open_access": {"oa_url": record.open_access_url},
            "biblio": {"volume": record.volume, "first_page": None, "last_page": None},
            "authorships": [self._authorship(person) for person in record.authors[:100]],
            "is_retracted": record.retracted,
            "is_paratext": False,
            "topics": topics,
            "keywords": topics,
            "mesh": [],
            "referenced_works": [SITE + short_id("W", id_) for id_ in record.references],
            "related_works": [],
            "abstract_inverted_index": positions or None,
        }

    def _authorship(self, person):
        orcid = next((id_[6:] for id_ in map(canonical, person.ids) if id_[:6] == "orcid:"), None)
        author = {
            "id": person.id and SITE + short_id("A", person.id),
            "display_name": display(person.name),
            "orcid": orcid and f"https://orcid.org/{orcid}",
        }
        if person.id:
            self.authors[_short(author["id"])] = author
        return {"author": author, "raw_author_name": person.name}

    def answer(self, request):
        sent = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if sent and sent != self.key:
            body = {"error": "Invalid or missing API key", "message": "API key not found"}
            return as_json(body, 401)
        if not sent and request.query.get("cursor", "*") not in {"", "*"}:
            body = {"error": "API key required for cursor paging", "message": "Get a free key."}
            return as_json(body, 401)
        if len(self.url + request.target) > MAX_URL:
            return as_json({"error": "Request URL too long"}, 400)
        if re.search("(created|updated)_date", request.target):
            return plan_required()
        _, entity, *rest = request.path.split("/", 2)
        searching = any(name.startswith("search") for name in request.query)
        price = 10 if searching else 0 if rest and not rest[0].startswith("http") else 1
        if price > self.credits:
            return budget_spent()
        try:
            response = self._route(entity, "".join(rest), request.query)
        except BadRequestError as error:
            return as_json({"error": "Invalid query parameters", "message": str(error)}, 400)
        self.credits -= price
        response.headers |= {
            "X-RateLimit-Credits-Used": price,
            "X-RateLimit-Remaining": self.credits,
        }
        return response

    def _route(self, entity, id_, query):
        match entity, id_:
            case "works", "":
                return self._page(self._find_works(query), query, self._show)
            case "works", _:
                name, _, value = id_.partition(":") if ":" in id_ else ("openalex", "", id_)
                for found in self._having[name, _short(value)]:
                    return as_json(self._show(found, query))
            case "authors", "":
                name, _, values = query.get("filter", "").partition(":")
                field = {"orcid": "orcid", "openalex": "id"}[name]
                wanted = set(map(_short, values.split("|")))
                found = [i for i, a in self.authors.items() if _short(a[field] or "") in wanted]
                return self._page(found, query, self._profile)
            case "authors", _ if (id_ := self.merged_authors.get(id_, id_)) in self.authors:
                return as_json(self._profile(id_, query))
            case "autocomplete", "authors" | "topics":
                return self._complete(id_, query["q"])
        return Response(404, b"<h1>Not Found</h1>", {"Content-Type": "text/html"})

    def _profile(self, id_, _):
        return self.authors[id_] | {"works_count": len(self._having["author.id", id_])}

    def _complete(self, entity, text):
        found = [
            {
                "id": item["id"],
                "display_name": item["display_name"],
                "hint": "Example University" if entity == "authors" else None,
                "works_count": len(
                    self._having["author.id" if entity == "authors" else "topics.id", i]
                ),
                "external_id": item.get("orcid"),
            }
            for i, item in getattr(self, entity).items()
            if all(f" {word}" in _spaced(item["display_name"]) for word in words(text))
        ]
        found.sort(key=lambda item: -item["works_count"])
        return as_json({"meta": {"count": len(found)}, "results": found[:10]})

    def _show(self, id_, query):
        work = self.works[id_] | {"cited_by_count": len(self._having["cites", id_])}
        fields = query["select"].split(",") if "select" in query else FIELDS
        if unknown := set(fields) - FIELDS:
            raise BadRequestError(f"{min(unknown)} is not a valid select field")
        return {name: work[name] for name in fields}

    def _find_works(self, query):
        found = set(self.works)
        for clause in filter(None, query.get("filter", "").split(",")):
            found &= self._filter(*clause.partition(":")[::2])
        relevance = Counter()
        for name, text in query.items():
            if (field := SEARCHES.get(name.removesuffix(".exact"))) is not None:
                if "*" in text and not name.endswith(".exact"):
                    raise BadRequestError("Wildcards require exact (no-stem) search.")
                relevance = self._search(text, found, field)
                found = set(relevance)
            elif name.startswith("search"):
                raise BadRequestError(f"{name} is not a valid parameter")
        order = {
            None: relevance.__getitem__,
            "publication_date:desc": lambda id_: self.works[id_]["publication_date"],
            "cited_by_count:desc": lambda id_: len(self._having["cites", id_]),
        }[query.get("sort")]
        # Cursors and page numbers break ties differently.
        return sorted(sorted(found, reverse="cursor" in query), key=order, reverse=True)

    def _filter(self, name, value):
        if name == "from_publication_date":
            return {i for i, work in self.works.items() if work["publication_date"] >= value}
        if name == "to_publication_date":
            return {i for i, work in self.works.items() if work["publication_date"] <= value}
        if name not in {
            "openalex",
            "doi",
            "pmid",
            "cites",
            "author.id",
            "author.orcid",
            "topics.id",
        }:
            raise BadRequestError(f"{name} is not a valid field")
        if not value:
            return set(self.works)
        if len(values := value.split("|")) > 100:
            raise BadRequestError("Maximum number of values exceeded")
        return set().union(*(self._having[name, _short(value)] for value in values))

    def _search(self, text, among, field):
        """Alternatives joined by OR, each of words and quoted phrases that must all occur."""
        if sum(len(phrase) > 80 for phrase in re.findall('"([^"]*)"', text)) > 3:
            raise BadRequestError("This search combines more than 3 long quoted phrases")
        relevance = Counter()
        for alternative in text.split(" OR "):
            terms = [
                _spaced(term).rstrip() if term.endswith("*") else _spaced(term)
                for term in re.findall(r'"[^"]*"|\S+', alternative)
            ]
            for id_ in among:
                if all(term in self._text[id_][field] for term in terms):
                    relevance[id_] += 1 + sum(term in self._text[id_][0] for term in terms)
        return relevance

    def _page(self, ids, query, show):
        size = int(query.get("per_page", 25))
        if size > 100 or "limit" in query:
            raise BadRequestError("per_page must be between 1 and 100")
        start = (int(query.get("page", 1)) - 1) * size
        if start and "cursor" in query:
            raise BadRequestError("Cannot use page parameter with cursor.")
        if start + size > self.max_numbered:
            raise BadRequestError(f"Maximum results size of {self.max_numbered:,} is exceeded.")
        if (cursor := query.get("cursor", "*")) != "*":
            if not re.fullmatch("(3[0-9])+", cursor):
                raise BadRequestError("Invalid cursor value")
            start = int(base64.b16decode(cursor))
        shown = ids[start : start + size]
        meta = {"count": len(ids), "per_page": size}
        if "cursor" in query:  # only an empty page ends the walk
            after = base64.b16encode(b"%d" % (start + len(shown))).decode()
            meta["next_cursor"] = after if shown else None
        return as_json({"meta": meta, "results": [show(id_, query) for id_ in shown]})


def _short(id_):
    return re.sub(r"^https://[^/]+/", "", id_).upper()


def _spaced(text):
    return f" {' '.join(words(text))} "
