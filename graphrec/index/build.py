"""Building the index from the graph's exports."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import asdict

from graphrec.index import Ids, Index
from graphrec.index.exports import TEXT, TEXTS, Export, batches, rows_among, to_strings
from graphrec.index.strings import Strings
from graphrec.index.terms import Counts, TermCounter
from graphrec.model import names
from graphrec.model.progress import Progress, silent
from graphrec.model.records import NOTICE, Record
from graphrec.scoring.corpus import Corpus, Floats, Matrix, Rows, compact, revalued
from graphrec.system.heap import trim_heap

Embed = Callable[[list[str]], Floats]

LINKS = {  # matrices of the corpus, and their exports
    "references": "export_citations",
    "bylines": "export_bylines",
    "keywords": "export_paper_keywords",
}
TEXTS_AT_ONCE = 400_000


def build(
    revision: str, export: Export, embed: Embed | None = None, progress: Progress = silent
) -> Index:
    """Index the whole graph."""
    progress("Reading the graph")
    papers, authors, keywords = (
        pa.concat_tables(batches(export, name)).sort_by("id")
        for name in ("export_papers", "export_authors", "export_keywords")
    )
    papers, stubs = papers.filter(pc.invert(papers["stub"])), papers.filter(papers["stub"])
    counts = _terms(export, papers["id"], progress)
    progress("Indexing links")
    citable = pa.chunked_array([*papers["id"].chunks, *stubs["id"].chunks], TEXT)
    links = {
        name: _edges(export, LINKS[name], citable, targets)
        for name, targets in zip(LINKS, (citable, authors["id"], keywords["id"]), strict=True)
    }
    stub_links = {name: matrix[len(papers) :] for name, matrix in links.items()}
    links = {name: matrix[: len(papers)] for name, matrix in links.items()}
    venues = pc.unique(papers["venue"]).drop_null().sort()
    corpus = Corpus(
        terms=_narrow(counts.terms),
        title_terms=counts.title_terms,
        subtitled=counts.subtitled,
        dates=_dates(papers),
        venues=rows_among(papers["venue"], venues),
        embeddings=embed(_texts(export)) if embed else np.zeros((len(papers), 0), np.float32),
        derived={},
        earlier=None,
        **links,
    )
    name_words, named = _name_words(authors["name"])
    pa.default_memory_pool().release_unused()
    trim_heap()
    return Index(
        revision=revision,
        corpus=corpus,
        papers=_ids(papers),
        stubs=_ids(stubs),
        authors=_ids(authors),
        author_names=to_strings(authors["name"]),
        name_words=name_words,
        named=named,
        stems=Strings.of(counts.stems),
        keyword_ids=to_strings(keywords["id"]),
        keyword_names=to_strings(keywords["name"]),
        venue_names=to_strings(venues),
        retracted=papers["retracted"].fill_null(False).to_numpy(),
        notices=pc.equal(papers["kind"], NOTICE).fill_null(False).to_numpy(),
        stub_links=stub_links,
        drift=np.zeros(1, np.int64),
    )


def _narrow(counts: Matrix) -> Matrix:
    """With a byte for each count, unless one needs more."""
    fitting = counts.data.max(initial=0) <= np.iinfo(np.uint8).max
    return revalued(counts, counts.data.astype(np.uint8)) if fitting else counts


def _terms(export: Export, papers: pa.Array, progress: Progress) -> Counts:
    counter, ids, parts = TermCounter(), [], len(papers) // TEXTS_AT_ONCE + 1
    for part in range(parts):
        for batch in batches(export, "export_texts", part=part, parts=parts):
            counter.add(batch["title"], batch["abstract"])
            ids += batch["id"].chunks
            progress("Counting words", sum(map(len, ids)), len(papers))
    return counter.finish(rows_among(papers, pa.chunked_array(ids, TEXT)))


def _edges(export: Export, name: str, sources: pa.Array, targets: pa.Array) -> Matrix:
    """`sources` × `targets`, holding 1 or the exported position."""
    edges = pa.concat_tables(batches(export, name))
    rows = rows_among(edges["id"], sources)[pc.list_parent_indices(edges["targets"])]
    columns = rows_among(pc.list_flatten(edges["targets"]), targets)
    values = np.ones(len(rows), np.float32)
    if "positions" in edges.column_names:
        values[:] = pc.list_flatten(edges["positions"])
    return compact(Matrix((values, (rows, columns)), (len(sources), len(targets))))


def _texts(export: Export) -> list[str]:
    """Of all papers, as the model may have changed; vectors have a cache of their own."""
    texts = pa.concat_tables(batches(export, "export_texts", part=0, parts=1)).sort_by("id")
    pairs = zip(texts["title"].to_pylist(), texts["abstract"].to_pylist(), strict=True)
    return [f"{title}. {abstract}" if abstract else title for title, abstract in pairs]


def _ids(nodes: pa.Table) -> Ids:
    aliases = pc.list_flatten(nodes["aliases"])
    order = np.asarray(pc.sort_indices(aliases))
    rows = np.asarray(pc.list_parent_indices(nodes["aliases"]), np.int32)
    return Ids(to_strings(nodes["id"]), to_strings(aliases.take(order)), rows[order])


def _dates(papers: pa.Table) -> Rows:
    digits = pc.utf8_rpad(pc.replace_substring(papers["date"], "-", ""), 8, "0")
    dates = pc.coalesce(digits.cast(pa.int64()), pc.multiply(papers["year"], 10_000))
    return np.asarray(dates.fill_null(0), np.int32)


def _name_words(author_names: pa.Array) -> tuple[Strings, Matrix]:
    words = pa.array([names.words(name or "") for name in author_names.to_pylist()], TEXTS)
    distinct = pc.unique(words.flatten()).sort()
    cells = rows_among(words.flatten(), distinct), np.asarray(pc.list_parent_indices(words))
    named = Matrix((np.ones(len(cells[0])), cells), (len(distinct), len(words)))
    return to_strings(distinct), compact(named)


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

    loaded = [{**asdict(paper), "stub": False} for paper in papers.values()]
    rows = {
        "export_papers": loaded + [{"id": id_, "stub": True} for id_ in stubs],
        "export_texts": loaded,
        "export_authors": [{"id": id_, "name": name} for id_, name in people.items()],
        "export_keywords": [{"id": id_, "name": name} for id_, name in keywords.items()],
        "export_citations": edges(lambda p: (r for r in p.references if r != p.id)),
        "export_bylines": edges(lambda p: (person.id for person in p.authors)),
        "export_paper_keywords": edges(lambda p: map(str.casefold, p.keywords)),
    }

    def export(name: str, schema: pa.Schema, part: int = 0, parts: int = 1) -> list[pa.Table]:
        return [pa.Table.from_pylist(rows[name][part::parts], schema)]

    return build("", export)
