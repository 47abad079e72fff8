"""Yield, and the test for stopping."""

import json
from fractions import Fraction
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec import GraphrecError
from graphrec.scoring import stopping

screenings = given(st.lists(st.sampled_from([1, 0, 0, 0]), max_size=50), st.integers(0, 30))


@pytest.mark.parametrize(
    ("labels", "papers", "recall", "expected"),
    [  # what buscarpy 0.0.2's calculate_h0 gives
        ([1] * 20 + [0] * 300, 400, 0.95, 0.043882794056381055),
        ([1, 0, 0] * 30 + [0] * 150 + [1] + [0] * 400, 1000, 0.95, 0.22339142254250663),
        ([1, 0] * 8 + [0] * 60, 200, 0.8, 0.29870740305522914),
        ([0] * 50, 100, 0.95, 0.5),
    ],
)
def test_p_values_are_buscarpys(labels, papers, recall, expected):
    found = stopping.p_value(np.array(labels, bool), papers - len(labels), recall)
    assert found == pytest.approx(expected)


@screenings
def test_the_p_value_is_the_least_over_all_last_stretches(labels, unread):
    total = sum(labels)
    missed = next(m for m in range(1, 99) if Fraction(total, total + m) < Fraction(9, 10))

    def chance(n):
        k = sum(labels[len(labels) - n :])
        others = unread + n - missed - k
        ways = sum(comb(missed + k, i) * comb(others, n - i) for i in range(k + 1))
        return ways / comb(unread + n, n)

    expected = min(map(chance, range(len(labels) + 1))) if missed <= unread else 0
    assert stopping.p_value(np.array(labels, bool), unread, 0.9) == pytest.approx(expected)


@screenings
def test_the_forecast_is_exact(labels, unread):
    more = stopping.still_to_read(np.array(labels, bool), unread, 0.9, 0.05)
    after = [
        stopping.p_value(np.array(labels + [0] * n, bool), unread - n, 0.9) < 0.05
        for n in range(unread + 1)
    ]
    assert after.index(True) == more


def ids(first, last):
    return [f"syn{number}" for number in range(first, last)]


def test_screening_a_library_to_the_end(generated, cli):
    generated.readers.add("ada")
    assert "No paper of this set" in cli("reader", "progress", "ada").stdout
    generated.mark("ada", ids(0, 40))
    generated.mark("ada", ids(590, 600), "known")
    found = generated.screening("ada")
    assert (found.papers, found.read, found.relevant, found.may_stop) == (590, 40, 40, False)
    assert [stretch.relevant for stretch in found] == [10] * 4

    generated.mark("ada", ids(40, 39 + found.still_to_read), "irrelevant")
    almost = generated.screening("ada", upcoming=1)
    assert (almost.may_stop, almost.still_to_read) == (False, 1)
    assert almost.least_recall < 0.95
    generated.mark("ada", almost.upcoming[0].id, "irrelevant")
    generated.mark("ada", "syn0", "serendipitous")  # a correction is no new find
    done = json.loads(cli("reader", "progress", "ada", "--format", "json").stdout)
    assert done["may_stop"] and done["least_recall"] >= 0.95
    said = cli("reader", "progress", "ada")
    assert "You can stop" in said.stdout and "made at once" in said.stderr

    generated.mark("ada", "syn595")  # but this is one
    assert not generated.screening("ada").may_stop
    generated.mark("ada", ids(40, 589), "irrelevant")
    assert generated.screening("ada").least_recall == 0.99  # one is unread


def test_screening_one_source(generated, tmp_path):
    titles = ["Kelp after storms", "Urchins by drone", generated.get_paper("syn5").title]
    entries = [f"TY  - JOUR\nTI  - {title}\nPY  - 2020\nER  - \n" for title in titles[:2]]
    (tmp_path / "search.ris").write_text("".join(entries))
    generated.load(tmp_path / "search.ris", train=False)
    generated.add([{"id": "syn5", "title": titles[2]}], train=False)
    generated.readers.add("ada")
    generated.mark("ada", ["syn1", "syn5", titles[0]])
    found = generated.screening("ada", "search.ris", upcoming=5)
    assert (found.papers, found.read, [p.title for p in found.upcoming]) == (2, 1, titles[1:2])
    assert generated.screening("ada", "python").read == 1
    assert generated.screening("ada", "papers.jsonl").papers == 600
    for options in ({"source": "x.ris"}, {"recall": 95}, {"confidence": np.nan}, {"upcoming": -1}):
        with pytest.raises(GraphrecError):
            generated.screening("ada", **options)
