"""arXiv's query API. A record's keywords are its categories, and its date its submission."""

import re
from xml.sax.saxutils import escape, quoteattr

from graphrec.ids import canonical
from graphrec.names import display, words
from tests.servers.base import Response, Server, as_text

_FEED = """<?xml version='1.0' encoding='UTF-8'?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"
      xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">
<id>https://arxiv.org/api/loopback</id><title>arXiv Query</title>
<opensearch:totalResults>{}</opensearch:totalResults>{}</feed>"""
_DATES = re.compile(r" AND submittedDate:\[(\d{12}) TO (\d{12})\]$")


def feed(total, entries="", status=200):
    body = _FEED.format(total, entries).encode()
    return Response(status, body, {"Content-Type": "application/atom+xml"})


def empty_page(total):
    """What arXiv sometimes sends in the middle of a result."""
    return feed(total)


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
        text = request.query["search_query"]
        dates = _DATES.search(text)
        if not dates or text.count("(") != text.count(")"):
            return error("malformed search_query")
        start, size = int(request.query["start"]), int(request.query["max_results"])
        if start + size > self.max_offset:
            return as_text("Internal error", 500)
        clauses = [
            re.findall(r'(\w+):("[^"]*"|[^\s)]+)', c) for c in text[: dates.start()].split(" AND ")
        ]
        found = [
            paper
            for paper in self.papers
            if dates[1] <= paper[0].replace("-", "") + "1200" <= dates[2]
            and all(any(self._has(paper[2], *term) for term in clause) for clause in clauses)
        ]
        return feed(
            len(found), "".join(self._entry(*paper) for paper in found[start : start + size])
        )

    def _has(self, record, field, value):
        if field == "cat":
            return value in (record.keywords or [self.category])
        return " ".join(words(value)) in " ".join(words(f"{record.title} {record.abstract}"))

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
