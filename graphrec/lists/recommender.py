"""Lists and explanations: resolves subjects, scores them, and adds papers and reasons."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from datetime import date
from functools import lru_cache, partial
from typing import Any

import numpy as np

from graphrec.errors import UsageError
from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lists import reasons, training
from graphrec.lists.notes import exclusion, shortfall
from graphrec.lists.parallel import BATCH, Recipe, Task, rank_all
from graphrec.lists.queries import Resolved, resolve
from graphrec.lists.who import Who
from graphrec.lookup.neighborhoods import neighbourhood_of
from graphrec.lookup.papers import describe, describe_with_titles, get_loaded_paper, paper_at
from graphrec.lookup.people import author_at
from graphrec.model.readers import FILTERS, Filters
from graphrec.readers.filters import by_coauthors, checked, passing
from graphrec.readers.registry import Readers
from graphrec.results import STRENGTHS, Entry, Evidence, Explanation, Paper, Recommendations
from graphrec.scoring.base import Query, Ranking
from graphrec.scoring.blend.horizons import HOPS
from graphrec.scoring.corpus import Rows
from graphrec.scoring.evidence import Ties
from graphrec.scoring.methods import scorer_for
from graphrec.scoring.options import Options
from graphrec.scoring.tie import Tie

DEFAULT_TOP = 10
EVIDENCE_SHOWN = 5
_OPTIONS = {field.name for field in fields(Options)}


class Recommender:
    """One method and one set of filters, on the index as it is now."""

    def __init__(
        self,
        home: Home,
        readers: Readers,
        choices: dict[str, Any],
        within: Sequence[str] | None = None,
        today: date | None = None,
    ) -> None:
        if unknown := choices.keys() - FILTERS - _OPTIONS:
            raise UsageError(f"there is no option {min(unknown)!r}")
        given = {name: value for name, value in choices.items() if value is not None}
        self._options = Options(**{name: given[name] for name in _OPTIONS & given.keys()})
        self._options.check_used(given)
        filters = checked(Filters(**{name: given[name] for name in FILTERS & given.keys()}))
        self._home, self._readers = home, readers
        self._index = index = home.index()
        asked = passing(index, filters, today)
        if within is not None:
            asked &= np.bincount(index.papers.found(within), minlength=len(asked)) > 0
        self._allowed = lru_cache(maxsize=BATCH)(lambda own: asked & passing(index, own, today))
        self._filters = filters
        self._has_floor = self._options.method == "blend" and not self._options.all

    @property
    def index(self) -> Index:
        return self._index

    def lists(
        self, whos: Iterable[Who], top: int | None, among: Sequence[str] | None, details: bool
    ) -> Iterator[Recommendations]:
        rows = None
        if among is not None:
            if self._options.explore or self._options.diversify:
                raise UsageError("among ranks by score alone, so it takes no explore or diversify")
            given = [get_loaded_paper(self._home, self._index, paper) for paper in among]
            rows = np.unique(np.array(given, np.int32))
        top = top or (DEFAULT_TOP if rows is None else max(len(rows), 1))
        # Everyone is looked up first, so that a wrong name fails before anything is printed.
        everyone = [resolve(self._home, self._index, self._readers, who) for who in whos]
        for resolved, ranking in self._ranked(everyone, rows, top):
            entries = self.entries(resolved, ranking, details) if ranking else ()
            found = Recommendations(
                resolved.id,
                resolved.name,
                resolved.kind,
                self._options.method,
                entries,
                remarks=resolved.remarks,
                off_subject=resolved.off_subject,
            )
            if len(entries) < top:
                withheld = self._withheld(resolved, ranking, top)
                note = shortfall(self._index, resolved, len(entries), rows, withheld)
                found = replace(found, note=note, withheld=withheld)
            yield found

    def explain(self, who: Who, paper: str, shown: int = EVIDENCE_SHOWN) -> Explanation:
        home, index = self._home, self._index
        resolved = self._surrounded(resolve(home, index, self._readers, who), None)
        query, row = resolved.query, get_loaded_paper(home, index, paper)
        scorer = self._scorer([resolved])(index.corpus)
        parts, credited, strength, alone = {}, None, None, Ranking.empty()
        if query.has_start and self._options.method == "blend":
            (alone,) = scorer.rank([replace(query, among=np.array([row]))], 1)
            parts = credited = alone.contributions[0]
            strength = _strength(alone, 0)
        elif query.has_start:
            parts = scorer.explain(query, row)
        described = paper_at(home, index, row)
        ties = Ties(index.corpus, query, alone.lookalikes).of(row)
        _, titles = describe_with_titles(home, index, (), _named([ties]))
        wording = reasons.Wording(index, resolved, titles)
        ties = list(dict.fromkeys(reasons.causes(ties, credited) + ties))
        parts = {reasons.label_for(resolved, name): value for name, value in parts.items()}
        return Explanation(
            resolved.id,
            resolved.name,
            self._options.method,
            described,
            float(sum(parts.values())),
            {name: float(parts[name]) for name in sorted(parts, key=lambda name: -parts[name])},
            tuple(self._evidence(wording, described, tie, shown) for tie in ties),
            exclusion(index, resolved, row),
            strength,
        )

    def rank(self, prepared: Resolved, top: int) -> Ranking:
        """For one subject, whose query the caller may have narrowed."""
        if not prepared.query.has_start:
            return Ranking.empty()
        return next(self._scorer([prepared])(self._index.corpus).rank([prepared.query], top))

    def _scorer(self, everyone: list[Resolved]) -> Recipe:
        """A recipe for the scorer, which other processes can follow too."""
        if self._options.method != "blend":
            return partial(scorer_for, options=self._options)
        marked = any(len(resolved.query.liked) for resolved in everyone)
        return partial(
            scorer_for,
            options=self._options,
            weights=training.weights(self._home),
            community=self._readers.likes.matrix(self._index) if marked else None,
        )

    def _ranked(
        self, everyone: list[Resolved], among: Rows | None, top: int
    ) -> Iterator[tuple[Resolved, Ranking | None]]:
        starts = range(0, len(everyone), BATCH)
        waiting: deque[list[Resolved]] = deque()  # prepared, and not yet ranked

        def batches() -> Iterator[list[Query]]:
            for start in starts:
                waiting.append([self.prepared(r, among) for r in everyone[start : start + BATCH]])
                yield [r.query for r in waiting[-1] if r.query.has_start]

        folder = self._home.index_folder(self._index.revision)
        task = Task(self._index.corpus, folder, self._scorer(everyone), top)
        for batch in rank_all(task, batches(), len(starts), self._home.settings.cluster):
            rankings = iter(batch)
            for resolved in waiting.popleft():
                yield resolved, next(rankings) if resolved.query.has_start else None

    def prepared(self, resolved: Resolved, among: Rows | None) -> Resolved:
        """Ready to rank. A subject that the library lacks is left with nothing to start from."""
        if resolved.off_subject and resolved.query.has_start and self._has_floor and among is None:
            resolved = replace(resolved, query=replace(resolved.query, outside=None))
        return self._surrounded(resolved, among)

    def _surrounded(self, resolved: Resolved, among: Rows | None) -> Resolved:
        """With its neighbourhood from Cypher, and the papers that the filters allow."""
        query, options = resolved.query, self._options
        graph = None
        if hops := {"blend": HOPS, "can": options.max_path}.get(options.method):
            graph = neighbourhood_of(self._home, self._index, query.authors, hops)
        allowed = self._allowed(resolved.filters)
        if self._filters.without_coauthors or resolved.filters.without_coauthors:
            allowed = allowed & ~by_coauthors(
                self._index.corpus, query, resolved.written(self._index)
            )
        if among is not None:
            among = np.setdiff1d(among[allowed[among]], resolved.barred)
        words = bool(self._filters.words or resolved.filters.words)
        query = replace(query, graph=graph, allowed=allowed, words_required=words, among=among)
        return replace(resolved, query=query)

    def entries(self, resolved: Resolved, ranking: Ranking, details: bool) -> tuple[Entry, ...]:
        index, rows = self._index, ranking.rows.tolist()
        if details:
            ties, parts = (
                Ties(index.corpus, resolved.query, ranking.lookalikes),
                ranking.contributions,
            )
            shown = [
                reasons.shown(reasons.causes(ties.of(row), parts[place] if parts else None))
                for place, row in enumerate(rows)
            ]
            described, titles = describe_with_titles(self._home, index, rows, _named(shown))
            papers = {paper.id: paper for paper in described}
            wording = reasons.Wording(index, resolved, titles)
        entries: list[Entry] = []
        for place, row in enumerate(rows):
            id_, score = index.papers[row], float(ranking.scores[place])
            discovery, strength = bool(ranking.discoveries[place]), _strength(ranking, place)
            if not details:
                entries.append(
                    Entry(len(entries) + 1, Paper(id=id_), score, "", discovery, strength)
                )
            elif paper := papers.get(id_):  # a load that is under way may have removed it
                reason = wording.reason(paper, shown[place])
                entries.append(Entry(len(entries) + 1, paper, score, reason, discovery, strength))
        return tuple(entries)

    def _evidence(self, wording: reasons.Wording, paper: Paper, tie: Tie, shown: int) -> Evidence:
        index = self._index
        papers = tie.papers[np.argsort(tie.papers >= len(index.papers), kind="stable")]
        return Evidence(
            tie.kind,
            wording.sentence(paper, tie),
            tuple(describe(self._home, index, papers[:shown])),
            tuple(author_at(index, row) for row in tie.authors.tolist()),
            tuple(wording.terms(paper, tie)),
            len(papers),
        )

    def _withheld(self, resolved: Resolved, ranking: Ranking | None, top: int) -> int:
        query = resolved.query
        if resolved.off_subject and query.outside is None:
            ranking = Ranking.empty()
        if not (self._has_floor and ranking and query.among is None and len(ranking.rows) < top):
            return 0
        return int(np.count_nonzero(query.eligible(self._index.corpus))) - len(ranking.rows)


def _named(ties: list[list[Tie]]) -> list[int]:
    return [tie.named for some in ties for tie in some if tie.named is not None]


def _strength(ranking: Ranking, place: int) -> str | None:
    return None if ranking.strengths is None else STRENGTHS[int(ranking.strengths[place])]
