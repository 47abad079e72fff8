"""Plain tables of papers and citations, and the table reader that marks files use."""

import pytest

from graphrec.errors import InputError
from graphrec.loaders.formats import tables
from graphrec.loaders.formats.table_format import TableFormat
from graphrec.loaders.tabular import read_lines, read_table
from graphrec.model.records import Citation, Person, Record

MARKS = {"reader": ["user"], "paper": ["paper id"]}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "table").write_text(text, "utf-8", "surrogateescape")
        return tmp_path / "table"

    return save


@pytest.mark.parametrize(
    "text",
    [
        'reader,paper\n"Doe, J",p1\n',
        "\ufeffsep=;\r\nMy marks;;\r\n\r\nUser;Paper ID;Remark\r\n;;\r\nDoe, J ;p1;\r\n",
        "\tPAPER_ID\tReader\n0\tp1\tDoe, J\n\tPAPER_ID\tReader\n",
        '```csv\nreader, paper\n "Doe, J", p1\n```\n',
    ],
)
def test_a_table_however_it_was_saved(saved, text):
    rows = [row for _, row in read_table(saved(text), MARKS, {"mark": []})]
    assert rows == [{"reader": "Doe, J", "paper": "p1", "mark": ""}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no column is named 'reader' or 'paper'"),
        ("reader,title\n", "no column is named 'paper'"),
        ("reader,paper,paper\n", "line 1: two columns"),
        ("reader,paper\n\nDoe, J,p1\n", "line 3: 3 cells under 2 columns"),
        ('reader,paper\n"Doe,p1\nRoe,p2\n', "line 2: a quote is never closed"),
        ("reader,paper\nJosé,p1\nJos\udce9,p2\n", r"line 3: 'Jos\?,p2' is not in the file's"),
    ],
)
def test_a_faulty_table_says_where_and_why(saved, text, message):
    with pytest.raises(InputError, match=message):
        list(read_table(saved(text), MARKS, encoding="utf-8"))


def test_one_entry_a_line(saved):
    lines = read_lines(saved('\ufeff# mine\n\n p1 \r\n"Doe, ""J""",,\n\'-p2\n'))
    assert list(lines) == [(3, "p1"), (4, 'Doe, "J"'), (5, "-p2")]


@pytest.mark.parametrize(
    "authors",
    ["Ada Doe; Bo Roe", "Ada Doe, Bo Roe", "Ada Doe and Bo Roe", "['Ada Doe', 'Bo Roe']"],
)
def test_a_table_of_papers(read, authors):
    found = read(
        "Title,My library\n\nPaper ID,Title,Authors,Year,Date,Journal,References\n"
        f'p1,Kelp,"{authors}","2,020",May-20,NA,p2; 10.5555/x\nTotal,,,,,,\n'
    )
    assert found.records == [
        Record(
            **{"title": "Kelp", "id": "p1", "year": 2020, "date": "2020-05"},
            authors=(Person("Ada Doe"), Person("Bo Roe")),
            references=("p2", "10.5555/x"),
        )
    ]
    assert [skipped.bad for skipped in found.skipped] == [False]


def test_references_in_prose_are_not_taken_for_ids(read):
    cell = "Doe, J. (1999). Tide pools seen at night.; See also doi:10.5555/x"
    record = read(f'title,references\nKelp,"{cell}"\n').only
    assert record.references == ("10.5555/x",)
    assert record.cited == (Citation("Doe, J.", 1999, "Tide pools seen at night"),)


def test_other_dates_in_the_column_settle_day_and_month(read):
    table = "title,date\nA,01/02/2020\nB,{}\n"
    assert read(table.format("25/02/2020")).records[0].date == "2020-02-01"
    assert read(table.format("02/25/2020")).records[0].date == "2020-01-02"
    unsettled = read(table.format("2020")).records[0]
    assert (unsettled.year, unsettled.date, unsettled.unread[0].text) == (2020, None, "01/02/2020")


def test_an_id_that_a_spreadsheet_rounded_is_refused(read):
    assert "rounded the id" in read("id,title\n2.70251E+09,Kelp\n").skipped[0].cause


def test_row_numbers_link_the_files_of_one_load_and_nothing_else(library, tmp_path):
    files = {
        "papers.csv": "id,title\n1,Kelp in pools\n2,Crabs at night\n",
        "citations.csv": "source,target\n2,1\n",
        "others.csv": "id,title\n1,Stars in the sky\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    library.load([tmp_path / "citations.csv", tmp_path / "papers.csv"], train=False)
    library.load([tmp_path / "others.csv"], train=False)
    assert (library.stats().papers, library.stats().citations) == (3, 1)


def test_a_count_of_citations_is_no_reference(read):
    assert read("Cites,Authors,Title\n12,A Quill,Kelp\n").only.references == ()


def test_a_plain_table_with_a_source_title_keeps_its_ids(read):
    paper = read("id,title,year,source title,references\np1,Kelp,2020,Tides,p2\n").only
    assert (paper.id, paper.venue, paper.references) == ("p1", "Tides", ("p2",))


def test_a_cell_of_opencitations_is_one_paper(read):
    link = read("citing,cited\nomid:br/1 doi:10.5555/a pmid:1,omid:br/2 pmid:2\n").only
    assert (link.id, link.references) == ("10.5555/a", ("omid:br/2",))


def test_a_vendors_table_takes_one_declaration(read, monkeypatch):
    columns = {
        "title": "Heading|Short heading",
        "authors": "Written by",
        "date": "Came out",
        "kind": "Sort",
        "pmid": "Medline no.",
        "keywords": "Terms",
        "pages": (lambda first, count: f"{first}-{int(first) + int(count) - 1}", "From", "Length"),
    }
    shelf = TableFormat("shelf", ["Shelf mark + Heading|Short heading"], columns)
    monkeypatch.setattr(tables, "VENDORS", [*tables.VENDORS, shelf])
    found = read(
        "My search\nSHELF_MARK,Heading,Short heading,Written by,Came out,Sort,Medline No,Terms,"
        'From,Length\nA1,NA,<i>Kelp</i>,"Ada Doe, Bo Roe",01/02/2020,PhD Thesis,12.0,a; b,3,4\n'
        "A2,Crabs at night,Crabs,,25/02/2020,,,,1,2\nA3,Stars,,,,,,,x,1\n"
    )
    assert found.format == "shelf"
    assert found.records == [
        Record(
            **{"title": "Kelp", "ids": ("pmid:12",), "year": 2020, "date": "2020-02-01"},
            **{"kind": "thesis", "pages": "3-6", "keywords": ("a", "b")},
            authors=(Person("Ada Doe"), Person("Bo Roe")),
        ),
        Record("Crabs at night", year=2020, date="2020-02-25", pages="1-2"),
    ]
    assert [skipped.place for skipped in found.skipped] == ["line 5"]
