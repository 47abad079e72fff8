"""arXiv's query API. A record's keywords are its categories, and its date its submission."""

from fnmatch import fnmatchcase
from xml.sax.saxutils import escape, quoteattr

from graphrec.model.ids import canonical
from graphrec.model.names import display, words
from tests.servers import arxiv_query
from tests.servers.base import Response, Server, as_text

_FEED = """<?xml version='1.0' encoding='UTF-8'?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"
      xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">
<id>https://arxiv.org/api/loopback</id><title>arXiv Query</title>
<opensearch:totalResults>{}</opensearch:totalResults>{}</feed>"""


def feed(total, entries="", status=200):
    body = _FEED.format(total, entries).encode()
    return Response(status, body, {"Content-Type": "application/atom+xml"})


def empty_page(total):
    """What arXiv sometimes sends in the middle of a result."""
    return feed(total)


def throttled():
    """What arXiv sends, besides 429, to slow a client down."""
    return Response(406)


def error(message):
    entry = "<entry><id>https://arxiv.org/api/errors#bad</id><title>Error</title>"
    return feed(1, f"{entry}<summary>{escape(message)}</summary></entry>", 400)


class ArxivServer(Server):
    """Records without an arXiv id get one. Those without keywords are in `category`."""

    def __init__(self, records=(), category="hep-th", max_offset=10_000):
        super().__init__()
        self.category, self.max_offset = category, max_offset
        self.papers = []
        self.publish(records)

    @property
    def env(self):
        return {"GRAPHREC_ARXIV_URL": self.url, "GRAPHREC_ARXIV_PAUSE": "0"}

    def publish(self, records):
        for record in records:
            day = f"{record.date or record.year}-01-01"[:10]
            known = (i[6:] for i in map(canonical, (record.id, *record.ids)) if i[:6] == "arxiv:")
            id_ = next(known, f"{day[2:4]}{day[5:7]}.{len(self.papers):05}")
            self.papers.append((day, id_, record))
        self.papers.sort(key=lambda paper: paper[:2])

    def answer(self, request):
        if "Accept" not in request.headers:
            return as_text("Not acceptable", 406)
        try:
            query = arxiv_query.parse(request.query["search_query"])
        except ValueError:
            return error("malformed search_query")
        start, size = int(request.query["start"]), int(request.query["max_results"])
        if start + size > self.max_offset:
            return as_text("Internal error", 500)
        found = [paper for paper in self.papers if self._matches(query, *paper)]
        return feed(
            len(found), "".join(self._entry(*paper) for paper in found[start : start + size])
        )

    def _matches(self, query, day, id_, record):
        match query:
            case operator, *sides if len(sides) == 2:
                a, b = (self._matches(side, day, id_, record) for side in sides)
                return {"AND": a and b, "OR": a or b, "ANDNOT": a and not b}[operator]
            case "submittedDate", text:
                first, last = text.split(" TO ")
                return first <= day.replace("-", "") + "1200" <= last
            case "cat", text:
                return any(fnmatchcase(name, text) for name in record.keywords or [self.category])
        field, text = query
        names = " ".join(display(person.name) for person in record.authors)
        texts = {"ti": record.title, "abs": record.abstract, "au": names, "id": id_}
        within = " ".join(texts.values()) if field == "all" else texts.get(field, "")
        # An underscore is a letter to arXiv's index.
        return "_" not in text and " ".join(words(text)) in " ".join(words(within))

    def _entry(self, day, id_, record):
        return "".join(
            [
                f"<entry><id>http://arxiv.org/abs/{id_}v1</id><title>{escape(record.title)}</title>",
                f"<published>{day}T12:00:00Z</published><updated>{day}T12:00:00Z</updated>",
                f"<summary>{escape(record.abstract)}</summary>",
                f'<link href="https://arxiv.org/abs/{id_}v1" rel="alternate" type="text/html"/>',
                *(f"<category term={quoteattr(c)}/>" for c in record.keywords or [self.category]),
                *(
                    f"<author><name>{escape(display(p.name))}</name></author>"
                    for p in record.authors
                ),
                "</entry>",
            ]
        )
