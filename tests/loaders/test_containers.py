"""Workbooks and zip archives, as papers and as other tables, and their limits."""

import datetime
import gzip
import random
import zipfile

import pytest

from graphrec import loaders
from graphrec.errors import InputError
from graphrec.loaders import containers
from graphrec.loaders.entries import entries_of
from graphrec.loaders.tabular import read_lines, read_table
from graphrec.loaders.textfile import check_unpacked
from graphrec.model.records import Person, Record
from tests.loaders import samples
from tests.loaders.packing import archive, workbook

MARKS = [["reader", "paper"], ["Zoë", 12]]
COLUMNS = {"reader": [], "paper": []}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "packed").write_bytes(content)
        return tmp_path / "packed"

    return save


def test_a_sheet_is_a_table_whose_lines_are_its_rows(read):
    rows = [
        [],
        [None, "My search,\nin two lines"],
        [None, "Title", "Authors", "Date", "Volume", "PMID", "Abstract"],
        [None, 'The "café"', "Ada Quill", datetime.date(2020, 2, 1), 3, 12345678, "One.\nTwo."],
        [None, None, "Bo Marsh"],
    ]
    found = read(workbook(Papers=rows, Empty=[], Lookup=[["title"], ["x"]], hidden=["Lookup"]))
    assert found.records == [
        Record(
            **{"title": 'The "café"', "abstract": "One. Two.", "year": 2020, "date": "2020-02-01"},
            **{"volume": "3", "ids": ("pmid:12345678",), "authors": (Person("Ada Quill"),)},
        )
    ]
    assert [skipped.place for skipped in found.skipped] == ["line 5"]


def test_an_archive_is_read_as_a_folder_is(saved):
    files = {
        "../a/library.ris": samples.text("library.ris").encode("utf-16"),
        "b.bib.gz": gzip.compress(samples.text("library.bib").encode()),
        "c.xlsx": workbook(Notes=[["Read these"]], Papers=[["title"], ["Kelp"]]),
        "d.zip": archive({"inner.bib": samples.text("library.bib")}),
        "e.xlsx": b"PK\x03\x04 and no more",
        "README.md": "Please cite:\n" + samples.text("library.bib"),
        "__MACOSX/a/._library.ris": b"\0\5",
        "a/.hidden": samples.text("library.bib"),
    }
    path = saved(archive(files))
    found = {
        source.name.removeprefix(f"{path}/"): [getattr(i, "bad", "paper") for i in source.items]
        for source in list(loaders.read([path]))
    }
    assert found == {
        **{"a/library.ris": ["paper"] * 3, "b.bib.gz": ["paper"] * 3, "c.xlsx/Papers": ["paper"]},
        **{"c.xlsx/Notes": [False], "README.md": [False], "d.zip": [False], "e.xlsx": [True]},
    }
    assert [source.format for source in entries_of(path).sources] == ["ris", "bibtex", "graphrec"]


def test_an_archive_loads_again_unchanged(library, saved):
    path = saved(archive({name: samples.text(name) for name in ("library.ris", "own.jsonl")}))
    assert library.load(path, train=False).new == 3
    assert library.load(path, train=False).unchanged == 6


def test_other_tables_and_lists_may_be_packed(saved):
    for content in (
        workbook(Notes=[["Read these"]], Marks=MARKS),
        archive({"README": "Read these", "marks.csv": "reader;paper\nZoë;12\n"}),
    ):
        assert list(read_table(saved(content), COLUMNS)) == [(2, {"reader": "Zoë", "paper": "12"})]
    assert list(read_lines(saved(workbook(Ids=[["Doe, J"], [7]])))) == [(1, "Doe, J"), (2, "7")]
    with pytest.raises(InputError, match=r"several tables \(May, June\)"):
        list(read_table(saved(workbook(May=MARKS, June=MARKS)), COLUMNS))


def _encrypted():
    data = bytearray(archive({"a.bib": "x"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: archive({"a.csv": "title\n" + "a" * 9_000_000}), "unpacked, it is over the limit"),
        (lambda: workbook(A=[["a" * 9_000_000]]), "unpacked, it is over the limit"),
        (
            lambda: workbook(
                A='<row><c><v>1</v></c></row><row r="999999"><c r="CV999999"><v>1</v></c></row>'
            ),
            "too large",
        ),
        (lambda: archive({"a.gz": gzip.compress(b"title\n" * 9_000_000)}), "more than|the limit"),
        (lambda: archive({"a.bib": "x"}, zipfile.ZIP_BZIP2), "not packed by Deflate"),
        (lambda: archive({"a/": ""}), "holds no files"),
        (lambda: archive({"[Content_Types].xml": "", "word/document.xml": ""}), "a document"),
        (lambda: archive({"xl/workbook.xml": "<"}), "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "no workbook"),
        (lambda: workbook(A=[]), "empty"),
        (_encrypted, "encrypted"),
    ],
)
def test_what_cannot_be_unpacked_is_refused_by_name(read, make, message):
    with pytest.raises(InputError, match=f"export.*({message})"):
        read(make())


def test_too_many_members(read, monkeypatch):
    monkeypatch.setattr(containers, "MAX_MEMBERS", 2)
    with pytest.raises(InputError, match="limit of 2 files"):
        read(archive(dict.fromkeys("abc", "")))


def test_a_limit_on_size_holds_however_a_file_is_packed(saved):
    text = "title\n" + "a" * 3000
    packed = gzip.compress(text.encode())
    for content in (packed, archive({"a": text}), archive({"a": packed}), workbook(A=[[text]])):
        check_unpacked(saved(content), 4000)
        with pytest.raises(InputError, match="over the limit"):
            check_unpacked(saved(content), 2000)


def test_a_damaged_archive_gives_records_or_a_message(saved):
    chance, sound = random.Random(1), archive({"a.ris": samples.text("library.ris"), "é": "x"})
    for _ in range(300):
        data = bytearray(sound)
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            assert entries_of(saved(data)).records
        except InputError as error:
            assert "packed" in str(error)
