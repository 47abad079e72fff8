"""The floor and strengths, relative dates, co-authors left out, and following against muting."""

import csv
import json
import random
from datetime import date, timedelta

import numpy as np
import pytest

from graphrec.errors import UsageError
from graphrec.readers import periods
from graphrec.results import STRENGTHS
from tests.core.conftest import ids
from tests.support import paper, write_jsonl

ADA = "Ada Núñez"


def test_a_list_stops_at_the_floor_and_says_so(small, cli):
    found = small.recommend(ADA)
    assert (sorted(ids(found)), found.withheld) == (["p4", "p5"], 1)
    assert found.note == "no other paper is close to Ada Núñez's work"
    assert small.recommend(ADA, top=2).withheld == 0
    everything = small.recommend(ADA, all=True)
    assert {e.paper.id: e.strength == "weak" for e in everything.entries} == {
        "p4": False,
        "p5": False,
        "p6": True,
    }
    assert everything.withheld == 0
    assert "--all" in cli("recommend", "--author", ADA).stderr
    whole = cli("recommend", "--author", ADA, "--all")
    assert "weak match" in whole.stdout and "--all" not in whole.stderr
    why = cli("explain", "--author", ADA, "p6")
    assert "Weak match" in why.stdout and "--all" in why.stderr


@pytest.mark.parametrize("method", ["hybrid", "basic"])
def test_the_published_methods_have_no_floor_and_no_strength(small, method):
    found = small.recommend(ADA, method=method)
    assert found == small.recommend(ADA, method=method, all=True)
    assert not found.withheld and {entry.strength for entry in found.entries} == {None}


def test_every_format_has_the_strength(small, cli):
    strengths = [entry.strength for entry in small.recommend(ADA, all=True).entries]
    assert set(strengths) <= set(STRENGTHS)

    def printed(format_):
        return cli("recommend", "--author", ADA, "--all", "--format", format_).stdout

    assert [entry["strength"] for entry in json.loads(printed("json"))[0]["entries"]] == strengths
    assert [row["strength"] for row in csv.DictReader(printed("csv").splitlines())] == strengths
    assert all(f"*{each.capitalize()} match" in printed("markdown") for each in strengths)


@pytest.mark.parametrize("method", ["blend", "hybrid"])
def test_without_coauthors(generated, method):
    def by(papers):
        return {author.id for each in papers for author in each.authors}

    def listed(**options):
        found = generated.recommend(method=method, **options)
        assert len(found.entries) == 10
        return by(entry.paper for entry in found.entries)

    own, like = generated.show("invented-5").papers, ["syn300", "syn310"]
    liked = generated.find_papers(like)
    for who, circle in (({"author": "invented-5"}, by(own)), ({"like": like}, by(liked))):
        assert listed(**who) & circle
        assert not listed(**who, without_coauthors=True) & circle
    generated.readers.add("me", authors="invented-5", without_coauthors=True)
    generated.mark("me", like)
    assert not listed(reader="me") & (by(own) | by(liked))


def test_without_coauthors_is_saved_and_undone(small, cli):
    cli("reader", "add", "bo", "--author", "Bo Li", "--without-coauthors")
    cli("reader", "edit", "bo", "--person", "Bo")
    assert "without_coauthors" in cli("reader", "show", "bo").stdout
    assert ids(small.recommend(reader="bo")) == ["p5"]
    assert "filters" in small.explain("p4", reader="bo").note
    assert "1 filtered out" in small.recommend(reader="bo", among=["p4", "p5"]).note
    cli("reader", "edit", "bo", "--with-coauthors", "--without-coauthors", status=2)
    cli("reader", "edit", "bo", "--with-coauthors")
    assert "p4" in ids(small.recommend(reader="bo"))
    assert "p4" not in cli("recommend", "--reader", "bo", "--without-coauthors").stdout
    with pytest.raises(UsageError, match="true or false"):
        small.recommend("Bo Li", without_coauthors="no")


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("0d", "2024-03-31"),
        ("7D", "2024-03-24"),
        ("2w", "2024-03-17"),
        ("1m", "2024-02-29"),
        ("15m", "2022-12-31"),
        (" 1y", "2023-03-31"),
        ("2020-02", "2020-02-01"),
    ],
)
def test_dates_count_back_from_today(text, day):
    assert str(periods.day_of(text, date(2024, 3, 31))) == day


