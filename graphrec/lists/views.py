"""Lists that each show one side of a subject's area: its foundations, recent work and surveys."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np

from graphrec.errors import UsageError
from graphrec.home.home import Home
from graphrec.lists import surveys
from graphrec.lists.area import CLOSEST, MOST_SEEDS, Area, marks_of
from graphrec.lists.notes import shortfall
from graphrec.lists.queries import resolve
from graphrec.lists.recommender import DEFAULT_TOP, Recommender
from graphrec.lists.who import Who
from graphrec.lookup.papers import columns_for, describe
from graphrec.lookup.words import title_letters
from graphrec.model.records import Record
from graphrec.readers.registry import Readers
from graphrec.results import Entry, Paper, Recommendations
from graphrec.scoring.base import Ranking
from graphrec.scoring.corpus import Rows, years
from graphrec.scoring.options import METHODS, VIEWS

MATCHES = 200  # that `recent` and `surveys` choose from, besides the papers tied by a citation
RECENT_YEARS = 2
MOST_READ = 300  # papers whose text is read to tell whether they are surveys
_RUNS_OUT = {
    "foundations": "the known references of these papers and their best matches name no {}work",
    "recent": "no {}dated paper cites these papers or is close to them",
    "surveys": "no {}survey is among the papers around these",
}


class View:
    """One view with one set of options, which are those of a `Recommender`."""

    def __init__(
        self,
        name: str,
        home: Home,
        readers: Readers,
        options: dict[str, Any],
        within: Sequence[str] | None = None,
        today: date | None = None,
    ) -> None:
        if name not in VIEWS:
            raise UsageError(f"view must be one of {', '.join(VIEWS)}; got {name!r}")
        if options.get("explore") or options.get("diversify"):
            raise UsageError("a view has an order of its own, so it takes no explore or diversify")
        self._name, self._home, self._readers = name, home, readers
        self._since, self._method = options.get("since"), options.get("method") or METHODS[0]
        self._recommender = Recommender(home, readers, options | {"explore": 0}, within, today)
        self._index = self._recommender.index

    def lists(
        self, whos: Iterable[Who], top: int | None, among: Sequence[str] | None, details: bool
    ) -> Iterator[Recommendations]:
        if among is not None:
            raise UsageError("a view finds its own papers, so it takes no among")
        top, recommender = top or DEFAULT_TOP, self._recommender
        everyone = [(who, resolve(self._home, self._index, self._readers, who)) for who in whos]
        for who, resolved in everyone:
            resolved = recommender.prepared(resolved, None)
            matches = CLOSEST if self._name == "foundations" else MATCHES
            area = Area.of(self._home, recommender, resolved, matches)
            if self._name == "foundations":
                entries = self._foundations(area, who, top)
            else:
                entries = (self._recent if self._name == "recent" else self._surveys)(area, top)
            ranked = tuple(
                replace(entry, rank=rank)
                if details
                else replace(entry, rank=rank, paper=Paper(id=entry.paper.id), reason="")
                for rank, entry in enumerate(entries, 1)
            )
            note = self._note(area, len(ranked)) if len(ranked) < top else None
            found = Recommendations(resolved.id, resolved.name, resolved.kind, self._method, ranked)
            found = replace(found, remarks=resolved.remarks, off_subject=resolved.off_subject)
            yield replace(found, note=note, view=self._name)

    def _foundations(self, area: Area, who: Who, top: int) -> Sequence[Entry]:
        """What is cited most, loaded or not. Being cited by the subject hides no paper here."""
        index, query, cited = self._index, area.resolved.query, area.cited
        marked = marks_of(self._home, index, who.reader)
        left_out = [query.own, query.liked, query.disliked, query.hidden, area.resolved.stubs]
        left_out.append(columns_for(index, [*marked, *who.exclude]))
        if who.draft is not None and query.outside:
            left_out.append(query.outside.references.indices)
        columns = cited.firm[~np.isin(cited.firm, np.concatenate(left_out))]
        # The last place stands for all stubs, of which too little is known to filter them.
        allowed = np.append(area.allowed, [not area.is_filtered])
        columns = columns[allowed[np.minimum(columns, len(index.papers))]]
        # A work that is cited without an id can be told by its title alone.
        given = {title_letters(text.title) for text in area.resolved.texts} - {""}
        columns = columns[: top + len(given)]
        counts, scores = cited.counts(), dict(zip(cited.columns, cited.scores, strict=True))
        papers = {paper.id: paper for paper in describe(self._home, index, columns)}
        return [
            Entry(
                0,
                paper,
                round(float(scores[column]), 5),
                f"cited by {_some_of(area, *counts[column])}" + "; not loaded" * paper.stub,
                False,
            )
            for column in columns.tolist()
            if (paper := papers.get(index.cited_id(column))) and not paper.retracted
            if not (paper.stub and title_letters(paper.title) in given)
        ][:top]

    def _recent(self, area: Area, top: int) -> Sequence[Entry]:
        """The best of the area's last two years, or of as many more as fill the list."""
        rows = self._listable(area, area.citing.firm, area.matches)
        year = years(self._index.corpus)
        rows = rows[year[rows] > 0]
        if len(rows) and not self._since:
            newest = np.sort(year[rows])[::-1][:top]
            rows = rows[year[rows] >= min(newest[0] - RECENT_YEARS + 1, newest[-1])]
        return self._recommender.entries(area.resolved, self._ranked(area, rows, top), True)

    def _surveys(self, area: Area, top: int) -> list[Entry]:
        """By their scores, and by how much of the area they cite."""
        index, counts = self._index, area.citing.counts()
        tied = (t.columns[t.seeds + t.closest > 1] for t in (area.citing, area.cited))
        rows = self._listable(area, *tied, area.matches)
        broad = surveys.citing_broadly(index.corpus, rows, counts)
        ranking = self._ranked(area, np.union1d(surveys.suspects(index, rows), broad), MOST_READ)
        named = {p.id for p in describe(self._home, index, ranking.rows) if surveys.says_so(p)}
        kept = np.flatnonzero([index.papers[r] in named or r in broad for r in ranking.rows])
        covered = np.log1p([sum(counts.get(row, ())) for row in ranking.rows.tolist()])
        scale = np.std(ranking.scores) if len(kept) else 0  # methods score on different scales
        ranking = replace(ranking, scores=(ranking.scores + scale * covered).round(5))
        ranking = ranking.reordered(kept[np.argsort(-ranking.scores[kept], kind="stable")[:top]])
        entries = []
        for entry in self._recommender.entries(area.resolved, ranking, True):
            cites = counts.get(index.papers.row(entry.paper.id), (0, 0))
            what = "a survey" if entry.paper.id in named else "cites as widely as a survey"
            why = f"cites {_some_of(area, *cites)}" if sum(cites) > 1 else entry.reason
            entries.append(replace(entry, reason=f"{what}; {why}"))
        return entries

    def _listable(self, area: Area, *some: Rows) -> Rows:
        columns = np.unique(np.concatenate(some))
        rows: Rows = columns[columns < len(self._index.papers)]
        return rows[np.flatnonzero(area.resolved.query.eligible(self._index.corpus)[rows])]

    def _ranked(self, area: Area, rows: Rows, top: int) -> Ranking:
        if not len(rows):
            return Ranking.empty()
        resolved = replace(area.resolved, query=replace(area.resolved.query, among=rows))
        return self._recommender.rank(resolved, top)

    def _note(self, area: Area, listed: int) -> str | None:
        resolved = area.resolved
        if not (len(self._index.papers) and resolved.query.has_start):
            return shortfall(self._index, resolved, listed, None, 0)
        filtered = ", within the filters" * area.is_filtered
        return _RUNS_OUT[self._name].format("other " * (listed > 0)) + filtered


def _some_of(area: Area, seeds: int, closest: int) -> str:
    """As in "3 of your 12 papers and 5 of the 30 closest matches"."""
    resolved, query = area.resolved, area.resolved.query
    # A reader's description is among the texts, and is no paper.
    unloaded = sum(text != Record(abstract=text.abstract) for text in resolved.texts)
    total = min(len(area.seeds), MOST_SEEDS) + unloaded
    wrote, others = len(query.own) > 0, unloaded or not np.isin(area.seeds, query.own).all()
    whose, how = "your" if wrote and not others else "the", ""
    if resolved.kind == "reader" and others:
        how = " you wrote or liked" if wrote else " you liked"
    if total == 1:
        of_seeds = "your paper" if whose == "your" else f"the paper{how or ' you gave'}"
    elif len(area.seeds) > MOST_SEEDS:
        of_seeds = f"{seeds} in a sample of {total:,} of {whose} papers{how}"
    else:
        of_seeds = f"{seeds} of {whose} {total:,} papers{how}"
    of_closest = f"{closest} of the {len(area.closest)} closest matches"
    return " and ".join([of_seeds] * (seeds > 0) + [of_closest] * (closest > 0))
