import numpy as np
import pytest

from graphrec import synthetic
from graphrec.index.build import corpus_of
from graphrec.scoring.base import Query
from graphrec.scoring.corpus import row_of, wrote


@pytest.fixture(scope="session")
def records():
    return sorted(synthetic.papers(2400, 3), key=lambda paper: paper.id)


@pytest.fixture(scope="session")
def corpus(records):
    return corpus_of(records).corpus


@pytest.fixture(scope="session")
def topics(records):
    """Each paper's topic: that of its outside reference; -1 without one."""
    outside = [[r for r in paper.references if "outside" in r] for paper in records]
    return np.array([int(found[0].split(".")[2]) if found else -1 for found in outside])


@pytest.fixture(scope="session")
def authors(corpus):
    papers = wrote(corpus)
    active = np.flatnonzero(np.diff(papers.indptr) > 0)[::41]
    return [Query(np.array([author]), row_of(papers, author)) for author in active]
