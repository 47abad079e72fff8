"""Lists as text, in the formats that other programs read."""

import csv
import io
import json
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote

import msgspec

from graphrec.model import text
from graphrec.model.ids import namespace
from graphrec.results import Entry, Paper, Recommendations

Lists = Iterable[Recommendations]
BYLINE_NAMES = 4


def headline(paper: Paper) -> str:
    """The title; without one, the DOI or else the id, unless that is only a checksum."""
    return paper.title or paper.doi or ("Untitled" if namespace(paper.id) == "cited" else paper.id)


def byline(paper: Paper) -> str:
    """Authors, venue and year, on one short line."""
    names = ", ".join(author.name for author in paper.authors[:BYLINE_NAMES])
    names += " et al." * (len(paper.authors) > BYLINE_NAMES)
    return " · ".join(str(part) for part in (names, paper.venue, paper.year) if part)


def short_name(paper: Paper) -> str:
    """As in "Lovelace 1843"; without authors, the title's first words."""
    words = paper.authors[0].name.split() if paper.authors else []
    family = [word for word in words if word.rstrip(".") not in ("Jr", "Sr", "II", "III")][-1:]
    name = family[0] if family else textwrap.shorten(paper.title, 24, placeholder="…")
    return f"{name[:24]} {paper.year or ''}".strip()


def match(strength: str | None) -> str:
    return f"{strength.capitalize()} match" if strength else ""


def why(entry: Entry) -> str:
    """The reason, after the entry's strength and whether it is a discovery."""
    labels = filter(None, [match(entry.strength), "Discovery" * entry.discovery])
    return ": ".join(filter(None, [" · ".join(labels), entry.reason]))


def as_json(value: object) -> str:
    """Any result of `Library`. Only ASCII is written, so it is safe on every terminal."""
    return json.dumps(msgspec.to_builtins(value, enc_hook=str), indent=2) + "\n"


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(text.cell, row) for row in rows)
    return buffer.getvalue()


def _json(lists: Lists) -> Iterator[str]:
    yield as_json(list(lists))


def _csv(lists: Lists) -> Iterator[str]:
    yield "subject,rank,paper,score,title,authors,year,venue,doi,link,reason,discovery,strength\n"
    for found in lists:
        yield as_csv(
            [
                *(found.subject, e.rank, e.paper.id, e.score, e.paper.title),
                "; ".join(author.name for author in e.paper.authors),
                *(e.paper.year, e.paper.venue, e.paper.doi, e.paper.link, e.reason),
                *(str(e.discovery).lower(), e.strength),
            ]
            for e in found.entries
        )


def _trec(lists: Lists) -> Iterator[str]:
    def word(id_: str) -> str:
        return re.sub(r"\s", lambda space: quote(space[0]), text.printable(id_))

    for found in lists:
        subject = word(found.subject)
        yield "".join(
            f"{subject} Q0 {word(e.paper.id)} {e.rank} {e.score:.6f} graphrec\n"
            for e in found.entries
        )


def _markdown(lists: Lists) -> Iterator[str]:
    def link(label: str, url: str | None) -> str:
        return f"[{label}]({quote(url, safe=':/?#&=%+@,;~')})" if url else label

    for found in lists:
        yield f"## Papers for {text.markdown(found.name)}\n\n"
        for entry in found.entries:
            paper = entry.paper
            lines = [
                f"**{link(text.markdown(headline(paper)), paper.link)}**",
                text.markdown(byline(paper)),
                f"*{text.markdown(why(entry))}*",
                link("Find at your library", paper.resolver_link) if paper.resolver_link else "",
            ]
            marker = f"{entry.rank}. "
            yield marker + f"\\\n{' ' * len(marker)}".join(filter(None, lines)) + "\n"
        yield "\n"


def references(noted: Iterable[tuple[Paper, str]], style: str) -> str:
    """Papers, each once and with a note, as "bibtex" or "ris"."""
    from graphrec.lists import citations

    once = {paper.id: (paper, note) for paper, note in noted}
    return text.printable(getattr(citations, style)(list(once.values())))


def _references(style: str) -> Callable[[Lists], Iterator[str]]:
    def write(lists: Lists) -> Iterator[str]:
        yield references(((e.paper, why(e)) for found in lists for e in found.entries), style)

    return write


WRITERS: dict[str, Callable[[Lists], Iterator[str]]] = {
    "json": _json,
    "csv": _csv,
    "bibtex": _references("bibtex"),
    "ris": _references("ris"),
    "markdown": _markdown,
    "trec": _trec,
}


def render(lists: Lists, format_: str) -> str:
    """The lists in one of the formats of `WRITERS`."""
    return "".join(WRITERS[format_](lists))
