"""After a small load, the graph and the index are those of a full build, on either store."""

import copy
import dataclasses
import shutil
from dataclasses import fields, is_dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from graphrec import synthetic
from graphrec.graph.embedded import store as embedded
from graphrec.home.indexes import Indexes
from graphrec.index import update
from graphrec.index.build import build
from graphrec.index.files import open_index
from graphrec.model.changes import Changes
from graphrec.model.progress import silent
from graphrec.model.records import Record, Source
from graphrec.scoring import tfidf
from graphrec.scoring.blend.priors import term_record, term_totals
from graphrec.scoring.blend.topics import graph_topics, points_at, text_topics
from graphrec.scoring.blend.waves import likeness_sums
from graphrec.scoring.corpus import DERIVATIONS, Matrix, ones
from tests.core.conftest import ids
from tests.graphs import expected, held, held_embedded, history

# These keep values from before a load, or are made from some that do.
LAGGING = {
    *("postings", "lookalikes", "guessed_references", "prior_values", "prior_scales"),
    *(f"{space}_{part}" for space in ("text", "graph") for part in ("columns", "axes", "topics")),
    *("author_topics", "term_weights", "term_totals", "term_record", "mean_text"),
    "likeness_sums",
}


@pytest.fixture
def carrying(monkeypatch):
    monkeypatch.setattr(update, "FEWEST_CARRIED", 0)


def assert_same(got, wanted, name):
    if is_dataclass(wanted):
        for field in fields(wanted):
            if field.name not in ("derived", "earlier", "drift"):
                assert_same(getattr(got, field.name), getattr(wanted, field.name), field.name)
    elif isinstance(wanted, dict):
        for key in wanted:
            assert_same(got[key], wanted[key], key)
    elif isinstance(wanted, Matrix):
        assert got.shape == wanted.shape, name
        for part in ("indptr", "indices", "data"):
            assert_same(getattr(got, part), getattr(wanted, part), f"{name}.{part}")
    else:
        assert np.asarray(got).dtype == np.asarray(wanted).dtype, name
        np.testing.assert_array_equal(got, wanted, err_msg=name)


def assert_as_built(index, store, lagging=LAGGING):
    fresh = build(store.revision(), store.export)
    assert_same(index, fresh, "index")
    for name, derive in DERIVATIONS.items():
        if name not in lagging and not name.startswith("known_"):
            assert_same(derive(index.corpus), derive(fresh.corpus), name)
    return fresh


@pytest.mark.parametrize("seed", range(2))
def test_any_edits_give_what_a_full_build_does(
    request, store, library, carrying, monkeypatch, seed
):
    monkeypatch.setattr(update, "MOST_DRIFT", 1000)
    monkeypatch.setattr(embedded, "MOST_GROWTH", 1000)
    monkeypatch.setattr(tfidf, "LONGEST_POSTING", 4)
    graph, graphs = library._home.store, list(history(seed + 100 * (store == "neo4j")))
    indexes = Indexes(library._home.path, None)
    graph.mirror(graphs[0], silent)
    indexes.build(graph, graph.revision(), silent)
    for step, (old, new) in enumerate(pairwise(graphs)):
        changes = Changes.between(old, new)
        indexes.update(changes)
        assert graph.amend(changes, silent)
        assert graph.revision() == new.revision
        assert (held(graph.settings) if graph.server else held_embedded(graph)) == expected(new)
        if step % 2:  # in between, nothing asks for the arrays that wait
            index = indexes.open(new.revision)
            fresh = assert_as_built(index, graph)
            posted = tfidf.postings(index.corpus)
            stems = np.flatnonzero(np.diff(posted.indptr))
            assert_same(ones(posted[stems]), ones(tfidf.postings(fresh.corpus)[stems]), "postings")


def add(library, records):
    library.add([Source("test", "graphrec", records)], train=False)
    return library._home.index()


