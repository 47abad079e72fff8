"""A reader's papers as files, results as tables, and papers as dicts."""

import csv
import io
import re
from datetime import date

import bibtexparser
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from graphrec import GraphrecError, Library
from graphrec.lists.citations import bibtex, keys_for
from graphrec.loaders.entries import entries_of
from graphrec.model.records import Source
from graphrec.results import Paper

MINE = """
@article{Kelp:24, title={Kelp after storms}, author={Example, Ada}, year=2024, keywords={ch2}}
@article{unseen, title={=Urchins by drone}, author={Bao Example}, year=2023, doi={10.1000/U}}
"""
PAPERS = [
    {"id": "kelp", "title": "Kelp after storms", "year": 2024, "authors": ["Ada Example"]},
    {"id": "otter", "title": "Otters <b>& kelp", "year": 2020, "authors": "Cem Example"},
    {"id": "other", "title": "Quantum codes"},
]


def test_kept_papers_have_the_readers_own_keys(library, cli, tmp_path):
    library.add(PAPERS, train=False)
    (tmp_path / "mine.bib").write_text(MINE)
    for name in ("ada", "bob"):
        library.readers.add(name)
    library.private.add("ada", entries_of(tmp_path / "mine.bib").records)
    library.mark("ada", "otter", "serendipitous")
    library.mark("ada", "other", "irrelevant")
    library.mark("bob", "kelp")
    keys = ["Kelp:24", "example2020otters", "unseen"]

    texts = {
        f: cli("reader", "export", "ada", "--format", f).stdout for f in ("bibtex", "ris", "csv")
    }
    entries = bibtexparser.parse_string(texts["bibtex"]).entries
    assert [entry.key for entry in entries] == keys
    assert (entries[0]["keywords"], entries[2]["doi"]) == ("ch2", "10.1000/u")
    assert [line[6:] for line in texts["ris"].splitlines() if line.startswith("ID")] == keys
    rows = list(csv.DictReader(io.StringIO(texts["csv"])))
    assert [row["key"] for row in rows] == keys
    assert (rows[1]["mark"], rows[2]["title"]) == ("serendipitous", "'=Urchins by drone")
    for format_, text in texts.items():
        (tmp_path / "kept").write_text(text)
        assert len(entries_of(tmp_path / "kept").records) == 3, format_

    assert not {"Kelp:24", "ch2", "unseen"} & {*re.findall(r"[\w:]+", library.export_papers("bob"))}
    assert cli("reader", "export", "ada", "--marked", "irrelevant").stdout.count("@misc") == 1
    with pytest.raises(GraphrecError, match="no format"):
        library.export_papers("ada", "docx")


@given(st.lists(st.none() | st.sampled_from(["a", "A", "a-2", "paper"]) | st.text(max_size=4)))
def test_keys_are_distinct_and_parse(own):
    papers = [Paper(id=str(number), title="T") for number in range(len(own))]
    keys = keys_for(papers, own)
    assert len({key.casefold() for key in keys}) == len(own)
    assert "paper" not in own or own[keys.index("paper")] == "paper"
    parsed = bibtexparser.parse_string(bibtex([(paper, None) for paper in papers], keys))
    assert [entry.key for entry in parsed.entries] == keys


def test_results_are_rows(generated):
    generated.readers.add("ada")
    generated.mark("ada", ["syn1", "syn2"])
    listed = generated.recommend("invented-0", top=3)
    assert (list(listed), listed[-1]) == (list(listed.entries), listed.entries[2])
    assert listed.to_pandas()["id"].tolist() == [entry.paper.id for entry in listed]
    for found in (
        listed,
        generated.people("invented-0"),
        generated.search(listed[0].paper.title),
        generated.show("invented-0"),
        generated.neighbors("invented-0"),
        generated.neighbors("syn300"),
        generated.marks("ada"),
        generated.screening("ada"),
        generated.find_papers(["syn1"]),
        generated.query("MATCH (p:Paper) RETURN p.id AS id, p.year AS year LIMIT 3"),
    ):
        assert found.to_polars().shape == found.to_pandas().shape
        assert len(found.to_polars()) == len(found) == len(list(found)) > 0
        assert len(html.fromstring(found._repr_html_()).xpath("//tbody/tr")) == min(len(found), 60)
    empty = generated.recommend("invented-0", since=2190)
    assert not empty and list(empty.to_pandas()) == empty.to_polars().columns == list(
        listed.to_pandas()
    )
    assert empty.note in html.fromstring(empty._repr_html_()).text_content()


def test_dicts_load_as_the_lines_of_a_file_do(tmp_path):
    odd = {"id": 7, "title": "<script>x</script> $x$ <img", "date": date(2020, 5, 1)}
    odd |= {"year": np.int64(2020), "references": ("kelp",), "keywords": np.array(["a", "b"])}
    with Library(tmp_path / "other") as library:
        given = [
            *PAPERS,
            Source("ours", "graphrec", [odd]),
            {"year": 1999},
            "text",
            {"id": object()},
        ]
        report = library.add(iter(given), train=False)
        assert (report.new, report.bad) == (4, 3)
        assert "a paper is a dict, not str" in {skipped.cause for skipped in report.skipped}
        found = library.neighbors("7")
        assert (found.paper.date, found.paper.keywords) == ("2020-05-01", ("a", "b"))
        assert found.references[0].authors[0].name == "Ada Example"
        assert library.add(PAPERS[0], train=False).unchanged == 1
        table = html.fromstring(library.find_papers(["7", "otter"])._repr_html_())
        assert not table.xpath("//td/*") and found.paper.title in table.text_content()
        with pytest.raises(GraphrecError, match="use load"):
            library.add("papers.jsonl")
        with pytest.raises(GraphrecError, match="record 1"):
            library.add([{"title": "T", "year": "20x1"}], strict=True)
