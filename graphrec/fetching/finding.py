"""Finding particular works, authors and topics in OpenAlex."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from graphrec.catalogue.recognition import best_matches
from graphrec.errors import AmbiguousError, NotFoundError, UsageError
from graphrec.fetching.download import Download
from graphrec.loaders.services.http import LimitError
from graphrec.loaders.services.openalex import (
    MAX_PHRASE,
    SEARCH_PRICE,
    Entity,
    OpenAlex,
    SpentError,
    WorksQuery,
    batches,
    ids_of,
    known_ids,
)
from graphrec.model.ids import canonical, namespace
from graphrec.model.names import words
from graphrec.model.records import Record

Chooser = Callable[[str, Sequence[Entity]], Sequence[Entity]]  # a name, and what it may mean

TITLES_PER_SEARCH = 20
SHORT_TITLE = 4  # words
YEARS_AROUND = 2  # in which a title is sought: a preprint and its published version
LOOSE_SEARCHES = 5  # each finds one paper for the price of a whole batch
MAX_FREE_LOOKUPS = 300  # one by one, once lists are not to be had
_TOPIC = re.compile(r"(?:https?://openalex\.org/(?:topics/)?)?(T\d+)", re.IGNORECASE)
_NOT_SEARCHABLE = re.compile(r"[^\w'’.\- ]+|(?<!\w)[-.]|[-.](?!\w)")


def by_ids(
    download: Download, client: OpenAlex, part: str, ids: Sequence[str], *, thorough: bool = True
) -> dict[str, Record | None]:
    """The work of each id, or None if OpenAlex has none. Ids left out were not asked for.

    If `thorough`, those that a batch misses are tried singly, which reaches more works.
    """
    found: dict[str, Record | None] = {}
    wanted = set(ids)
    singly = len(ids) if thorough else 0
    try:
        for items in client.by_ids(ids):
            for record in download.take(part, items, max(len(wanted) - len(found) - len(items), 0)):
                found |= dict.fromkeys(wanted & ids_of(record), record)
    except (SpentError, LimitError) as error:
        download.stop(error)
        singly = MAX_FREE_LOOKUPS
    rest = [id_ for id_ in ids if id_ not in found][:singly]
    for done, (id_, item) in enumerate(client.together(lambda i: (i, client.one(i)), rest), 1):
        records = download.take(part, [item] if item else [], len(rest) - done)
        found[id_] = records[0] if records else None
    return found


def papers_by_ids(
    download: Download, client: OpenAlex, part: str, papers: Mapping[str, Iterable[str]]
) -> dict[str, Record | None]:
    """As `by_ids`, for papers with several ids: after a miss, the next one is tried."""
    found: dict[str, Record | None] = {}
    untried = {paper: known_ids(ids) for paper, ids in papers.items()}
    while trying := {p: ids.pop(0) for p, ids in untried.items() if ids and not found.get(p)}:
        answers = by_ids(download, client, part, list(dict.fromkeys(trying.values())))
        found |= {paper: answers[id_] for paper, id_ in trying.items() if id_ in answers}
    return found


def by_titles(
    download: Download, client: OpenAlex, part: str, papers: Sequence[Record], credits: int
) -> Iterator[tuple[Record, Record | None]]:
    """Each paper that `credits` suffice to seek, with its work or None; a later answer counts.

    Titles are sought as phrases, many at a time; a few that this misses, by their words.
    """
    found: dict[str | None, Record | None] = {}

    def search(sought: Sequence[Record], query: WorksQuery) -> list[tuple[Record, Record | None]]:
        results = [item for item in client.page(query).items if isinstance(item, Record)]
        matches = best_matches(sought, [results] * len(sought))
        found.update({paper.id: match for paper, match in zip(sought, matches, strict=True)})
        download.take(part, filter(None, (found[p.id] for p in sought)), len(papers) - len(found))
        return [(paper, found[paper.id]) for paper in sought]

    def short(paper: Record) -> bool:
        return len(words(paper.title)) < SHORT_TITLE

    phrases: dict[str, list[Record]] = {}
    for paper in papers:
        phrases.setdefault(phrase(paper.title), []).append(paper)
    # Short titles go apart, as one such as "Introduction" floods its page.
    groups = [[p for p in phrases if short(phrases[p][0]) == apart] for apart in (False, True)]
    searches = credits // SEARCH_PRICE
    for batch in [b for group in groups for b in batches(group, TITLES_PER_SEARCH)][:searches]:
        searches -= 1
        sought = [paper for text in batch for paper in phrases[text]]
        yield from search(sought, WorksQuery({}, " OR ".join(batch), "search.title"))
    missed = [paper for paper in papers if not found.get(paper.id)]
    for paper in missed[: min(searches, LOOSE_SEARCHES)]:
        years = {}
        if paper.year:
            years["from_publication_date"] = f"{paper.year - YEARS_AROUND}-01-01"
            years["to_publication_date"] = f"{paper.year + YEARS_AROUND}-12-31"
        yield from search([paper], WorksQuery(years, searchable(paper.title)))


def searchable(text: str) -> str:
    """Without anything that a search would take for an operator."""
    return " ".join(_NOT_SEARCHABLE.sub(" ", text.lower()).split()[:30])


def phrase(text: str) -> str:
    """In quotation marks, as many of its first words as a search may have any number of."""
    text = searchable(text)
    if len(text) > MAX_PHRASE:
        text = text[: MAX_PHRASE + 1].rpartition(" ")[0] or text[:MAX_PHRASE]
    return f'"{text}"'


def typed_id(text: str) -> str:
    """As `canonical`, where a bare W2741809807 or A5023888391 can only be OpenAlex's."""
    return canonical(re.sub(r"^(?=[WwAa]\d+$)", "openalex:", text.strip()))


def find_authors(client: OpenAlex, text: str, choose: Chooser | None) -> Sequence[Entity]:
    """The profiles that an ORCID, an OpenAlex id or a name means. A person may have several."""
    id_ = typed_id(text)
    if namespace(id_) == "orcid" or id_.startswith("openalex:A"):
        if found := [profile for profile in client.authors(id_) if profile.works_count != 0]:
            return found
        raise NotFoundError(f"OpenAlex has no papers under {id_}; check it, or try the name")
    if any(map(str.isdigit, text)):
        raise UsageError(
            f"{text!r} is no ORCID (0000-0002-1825-0097), OpenAlex author id (A5023888391) or name"
        )
    return _one_of(text, "author", client.named("authors", text), choose)


def find_topics(client: OpenAlex, text: str, choose: Chooser | None) -> Sequence[Entity]:
    if id_ := _TOPIC.fullmatch(text.strip()):
        return [Entity(id_[1].upper())]
    found = client.named("topics", text)
    exact = [topic for topic in found if words(topic.display_name or "") == words(text)]
    return _one_of(text, "topic", exact or found, choose)


def _one_of(text: str, kind: str, found: list[Entity], choose: Chooser | None) -> Sequence[Entity]:
    if not found:
        raise NotFoundError(f"OpenAlex has no {kind} called {text!r}")
    if len(found) == 1:
        return found
    if chosen := choose(text, found) if choose else ():
        return chosen
    listed = "".join(f"\n  {entity.describe()}" for entity in found)
    raise AmbiguousError(f"several {kind}s match {text!r}; give one or more of these ids:{listed}")
