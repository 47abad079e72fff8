import pytest

from graphrec.errors import UsageError
from graphrec.evaluation.plan import parse, plan
from graphrec.scoring.options import Options


def test_a_label_carries_parameters():
    assert parse("can:weighting=lc, max-path=2") == Options("can", weighting="lc", max_path=2)
    assert parse("hybrid:weights=2/1/1") == Options("hybrid", weights=(2, 1, 1))


def test_the_baseline_comes_first_and_once():
    assert list(plan("time", ["can", "du"], "du", None).methods) == ["du", "can"]
    assert "can" not in plan("marks", [], "basic", None).methods


def test_a_sweep_multiplies_the_methods_that_read_the_parameter():
    made = plan("time", ["du:k=2", "can"], "basic", "users=3,5")
    assert list(made.methods) == ["basic", "du:k=2,users=3", "du:k=2,users=5", "can"]
    assert made.methods["du:k=2,users=5"] == Options("du", k=2, users=5)


@pytest.mark.parametrize(
    ("split", "sweep", "lines", "points"),
    [
        ("time", "users", 4, 8),
        ("time", "max-path", 4, 4),
        ("time", "weighting", 1, 4),
        ("marks", "weighting", 1, 4),
        ("marks", "gamma=0,1", 5, 2),
    ],
)
def test_a_sweep_alone_chooses_its_methods(split, sweep, lines, points):
    made = plan(split, [], "basic", sweep)
    assert [len(line) for line in made.sweep.lines.values()] == [points] * lines


@pytest.mark.parametrize(
    ("methods", "sweep", "message"),
    [
        (["svm"], None, "method must be one of .*random"),
        (["du:users=many"], None, "'many' is not a value for users"),
        (["du:people=3"], None, "a parameter is one of"),
        (["du:users=0"], None, "users must be between"),
        (["can"], "users", "users belongs to du"),
        ([], "gamma", "give the values"),
        ([], "users=" + ",".join(map(str, range(1, 99))), "at most 200"),
    ],
)
def test_wrong_plans_are_named(methods, sweep, message):
    with pytest.raises(UsageError, match=message):
        plan("time", methods, "basic", sweep)
