"""Who may be one of a subject's own authors. Sources often split a person into several records."""

from dataclasses import dataclass

import numpy as np

from graphrec.index import Index
from graphrec.lists.queries import Resolved
from graphrec.lookup.people import namesakes, sole_author
from graphrec.model.records import MAX_COAUTHORS
from graphrec.model.text import some
from graphrec.scoring.base import no_rows
from graphrec.scoring.corpus import Rows, touched


@dataclass(frozen=True)
class Byline:
    known: Rows  # the records that are surely its authors
    possible: dict[str, Rows]  # for each name, every record that may be that person

    @classmethod
    def of(cls, index: Index, resolved: Resolved, reviewers: bool) -> Byline:
        """The subject's own authors. Those of papers to start from count only under review."""
        query = resolved.query
        loaded, people = np.union1d(query.authors, resolved.selves), []
        if resolved.kind == "draft" or (resolved.kind == "like" and reviewers):
            papers = np.append(query.liked, resolved.itself)  # a blind draft may have a preprint
            loaded = np.unique(touched(index.corpus.bylines, papers))
            people = [person for text in resolved.texts for person in text.authors]
        named = [(person.name or person.id or "", sole_author(index, person)) for person in people]
        named += [(index.author_names[row], row) for row in loaded.tolist()]
        possible = namesakes(index, [name for name, _ in named])
        known = [(name, row) for name, row in named if row >= 0]
        for name, row in known:
            possible[name] = np.union1d(possible[name], [row])
        return cls(np.unique(np.array([row for _, row in known], np.int32)), possible)

    @property
    def everyone(self) -> Rows:
        return np.unique(np.concatenate([no_rows(), *self.possible.values()]))

    def remarks(self) -> list[str]:
        """Whose conflicts of interest were looked for, and whose could not be."""
        found = [
            name + f" ({len(rows)} records)" * (len(rows) > 1)
            for name, rows in self.possible.items()
            if len(rows)
        ]
        lost = [name for name, rows in self.possible.items() if not len(rows)]
        return [
            sentence.format(some(names, MAX_COAUTHORS))
            for sentence, names in (
                ("Left out, with their recent co-authors: {}.", found),
                ("On no loaded paper, so their co-authors are unknown: {}.", lost),
            )
            if names
        ]
