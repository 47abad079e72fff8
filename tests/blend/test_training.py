"""Adapting the weights to a library."""

from dataclasses import replace

import numpy as np
import pytest

from graphrec.scoring.base import Query
from graphrec.scoring.blend import Weights, fitting, training
from graphrec.scoring.blend.network import Network
from graphrec.scoring.splits import subset


@pytest.fixture(autouse=True)
def few_lists(monkeypatch):
    monkeypatch.setattr(training, "CUT_LISTS", 20)
    monkeypatch.setattr(training, "MARKS_LISTS", 40)


@pytest.fixture
def readers(topics):
    groups = [np.flatnonzero(topics == topic) for topic in range(12)]
    return [Query(liked=rows[start::4][:16]) for rows in groups for start in range(3)]


def test_poor_weights_are_replaced_the_same_way_each_time(corpus, readers, monkeypatch):
    monkeypatch.setattr(training, "SCHEDULE", fitting.Schedule(steps=30, rate=1e-2))
    poor = Weights(fitting.untrained((8,)))
    first, second = (training.train(corpus, readers, poor) for _ in range(2))
    assert [outcome.situation for outcome in first.outcomes] == ["authors", "marks"]
    assert first.outcomes[0].after > 1.2 * first.outcomes[0].before
    assert first.weights.adapted.keys() == {o.situation for o in first.outcomes if o.kept} != set()
    assert first.weights.to_json() == second.weights.to_json()


def test_a_fit_that_loses_is_not_kept(corpus, monkeypatch):
    def reversed_(start, examples, schedule):
        return Network(start.layers, -start.output, -start.bypass)

    monkeypatch.setattr(training, "fit", reversed_)
    result = training.train(corpus, [], Weights.shipped())
    assert [outcome.kept for outcome in result.outcomes] == [False]
    assert result.weights.adapted == Weights.shipped().adapted


def test_too_little_data_changes_nothing(corpus, readers):
    undated = replace(corpus, dates=corpus.dates * 0, derived={})
    for data, people in ((subset(corpus, np.arange(50)), []), (undated, readers[:3])):
        result = training.train(data, people, Weights.shipped())
        assert result.outcomes == []
        assert result.weights.to_json() == Weights.shipped().to_json()


def test_a_large_corpus_is_cut_on_a_sample(corpus, monkeypatch):
    sizes = []

    def fit(start, examples, schedule):
        return start

    def of(part, case, community, of=fitting.Example.of):
        sizes.append(len(part))
        return of(part, case, community)

    monkeypatch.setattr(training, "MOST_PAPERS", 1000)
    monkeypatch.setattr(training, "fit", fit)
    monkeypatch.setattr(training.Example, "of", of)
    assert training.train(corpus, [], Weights.shipped()).outcomes
    assert 500 < max(sizes) <= 1000
