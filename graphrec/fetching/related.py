"""The part of OpenAlex that a reader's lists are drawn from.

It starts from their own and liked papers, the seeds, and takes a bounded number of works along
each tie that the scoring uses. The most useful ties come first, in case the budget runs out.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from graphrec.errors import ServiceError, UsageError
from graphrec.fetching import finding
from graphrec.fetching.described import closest_works
from graphrec.fetching.download import Download
from graphrec.index.languages import STOP_WORDS
from graphrec.loaders.services.http import LimitError
from graphrec.loaders.services.openalex import (
    NEWEST_FIRST,
    OpenAlex,
    SpentError,
    WorksQuery,
    ids_of,
)
from graphrec.lookup.papers import as_record
from graphrec.model.readers import LIKED
from graphrec.model.records import Record
from graphrec.model.text import plural
from graphrec.results import Paper

SEEDS = "your papers"
MIN_OWN = 5
OWN_SHARE = 0.8  # not all, as OpenAlex sometimes splits a person
MAX_OWN_PAGES = 10
MAX_SEEDS = 3_000  # the newest
MAX_REFERENCES = 1_200
MAX_CO_CITED = 500
PAGES = 8  # for each of: citers, co-authors' work, and citers of the same references
MAX_CITED = 200  # papers whose citers are sought
MAX_PEOPLE = 32
MAX_BYLINE = 25  # the authors of a larger paper say little about its reader
PHRASES = 6  # more than five operators make a search subject to a tighter rate limit
SEARCHES = 2
RECENT_YEARS = 3
YEARLY_DECAY = 0.85


def fetch_for_reader(
    download: Download,
    client: OpenAlex,
    reader: str | None,
    profiles: Sequence[str] = (),
    about: str = "",
) -> None:
    """`profiles` are OpenAlex author ids of the reader, who need not exist yet.

    The works closest to `about`, or else to the reader's description, are seeds too.
    """
    target = download.target
    own: list[Paper] = []
    liked: list[Paper] = []
    if reader is not None and reader in target.readers:
        download.report.reader = reader
        about = about or target.readers.get(reader).about
        liked = target.lookup.find_papers(
            m.paper for m in target.marks.of(reader) if m.mark in LIKED
        )
        for known in target.lookup.find_authors(target.readers.get(reader).starting_authors):
            author = target.lookup.author_profile(known.id)
            ids = [id_ for id_ in (author.id, *author.aliases) if id_.startswith("openalex:")]
            profiles = list(dict.fromkeys([*profiles, *_short(ids)]))
            own += author.papers
    if not (profiles or own or liked or about):
        raise UsageError(f"{reader} has no papers to start from; mark some as relevant")
    works = _own_works(download, client, profiles)
    have = {work.id for work in works}
    papers = {p.id: p for p in own + liked if have.isdisjoint([p.id, *p.aliases])}
    newest = sorted(papers.values(), key=lambda paper: -(paper.year or 9999))[:MAX_SEEDS]
    matches = _find(download, client, newest)
    # A match that the catalogue keeps apart must not come back as a recommendation.
    by_title = [
        p for p in liked if p.id in matches and ids_of(matches[p.id]).isdisjoint([p.id, *p.aliases])
    ]
    download.liked += filter(None, (matches[paper.id].id for paper in by_title))
    bylines = [[person.id for person in work.authors] for work in matches.values()]
    if not profiles and (common := common_author(bylines, len(newest))):
        profiles = _short([common])
        works = _own_works(download, client, profiles)
    seeds = [*works, *matches.values()]
    if about:
        with download.trying(ServiceError):
            seeds += closest_works(download, client, about)
    unmatched = [as_record(paper) for paper in newest if paper.id not in matches]
    _Neighborhood(download, client, seeds).fetch(profiles, unmatched)


def common_author(bylines: Sequence[Iterable[str | None]], papers: int) -> str | None:
    """Whose publication list this is, if anyone's. `bylines` may cover only part of `papers`."""
    counts = Counter(author for byline in bylines for author in set(byline) if author)
    (author, first), (_, second), *_ = [*counts.most_common(2), (None, 0), (None, 0)]
    enough = max(MIN_OWN, OWN_SHARE * len(bylines), papers / 2)
    return author if first >= enough and first > second else None


def _own_works(download: Download, client: OpenAlex, profiles: Sequence[str]) -> list[Record]:
    works: list[Record] = []
    query, position = WorksQuery({"author.id": "|".join(profiles)}, sort=NEWEST_FIRST), None
    with download.trying(SpentError):
        for _ in range(MAX_OWN_PAGES if profiles else 0):
            page = client.page(query, position)
            works += download.take(SEEDS, page.items, page.left)
            if not (position := page.position):
                break
    return works