def test_a_small_load_places_its_papers_and_a_tenth_renews_all(library, carrying, home):
    papers = list(synthetic.papers(230))
    first = add(library, papers[:200])
    twin = Record(papers[150].title, "a-twin", abstract=f"{papers[150].abstract} Zebras.")
    index = add(library, [*papers[200:210], twin])
    assert index.drift == 11
    assert_as_built(index, library._home.store)
    for space in text_topics, graph_topics:
        kept = index.papers.rows(list(first.papers.ids))
        assert_same(space(index.corpus)[kept], space(first.corpus), "topics")
        points = points_at(space(index.corpus), np.arange(len(index.papers)))
        nearest = np.argsort(-points @ points[index.papers.row("a-twin")])[:3]
        assert "syn150" in [index.papers[row] for row in nearest]
    assert "a-twin" in ids(library.recommend(about="zebras"))

    index = add(library, papers[210:225])
    assert index.drift == 0
    assert_as_built(index, library._home.store, lagging=())
    assert len(list(home.glob("index/*"))) == 1


@pytest.mark.parametrize("linking", [True, False])
def test_a_small_load_shares_what_stays_and_leaves_the_old_view(
    library, carrying, home, monkeypatch, linking
):
    def refuse(*_):
        raise PermissionError

    if not linking:
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    papers = list(synthetic.papers(105))
    first = add(library, papers[:100])
    seen, (axes,) = copy.deepcopy(first.corpus), home.glob("index/*/text_axes.npy")
    inode = axes.stat().st_ino
    index = add(library, [*papers[100:], Record("Buffalo", "long", abstract="buffalo " * 300)])

    (axes,) = home.glob("index/*/text_axes.npy")
    assert (axes.stat().st_ino == inode) == linking
    assert_same(first.corpus, seen, "corpus")
    assert_same(dict(first.corpus.derived), seen.derived, "derived")
    assert (seen.terms.dtype, index.corpus.terms.max()) == (np.uint8, 301)

    for path in axes, *home.glob("index/*/ones-*"), max(home.glob("index/*/spliced-*")):
        content = path.read_bytes()
        path.write_bytes(content[:-1] + b"!")
        assert open_index(path.parent) is None
        path.write_bytes(content)
        assert open_index(path.parent)
    assert_as_built(index, library._home.store)


def test_a_small_load_gives_earlier_papers_their_followers(library, carrying):
    papers = [replace(paper, year=2020, date="2020-01") for paper in synthetic.papers(200)]
    first = add(library, papers)
    later = [Record(papers[7].title, f"later{n}", year=2020, date="2020-02") for n in range(12)]
    index = add(library, later)
    assert index.drift == 12
    before, after = (likeness_sums(i.corpus)[i.papers.row(papers[7].id)] for i in (first, index))
    assert after[0] > 3 * before[0]
    anew = dataclasses.replace(index.corpus, derived=dict(index.corpus.derived))
    del anew.derived["likeness_sums"]
    np.testing.assert_allclose(likeness_sums(index.corpus), likeness_sums(anew), rtol=3e-3)


def test_trends_are_renewed_with_each_hundredth(library, carrying):
    papers = list(synthetic.papers(303))
    first, index = add(library, papers[:300]), add(library, papers[300:302])
    kept = index.papers.rows(list(first.papers.ids))
    assert_same(term_record(index.corpus)[kept], term_record(first.corpus), "kept")
    assert term_totals(index.corpus)[-1, 0] == 302

    corpus = add(library, [*papers[302:], Record("Zebras", "z")]).corpus
    anew = dataclasses.replace(corpus, derived={"term_weights": tfidf.term_weights(corpus)})
    assert_same(term_record(corpus), term_record(anew), "renewed")


def test_a_load_that_changes_nothing_writes_nothing(store, library, monkeypatch):
    papers = list(synthetic.papers(20))
    index = add(library, papers)
    monkeypatch.delattr(type(library._home.store), "mirror")
    assert add(library, papers) is index


def test_what_waits_is_computed_once_and_needs_no_folder(library, carrying, home):
    papers = list(synthetic.papers(105))
    add(library, papers[:100])
    add(library, papers[100:])
    (folder,) = home.glob("index/*")
    homeless = open_index(folder).corpus
    assert library.recommend(author=papers[-1].authors[0].id) and library.recommend(about="reefs")
    assert [path.name for path in folder.glob("*.json")] == ["contents.json"]
    assert "profile_norms" not in homeless.derived
    library.recommend(author=papers[-1].authors[0].id, method="can")
    saved = open_index(folder).corpus
    assert "profile_norms" in saved.derived
    shutil.rmtree(folder)
    assert_same(DERIVATIONS["profile_norms"](homeless), saved.derived["profile_norms"], "norms")
    assert not folder.exists()
