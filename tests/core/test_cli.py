import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import click
import pytest

from graphrec.cli import main
from tests.support import paper, write_jsonl

ROOT = Path(__file__).parents[2]
HOSTILE = "=HYPERLINK(1) [bold]x[/] <b>&</b> \x1b[2J coral"


def commands(group=main, prefix="graphrec"):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def test_every_command_has_an_example_and_is_documented():
    manual = " ".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    assert [name for name, command in commands() if name not in command.help] == []
    assert [name for name, _ in commands() if name not in manual] == []


def test_heavy_libraries_stay_off_the_quick_paths(generated):
    def imported(*arguments):
        call = [sys.executable, "-X", "importtime", "-m", "graphrec", *arguments]
        lines = subprocess.run(call, capture_output=True, text=True, check=True).stderr.splitlines()
        return {line.rpartition("|")[2].strip() for line in lines}

    assert not imported("--help") & {"numpy", "rich"}
    heavy = {"polars", "pyarrow", "neo4j", "sklearn", "matplotlib", "httpx", "fastapi"}
    assert not imported("recommend", "--author", "invented-1") & {*heavy, "chardet"}


def test_formats_hold_the_same_list(small, cli):
    def listed(format_):
        return cli("recommend", "--author", "ada nunez", "--top", 2, "--format", format_).stdout

    entries = json.loads(listed("json"))[0]["entries"]
    ids, titles = ([entry["paper"][field] for entry in entries] for field in ("id", "title"))
    assert ids[0] == "p4" and len(ids) == 2
    assert [row["paper"] for row in csv.DictReader(io.StringIO(listed("csv")))] == ids
    trec = [line.split() for line in listed("trec").splitlines()]
    assert [line[:4] for line in trec] == [
        ["ada-núñez", "Q0", p, r] for p, r in zip(ids, "12", strict=True)
    ]
    for format_ in ("table", "markdown", "bibtex", "ris"):
        text = listed(format_)
        assert 0 < text.index(titles[0]) < text.index(titles[1])
        assert entries[0]["reason"].partition("“")[0] in text


def test_text_stays_text(small, cli, tmp_path):
    hostile = paper("-id with space", HOSTILE, ["@Eve [red]"], ["p1"], url="javascript:alert(1)")
    small.load(write_jsonl(tmp_path / "hostile.jsonl", [hostile]))
    output = {
        format_: cli("recommend", "--like", "p1", "p2", "--format", format_).stdout
        for format_ in ("table", "csv", "markdown", "trec", "json", "ris", "bibtex")
    }
    assert not any("\x1b" in text or "javascript" in text for text in output.values())
    assert "[bold]x[/]" in output["table"]
    assert "\\[bold\\]x" in output["markdown"]
    cells = [cell for row in csv.reader(io.StringIO(output["csv"])) for cell in row]
    assert "'@Eve [red]" in cells and not any(cell.startswith(("=", "@")) for cell in cells)
    assert {len(line.split()) for line in output["trec"].splitlines()} == {6}


def test_many_subjects_and_given_papers(small, cli, tmp_path):
    (tmp_path / "authors.txt").write_text("# the group\nAda Nunez\n\ndi-roy\n")
    (tmp_path / "papers.txt").write_text("p6\np1\n10.5555/k\n")
    files = "--authors-from", tmp_path / "authors.txt", "--among", tmp_path / "papers.txt"
    lists = json.loads(cli("recommend", *files, "--format", "json").stdout)
    assert [found["subject"] for found in lists] == ["ada-núñez", "di-roy"]
    for found in lists:
        assert {entry["paper"]["id"] for entry in found["entries"]} == {"p1", "p5", "p6"}
        assert found["entries"][-1]["paper"]["id"] == "p6"
    (tmp_path / "papers.txt").write_text("p6\np99\n")
    assert "papers.txt, line 2: no paper" in cli("recommend", *files, status=1).stderr


def test_an_empty_list_says_why(small, cli):
    result = cli("recommend", "--author", "Bo Li", "--since", "2030")
    assert result.stdout == "" and "none of the 7 loaded papers passes the filters" in result.stderr
    result = cli("recommend", "--author", "Bo Li", "--until", "2018", "--format", "trec")
    assert result.stdout == "" and "already written" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("recomend", 2, "'recommend'"),
        ("recommend", 2, "give one of"),
        ("recommend --author Ada Nunez", 2, "quotes"),
        ("recommend --author bo-li --method basic --gamma 2", 2, "gamma must be between 0 and 1"),
        ("recommend --author bo-li --top 0", 2, "at least 1"),
        ("recommend --author bo-li --since 01/02/2020", 2, "since:"),
        ("recommend --author bo-li --method can --explore 0.5", 2, "belongs to blend"),
        ("recommend --author nobody", 1, "no author matches"),
        ("recommend --like 10.5555/gone", 1, "cited but not loaded"),
        ("mark ada p1", 2, "--as"),
        ("load absent.jsonl", 1, "absent.jsonl"),
        ("search \udcff", 2, "text"),
    ],
)
def test_wrong_calls_and_failures(small, cli, arguments, status, message):
    assert message in cli(*arguments.split(), status=status).stderr


