import sqlite3
from contextlib import closing

import pytest

from graphrec.errors import GraphrecError, InputError, NotFoundError, StoreError, UsageError
from tests.core.conftest import ids
from tests.support import paper, write_jsonl


def marks(library, reader):
    return {mark.paper: mark.mark for mark in library.marks(reader)}


def test_a_mark_acts_on_the_next_list_and_can_be_undone(generated):
    generated.readers.add("ada")
    assert "none marked relevant" in generated.recommend(reader="ada").note
    generated.mark("ada", ["syn300"])
    first = generated.recommend(reader="ada")
    top = ids(first)[0]
    for mark in ("relevant", "serendipitous", "irrelevant", "known"):
        assert generated.mark("ada", top, mark) == 1
        assert top not in ids(generated.recommend(reader="ada"))
        assert generated.undo("ada") == [top]
        assert generated.recommend(reader="ada") == first
    generated.mark("ada", "syn300", "none")
    assert marks(generated, "ada") == {}
    generated.undo("ada")
    assert marks(generated, "ada") == {"syn300": "relevant"}


def test_known_papers_are_hidden_without_becoming_seeds(generated):
    generated.readers.add("ada", authors="invented-3")
    before = generated.recommend(reader="ada", method="basic", top=11)
    generated.mark("ada", ids(before)[0], "known")
    after = generated.recommend(reader="ada", method="basic")
    assert [e.score for e in after.entries] == [e.score for e in before.entries[1:]]


def test_marks_survive_reloads_and_merges(small, tmp_path):
    small.readers.add("ada")
    small.mark("ada", ["10.5555/gone", "p6"])
    small.mark("ada", "p5", "irrelevant")
    small.load(write_jsonl(tmp_path / "new.jsonl", [paper("p8", "Here", doi="10.5555/gone")]))
    assert marks(small, "ada") == {"p8": "relevant", "p6": "relevant", "p5": "irrelevant"}
    survivor = small.curate.merge("p5", "p6")
    assert marks(small, "ada") == {"p8": "relevant", survivor: "irrelevant"}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, {"p2", "p3", "p4", "p5", "p6"}),
        ({"since": "June 2020"}, {"p4", "p5"}),
        ({"since": "2021-06-15"}, {"p4", "p5"}),
        ({"until": "2020"}, {"p2", "p3"}),
        ({"words": ["coral bleached", "kelp", "unheard-of"]}, {"p2", "p4", "p5"}),
        ({"without": ["heat"]}, {"p2", "p4", "p6"}),
        ({"venues": ["kelp"]}, {"p5"}),
        ({"muted": ["Di Roy"]}, {"p2", "p3", "p6"}),
    ],
)
def test_filters(small, settings, expected):
    small.readers.add("ada", **settings)
    small.mark("ada", "p1")
    assert set(ids(small.recommend(reader="ada", method="basic"))) == expected


def test_a_followed_author_gets_a_place_however_unrelated(small):
    small.readers.add("ada")
    small.mark("ada", "p1")
    assert "p6" not in ids(small.recommend(reader="ada"))
    small.readers.edit("ada", followed="Ed Sato")
    assert "p6" in ids(small.recommend(reader="ada", top=4))
    assert small.explain("p6", reader="ada").evidence[0].text == "by Ed Sato, whom you follow"


def test_the_matrix_of_likes_follows_marks(generated):
    def liked():
        matrix = generated.readers.likes.matrix(index)
        return [index.papers[row] for row in matrix[[0]].indices], matrix.nnz

    index = generated._home.index()
    for number in range(20):
        assert generated.readers.likes.matrix(index) is None
        generated.mark(generated.readers.add(f"r{number}").name, f"syn{number}")
    generated.mark("r0", "syn50")
    assert liked() == (["syn0", "syn50"], 21)
    generated.undo("r0")
    generated.mark("r0", "syn0", "irrelevant")
    assert liked() == ([], 19)
    generated.readers.edit("r1", person="r2")
    assert generated.readers.likes.matrix(index) is None


def test_the_life_of_a_reader(small, cli):
    cli("reader", "add", "ada", "--author", "nunez", "--word", "coral", "--since", "2019")
    assert "exists already" in cli("reader", "add", "ADA", status=1).stderr
    cli("mark", "ada", "p4", "p5", "--as", "relevant")
    cli("reader", "edit", "ada", "--name", "reefs", "--word", "")
    reader = small.readers.get("reefs")
    assert (reader.person, reader.authors) == ("ada", ("ada-núñez",))
    assert (reader.filters.words, reader.filters.since) == ((), "2019")
    shown = cli("reader", "show", "reefs").stdout
    assert all(part in shown for part in ("2 relevant", "Di Roy", "coral", "Ocean heat waves"))
    assert "reefs" in cli("reader", "list").stdout
    cli("reader", "remove", "reefs", input="n\n", status=1)
    cli("reader", "remove", "reefs", "--yes")
    assert (small.stats().readers, small.stats().marks) == (0, 0)


