"""The real exports beside the checkout, against the counts that come with them."""

import re

import pytest

from graphrec.errors import InputError

NO_PAPERS = re.compile(r"error-|openalex-authors/|merged-author|\.dtd")
NOT_PAPERS = {
    "bibtex/jabref.bib": 3,  # volumes of proceedings
    "zotero-api/items.json": 1,  # front matter
    "scopus-csv/litstudy.csv": 9,  # descriptions of proceedings
    "semantic-scholar/batch-with-null.json": 1,
    "dblp-xml/dump-2020.xml": 8,  # people's pages
    "dblp-xml/dump-latin1.xml": 2,
}
WOSFILE = ["wos-plaintext/wosfile.txt", "wos-tab/wosfile-utf8.txt", "wos-tab/wosfile-utf16.txt"]


def test_every_file_gives_its_count(read, shared):
    notes = (shared / "exports/SOURCES.md").read_text("utf-8")
    counts = re.findall(r"### `(.*?)`.*?Count: \*\*(\d+)", notes, re.DOTALL)
    assert len(counts) > 60
    for name, count in counts:
        if NO_PAPERS.search(name):
            with pytest.raises(InputError, match=name):
                read(shared / "exports" / name)
            continue
        found = read(shared / "exports" / name)
        others = NOT_PAPERS.get(name, 0)
        assert len(found.records) == int(count) - others, name
        assert [skipped.bad for skipped in found.skipped] == [False] * others, name


def test_one_set_in_three_layouts_is_fifty_papers(read, library, shared):
    paths = [shared / "exports" / name for name in WOSFILE]
    text, utf8, utf16 = (read(path).records for path in paths)
    assert text == utf8 == utf16
    library.load(paths, train=False)
    assert library.stats().papers == 50