def _find(download: Download, client: OpenAlex, papers: list[Paper]) -> dict[str, Record]:
    """The works of those papers that OpenAlex has: by id, or else by title."""
    found = finding.papers_by_ids(
        download, client, SEEDS, {p.id: (p.id, *p.aliases) for p in papers}
    )
    matches = {id_: work for id_, work in found.items() if work}
    asked = download.bookmarks.asked
    titled = [p for p in papers if p.id not in matches and p.title not in asked]
    titled = [paper for paper in titled if finding.searchable(paper.title)]
    sought: set[str | None] = set()
    with download.trying(ServiceError):  # searches are refused sooner than filters
        share = (client.budget - client.credits) // 2
        for paper, work in finding.by_titles(
            download, client, SEEDS, [*map(as_record, titled)], share
        ):
            sought.add(paper.id)
            if work and paper.id:
                matches[paper.id] = work
                asked.pop(paper.title, None)
            else:
                asked[paper.title] = download.today
        if left := len(titled) - len(sought):
            raise LimitError(f"the budget did not cover looking up {plural(left, 'title')}")
    download.report.missing += [
        paper.title or paper.id
        for paper in papers
        if paper.id not in matches and (paper.title in asked if paper.title else paper.id in found)
    ]
    return matches


class _Neighborhood:
    def __init__(self, download: Download, client: OpenAlex, seeds: list[Record]) -> None:
        self.download, self.client = download, client
        self.seeds = list({seed.id: seed for seed in seeds}.values())
        self.newest = max((seed.year or 0 for seed in seeds), default=0)
        self.cited_nearby: Counter[str] = Counter()

    def fetch(self, profiles: Sequence[str], unmatched: list[Record]) -> None:
        references = self._tally((seed, seed.references) for seed in self.seeds)
        self._by_ids("their references", references, MAX_REFERENCES)
        self._citers("papers that cite them", self._tally((s, [s.id]) for s in self.seeds))
        people = self._tally(
            (seed, [person.id for person in seed.authors])
            for seed in self.seeds
            if len(seed.authors) <= MAX_BYLINE
        )
        ids = [
            id_ for id_ in _short(_best(people, MAX_PEOPLE + len(profiles))) if id_ not in profiles
        ]
        self._newest("their authors' other work", "author.id", ids)
        self._citers("papers with the same references", references)
        with self.download.trying(ServiceError):
            self._search("recent papers on the same subjects", self.seeds + unmatched)
        often = {id_: count for id_, count in self.cited_nearby.items() if count > 1}
        self._by_ids("papers that all those often cite", often, MAX_CO_CITED)

    def _tally(self, ties: Iterable[tuple[Record, Iterable[str | None]]]) -> dict[str, float]:
        """How strongly the seeds point to each thing, with newer seeds counting for more."""
        weights: dict[str, float] = {}
        for seed, things in ties:
            weight = YEARLY_DECAY ** max(self.newest - (seed.year or self.newest), 0)
            for thing in filter(None, things):
                weights[thing] = weights.get(thing, 0) + weight
        return weights

    def _by_ids(self, part: str, weights: Mapping[str, float], most: int) -> None:
        new = {id_: weight for id_, weight in weights.items() if not self.download.has(id_)}
        found = finding.by_ids(self.download, self.client, part, _best(new, most), thorough=False)
        self._note(filter(None, found.values()))

    def _citers(self, part: str, weights: Mapping[str, float]) -> None:
        """Citing a famous paper says little, so those count for less and share their pages."""
        counts = self.client.citations
        telling = {i: w / (20 + counts[i]) ** 0.5 for i, w in weights.items() if counts.get(i)}
        self._newest(
            part, "cites", _short(sorted(_best(telling, MAX_CITED), key=counts.__getitem__))
        )

    def _newest(self, part: str, filter_: str, ids: Sequence[str]) -> None:
        """A page for each run of neighbours in `ids`, so that none of them crowds out the rest."""
        groups = [ids[len(ids) * i // PAGES : len(ids) * (i + 1) // PAGES] for i in range(PAGES)]
        queries = [WorksQuery({filter_: "|".join(g)}, sort=NEWEST_FIRST) for g in groups if g]
        self._pages(part, queries)

    def _search(self, part: str, papers: list[Record]) -> None:
        phrases = _best(
            self._tally((paper, _phrases(paper.title)) for paper in papers), PHRASES * SEARCHES
        )
        year = max((paper.year or 0 for paper in papers), default=0) or self.download.today.year
        recent = {
            "from_publication_date": f"{min(year, self.download.today.year) - RECENT_YEARS}-01-01"
        }
        searches = [" OR ".join(phrases[i::SEARCHES]) for i in range(SEARCHES)]
        self._pages(part, [WorksQuery(recent, search) for search in searches if search])

    def _pages(self, part: str, queries: list[WorksQuery]) -> None:
        for done, page in enumerate(self.client.together(self.client.page, queries), 1):
            new = [i for i in page.items if not (isinstance(i, Record) and self.download.has(i.id))]
            self._note(self.download.take(part, new, (len(queries) - done) * len(new)))

    def _note(self, works: Iterable[Record]) -> None:
        self.cited_nearby.update(id_ for work in works for id_ in work.references)


def _phrases(title: str) -> list[str]:
    """Quoted pairs of neighbouring words; the whole title if it has no such pair."""
    text = finding.searchable(title)
    pairs = [pair for pair in pairwise(text.split()) if STOP_WORDS.isdisjoint(pair)]
    return [finding.phrase(part) for part in dict.fromkeys(map(" ".join, pairs)) or [text] if part]


def _best(weights: Mapping[str, float], most: int) -> list[str]:
    return sorted(weights, key=lambda thing: -weights[thing])[:most]


def _short(ids: Iterable[str]) -> list[str]:
    return [id_.removeprefix("openalex:") for id_ in ids]