def test_wrong_settings_are_refused(small):
    for settings in ({"since": "soon"}, {"words": ["the"]}, {"since": 2021, "until": 2020}):
        with pytest.raises(UsageError):
            small.readers.add("ada", **settings)
    with pytest.raises(GraphrecError, match="printable"):
        small.readers.add("a\x1b[2J")
    small.readers.add("ada")
    with pytest.raises(NotFoundError, match="did you mean 'ada'"):
        small.mark("adda", "p1")


@pytest.mark.parametrize(
    "text",
    [
        "reader,paper,mark\nada,p1,relevant\nbo,p5,known\n",
        "\ufeffMine\r\n\r\nMark;Reader;Paper\r\nRelevant; ada ;p1\r\n;;\r\nKNOWN;bo;10.5555/K\r\n",
    ],
)
def test_marks_from_a_table(small, tmp_path, text):
    (tmp_path / "marks.csv").write_bytes(text.encode())
    assert small.mark_from(tmp_path / "marks.csv") == 2
    assert small.mark_from(tmp_path / "marks.csv") == 0
    assert (marks(small, "ada"), marks(small, "bo")) == ({"p1": "relevant"}, {"p5": "known"})


def test_a_faulty_table_marks_nothing(small, tmp_path):
    (tmp_path / "marks.csv").write_text(
        "reader,paper,mark\na,p1,relevant\na,909,known\na,p2,good\n"
    )
    with pytest.raises(
        InputError, match=r"marks.csv, line 3: .*pmid:909\n.*line 4: 'good' is no mark"
    ):
        small.mark_from(tmp_path / "marks.csv")
    assert small.readers.all() == []


def test_loading_for_a_reader_keeps_their_own_marks(small, tmp_path):
    small.readers.add("ada")
    small.mark("ada", "p6", "irrelevant")
    small.load(tmp_path / "small.jsonl", reader="ada")
    assert marks(small, "ada") == {f"p{n}": "relevant" for n in range(1, 8)} | {"p6": "irrelevant"}


def test_state_from_a_newer_graphrec_is_refused_untouched(library, home):
    library.readers.add("ada")
    with closing(sqlite3.connect(home / "state.db")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (home / "state.db").read_bytes()
    with pytest.raises(StoreError, match=r"state.db is from a newer graphrec \(format 99"):
        library.readers.add("bo")
    assert (home / "state.db").read_bytes() == before


def test_training_is_due_after_growth_but_not_after_a_few_marks(small, tmp_path):
    assert small._lists.train_if_due() is not None
    small.mark(small.readers.add("ada").name, ["p1", "p2"])
    small.load(write_jsonl(tmp_path / "one.jsonl", [paper("p8", "One more")]), train=False)
    assert small._lists.train_if_due() is None
    small.load(write_jsonl(tmp_path / "two.jsonl", [paper("p9", "Another")]), train=False)
    assert small._lists.train_if_due() is not None


def test_an_edit_keeps_another_that_came_meanwhile(small, monkeypatch):
    small.readers.add("ada")
    index = small._home.index

    def interrupted():
        small.readers.edit("ada", since="2020")
        return index()

    monkeypatch.setattr(small._home, "index", interrupted)
    small.readers.edit("ada", muted="Bo Li")
    reader = small.readers.get("ada")
    assert (reader.muted, reader.filters.since) == (("bo-li",), "2020")


def test_a_mark_stays_with_its_entry_when_a_mistyped_doi_goes_to_another_paper(library, tmp_path):
    entry = "@article{a, title={Kelp under sea ice}, author={Quill, Ada}, doi={10.1000/%s}}"
    (tmp_path / "mine.bib").write_text(entry % "trade")
    library.load(tmp_path / "mine.bib", reader="ada")
    other = paper(None, "Medieval trade routes", ["Bo Reed"], doi="10.1000/trade")
    library.load(write_jsonl(tmp_path / "other.jsonl", [other]))
    (tmp_path / "mine.bib").write_text(entry % "kelp")
    library.load(tmp_path / "mine.bib")
    assert [mark.paper for mark in library.marks("ada")] == ["10.1000/kelp"]
