"""A changeset says exactly how two graphs differ."""

from itertools import pairwise

import pytest

from graphrec.model.changes import Changes
from tests.graphs import random_tables, tables_of


def rows(changes):
    return [
        {name: sorted(map(repr, frame.rows())) for name, frame in side.items()}
        for side in (changes.gone, changes.new)
    ]


@pytest.fixture(scope="module")
def graphs():
    return [tables_of([]), *map(random_tables, (1, 2, 1, 3))]


def test_changes_lead_to_the_revision_of_a_full_merge(graphs):
    assert len({tables.revision for tables in graphs}) == 4
    for old, new in pairwise(graphs):
        assert Changes.between(old, new).revision == new.revision
        assert Changes.between(new, old).revision == old.revision


def test_changes_in_turn_are_those_between_the_ends(graphs):
    total = Changes.between(graphs[1], graphs[1])
    assert not any(map(len, [*total.gone.values(), *total.new.values()]))
    for old, new in pairwise(graphs[1:]):
        total = total.then(Changes.between(old, new))
        assert rows(total) == rows(Changes.between(graphs[1], new))
        assert total.revision == new.revision
