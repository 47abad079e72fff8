"""`graphrec evaluate`, on homes whose right answers are planted."""

import csv
import json

import pytest

from graphrec.errors import GraphrecError
from graphrec.evaluation import evaluator
from graphrec.scoring.blend import training
from tests.support import paper, write_jsonl

FILLER = [
    paper(f"f{i}", f"Glacier{i} moraine{i % 3}", [f"Other {i}"], year=2000 + i % 2)
    for i in range(30)
]
PAST = [
    paper("ada", "Coral bleaching", ["Ada"], year=2001),
    paper("bob", "Pulsar timing", ["Bob"], year=2000),
    paper("reef", "Coral bleaching on reefs", ["Cleo"], year=2000),
    paper("star", "Pulsar timing arrays", ["Dev"], year=2001),
    *FILLER,
]


@pytest.fixture
def load(library, tmp_path):
    def run(papers):
        library.load([write_jsonl(tmp_path / "papers.jsonl", papers)], train=False)
        return library

    return run


@pytest.fixture
def readers(generated, tmp_path):
    """Twelve readers, who each like all the papers of one author."""
    authors = [
        generated.show(f"invented-{70 * topic + 6 + i}") for topic in range(3) for i in range(4)
    ]
    marks = [f"r{i},{p.id},relevant\n" for i, a in enumerate(authors) for p in a.papers]
    (tmp_path / "marks.csv").write_text("".join(["reader,paper,mark\n", *marks]))
    generated.mark_from(tmp_path / "marks.csv", train=False)
    return generated


def test_a_planted_citation_is_found(store, load):
    library = load([*PAST, paper("next", "Reef decline", ["Ada"], ["reef"], year=2003)])
    found = library.evaluation.run(["random"])
    assert (found.split, found.years) == ("time", (2001,))
    outcome = found.outcomes[0]
    assert (outcome.method, outcome.subject, outcome.junior) == ("basic", "ada", True)
    assert outcome.ranks == (1,)
    assert found.result("basic").metrics["ndcg"].mean == 1


def test_a_later_coauthor_is_not_seen(load):
    # Bob's profile leads to "star", but Ada writes with him only after the cut.
    library = load([*PAST, paper("next", "Pulsar corals", ["Ada", "Bob"], ["star"], year=2002)])
    found = library.evaluation.run(["can"], years=[2001])
    basic, can = (o for o in found.outcomes if o.subject == "ada")
    assert basic.ranks == can.ranks == ()


def test_the_future_changes_the_answers_but_not_the_lists(load):
    later = paper("next", "Reef decline", ["Ada"], ["reef", "f3"], year=2003)
    library = load([*PAST, later])
    methods = ["blend", "hybrid", "du-title", "can"]
    before = library.evaluation.run(methods, years=[2001], top=30)
    noise = [paper(f"n{i}", "Coral moraine0", ["Zed"], ["f3", "ada"], year=2002) for i in range(9)]
    assert load(noise).evaluation.run(methods, years=[2001], top=30) == before


def test_the_feed_holds_one_year(load):
    library = load([*PAST, paper("next", "Both", ["Bob"], ["reef", "star"], year=2003)])
    (outcome,) = library.evaluation.run(["basic"], split="feed", years=[2001]).outcomes
    assert (outcome.ranks, outcome.metrics["recall"]) == ((1,), 1)


def test_the_default_table(generated, cli):
    out = cli("evaluate", "--sample", 40, "--no-train").stdout
    assert "Cut after 2022" in out
    rows = [line.split() for line in out.splitlines()[3:10]]
    assert " ".join(row[0] for row in rows) == "method basic blend hybrid du-title can random"
    assert rows[0][1:6] == ["nDCG", "MRR", "recall", "nITN", "surprises"]
    assert rows[-1][2] == "↓"  # chance is significantly worse


def test_json_and_csv_agree_and_repeat(generated, cli):
    call = ["evaluate", "--method", "can:max-path=1,k=2", "--year", 2008, "--year", 2009]
    data = json.loads(cli(*call, "--format", "json").stdout)
    rows = list(csv.DictReader(cli(*call, "--format", "csv").stdout.splitlines()))
    assert {row["group"] for row in rows} == {"all", "juniors", "seniors"}
    assert [float(row["mean"]) for row in rows] == [
        measure["mean"] for result in data["results"] for measure in result["metrics"].values()
    ]
    assert "outcomes" not in data


def test_hide_two_reports_both_ranks(readers, cli):
    call = ["evaluate", "--split", "hide-two", "--method", "hybrid", "--baseline", "random"]
    result = cli(*call, "--details", "--format", "csv")
    rows = [row for row in csv.DictReader(result.stdout.splitlines()) if row["method"] == "hybrid"]
    ranks = [float(rank) for row in rows for rank in row["ranks"].split()]
    assert (len(rows), len(ranks)) == (12, 24)
    assert sum(ranks) / 24 < 100  # of nearly 600
    assert "With 12 subjects" in result.stderr
    assert "mean rank" in cli(*call, "--details").stdout


def test_held_out_marks_leave_the_home_alone(readers):
    before = readers.marks("r0"), sorted(readers._home.path.glob("*.json"))
    found = readers.evaluation.run(split="marks", sample=8, baseline="random", train=False)
    assert [result.subjects for result in found.results] == [8] * 3
    assert found.result("hybrid").metrics["ndcg"].difference > 0.3
    assert (readers.marks("r0"), sorted(readers._home.path.glob("*.json"))) == before


@pytest.mark.parametrize(
    ("arguments", "name", "content"),
    [
        (["--sweep", "max-path=1,2", "--method", "can"], "a.svg", b"max-path"),
        (["--method", "du"], "b.PNG", b"\x89PNG"),
    ],
)
def test_plots_are_saved(generated, cli, tmp_path, arguments, name, content):
    cli("evaluate", *arguments, "--sample", 10, "--plot", tmp_path / name)
    assert content in (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--plot", "figure.gif"], 2, "must end in .png"),
        (["--sample", 0], 2, "sample must be at least 1"),
        (["--split", "marks", "--year", 2010], 2, "a year belongs to"),
        (["--year", 1900], 1, "try the year 2022"),
        (["--split", "hide-two"], 1, "no reader has three or more"),
    ],
)
def test_wrong_calls_say_why(generated, cli, arguments, status, message):
    assert message in cli("evaluate", *arguments, status=status).stderr


def test_a_home_with_nothing_to_hide_says_what_it_needs(library, load):
    with pytest.raises(GraphrecError, match="no papers are loaded"):
        library.evaluation.run()
    with pytest.raises(GraphrecError, match=r"no marks to hide.*split by time needs"):
        load(PAST).evaluation.run()
    with pytest.raises(GraphrecError, match="try --split marks"):
        library.evaluation.run(split="time")


def test_hidden_marks_reach_neither_training_nor_the_community(readers, monkeypatch):
    seen, build = {}, evaluator.scorer_for

    def spy_train(corpus, subjects, weights, progress):
        seen["trained"] = [len(subject.liked) for subject in subjects]
        return training.Training(weights, [])

    def spy_build(corpus, options, weights, likes):
        seen["community"] = likes.sum(axis=1).tolist()
        return build(corpus, options, weights, likes)

    monkeypatch.setattr(training, "train", spy_train)
    monkeypatch.setattr(evaluator, "scorer_for", spy_build)
    readers.evaluation.run(["blend"], split="hide-two")
    shown = [len(readers.marks(reader.name)) - 2 for reader in readers.readers.all()]
    assert seen == {"trained": shown, "community": shown}