@pytest.mark.parametrize("text", ["7x", "-7d", "1.5y", "d", "9999y", "999999999w"])
def test_a_wrong_relative_date_is_refused(small, text):
    with pytest.raises(UsageError, match=r"since: .*(7d, 2w|before the year 1)"):
        small.recommend(ADA, since=text)


@pytest.mark.parametrize(
    ("today", "since", "passing"),
    [
        ("2025-01-06", "7d", [20250000, 20250100]),
        ("2025-01-06", "1m", [20241200, 20250000, 20250100]),
        ("2025-01-06", "1y", [20240000, 20241200, 20250000, 20250100]),
        ("2025-12-01", "7d", []),
        ("2025-12-01", "6m", [20250000]),
        ("2025-12-01", "2025-11-24", [20250000]),
    ],
)
def test_a_year_or_month_alone_counts_as_its_middle(today, since, passing):
    dates = np.array([0, 20240000, 20241200, 20250000, 20250100])
    assert dates[periods.from_on(dates, since, date.fromisoformat(today))].tolist() == passing


def test_a_relative_date_parts_the_dated_papers_in_two():
    chance = random.Random(1)
    months = [year * 10_000 + month * 100 for year in range(2020, 2027) for month in range(13)]
    dates = np.array(months + [month + 15 for month in months if month % 10_000])
    for _ in range(300):
        today, back = date(2024, 1, 1) + timedelta(chance.randrange(700)), chance.randrange(900)
        after = periods.from_on(dates, f"{back}d", today)
        assert (after != periods.up_to(dates, f"{back + 1}d", today)).all()


def test_a_saved_relative_date_stays_relative(small, cli, tmp_path):
    day = date.today() - timedelta(3)
    fresh = paper("fresh", "Coral heat", ["Di Roy"], ["p1"], date=str(day))
    small.load(write_jsonl(tmp_path / "fresh.jsonl", [fresh]), train=False)
    cli("reader", "add", "ada", "--author", ADA, "--since", "1W")
    assert small.readers.get("ada").filters.since == "1w"
    assert ids(small.recommend(reader="ada")) == ["fresh"]
    assert ids(small.recommend(reader="ada", today=day + timedelta(8))) == []
    assert "fresh" not in ids(small.recommend(ADA, until="5d"))
    with pytest.raises(UsageError, match="later than"):
        small.recommend(ADA, since="7d", until="1m")
    small.readers.edit("ada", until="2020")  # time alone must never make a setting invalid


def test_following_and_muting_undo_each_other(small, cli):
    def state():
        reader = small.readers.get("ada")
        return reader.followed, reader.muted

    cli("reader", "add", "ada", "--follow", "Bo Li", "--follow", "Di Roy")
    cli("reader", "edit", "ada", "--mute", "Di Roy")
    assert state() == (("bo-li",), ("di-roy",))
    cli("reader", "edit", "ada", "--mute", "")
    assert state() == (("bo-li",), ())
    cli("reader", "edit", "ada", "--mute", "Di Roy", "--mute", "Ed Sato")
    cli("reader", "edit", "ada", "--follow", "Di Roy")
    assert state() == (("di-roy",), ("ed-sato",))
    for command in (("edit", "ada"), ("add", "new")):
        failed = cli("reader", *command, "--follow", "Bo Li", "--mute", "bo-li", status=2)
        assert "both followed and muted" in failed.stderr
    assert state() == (("di-roy",), ("ed-sato",))


def test_muting_wins_in_a_reader_stored_with_both(small):
    small.readers.add("ada", authors=ADA, muted="Di Roy")
    with small._home.state.writing() as db:
        both = """json_set(settings, '$.followed', json('["di-roy"]'))"""
        db.execute(f"UPDATE readers SET settings = {both}")
    assert small.readers.get("ada").followed == ()
    assert ids(small.recommend(reader="ada", all=True)) == ["p6"]


def test_a_required_word_lifts_its_papers_above_the_floor(small):
    weak = [e.paper for e in small.recommend(ADA, all=True, top=50) if e.strength == "weak"]
    word = max(weak[0].title.split(), key=len)
    assert weak[0].id in [entry.paper.id for entry in small.recommend(ADA, words=[word])]
