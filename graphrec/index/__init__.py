"""The index: one revision of the graph as matrices, with the ids and names of their rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphrec.index.strings import Strings
from graphrec.model.ids import canonical
from graphrec.scoring.corpus import Corpus, Mask, Matrix, Rows


@dataclass(frozen=True, eq=False)
class Ids:
    """The sorted ids of one kind of node, and the other ids that lead to them."""

    ids: Strings
    aliases: Strings
    alias_rows: Rows

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, row: int) -> str:
        return self.ids[row]

    def row(self, id_: str) -> int:
        """The row of an id or alias in any spelling, or -1."""
        for spelling in dict.fromkeys([id_, canonical(id_)]):
            if (row := self.ids.find(spelling)) >= 0:
                return row
            if (alias := self.aliases.find(spelling)) >= 0:
                return int(self.alias_rows[alias])
        return -1

    def rows(self, ids: Sequence[str]) -> Rows:
        """`row` for each id."""
        rows = self.ids.find_all(ids)
        for position in np.flatnonzero(rows < 0).tolist():
            rows[position] = self.row(ids[position])
        return rows

    def found(self, ids: Sequence[str]) -> Rows:
        """The distinct rows, in order, of those ids that are known."""
        rows = self.rows(ids)
        return np.unique(rows[rows >= 0])


@dataclass(frozen=True, eq=False)
class Index:
    revision: str
    corpus: Corpus
    papers: Ids
    stubs: Ids  # stub i is column `len(papers) + i` of `corpus.references`
    authors: Ids
    author_names: Strings
    name_words: Strings  # sorted, as `graphrec.model.names.words` gives them
    named: Matrix  # name words × authors
    stems: Strings  # sorted; the columns of `corpus.terms`
    keyword_ids: Strings
    keyword_names: Strings
    venue_names: Strings
    retracted: Mask
    notices: Mask  # errata, retraction notes and the like
    stub_links: dict[str, Matrix]  # the stubs' rows of `references`, `bylines` and `keywords`
    drift: Rows  # one number: how many papers have changed since everything was last derived

    def cited_id(self, column: int) -> str:
        """The id of a column of `corpus.references`."""
        loaded = len(self.papers)
        return self.papers[column] if column < loaded else self.stubs[column - loaded]
