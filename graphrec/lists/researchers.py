"""Lists of people: possible collaborators, experts and reviewers."""

from dataclasses import replace
from typing import Any

import numpy as np

from graphrec.errors import UsageError
from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lists.conflicts import Byline
from graphrec.lists.introductions import Introductions
from graphrec.lists.notes import OFF_SUBJECT
from graphrec.lists.queries import Resolved, resolve
from graphrec.lists.who import Who, who_from
from graphrec.lookup.neighborhoods import coauthors_of
from graphrec.lookup.papers import describe
from graphrec.lookup.people import author_at, match_at
from graphrec.model.readers import Filters
from graphrec.model.text import some
from graphrec.readers.filters import passing
from graphrec.readers.registry import Readers
from graphrec.results import People, Researcher
from graphrec.scoring import experts, researchers
from graphrec.scoring.base import Neighbourhood, no_rows
from graphrec.scoring.chains import Chains
from graphrec.scoring.corpus import Floats, Rows, coauthor_distances, coauthorship, touched
from graphrec.scoring.researchers import COLLABORATORS, HOPS, Field

MAX_TOP = 1_000
MAX_QUERIED = 12  # authors whose distances the store is asked for, at one query each
_NAMESAKES = "Left out for a name that may be the same person's: {}."


class Researchers:
    def __init__(self, home: Home, readers: Readers) -> None:
        self._home, self._readers = home, readers

    def people(
        self,
        author: str | Who | None = None,
        *,
        reviewers: bool = False,
        top: int = 10,
        **fields: Any,
    ) -> People:
        """Researchers for a `Who` or its fields by name, each with a reason and a path.

        A subject with authors of its own gets possible new collaborators, and any other gets
        experts. `reviewers` gives experts less the work's authors and their recent co-authors.
        """
        who = who_from(author, fields)
        if fields:
            raise UsageError(f"there is no option {min(fields)!r}")
        if not 1 <= top <= MAX_TOP:
            raise UsageError(f"top must be between 1 and {MAX_TOP:,}; got {top}")
        home, index = self._home, self._home.index()
        corpus, resolved = index.corpus, resolve(home, index, self._readers, who)
        byline = Byline.of(index, resolved, reviewers)
        team, selves = byline.known, byline.everyone
        around = self._around(index, team)
        query = replace(
            resolved.query, authors=team, graph=around, allowed=passing(index, Filters())
        )
        remarks = resolved.remarks
        if reviewers:
            reviewed = query.liked if resolved.kind == "like" else resolved.itself
            role, barred = "reviewers", researchers.conflicted(corpus, selves, reviewed)
            remarks += tuple(byline.remarks())
        else:
            role = "collaborators" if len(team) else "experts"
            barred = np.union1d(selves, touched(coauthorship(corpus), team))
        found = People(
            resolved.id, resolved.name, resolved.kind, role, (), len(barred), None, remarks
        )
        if not reviewers and len(others := np.setdiff1d(selves, team)):
            alike = tuple(match_at(index, row) for row in others.tolist())
            remark = _NAMESAKES.format(some([author.name for author in alike]))
            found = replace(found, namesakes=alike, remarks=(*remarks, remark))
        if not query.has_start:
            return replace(found, note="there is nothing to start from that the papers here share")
        if resolved.off_subject:
            return replace(found, note=OFF_SUBJECT)
        if who.reader is not None:
            barred = np.union1d(barred, index.authors.found(self._readers.get(who.reader).muted))
        field = Field(corpus, query)
        if role == "collaborators":
            rows, scores = researchers.rank(field, COLLABORATORS, barred, top)
        else:
            rows, scores = experts.rank(field, barred, top)
        entries = self._entries(index, resolved, field, Chains(corpus, team, around), rows, scores)
        note = None
        if reviewers and not len(selves):
            note = "none of its authors is known here, so nobody was left out for a conflict"
        elif len(entries) < top:
            note = "nobody else is tied to it by words, citations or co-authors"
        return replace(found, entries=entries, note=note)

    def _around(self, index: Index, team: Rows) -> Neighbourhood:
        if len(team) > MAX_QUERIED:
            people = coauthor_distances(index.corpus, team, HOPS)
        else:
            people = coauthors_of(self._home, index, team, HOPS)
        return Neighbourhood(no_rows(), no_rows(), *people)

    def _entries(
        self,
        index: Index,
        resolved: Resolved,
        field: Field,
        chains: Chains,
        rows: Rows,
        scores: Floats,
    ) -> tuple[Researcher, ...]:
        introductions = Introductions(index, field, resolved)
        closest = [introductions.closest(row).tolist() for row in rows.tolist()]
        described = describe(self._home, index, (row for some in closest for row in some))
        papers = {index.papers.row(paper.id): paper for paper in described}
        entries: list[Researcher] = []
        for row, score, theirs in zip(rows.tolist(), scores.tolist(), closest, strict=True):
            shown = tuple(papers[paper] for paper in theirs if paper in papers)
            path = tuple(author_at(index, link) for link in chains.to(row).tolist())
            entries.append(
                Researcher(
                    len(entries) + 1,
                    match_at(index, row),
                    score,
                    introductions.reason(row, shown),
                    shown,
                    len(path) - 1 if path else None,
                    path,
                )
            )
        return tuple(entries)
