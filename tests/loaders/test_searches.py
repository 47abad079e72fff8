"""Invented records with the habits of the databases that a systematic review searches."""

import pytest
from click.testing import CliRunner

from graphrec import loaders
from graphrec.cli import main
from graphrec.errors import InputError
from graphrec.loaders.bylines import names_in
from graphrec.model.readings import Hints
from tests.loaders.packing import workbook

OVID_LINK = "https://ovidsp.example/ovidweb.cgi?T=JS&PAGE=reference&D={}&NEWS=N&AN=123"


def ris(*lines, kind="JOUR"):
    tagged = [f"{line[:2]}  - {line[3:]}" for line in (f"TY {kind}", "T1 Kelp", *lines, "ER ")]
    return "\n".join(tagged) + "\n"


def test_a_title_in_another_language_is_no_venue(read):
    assert read(ris("T2 Tang im Winter.", "JF Tides")).only.venue == "Tides"
    assert read(ris("T2 The Shore Book", "JF A Series", kind="CHAP")).only.venue == "The Shore Book"


@pytest.mark.parametrize(
    ("lines", "found"),
    [
        (["C5 123", "DB Embase", "DB Medline", "U2 L456"], True),
        (["AN CN-00000456", "JA Tides", "C3 PUBMED 123,EMBASE 456"], True),
        (["PM PUBMED 123"], True),
        ([f"UR {OVID_LINK.format('med9')}"], True),
        ([f"L2 {OVID_LINK.format('medl')}"], True),
        ([f"UR {OVID_LINK.format('emed9')}", "DB Embase", "AN 123"], False),
        (["C5 123", "ID 123", "AN 123"], False),
    ],
)
def test_a_pmid_is_found_where_each_database_keeps_it(read, lines, found):
    assert read(ris(*lines)).only.ids == ("pmid:123",) * found


def test_psycinfo_has_references_where_embase_has_addresses(read):
    works = ["M1 Tern, C (1999). Ice. Tides, 2, 5-7. http://dx.doi.org/10.5555/a"]
    works += ["M1 Fenn, D (2008) Limpets of the northern shore. Oslo: Tide Press."]
    paper = read(ris("ID 2020-12345-001", "SP No", "EP Specified", *works)).only
    assert (paper.references, paper.pages) == (("10.5555/a",), None)
    assert [work.title for work in paper.cited] == ["Limpets of the northern shore"]
    other = read(ris("M1 (Quill A.) Shore Institute", "DB Embase")).only
    assert not (other.cited or other.unread)


@pytest.mark.parametrize(
    ("export", "retracted"),
    [
        (ris("M3 Journal Article", "M3 Retracted Publication"), True),
        (ris("N1 Quill, Ada\nRetracted Publication\nEngland"), True),
        (ris("M3 Retraction of Publication"), False),
        ("%0 Journal Article\n%T Kelp\n%9 Retracted Publication\n", True),
        ("ORN,TI,SO,PT\n1,Kelp,Tides,Journal Article. Retracted Publication\n", True),
    ],
)
def test_a_retraction_is_read_from_the_type(read, export, retracted):
    assert bool(read(export).only.retracted) is retracted


@pytest.mark.parametrize(
    "lines",
    [
        [
            "AB Kelp grows. (English) [ABSTRACT FROM AUTHOR]",
            "AB Copyright of Tides is the property of Tide Press and may not be copied. "
            "(Copyright applies to all Abstracts.)",
        ],
        ["N2 Kelp grows. (PsycInfo Database Record (c) 2020 APA, all rights reserved)"],
        ["AB Kelp grows.(ABSTRACT TRUNCATED AT 250 WORDS) [References: 38]"],
    ],
)
def test_a_databases_notes_are_no_part_of_an_abstract(read, lines):
    assert read(ris(*lines)).only.abstract == "Kelp grows."


def test_headings_are_parted_from_their_text(read):
    paper = read(ris("AB BackgroundKelp grows.MethodsA diver counted it.")).only
    assert paper.abstract == "Background: Kelp grows. Methods: A diver counted it."
    for prose in ("AIMS To count kelp.", "Design matters.ResultsX is a tool."):
        assert read(ris(f"AB {prose}")).only.abstract == prose


def test_index_terms_lose_their_subheadings(read):
    terms = ["KW Kelp/growth/*physiology", "KW Ice/ch [Chemistry]", "KW Tides [*history]"]
    assert read(ris(*terms)).only.keywords == ("Kelp", "Ice", "Tides")
    assert read(ris("KW input/output", "KW A* search")).only.keywords == (
        "input/output",
        "A* search",
    )


@pytest.mark.parametrize("newline", ["\n", "\n\n"])
def test_enw_records_stay_apart_wherever_their_type_stands(read, newline):
    usual = [
        "%0 Journal Article",
        "%A Quill, A.",
        "%A Tern, C.",
        "%T Kelp",
        "%X One.\n\nTwo.",
        "%V 3",
    ]
    assert [
        (paper.title, len(paper.authors), paper.abstract, paper.volume)
        for paper in read(newline.join(usual * 2) + "\n").records
    ] == [("Kelp", 2, "One. Two.", "3")] * 2


