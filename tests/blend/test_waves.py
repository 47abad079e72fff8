"""Where a new paper stands among the papers like it."""

import numpy as np
import pytest

from graphrec.index.build import corpus_of
from graphrec.model.records import Record
from graphrec.scoring.blend import waves
from graphrec.scoring.blend.arrays import ages
from graphrec.scoring.tfidf import tfidf
from tests.scoring.worlds import corpus_from, random_papers


def kind_of(later_by, same_authors):
    if same_authors:
        return "sequels" if later_by >= 0 else "prequels"
    if later_by >= 0:
        return "followers" if later_by else "contemporaries"
    return "forerunners" if later_by > -1 else "ancestors"


@pytest.mark.parametrize("seed", range(3))
def test_the_sums_follow_their_definition(seed):
    papers = random_papers(seed, authors=12)
    corpus = corpus_from(papers)
    corpus.dates[corpus.dates > 0] += 100 * np.random.default_rng(seed).integers(1, 4, 71)[
        corpus.dates > 0
    ].astype(np.int32)
    age, text = ages(corpus), tfidf(corpus)[np.arange(len(corpus))].toarray()
    text *= text >= waves.TELLING
    text /= np.linalg.norm(text, axis=1, keepdims=True) + 1e-12
    wanted = np.zeros((len(papers), len(waves.KINDS)))
    for new in np.flatnonzero(age < waves.NEW_YEARS):
        wanted[new] = waves.FAINT
        for other in set(np.flatnonzero(age < waves.PAST_YEARS)) - {new}:
            shared = set(papers[new].authors) & set(papers[other].authors)
            kind = kind_of(age[new] - age[other], shared)
            wanted[new, waves.KINDS.index(kind)] += (text[new] @ text[other]) ** 2
    assert (wanted > 2 * waves.FAINT).any(axis=0).sum() >= 5
    np.testing.assert_allclose(waves.likeness_sums(corpus), wanted, rtol=2e-3)
    assert not waves.wave(corpus, "followers")[age >= waves.NEW_YEARS].any()


def test_a_subtitle_follows_a_colon_and_a_space():
    titles = "Zebra: a grammar of stripes", "Stripes at 1:100", "Stripes"
    index = corpus_of(Record(title, f"p{number}") for number, title in enumerate(titles))
    assert index.corpus.subtitled.tolist() == [True, False, False]
