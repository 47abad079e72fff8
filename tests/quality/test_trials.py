"""The quality trials, on a few papers with known answers and on a generated corpus."""

import csv
import math

import numpy as np
import pytest

from benchmarks.quality import data, trials
from benchmarks.quality.__main__ import main
from benchmarks.quality.baselines import BASELINES
from benchmarks.quality.grading import Grader, ratio
from benchmarks.quality.matrices import Matrices
from benchmarks.quality.triage import Effort
from graphrec import synthetic
from tests.support import paper, write_jsonl


@pytest.fixture
def few(tmp_path):
    papers = [
        paper("old", "Kelp", ["Bo"], year=2018),
        paper("missed", "Crabs", ["Cy"], year=2018),
        paper("own", "Otters", ["Ada"], ["old", "outside"], year=2019),
        paper("by-bo", "Limpets", ["Bo"], year=2019),
        paper("new", "Urchins", ["Di"], ["own", "old", "by-bo", "next"], year=2020),
        paper("newer", "Squid", ["Ed"], ["new"], year=2020),
        paper("next", "Seals", ["Ada"], ["old", "missed", "by-bo", "new", "own"], year=2022),
        paper("too-late", "Whales", ["Ada"], ["newer"], year=2023),
    ]
    return data.read_corpus(write_jsonl(tmp_path / "few.jsonl", papers))


def references(trial):
    return {each["id"]: each["references"] for each in trial.papers if each["references"]}


def test_catchup_hides_the_future_and_asks_for_first_citations(few):
    trial = trials.catchup(few, 2020)
    [ada] = trial.people
    assert (ada.seeds, ada.answers) == ({"own"}, {"missed", "by-bo", "new"})
    assert references(trial) == {
        "own": ["old", "outside"],
        "new": ["own", "old", "by-bo"],
        "newer": ["new"],
    }


def test_nothing_cites_a_feed_and_a_bare_one_cites_nothing(few):
    trial = trials.feed(few, 2020)
    assert trial.people[0].answers == {"new"}
    assert references(trial).keys() == {"own", "new"}
    assert references(trials.feed(few, 2020, bare=1)).keys() == {"own"}


def test_readers_show_half_of_their_likes_and_at_most_fifty():
    likes = {f"likes {n}": [f"p{i}" for i in range(n)] for n in (7, 9, 200)}
    people = trials.hidden_marks([], likes).people
    assert sorted((len(p.seeds), len(p.answers)) for p in people) == [(4, 5), (50, 150)]


def test_a_list_is_graded_without_known_papers_and_alerts_are_no_surprise(few):
    trial = trials.catchup(few, 2020)
    corpus = Matrices(trial.papers)
    ranking = [corpus.rows[id_] for id_ in ("old", "newer", "new", "by-bo", "missed")]
    grade = Grader(corpus, trial.people[0], None).grade(np.array(ranking))
    gains = [1 / math.log2(1 + rank) for rank in (1, 2, 3, 4)]
    assert grade.ndcg == pytest.approx(sum(gains[1:]) / sum(gains[:3]))
    assert grade.surprises == 1  # "new" cites Ada, and Ada has cited the author of "by-bo"


def test_a_ratio_to_few_hits_has_no_upper_bound():
    assert ratio(np.ones(4), np.array([2, 0, 0, 0])) == "2.00 (0.67–inf)"
    assert ratio(np.ones(4), np.zeros(4)) == "undefined"


def test_screening_effort_from_best_to_worst():
    assert Effort.of(np.arange(10), 100) == (0, 0.1, 1)
    assert Effort.of(np.arange(90, 100), 100) == (1, 1, 0)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A generated corpus. Its readers and its review each want one keyword's papers."""
    folder = tmp_path_factory.mktemp("corpora")
    papers = data.read_corpus(synthetic.write(folder / "invented.jsonl", 250))
    marks = [(p["keywords"][0], p["id"], "relevant") for p in papers]
    with (folder / "invented.marks.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("reader", "paper", "mark"), *marks])
    (folder / "reviews").mkdir()
    write_jsonl(folder / "reviews/one.jsonl", papers)
    included = [id_ for keyword, id_, _ in marks if keyword == marks[0][0]]
    (folder / "reviews/one.included.txt").write_text("\n".join(included))
    return folder


@pytest.mark.parametrize(
    "trial",
    ["catchup invented --years 2021", "feed invented --years 2021 --bare 0.5", "marks invented"],
)
def test_graphrec_beats_popularity_on_generated_papers(folder, trial, capsys, monkeypatch, home):
    monkeypatch.setenv("NEO4J_URI", "not-to-be-used")
    main([str(folder), *trial.split(), "--people", "20", "--explore", "0"])
    _, *rows = capsys.readouterr().out.splitlines()
    ndcg = {row[:26].strip(): float(row[26:34]) for row in rows}
    assert list(ndcg) == [*BASELINES, "graphrec --explore 0"]
    assert 1 >= ndcg["graphrec --explore 0"] > ndcg["most cited"]
    assert not home.exists()


def test_drafts_are_graded_beside_text_search(folder, capsys):
    main([str(folder), "draft", "invented", "--years=2021", "--cited=0.5", "--drafts=20"])
    _, *rows = capsys.readouterr().out.splitlines()
    ndcg = {row[:26].strip(): float(row[26:34]) for row in rows}
    assert {"BM25", "neighbours' references", "PageRank"} < ndcg.keys()
    assert 1 >= ndcg["graphrec --explore 0"] > ndcg["BM25"] > 0


def test_both_screeners_beat_reading_at_random(folder, capsys):
    main([str(folder), "triage", "--seeds", "0"])
    name, ours, theirs, *_ = capsys.readouterr().out.splitlines()[1].replace(";", " ").split()
    assert name == "one"
    assert max(float(ours), float(theirs)) < 0.25  # at random, 0.5


@pytest.mark.parametrize(
    ("line", "arguments", "message"),
    [
        ("", "catchup absent --years 2020", "has no absent.jsonl.gz"),
        ("{", "catchup bad --years 2020", "bad.jsonl, line 1"),
        ('{"id": "p", "title": "T", "authors": ["A"]}', "marks bad", "line 1: each author needs"),
        ('{"id": "p", "title": "T"}', "marks bad", "bad.marks.csv"),
        ('{"id": "p", "title": "T"}', "feed bad --years 2020", "no one in this trial"),
        ("", "triage", "has no NAME.included.txt"),
    ],
)
def test_unfit_data_is_named(tmp_path, line, arguments, message):
    (tmp_path / "bad.jsonl").write_text(line)
    with pytest.raises(SystemExit, match=message):
        main([str(tmp_path), *arguments.split()])
