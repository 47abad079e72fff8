"""Building the index from the graph's exports."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from graphrec import names
from graphrec.index import Ids, Index
from graphrec.index.strings import Strings
from graphrec.index.terms import TermCounter
from graphrec.progress import Progress, silent
from graphrec.records import Record
from graphrec.scoring.corpus import Corpus, Floats, Matrix, Rows, compact

Export = Callable[..., Iterable[pa.Table]]  # as `Store.export`
Embed = Callable[[list[str]], Floats]

PARTS = 3  # the papers' texts are exported in so many goes

_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())
_NODE = {"id": _TEXT, "aliases": _TEXTS}
_EDGES = {"id": _TEXT, "targets": _TEXTS}
EXPORTS = {
    "export_papers": _NODE
    | {"title": _TEXT, "abstract": _TEXT, "venue": _TEXT}
    | {"year": pa.int64(), "date": _TEXT, "retracted": pa.bool_()},
    "export_stubs": _NODE,
    "export_authors": _NODE | {"name": _TEXT},
    "export_keywords": {"id": _TEXT, "name": _TEXT},
    "export_citations": _EDGES,
    "export_bylines": _EDGES | {"positions": pa.list_(pa.int64())},
    "export_paper_keywords": _EDGES,
}


def build(
    revision: str,
    export: Export,
    previous: Index | None = None,
    embed: Embed | None = None,
    progress: Progress = silent,
) -> Index:
    """Index the graph, reusing the term counts of `previous` for unchanged texts."""

    def batches(name: str, **parameters: int) -> Iterator[pa.Table]:
        schema = pa.schema(EXPORTS[name])
        yield schema.empty_table()
        yield from export(name, schema, **parameters)

    def whole(name: str) -> pa.Table:
        return pa.concat_tables(batches(name))

    counter = TermCounter(previous)
    parts, texts = [], []
    shares = (batches("export_papers", part=part, parts=PARTS) for part in range(PARTS))
    for batch in chain.from_iterable(shares):
        counter.add(batch["title"], batch["abstract"])
        parts.append(batch.drop_columns(["title", "abstract"]))
        if embed:
            pairs = zip(batch["title"].to_pylist(), batch["abstract"].to_pylist(), strict=True)
            texts += [f"{title}. {abstract}" if abstract else title for title, abstract in pairs]
        progress("Counting words", sum(map(len, parts)))
    papers = pa.concat_tables(parts)
    order = pc.sort_indices(papers["id"]).to_numpy()
    papers = papers.take(order)
    counts = counter.finish(order)

    progress("Indexing links")
    stubs, authors, keywords = (
        whole(name).sort_by("id") for name in ("export_stubs", "export_authors", "export_keywords")
    )
    citable = pa.chunked_array([*papers["id"].chunks, *stubs["id"].chunks], _TEXT)
    venues = pc.unique(papers["venue"]).drop_null().sort()
    corpus = Corpus(
        terms=counts.terms,
        title_terms=counts.title_terms,
        references=_edges(whole("export_citations"), papers["id"], citable),
        bylines=_edges(whole("export_bylines"), papers["id"], authors["id"]),
        keywords=_edges(whole("export_paper_keywords"), papers["id"], keywords["id"]),
        dates=_dates(papers),
        venues=_rows(papers["venue"], venues),
        embeddings=embed(texts)[order] if embed else np.zeros((len(papers), 0), np.float32),
        earlier=counts.earlier,
    )
    name_words, named = _name_words(authors["name"])
    pa.default_memory_pool().release_unused()
    return Index(
        revision=revision,
        corpus=corpus,
        papers=_ids(papers),
        stubs=_ids(stubs),
        authors=_ids(authors),
        author_names=_strings(authors["name"]),
        name_words=name_words,
        named=named,
        stems=Strings.of(counts.stems),
        keyword_names=_strings(keywords["name"]),
        venue_names=_strings(venues),
        retracted=papers["retracted"].fill_null(False).to_numpy(),
        text_digests=counts.digests,
    )


def _strings(column: pa.Array) -> Strings:
    return Strings.of(column.fill_null("").to_pylist())


def _rows(ids: pa.Array, among: pa.Array) -> Rows:
    return np.asarray(pc.index_in(ids, among).fill_null(-1), np.int32)


def _ids(nodes: pa.Table) -> Ids:
    aliases = pc.list_flatten(nodes["aliases"])
    order = np.asarray(pc.sort_indices(aliases))
    rows = np.asarray(pc.list_parent_indices(nodes["aliases"]), np.int32)
    return Ids(_strings(nodes["id"]), _strings(aliases.take(order)), rows[order])


def _edges(edges: pa.Table, sources: pa.Array, targets: pa.Array) -> Matrix:
    """Sources × targets, holding 1 or the exported position. Edges from stubs are left out."""
    rows = _rows(edges["id"], sources)[np.asarray(pc.list_parent_indices(edges["targets"]))]
    columns = _rows(pc.list_flatten(edges["targets"]), targets)
    values = np.ones(len(rows), np.float32)
    if "positions" in edges.column_names:
        values[:] = pc.list_flatten(edges["positions"])
    keep = (rows >= 0) & (columns >= 0)
    return compact(
        Matrix((values[keep], (rows[keep], columns[keep])), (len(sources), len(targets)))
    )


def _dates(papers: pa.Table) -> Rows:
    digits = pc.utf8_rpad(pc.replace_substring(papers["date"], "-", ""), 8, "0")
    dates = pc.coalesce(digits.cast(pa.int64()), pc.multiply(papers["year"], 10_000))
    return np.asarray(dates.fill_null(0), np.int32)


def _name_words(author_names: pa.Array) -> tuple[Strings, Matrix]:
    words = pa.array([names.words(name or "") for name in author_names.to_pylist()], _TEXTS)
    distinct = pc.unique(words.flatten()).sort()
    cells = _rows(words.flatten(), distinct), np.asarray(pc.list_parent_indices(words))
    named = Matrix((np.ones(len(cells[0])), cells), (len(distinct), len(words)))
    return _strings(distinct), compact(named)


def corpus_of(records: Iterable[Record]) -> Index:
    """Index records as they are, without merging or a store. Papers and authors need ids."""
    papers = {record.id: record for record in records}
    people = {person.id: person.name for p in papers.values() for person in p.authors}
    keywords = {word.casefold(): word for p in papers.values() for word in p.keywords}
    stubs = {cited for p in papers.values() for cited in p.references} - papers.keys()

    def edges(targets: Callable[[Record], Iterable[str | None]]) -> list[dict[str, Any]]:
        lists = {id_: list(dict.fromkeys(targets(paper))) for id_, paper in papers.items()}
        return [
            {"id": id_, "targets": ends, "positions": list(range(1, len(ends) + 1))}
            for id_, ends in lists.items()
        ]

    columns = EXPORTS["export_papers"].keys() - {"aliases"}
    rows = {
        "export_papers": [{c: getattr(p, c) for c in columns} for p in papers.values()],
        "export_stubs": [{"id": id_} for id_ in stubs],
        "export_authors": [{"id": id_, "name": name} for id_, name in people.items()],
        "export_keywords": [{"id": id_, "name": name} for id_, name in keywords.items()],
        "export_citations": edges(lambda p: (r for r in p.references if r != p.id)),
        "export_bylines": edges(lambda p: (person.id for person in p.authors)),
        "export_paper_keywords": edges(lambda p: map(str.casefold, p.keywords)),
    }

    def export(name: str, schema: pa.Schema, part: int = 0, parts: int = 1) -> list[pa.Table]:
        return [pa.Table.from_pylist(rows[name][part::parts], schema)]

    return build("", export)
