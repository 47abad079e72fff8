"""Invented files in the shape of exports that were once misread."""

from pathlib import Path

import pytest

from graphrec.model.names import display

CASES = Path(__file__).with_name("cases")
VENUE = "Shore Studies"
EXPECTED = {
    "acl-unbalanced-brace.bib": {"abstract": ["Gains of 3 to 15%. More text.", ""]},
    "ads-journal-macro.bib": {
        "venue": ["Monthly Notices of the Royal Astronomical Society", "Astronomy and Astrophysics"]
    },
    "bibtex-comma-authors.bib": {
        "authors": ["A. Quill; B.J. Marsh; C. Tern", "A Quill; B Marsh; C Tern; DI Fenn"]
    },
    "bibtex-proceedings-volume.bib": {"title": []},
    "covidence-year.csv": {"year": [2020]},
    "ebsco-dates.csv": {"venue": [VENUE] * 2, "date": ["2020-04-03", "2021-01-24"]},
    "endnote.enw": {"venue": [VENUE], "authors": ["Ada Quill"], "year": [2020]},
    "endnote.xml": {"venue": [VENUE], "authors": ["Ada Quill"], "year": [2020]},
    "excel-date-serial.csv": {"year": [2020], "date": ["2020-05-03"]},
    "lens-references.csv": {"pages": ["1-9", "11-19"]},
    "openalex.csv": {"volume": ["3", "4"], "retracted": [True, False]},
    "papers.xlsx": {"year": [2020], "authors": ["Ada Quill"]},
    "publish-or-perish.csv": {"venue": [VENUE], "pages": ["1-9"]},
    "rayyan-doi-with-tail.ris": {"ids": [("10.5555/kelp.1",)] * 2},
    "refworks.tsv": {"venue": [VENUE], "authors": ["Ada Quill; Bo Marsh"], "year": [2020]},
    "ris-na-abstract.ris": {"abstract": [""]},
    "ris-type-tag-late.ris": {"venue": [VENUE], "authors": ["A. Quill"], "year": [2006]},
    "springer-authors.csv": {"authors": ["Ada R. Quill; Bo Marsh; Cy Tern"], "volume": ["3"]},
}


@pytest.mark.parametrize("name", EXPECTED)
def test_the_fields(read, name):
    found = read(CASES / name)
    assert not any(skipped.bad for skipped in found.skipped)
    for field, expected in EXPECTED[name].items():
        values = [getattr(record, field) for record in found.records]
        if field == "authors":
            values = ["; ".join(display(each.name) for each in people) for people in values]
        assert values == expected


@pytest.mark.parametrize(
    ("pattern", "counts"),
    [
        ("wos-comma-cited-author.txt", {"papers": 3, "citations": 2, "stubs": 0}),
        ("wos-comma-cited-dropped.txt", {"papers": 1, "stub_citations": 4}),
        ("lens-references.csv", {"papers": 2, "citations": 1, "stubs": 0}),
        ("publish-or-perish*", {"papers": 1}),
        ("openalex.csv", {"authors": 3}),
    ],
)
def test_the_graph(library, pattern, counts):
    library.load(CASES.glob(pattern), train=False)
    assert {name: getattr(library.stats(), name) for name in counts} == counts
