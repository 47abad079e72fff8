"""Bringing an index up to a changeset, without reading the graph.

The changed nodes are indexed by themselves, and that index is merged with the old one. Rows stay
in order of id, so the result is what `build` would give. Only derived arrays may lag behind.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from graphrec.index import Ids, Index
from graphrec.index.build import Embed, build
from graphrec.index.exports import from_strings, to_strings
from graphrec.index.strings import Strings
from graphrec.model.changes import Changes
from graphrec.scoring.corpus import (
    Axis,
    Corpus,
    Earlier,
    Join,
    Mask,
    Matrix,
    Rows,
    cited_by,
    compact,
    term_uses,
    touched,
    uses,
)
from graphrec.scoring.splicing import inverse, lost, overlaid, placed, taken

MOST_DRIFT = 0.1  # of the papers; when so many have changed, everything is derived anew
TIMELY_DRIFT = 0.01  # the same, for what uses `carrying.outdated`
FEWEST_CARRIED = 2_000  # papers; for fewer, deriving anew takes no time

# For each matrix of the corpus: its table, the columns that name the paper and the other end.
_EDGES: dict[str, tuple[str, str, str, Axis]] = {
    "references": ("cites", "source", "target", "citable"),
    "bylines": ("wrote", "paper", "author", "authors"),
    "keywords": ("has_keyword", "paper", "keyword", "keywords"),
}


@dataclass(frozen=True)
class _Merged:
    """The sorted union of two lists of strings, and where each string is in either, or -1."""

    strings: pl.Series
    old: Rows
    new: Rows

    @classmethod
    def of(cls, old: Strings, staying: Mask, new: Strings) -> _Merged:
        held, come = _series(old), _series(new)
        found = _find(held, come)
        staying = staying.copy()
        staying[found[found >= 0]] = True
        kept, added = np.flatnonzero(staying), come.filter(found < 0)
        before = np.searchsorted(kept, held.search_sorted(added).to_numpy())
        order = np.insert(kept, before, len(held) + np.arange(len(added)))
        strings = pl.concat([held, added], rechunk=True).gather(order)
        places = inverse(_find(strings, come), len(strings))
        return cls(strings, np.where(order < len(held), order, -1).astype(np.int32), places)

    @property
    def unchanged(self) -> Rows:
        """`old`, for those that the new list lacks."""
        return np.where(self.new < 0, self.old, -1)

    def values(self, old: NDArray[Any], new: NDArray[Any]) -> NDArray[Any]:
        """A value for each string, from the new list if it has one."""
        if not len(new) or not len(old):  # an empty list of embeddings has no width
            return np.asarray(old[self.old] if len(old) else new[self.new])
        merged = taken(old, self.old, 0)
        merged[self.new >= 0] = new[self.new[self.new >= 0]]
        return merged

    def texts(self, old: Strings, new: Strings) -> Strings:
        rows = np.where(self.new >= 0, len(old) + self.new, self.old)
        return _strings(pl.concat([_series(old), _series(new)], rechunk=True).gather(rows))

    def ids(self, old: Ids, new: Ids) -> Ids:
        parts = [
            pl.DataFrame(
                {"alias": _series(ids.aliases), "row": inverse(rows, len(ids))[ids.alias_rows]}
            )
            for ids, rows in ((old, self.unchanged), (new, self.new))
        ]
        aliases = pl.concat(parts).filter(pl.col("row") >= 0).sort("alias", "row")
        return Ids(_strings(self.strings), _strings(aliases["alias"]), aliases["row"].to_numpy())


def updated(old: Index, changes: Changes, join: Join, embed: Embed | None = None) -> Index:
    """The index of the revision that `changes` lead to. `old` is that of their base."""
    new = build("", partial(_export, changes), embed)

    def nodes(table: str, ids: Callable[[Index], Strings]) -> _Merged:
        gone = _find(_series(ids(old)), changes.gone[table]["id"])
        return _Merged.of(ids(old), inverse(gone, len(ids(old))) < 0, ids(new))

    papers = nodes("papers", lambda index: index.papers.ids)
    stubs = nodes("papers", lambda index: index.stubs.ids)
    authors = nodes("authors", lambda index: index.authors.ids)
    keywords = nodes("keywords", lambda index: index.keyword_ids)
    before, added = old.corpus, new.corpus

    # Stems, venues and the words of names last while something has them.
    left = inverse(papers.unchanged, len(before)) < 0
    stems = _Merged.of(old.stems, term_uses(before) > uses(before.terms[left]), new.stems)
    in_use = np.bincount(before.venues[~left] + 1, minlength=len(old.venue_names) + 1)[1:] > 0
    venues = _Merged.of(old.venue_names, in_use, new.venue_names)
    bearers = old.named @ (inverse(authors.unchanged, len(old.authors)) >= 0)
    words = _Merged.of(old.name_words, bearers > 0, new.name_words)

    def counts(held: Matrix, come: Matrix) -> Matrix:
        fresh = _spread(come, papers.new, stems.new)
        return overlaid(held, papers.unchanged, stems.old, fresh, join)

    def venues_of(index: Index, places: Rows) -> Rows:
        return taken(inverse(places, len(index.venue_names)), index.corpus.venues, -1)

    rows: dict[Axis, Rows] = {
        "papers": papers.old,
        "citable": np.concatenate(
            [papers.old, np.where(stubs.old < 0, -1, stubs.old + len(before))]
        ),
        "authors": authors.old,
        "keywords": keywords.old,
        "stems": stems.old,
    }
    finders: dict[Axis, list[pl.Series]] = {
        "citable": [papers.strings, stubs.strings],
        "authors": [authors.strings],
        "keywords": [keywords.strings],
    }
    differences = {name: _difference(changes, name, finders) for name in _EDGES}
    changed = papers.new >= 0
    for _, ends in differences.values():
        changed[ends[(ends >= 0) & (ends < len(changed))]] = True

    # A stub that became a paper, or the reverse, is out of order, so its edges are laid anew.
    moved = rows | {"citable": _citable(old, rows["citable"], finders["citable"])}
    citers = touched(cited_by(before), moved["citable"][moved["citable"] != rows["citable"]])
    relinked = changed | np.isin(papers.old, citers)
    kept, links, stub_links = np.where(relinked, -1, papers.old), {}, {}
    redone = lost(kept, len(before))
    for name, (*_, axis) in _EDGES.items():
        held = getattr(before, name)
        few = sparse.vstack(
            [placed(held[redone], redone, len(before)), old.stub_links[name]], "csr"
        )
        fresh = _spread(few, moved["citable"], moved[axis]) + differences[name][0]
        links[name] = overlaid(held, kept, rows[axis], fresh[: len(kept)], join)
        stub_links[name] = fresh[len(kept) :]

    drift = old.drift + changed.sum() + len(lost(papers.old, len(before)))
    carried = len(changed) >= FEWEST_CARRIED and drift[0] < MOST_DRIFT * len(changed)
    step = max(TIMELY_DRIFT * len(changed), 1)
    due = bool(drift[0] // step > old.drift[0] // step)
    corpus = Corpus(
        terms=counts(before.terms, added.terms),
        title_terms=counts(before.title_terms, added.title_terms),
        subtitled=papers.values(before.subtitled, added.subtitled),
        dates=papers.values(before.dates, added.dates),
        venues=papers.values(venues_of(old, venues.old), venues_of(new, venues.new)),
        embeddings=papers.values(before.embeddings, added.embeddings),
        derived={},
        earlier=Earlier(before, rows, changed, relinked, due, join) if carried else None,
        **links,
    )
    named = _spread(new.named, words.new, authors.new)
    return Index(
        revision=changes.revision,
        corpus=corpus,
        papers=papers.ids(old.papers, new.papers),
        stubs=stubs.ids(old.stubs, new.stubs),
        authors=authors.ids(old.authors, new.authors),
        author_names=authors.texts(old.author_names, new.author_names),
        name_words=_strings(words.strings),
        named=overlaid(old.named, words.old, authors.unchanged, named, join),
        stems=_strings(stems.strings),
        keyword_ids=_strings(keywords.strings),
        keyword_names=keywords.texts(old.keyword_names, new.keyword_names),
        venue_names=_strings(venues.strings),
        retracted=papers.values(old.retracted, new.retracted),
        notices=papers.values(old.notices, new.notices),
        stub_links=stub_links,
        drift=drift * carried,
    )


def _export(changes: Changes, name: str, schema: pa.Schema, **part: int) -> list[pa.Table]:
    """As a store would that held the new nodes and no edges."""
    papers = changes.new["papers"]
    tables = {
        "export_papers": papers,
        "export_texts": papers.filter(stub=False),
        "export_authors": changes.new["authors"],
        "export_keywords": changes.new["keywords"],
    }
    if name not in tables:
        return []
    rows = tables[name].gather_every(part.get("parts", 1), part.get("part", 0))
    return [rows.select(schema.names).to_arrow().cast(schema)]


def _citable(old: Index, sources: Rows, ids: list[pl.Series]) -> Rows:
    """`sources` of the papers and stubs with these `ids`, also where one turned into the other."""
    columns, sought = sources.copy(), pl.concat(ids).filter(sources < 0)
    columns[sources < 0] = _find_in([_series(old.papers.ids), _series(old.stubs.ids)], sought)
    return columns


def _difference(
    changes: Changes, name: str, ids: dict[Axis, list[pl.Series]]
) -> tuple[Matrix, Rows]:
    """What to add to a matrix of edges, in today's rows and columns; and each edge's row."""
    table, paper, other, axis = _EDGES[name]
    edges = pl.concat(
        side[table].select(paper, other, value=sign * pl.coalesce(pl.col("^position$"), 1))
        for side, sign in ((changes.gone, -1), (changes.new, 1))
    )
    rows, columns = _find_in(ids["citable"], edges[paper]), _find_in(ids[axis], edges[other])
    kept = (rows >= 0) & (columns >= 0)
    cells = edges["value"].to_numpy()[kept], (rows[kept], columns[kept])
    shape = sum(map(len, ids["citable"])), sum(map(len, ids[axis]))
    return compact(Matrix(cells, shape)), rows


def _spread(matrix: Matrix, rows: Rows, columns: Rows) -> Matrix:
    """These rows and columns of a small matrix, where -1 stands for an empty one."""
    cells = matrix.tocoo()
    places = tuple(
        inverse(sources, size)[held]
        for sources, size, held in zip((rows, columns), matrix.shape, cells.coords, strict=True)
    )
    kept = (places[0] >= 0) & (places[1] >= 0)
    found = cells.data[kept], (places[0][kept], places[1][kept])
    return compact(Matrix(found, (len(rows), len(columns)))).astype(matrix.dtype, copy=False)


def _find(strings: pl.Series, sought: pl.Series) -> Rows:
    """The place of each among the sorted `strings`, or -1."""
    if strings.is_empty():
        return np.full(len(sought), -1)
    places = strings.search_sorted(sought).clip(upper_bound=len(strings) - 1)
    return np.where((strings.gather(places) == sought).to_numpy(), places.cast(pl.Int32), -1)


def _find_in(lists: list[pl.Series], sought: pl.Series) -> Rows:
    """`_find`, in lists that are numbered through."""
    places, first = np.full(len(sought), -1), 0
    for strings in lists:
        found = _find(strings, sought)
        places, first = np.where(found < 0, places, first + found), first + len(strings)
    return places


def _series(strings: Strings) -> pl.Series:
    return pl.Series(from_strings(strings))


def _strings(series: pl.Series) -> Strings:
    return to_strings(series.to_arrow())
