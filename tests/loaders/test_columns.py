"""What a load says of columns and values that it did not read, and `--column`."""

import json

import pytest

from graphrec import loaders
from graphrec.errors import InputError, UsageError
from graphrec.loaders.entries import entries_of
from graphrec.model.readings import Columns, Losses

TITLE = "Tangwälder unter dem Eis der Fjorde"
TABLE = f"Title,Outlet,Erschienen,Who,Shelf,\n{TITLE},Tides,2020,Ada Quill,B2,x\n"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.csv").write_text(TABLE, "utf-8")
    return tmp_path / "table.csv"


def only(path, **options):
    (source,) = loaders.read([path], **options)
    return source, list(source.items)


def test_the_report_names_columns_and_those_that_look_like_an_empty_field(library, table):
    report = library.load(table, train=False)
    unread = ["Outlet", "Erschienen", "Who", "Shelf", "one without a name"]
    likely = {"year": "Erschienen", "venue": "Outlet"}
    assert report.columns == {str(table): Columns("graphrec", ["Title"], unread, likely)}
    assert '--column venue="Outlet"' in report.remarks[2]
    assert "rename it to venue" in entries_of(table).remarks[2]


def test_a_file_keeps_its_columns_and_encoding_until_they_are_taken_back(library, table):
    def loaded(**options):
        (id_,) = library.load(table, train=False, **options).papers
        paper = library.get_paper(id_)
        return paper.title, paper.venue, paper.year

    table.write_text(TABLE, "cp850")
    assert loaded(columns={"Venue": "outlet"}, encoding="cp850") == (TITLE, "Tides", None)
    assert library.load(table, train=False).unchanged == 1
    table.write_text(TABLE.replace("Tides", "Ebbs"), "cp850")
    assert loaded(columns={"year": "Erschienen"}) == (TITLE, "Ebbs", 2020)
    table.write_text(TABLE, "utf-8")
    assert loaded(columns={"venue": ""}) == (TITLE, None, 2020)
    assert library.stats().papers == 1


def test_a_column_may_name_the_title_a_citation_or_a_vendors_field(table):
    table.write_text("Headline,Summary\nKelp,Tides\n")
    with pytest.raises(InputError, match="It has Headline, Summary; rename one, or"):
        only(table)
    _, (paper,) = only(table, columns={"title": "Headline", "venue": "Summary"})
    assert (paper.title, paper.venue, paper.abstract) == ("Kelp", "Tides", "")
    table.write_text("Newer,Older\np2,p1\n")
    _, (link,) = only(table, columns={"citing": "Newer", "cited": "Older"})
    assert (link.id, link.references) == ("p2", ("p1",))
    table.write_text("Title,Covidence #,Journal,Study,Ref\nKelp,#1,Tides,Ebbs,10.5555/a\n")
    source, (paper,) = only(table, columns={"venue": "Study", "references": "Ref"})
    assert (source.format, paper.venue, paper.references) == ("covidence", "Ebbs", ("10.5555/a",))
    assert source.columns.unread == ["Covidence #", "Journal"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"place": "Outlet"}, "no field; use one of title"),
        ({"venue": "Otlet"}, "are Title, Outlet"),
    ],
)
def test_a_wrong_column_is_refused(table, columns, message):
    with pytest.raises(UsageError, match=message):
        only(table, columns=columns)


def test_values_that_cannot_be_read_are_counted(library, table):
    table.write_text(
        "title,doi,date,references\nKelp,10.55/x,01/02/2020,"
        '"p1; as we saw before; Doe J, 1999, TIDES, V3, P14; Roe 2001"\n'
    )
    report = library.load(table, train=False)
    assert report.unread == {
        "reference": Losses(2, str(table), "as we saw before"),
        "date": Losses(1, str(table), "01/02/2020"),
        "DOI": Losses(1, str(table), "10.55/x"),
    }
    assert library.stats().stub_citations == 2
    assert report.remarks[1].startswith('2 references could not be read, such as "as we saw')


def test_the_command_line(library, cli, table):
    assert "Not read: Outlet, Erschienen" in cli("load", table, "--no-train").stderr
    report = json.loads(cli("load", table, "--column", "venue=Outlet", "--format", "json").stdout)
    assert report["columns"][str(table)]["read"] == ["Title", "Outlet"]
    assert "FIELD=HEADER" in cli("load", table, "--column", "venue", status=2).stderr