def test_enw_whose_type_follows_the_title(read):
    late = "%A {0}, A.\n%T On {0}\n%0 Journal Article\n%V {1}\n\n"
    export = "".join(late.format(*each) for each in [("Quill", 1), ("Marsh", 2), ("Tern", 3)])
    assert [(p.title, [a.name for a in p.authors], p.volume) for p in read(export).records] == [
        ("On Quill", ["Quill, A."], "1"),
        ("On Marsh", ["Marsh, A."], "2"),
        ("On Tern", ["Tern, A."], "3"),
    ]


@pytest.mark.parametrize(
    ("name", "record"),
    [
        (
            "cochrane",
            "Record #{0} of 2\nID: CN-0000000{0}\nAU: Quill A\nAU: Marsh B\nTI: Kelp\nSO: Tides\n"
            "YR: 2020\nVL: 3\nPG: 1‐9\nPM: PUBMED {0}\nAB: It grows.\nDOI: 10.5555/{0}\n\n\n",
        ),
        (
            "ovid",
            "<{0}>\nVN  - Ovid Technologies\nDB  - Ovid MEDLINE(R)\nUI  - {0}\nAU  - Quill A\n"
            "AU  - Marsh B\nTI  - Kelp\nSO  - Tides. 3(1):1-9, 2020 May.\nAB  - It\n   grows.\n"
            "DO  - https://dx.doi.org/10.5555/{0}\n\n",
        ),
    ],
)
def test_plain_text_exports(read, name, record):
    found = read(record.format(1) + record.format(2))
    assert (found.format, found.skipped) == (name, [])
    assert [
        (p.title, len(p.authors), p.year, p.venue, p.volume, p.pages, p.abstract, p.ids)
        for p in found.records
    ] == [
        ("Kelp", 2, 2020, "Tides", "3", "1-9", "It grows.", (f"10.5555/{n}", f"pmid:{n}"))
        for n in (1, 2)
    ]


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Müller, H. und Schäfer, K.", ["Müller, H.", "Schäfer, K."]),
        ("Müller, H. / Schäfer, K. u.a.", ["Müller, H.", "Schäfer, K."]),
        ("Quill and Marsh", ["Quill", "Marsh"]),
        ("Ada Quill and the Kelp Study Group", ["Ada Quill", "the Kelp Study Group"]),
        ("Centre for Kelp Control and Prevention", None),
        ("Gesellschaft für Tang und Algen", None),
    ],
)
def test_authors_in_a_cell(cell, names):
    assert names_in(cell) == (names or [cell])


def test_nobody_is_called_anonymous_or_and(read):
    assert read(ris("A1 Anonymous")).only.authors == ()
    rayyan = read('key,title,authors,pubmed_id,pmc_id\n1,Kelp,"Quill, A. and Marsh, B. and",,\n')
    assert [author.name for author in rayyan.only.authors] == ["Quill, A.", "Marsh, B."]


def test_a_german_spreadsheet(read):
    rows = "title;date;pages\nA;3. Mai 2020;01. Sep\nB;Okt. 2020;Dez 19\nC;März 2020;S. 4-9\n"
    assert [(paper.date, paper.pages) for paper in read(rows).records] == [
        ("2020-05-03", "1-9"),
        ("2020-10", "12-19"),
        ("2020-03", "4-9"),
    ]


def test_a_link_gives_the_id_that_a_row_lacks(read):
    rows = (
        "title,doi,link\nA,,https://doi.org/10.5555/a\nB,10.5555/b,https://doi.org/10.5555/book\n"
    )
    rows += "C,,https://pubmed.ncbi.nlm.nih.gov/12/\n"
    assert [p.ids for p in read(rows).records] == [("10.5555/a",), ("10.5555/b",), ("pmid:12",)]


def test_the_title_is_pointed_out_when_no_row_loads(tmp_path):
    (path := tmp_path / "suche.csv").write_text("Titel;DOI\nTang im Winter;\n")
    (source,) = loaders.read([path])
    assert [item.bad for item in source.items] == [True]
    assert source.columns.likely == {"title": "Titel"}


def test_an_unknown_sheet_is_described_by_its_header_and_not_its_title(read):
    sheet = [["My review"], ["Study", "Outlet"], ["Kelp", "Tides"]]
    with pytest.raises(InputError, match="It has Study, Outlet;"):
        read(workbook(Screening=sheet))


def test_a_table_keeps_its_column_when_another_is_given_one(tmp_path):
    (ours := tmp_path / "a.csv").write_text("Study,year\nKelp,2020\n")
    (tmp_path / "b.csv").write_text("Titel,year\nTang,2020\n")
    earlier = {str(ours): (Hints(columns={"title": "Study"}), None)}
    sources = loaders.read([tmp_path], columns={"title": "Titel"}, earlier=earlier)
    assert [item.title for source in sources for item in source.items] == ["Kelp", "Tang"]


def test_many_pdfs_hide_no_unread_export(tmp_path):
    (folder := tmp_path / "search").mkdir()
    for number in range(6):
        (folder / f"{number}.pdf").write_text("%PDF-1.4")
    (folder / "kelp.ris").write_text(ris())
    (folder / "unknown.txt").write_text("An export of some other kind\n")
    arguments = ["load", str(folder), "--no-sync", "--no-train"]
    said = CliRunner().invoke(main, arguments, env={"GRAPHREC_HOME": str(tmp_path / "home")}).output
    assert "unknown.txt" in said
    assert "Left out 1 more." in said
