"""The numerical building blocks, each against a plain statement of what it should do."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec.scoring import sparse
from graphrec.scoring.blend import Weights, fitting
from graphrec.scoring.blend.arranging import Quota, Variety, arrange
from graphrec.scoring.blend.network import Network
from graphrec.scoring.blend.table import INPUTS
from graphrec.scoring.corpus import Matrix

SEEDS = st.integers(0, 10_000)


@given(SEEDS, st.integers(0, 3000), st.integers(1, 200), st.sampled_from([2, 10, 10_000]))
def test_strongest_is_the_head_of_a_stable_sort(seed, size, count, levels):
    values = np.random.default_rng(seed).integers(-1, levels, size).astype(np.float32)
    head = np.argsort(-values, kind="stable")[:count]
    assert sparse.strongest(values, count).tolist() == sorted(head[values[head] > 0])


@pytest.mark.parametrize("count", [0, 5, 1000])
def test_push_is_a_weighted_sum_of_rows(corpus, count):
    rows, weights = np.arange(count), np.linspace(1, 2, count, dtype=np.float32)
    expected = weights @ corpus.terms[rows].toarray()
    found = sparse.push(corpus.terms, rows, weights).dense(len(expected))
    assert found == pytest.approx(expected, rel=1e-4)


def test_push_past_its_budget_keeps_the_heavy_rows(corpus):
    weights = np.where(np.arange(1000) % 10, 1e-6, 1).astype(np.float32)
    expected = weights @ corpus.terms[:1000]
    found = sparse.push(corpus.terms, np.arange(1000), weights, budget=20_000).dense(len(expected))
    assert found == pytest.approx(expected, abs=0.01)
    assert np.count_nonzero(found) < np.count_nonzero(expected)


def variety_of(rng, count):
    topics = rng.normal(size=(count, 3))
    authors = Matrix(rng.random((count, 8)) < 0.2, dtype=np.float32)
    return Variety(
        topics / np.linalg.norm(topics, axis=1)[:, None], authors, rng.random(count) < 0.3
    )


@given(SEEDS, st.integers(0, 40), st.floats(0, 1), st.integers(1, 50))
def test_arranging_lists_each_paper_once_and_keeps_a_quota(seed, count, share, top):
    rng = np.random.default_rng(seed)
    scores, members, variety = rng.random(count), rng.random(count) < 0.5, variety_of(rng, count)
    places, claims = arrange(scores, [Quota(members, share)], variety, top)
    assert len(set(places)) == len(places) == min(top, count)
    assert members[places[claims == 0]].all()
    due = (np.arange(1, len(places) + 1) * share + 1e-9).astype(int)
    assert (members[places].cumsum() >= np.minimum(due, members.sum())).all()
    longer, _ = arrange(scores, [Quota(members, share)], variety, top + 5)
    assert longer[: len(places)].tolist() == places.tolist()


def test_a_repeated_topic_or_author_gives_way_to_a_paper_that_is_nearly_as_good():
    scores, nobody, apart = np.pad(np.linspace(3, 2.9, 8), (0, 1)), np.zeros(9, bool), np.eye(9)
    alike = apart[[0] * 7 + [7, 8]]
    for topics, authors in (alike, apart), (apart, alike):
        places, _ = arrange(scores, [], Variety(topics, Matrix(authors), nobody), 9)
        assert places.tolist().index(7) < 7
        assert places[[0, 1, -1]].tolist() == [0, 1, 8]


@given(SEEDS)
def test_shares_add_up_and_skip_equal_inputs(seed):
    paper, reference = np.random.default_rng(seed).normal(size=(2, len(INPUTS)))
    paper[::3] = reference[::3]
    network = Weights.shipped().general
    shares = network.shares(paper[:, None], reference)[:, 0]
    scores = network.scores(np.stack([paper, reference], axis=1))
    assert shares.sum() == pytest.approx(scores[0] - scores[1], abs=1e-6)
    assert not shares[::3].any()


def test_the_gradient_is_that_of_the_loss():
    rng = np.random.default_rng(0)
    values = [a + rng.normal(0, 0.01, a.shape) for a in fitting.untrained((6, 4)).parameters()]
    inputs, counts = rng.normal(size=(len(INPUTS), 30)), rng.uniform(1, 3, 30)
    gains, unexpected = (np.arange(30) % 5 == 0) * 0.7, np.arange(30) % 2 == 0

    def loss():
        scores, total = Network.of(values).scores(inputs), 0
        for members in (np.arange(30) < 12, np.arange(30) >= 12):
            for mask, weight in ((members, 1), (members & unexpected, fitting.DISCOVERY_WEIGHT)):
                norm = np.log(counts[mask] @ np.exp(scores[mask]))
                total += weight * gains[mask] @ (norm - scores[mask])
        return total / 2

    sizes = np.array([12, 18])
    slopes = fitting._gradient(Network.of(values), inputs, sizes, counts, gains, unexpected)
    for value, slope in zip(values, slopes, strict=True):
        before, at = loss(), np.abs(slope).argmax()
        value.flat[at] += 1e-6
        assert (loss() - before) / 1e-6 == pytest.approx(slope.flat[at], rel=1e-2)


def test_weights_survive_json():
    weights = Weights(Weights.shipped().general, {"marks": fitting.untrained((5,))})
    loaded = Weights.from_json(weights.to_json())
    assert loaded.to_json() == weights.to_json()
    assert loaded.network("marks").output.shape == (5,)
    assert loaded.network("authors") is loaded.general


@pytest.mark.parametrize(
    "damage",
    [
        lambda d: d.update(format=99),
        lambda d: d["inputs"].pop(),
        lambda d: d.pop("networks"),
        lambda d: d["networks"].clear(),
        lambda d: d["networks"]["general"].pop(),
        lambda d: d["networks"]["general"][-1].pop(),
        lambda d: d["networks"]["general"][-1].__setitem__(0, None),
    ],
)
def test_foreign_or_damaged_weights_are_refused(damage):
    document = json.loads(Weights.shipped().to_json())
    damage(document)
    with pytest.raises(ValueError):
        Weights.from_json(json.dumps(document))


def test_weights_go_by_name_and_an_unknown_signal_counts_as_zero():
    shipped, document = Weights.shipped().general, json.loads(Weights.shipped().to_json())
    first, *_, bypass = document["networks"]["general"]
    for columns in (document["inputs"], bypass, *first):
        columns.reverse()
    document["inputs"][-1] = "a signal that is gone"
    inputs = np.random.default_rng(0).normal(size=(len(INPUTS), 5))
    found = Weights.from_json(json.dumps(document)).general.scores(inputs)
    inputs[0] = 0
    assert found == pytest.approx(shipped.scores(inputs))
