"""Maps, through `Library` and the command."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphrec.errors import NotFoundError, UsageError
from graphrec.maps.clusters import MOST_CLUSTERS, bridges_of, clusters_of
from graphrec.maps.layout import positions
from graphrec.maps.likeness import nearest
from tests.area.conftest import BOTH, DUNES, KELP, PAPERS
from tests.support import paper, write_jsonl


def by_id(found):
    return {placed.paper.id: placed for placed in found.papers}


def assert_two_topics(found):
    placed = by_id(found)
    for ids, label in ((KELP, "Kelp forests"), (DUNES, "Sand dunes")):
        (number,) = {placed[id_].cluster for id_ in ids if id_ in placed}
        assert found.clusters[number - 1].label.startswith(label)


def test_topics_become_labelled_clusters_with_a_bridge(shore):
    found = shore.map(like=BOTH)
    placed = by_id(found)
    assert_two_topics(found)
    assert {id_ for id_ in placed if placed[id_].seed} == set(BOTH)
    assert [id_ for id_ in placed if placed[id_].bridges] == ["both"]
    assert {(c.first_year, c.last_year) for c in found.clusters} == {(2000, 2011)}
    kelp, dunes = (sorted(placed[id_].x for id_ in ids) for ids in (KELP, DUNES))
    assert kelp[-1] < placed["both"].x < dunes[0] or dunes[-1] < placed["both"].x < kelp[0]
    cited = {(each["id"], target) for each in PAPERS for target in each["references"]}
    assert {(link.source, link.target) for link in found.links if link.cites} == cited
    assert found.to_polars()["id"].to_list() == list(placed)
    assert found == shore.map(like=BOTH[::-1])


def test_titles_alone_are_enough(library, tmp_path):
    titles = [paper(each["id"], each["title"]) for each in PAPERS]
    library.load([write_jsonl(tmp_path / "titles.jsonl", titles)], train=False)
    found = library.map(about="kelp forests and sand dunes")
    assert_two_topics(found)
    assert found.clusters[0].first_year is None and not any(p.seed for p in found.papers)


def test_marks_filters_and_size(shore):
    shore.readers.add("ada", authors="Ada Kelp", muted="Di Wide")
    for id_, mark in (("dune1", "relevant"), ("kelp0", "known"), ("kelp6", "irrelevant")):
        shore.mark("ada", id_, mark)
    placed = by_id(shore.map(reader="ada"))
    marks = {id_: each.mark for id_, each in placed.items() if each.mark}
    assert marks == {"dune1": "relevant", "kelp0": "known", "kelp6": "irrelevant"}
    assert "survey" not in placed
    assert by_id(shore.map("Ada Kelp", marked_by="ada"))["kelp0"].mark == "known"
    assert not any(each.mark for each in shore.map("Ada Kelp").papers)
    assert all(p.seed or p.year >= 2009 for p in shore.map("Ada Kelp", since=2009).papers)
    assert len(shore.map(like=KELP + DUNES, size=10).papers) == 10


def test_nothing_or_next_to_nothing(library, tmp_path, cli):
    assert "no papers are loaded" in library.map(about="kelp").note
    library.load([write_jsonl(tmp_path / "one.jsonl", [paper("p", "The")])], train=False)
    assert [c.label for c in library.map(like="p").clusters] == ["Cluster 1"]
    assert "No map for" in cli("map", "--about", "zzzz", "--format", "html").stderr


def test_refusals(shore):
    for options in ({"size": 9}, {"size": 201}, {"method": "basic"}, {"reader": "too"}):
        with pytest.raises(UsageError):
            shore.map("Ada Kelp", **options)
    with pytest.raises(NotFoundError):
        shore.map("Ada Kelp", marked_by="nobody")


def test_the_command(shore, cli):
    table = cli("map", "--like", *BOTH).stdout
    assert "26 papers in 2 clusters" in table and "Kelp forests" in table
    assert table.partition("Bridges")[2].split()[0] == "both"
    assert all(id_ in cli("map", "--like", *BOTH, "--all").stdout for id_ in DUNES[-2:])
    data = json.loads(cli("map", "--like", *BOTH, "--format", "json").stdout)
    assert sum(cluster["size"] for cluster in data["clusters"]) == len(data["papers"]) == 26


@settings(max_examples=20)
@given(st.integers(1, 40), st.floats(0, 1), st.integers(0, 1000))
def test_any_likeness_gives_a_map(size, density, seed):
    random = np.random.default_rng(seed).random((2, size, size))
    alike = np.triu(random[0].round(1) * (random[1] < density), 1)
    alike += alike.T
    ties = nearest(alike)
    clusters = clusters_of(ties, alike)
    sizes = np.bincount(clusters).tolist()
    assert sizes == sorted(sizes, reverse=True) and len(sizes) <= MOST_CLUSTERS
    assert sizes[-1] >= min(size, 2)
    points = positions(ties, clusters)
    assert points.shape == (size, 2) and ((points >= 0) & (points <= 1)).all()
    for bridge, other in bridges_of(ties, clusters).items():
        assert other != clusters[bridge] and ties[bridge, clusters == other].any()


def test_uncertainty_in_vis_parts_into_perception_and_ensembles(library, shared):
    library.load([shared / "corpora" / "vis.jsonl.gz"], train=False)
    found = library.map(like=[each.id for each in library.search("uncertainty", 40).papers])

    def clusters_with(*words):
        titles = ((placed.cluster, placed.paper.title.lower()) for placed in found.papers)
        return [cluster for cluster, title in titles if any(word in title for word in words)]

    studies, ensembles = clusters_with("user study", "empirical"), clusters_with("ensemble")
    of_studies, of_ensembles = (max(some, key=some.count) for some in (studies, ensembles))
    assert len(found.papers) == 100 and of_studies != of_ensembles
    assert "ensemble" in found.clusters[of_ensembles - 1].label.lower()
