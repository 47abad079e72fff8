"""What a default list promises beyond the contract of all scorers."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from graphrec import synthetic
from graphrec.index.build import corpus_of
from graphrec.model.records import Record
from graphrec.scoring.base import Outside, Query
from graphrec.scoring.blend import Blend, scorer
from graphrec.scoring.blend.community import FEWEST_READERS, likes_of
from graphrec.scoring.corpus import Matrix, columns_of, row_of, wrote
from graphrec.scoring.methods import scorer_for
from graphrec.scoring.options import METHODS, Options


def listed(corpus, query, top=10, **options):
    return next(Blend(corpus, **options).rank([query], top))


def share_on(topic, topics, rows):
    known = topics[rows][topics[rows] >= 0]
    return np.mean(known == topic)


def emptied(matrix):
    return Matrix(matrix.shape, dtype=np.float32)


@pytest.mark.parametrize("lacks", ["nothing", "abstracts", "citations", "years", "all but text"])
@pytest.mark.parametrize("seeds", [1, 6])
def test_lists_stay_on_topic_with_whatever_exists(corpus, topics, lacks, seeds):
    no_links = {name: emptied(getattr(corpus, name)) for name in ("references", "bylines")}
    changes = {
        "nothing": {},
        "abstracts": {"terms": corpus.title_terms},
        "citations": {"references": no_links["references"]},
        "years": {"dates": corpus.dates * 0},
        "all but text": {**no_links, "dates": corpus.dates * 0, "venues": corpus.venues * 0 - 1},
    }[lacks]
    thin = replace(corpus, derived={}, **changes)
    query = Query(liked=np.flatnonzero(topics == 4)[:seeds])
    assert share_on(4, topics, listed(thin, query, 20).rows) >= 0.7


@pytest.mark.parametrize(
    "titles",
    [
        ["量子计算纠错码", "古代陶瓷工艺", "量子计算算法", "水稻病害防治"],
        ["Квантовые коды", "Древняя керамика", "Квантовые алгоритмы", "Болезни риса"],
    ],
)
def test_text_in_any_script_counts(titles):
    corpus = corpus_of(Record(title, f"p{i}") for i, title in enumerate(titles)).corpus
    assert listed(corpus, Query(liked=np.array([0]))).rows[0] == 2


def test_fifty_papers_are_enough():
    corpus = corpus_of(synthetic.papers(50)).corpus
    ranking = listed(corpus, Query(liked=np.array([7])), 100, explore=0.2)
    assert sorted(ranking.rows) == [row for row in range(50) if row != 7]


@pytest.mark.parametrize(("major", "minor"), [(1, 1), (5, 5), (9, 3), (10, 2)])
def test_two_unrelated_interests_both_show(corpus, topics, major, minor):
    liked = [*np.flatnonzero(topics == 1)[:major], *np.flatnonzero(topics == 8)[:minor]]
    rows = listed(corpus, Query(liked=np.sort(liked)), explore=0.2).rows
    assert {corpus.venues[liked[0]], corpus.venues[liked[-1]]} <= set(corpus.venues[rows])


def test_irrelevant_marks_push_similar_papers_away(corpus, topics):
    one, other = np.flatnonzero(topics == 1), np.flatnonzero(topics == 8)
    query = Query(liked=np.sort([*one[:4], *other[:4]]))
    before = listed(corpus, query, 20).rows
    unwanted = before[corpus.venues[before] == corpus.venues[other[0]]]
    marked = replace(query, disliked=np.sort(unwanted[:4]))
    after = listed(corpus, marked, 20).rows
    assert np.sum(corpus.venues[after] == corpus.venues[other[0]]) < len(unwanted) - 2
    wanted = before[corpus.venues[before] == corpus.venues[one[0]]]
    near, far = (
        [Blend(corpus).explain(marked, row)["your marks for and against"] for row in rows]
        for rows in (unwanted[4:], wanted)
    )
    assert np.mean(near) < np.mean(far) - 0.1


def test_a_followed_author_gets_three_to_five_places_in_ten(corpus, authors):
    prolific = np.argsort(-np.diff(wrote(corpus).indptr))[:3]
    for query, author in product(authors[1:6], prolific):
        rows = listed(corpus, replace(query, followed=np.array([author])), 20, explore=0.2).rows
        theirs = np.isin(rows, row_of(wrote(corpus), author))
        assert 3 <= theirs[:10].sum() <= 5
        assert 6 <= theirs.sum() <= 10


def test_following_alone_gives_a_list_of_their_papers(corpus):
    author = np.argmax(np.diff(wrote(corpus).indptr))
    rows = listed(corpus, Query(followed=np.array([author]))).rows
    assert np.isin(rows, row_of(wrote(corpus), author)).mean() >= 0.8


def test_liking_one_authors_papers_finds_more_of_them_but_not_only_those(corpus):
    found, sizes = [], np.diff(wrote(corpus).indptr)
    for author in np.flatnonzero((sizes >= 14) & (sizes <= 20))[:10]:
        papers = row_of(wrote(corpus), author)
        found.append(np.isin(listed(corpus, Query(liked=papers[::2])).rows, papers).sum())
    assert 1.5 <= np.mean(found) <= 6  # chance gives 0.04


def test_recent_marks_count_more(corpus, topics):
    liked = np.sort([*np.flatnonzero(topics == 1)[:4], *np.flatnonzero(topics == 8)[:4]])
    for recent in (1, 8):
        query = Query(liked=liked, liked_days=np.where(topics[liked] == recent, 0.0, 2000.0))
        assert share_on(recent, topics, listed(corpus, query, 20).rows) > 0.6


@pytest.mark.parametrize("share", [0.2, 0.5, 1.0])
def test_discoveries_are_spread_evenly_and_by_strangers(corpus, authors, share):
    for query in authors[:6]:
        ranking = listed(corpus, query, 20, explore=share)
        expected = (np.arange(1, 21) * share + 1e-9).astype(int)
        assert ranking.discoveries.cumsum().tolist() == expected.tolist()
        familiar = columns_of(corpus.bylines, query.known(corpus))
        found = columns_of(corpus.bylines, ranking.rows[ranking.discoveries])
        assert not np.isin(found, familiar).any()
        cited = columns_of(corpus.references, ranking.rows[ranking.discoveries])
        assert not np.isin(cited, query.own).any()


def test_a_paper_has_one_score_however_it_is_reached(corpus, authors, monkeypatch):
    monkeypatch.setattr(scorer, "CHUNK", 1000)
    query = replace(authors[2], disliked=np.array([5, 900]), followed=authors[3].authors)
    everything = listed(corpus, replace(query, among=np.arange(len(corpus))), len(corpus))
    scores = everything.scores[np.argsort(everything.rows)]
    for top in (10, 700):
        ranking = listed(corpus, query, top, explore=0.5)
        assert len(set(ranking.rows)) == top
        assert ranking.scores == pytest.approx(scores[ranking.rows], abs=1e-4)
    for row in [*ranking.rows[:4], *everything.rows[-2:], query.own[0]]:
        parts = Blend(corpus).explain(query, row)
        assert sum(parts.values()) == pytest.approx(scores[row], abs=1e-4)


def test_no_contribution_is_claimed_without_evidence(corpus, authors):
    query = authors[2]
    for row in listed(corpus, query, 12).rows:
        cites = np.isin(row_of(corpus.references, row), query.own).any()
        assert ("cites your papers" in Blend(corpus).explain(query, row)) == cites


def test_candidates_hold_nearly_all_of_the_exact_list(corpus, authors):
    found = []
    for query in authors:
        exact = listed(corpus, replace(query, among=np.flatnonzero(query.eligible(corpus))))
        found += np.isin(exact.rows, listed(corpus, query, 50).rows).tolist()
    assert np.mean(found) > 0.95


def test_embeddings_find_papers_that_share_no_word():
    titles = [f"alpha{i} beta{i % 7}" for i in range(60)]
    corpus = corpus_of(Record(title, f"p{i:02}") for i, title in enumerate(titles)).corpus
    meanings = np.eye(20, dtype=np.float32)[np.arange(60) % 20]
    embedded, query = (
        replace(corpus, embeddings=meanings, derived={}),
        Query(liked=np.array([0])),
    )
    before, after = (listed(c, query, 60, floor=False).rows.tolist() for c in (corpus, embedded))
    assert after.index(20) < min(before.index(20), 10)
    assert Blend(embedded).explain(query, 20)["similar meaning"] > 0


class TestCommunity:
    @pytest.fixture
    def explain(self, corpus, topics):
        """Explain a paper, given how many of how many other readers liked it."""
        liked, paper = np.flatnonzero(topics == 2)[:5], np.flatnonzero(topics == 2)[20]

        def explain(fans, readers):
            others = [Query(liked=np.sort([*liked[:2], paper]))] * fans
            others += [Query(liked=np.array([i])) for i in range(readers - fans)]
            me = Query(liked=liked)
            return Blend(corpus, community=likes_of([me, *others], len(corpus))).explain(me, paper)

        return explain

    def test_a_paper_that_similar_readers_like_rises(self, explain):
        assert explain(6, 40)["liked by several readers"] > 0.2

    def test_the_marks_of_one_or_two_readers_change_nothing(self, explain):
        assert explain(1, 40) == explain(2, 40) == explain(0, 40)

    def test_a_small_group_changes_nothing(self, explain):
        assert explain(10, FEWEST_READERS - 1) == explain(0, 0)


@pytest.mark.parametrize("method", [method for method in METHODS if method != "can"])
def test_a_text_that_is_not_loaded_starts_a_list_on_its_topic(corpus, topics, method):
    options = Options(method, neighbor_share=0.2 if method.startswith("du") else None)
    scorer, on_topic = scorer_for(corpus, options), []
    for row in np.flatnonzero(topics >= 0)[-300::30]:
        query = Query(outside=Outside.of(corpus, np.array([row])))
        (ranking,) = scorer.rank([query], 10)
        parts = scorer.explain(query, int(ranking.rows[0]))
        assert sum(parts.values()) == pytest.approx(ranking.scores[0], abs=1e-3)
        on_topic += [topic == topics[row] for topic in topics[ranking.rows] if topic >= 0]
    assert np.mean(on_topic) > 0.7