def test_looking_around(small, cli):
    assert "Coral reefs under heat" in cli("path", "Ada Nunez", "Di Roy").stdout
    assert "Cy Okoye" in cli("neighbors", "Ada Nunez", "--depth", 2).stdout
    assert "not loaded" in cli("neighbors", "p3").stdout
    assert "2020-05" in cli("show", "p2").stdout
    assert "Kelp and heat" in cli("show", "Roy").stdout
    assert "Kelp and heat" in cli("search", "kelp").stdout
    assert "and 1 more of your papers" in cli("explain", "--author", "Ada Nunez", "p4").stdout
    assert json.loads(cli("stats", "--format", "json").stdout)["citations"] == 6
    count = "MATCH (p:Paper {year: $year}) RETURN count(p) AS n"
    assert cli("query", count, "--param", "year=2022", "--format", "csv").stdout == "n\n2\n"


def test_a_link_resolver_is_offered(small, cli, monkeypatch):
    monkeypatch.setenv("GRAPHREC_LINK_RESOLVER", "https://library.example/open?sid=x")
    link = json.loads(cli("show", "p5", "--format", "json").stdout)["resolver_link"]
    assert link.startswith("https://library.example/open?sid=x&url_ver=Z39.88-2004")
    assert "rft_id=info%3Adoi%2F10.5555%2Fk" in link


def test_the_demo_keeps_to_its_own_home(cli, home, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setenv("NEO4J_URI", "unusable://")
    result = cli("demo")
    assert "invented" in result.stderr
    assert "\n10 " in result.stdout and result.stdout.count("Discovery:") == 2
    assert not home.exists()


def test_load_names_an_encoding_that_is_not_utf8_and_takes_another(library, cli, tmp_path):
    title = "Влияние температуры воды на рост водорослей"
    (file := tmp_path / "a.csv").write_text(f"id,title\nk1,{title}\n", "cp1251")
    assert f"Read {file} as Windows-1251" in cli("load", file).stderr
    assert library.get_paper("k1").title == title
    file.write_text("id,title\nk2,Łódź\n", "cp852")
    assert "no known encoding" in cli("load", file, "--encoding", "dos", status=2).stderr
    cli("load", file, "--encoding", "cp852")
    assert library.get_paper("k2").title == "Łódź"


def test_lists_of_marks_and_authors_take_an_encoding(small, cli, tmp_path):
    (file := tmp_path / "list").write_text("reader,paper,mark\nzoë,p1,relevant\n", "cp850")
    assert "as cp850" in cli("mark", "--from", file, "--encoding", "cp850").stderr
    assert [mark.paper for mark in small.marks("zoë")] == ["p1"]
    file.write_text("Ada Núñez\n", "cp850")
    assert "Ada Núñez" in cli("recommend", "--authors-from", file, "--encoding", "cp850").stdout
    file.write_text("Ada Núñez\n", "utf-16")
    assert "as UTF-16" in cli("recommend", "--authors-from", file).stderr


def test_among_heeds_every_filter_and_says_what_it_left_out(small, cli, tmp_path):
    (file := tmp_path / "ids").write_text("p1\np3\np4\np5\np7\n")

    def ranked(*arguments):
        result = cli("recommend", "--among", file, "--format", "json", *arguments)
        (found,) = json.loads(result.stdout)
        return sorted(entry["paper"]["id"] for entry in found["entries"]), result.stderr

    listed, note = ranked("--author", "ada nunez")
    assert listed == ["p1", "p3", "p4", "p5"] and "1 retracted" in note
    listed, note = ranked("--author", "ada nunez", "--since", 2021)
    assert listed == ["p4", "p5"] and "2 filtered out" in note
    small.readers.add("ada", authors=["ada nunez"], without=["kelp"], muted=["Cy Okoye"])
    small.mark("ada", "p1", "known")
    listed, note = ranked("--reader", "ada")
    assert listed == ["p1"] and "1 filtered out, 2 muted or excluded" in note
    listed, note = ranked("--reader", "ada", "--until", 1990)
    assert listed == [] and "No list for ada" in note
    found = small.recommend(
        "ada nunez", among=["p3", "p4", "p5"], within=["p3", "p4"], exclude=["p3"]
    )
    assert [entry.paper.id for entry in found.entries] == ["p4"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--among ids --explore 0.5", "by score alone"),
        ("--among ids --diversify mmr", "by score alone"),
        ("--method can --weighting lc --k 2", "k has no effect"),
        ("--gamma 0.2", "gamma belongs to"),
        ("--diversity 0.5", "diversity needs"),
        ("--author bo-li", "only once"),
        ("--among ids --among ids", "only once"),
        ("--encoding cp850", "needs --authors-from or --among"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(
    small, cli, monkeypatch, tmp_path, arguments, message
):
    monkeypatch.chdir(tmp_path)
    Path("ids").write_text("p4\n")
    assert message in cli("recommend", "--author", "ada nunez", *arguments.split(), status=2).stderr
