"""Results as a few lines of text: a model pays for every word that it reads."""

from collections.abc import Iterable

from graphrec import results
from graphrec.lists.advice import advice
from graphrec.lists.output import byline, headline, why
from graphrec.lists.screening import verdict
from graphrec.maps.results import Map, MapPaper
from graphrec.model.text import plural, printable

LONGEST_LINE = 400  # characters
LONGEST_ABSTRACT = 2_000
PARTS_SHOWN = 5
PAPERS_SHOWN = 10


def lines(*parts: str | None, most: int = LONGEST_LINE) -> str:
    """Each part as one line, so that no title can pass for another entry."""
    flat = (printable(" ".join(part.split())) for part in parts if part)
    return "\n".join(line[:most] + "…" * (len(line) > most) for line in flat)


def paper_line(paper: results.Paper) -> str:
    parts = [f"[{paper.id}]", "RETRACTED" * paper.retracted, headline(paper)]
    parts += ["(not loaded)"] * (paper.stub and not paper.title)
    return " | ".join(filter(None, [" ".join(filter(None, parts)), byline(paper)]))


def author_line(author: results.AuthorMatch) -> str:
    return f"[{author.id}] {author.name}, {plural(author.papers, 'paper')}"


def search(found: results.SearchResults) -> str:
    authors = (f"Author {author_line(author)}" for author in found.authors)
    return lines(*found.remarks, *authors, *map(paper_line, found.papers)) or "Nothing matches."


def shown(found: results.Paper | results.AuthorProfile) -> str:
    if isinstance(found, results.AuthorProfile):
        head = author_line(results.AuthorMatch(found.id, found.name, len(found)))
        return lines(f"{head}. The newest:", *map(paper_line, found[:PAPERS_SHOWN]))
    cited = f"Cited by {plural(found.citations, 'loaded paper')}."
    return lines(paper_line(found), found.link, cited, found.abstract, most=LONGEST_ABSTRACT)


def recommendations(found: results.Recommendations) -> str:
    entries = ((f"{e.rank}. {paper_line(e.paper)}", why(e)) for e in found)
    return "\n".join([_listed(f"Papers for {found.name}", entries, found), *advice(found)])


def area(found: Map, top: int, only: int | None) -> str:
    """The `top` papers of each cluster, or of the one numbered `only`, and then the bridges."""
    if not found.papers:
        return lines(*found.remarks, f"No map for {found.name}: {found.note}.")

    def line(placed: MapPaper, remark: str | None) -> str:
        return f"- {f'({remark}) ' * bool(remark)}{paper_line(placed.paper)}"

    parts = [found.heading]
    for cluster in found.clusters:
        if only in (None, cluster.number):
            parts.append(f"Cluster {cluster.number}: {cluster.label} · {cluster.facts}")
            parts += (line(each, found.remark_on(each)) for each in found.papers_in(cluster)[:top])
    bridges = [
        line(each, f"{each.cluster} ↔ {each.bridges}")
        for each in found.papers
        if each.bridges and only in (None, each.cluster, each.bridges)
    ]
    return lines(*parts, "Bridges:" * bool(bridges), *bridges, *found.remarks)


def explanation(found: results.Explanation) -> str:
    largest = sorted(found.contributions.items(), key=lambda part: -abs(part[1]))[:PARTS_SHOWN]
    parts = ", ".join(f"{name} {value:+.2f}" for name, value in largest)
    return lines(
        paper_line(found.paper),
        f"Score {found.score:.2f} for {found.name}" + f"; largest parts: {parts}" * bool(parts),
        *(f"- {evidence.text}" for evidence in found.evidence[:PARTS_SHOWN]),
        found.note,
    )


def people(found: results.People) -> str:
    def entry(person: results.Researcher) -> tuple[str, ...]:
        path = " → ".join(author.name for author in person.path)
        closest = (f"Closest: [{paper.id}] {paper.title}" for paper in person.papers[:1])
        head = f"{person.rank}. {author_line(person.author)}"
        return head, person.reason, *closest, path and f"Path: {path}"

    return _listed(f"{found.heading} for {found.name}", map(entry, found), found)


def screening(found: results.Screening) -> str:
    read = f"Read {found.read:,} of {found.papers:,}; {found.relevant:,} relevant."
    upcoming = (f"Next: {paper_line(paper)}" for paper in found.upcoming)
    return lines(read, verdict(found), found.note, *upcoming)


def _listed(
    title: str, entries: Iterable[tuple[str, ...]], found: results.Recommendations | results.People
) -> str:
    blocks = (lines(*entry).replace("\n", "\n   ") for entry in entries)
    notes = lines(*found.remarks, found.note and f"Note: {found.note}.")
    return "\n".join(filter(None, [lines(f"{title}:"), *blocks, notes]))
