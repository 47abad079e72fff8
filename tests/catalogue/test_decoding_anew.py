"""A file that was read in the wrong encoding is put right by reading it again."""

import json

import pytest

from graphrec import loaders
from tests.catalogue.support import papers, resolve

TITLES = ["Рост бурых водорослей", "Kelp forests", "Приливы подо льдом", "Торговые пути"]
ENTRIES = {
    "keys": lambda n, title: f"@article{{k{n}, title={{{title}}}, author={{Иванов, Пётр}}}}\n",
    "no keys": lambda _, title: f"TY  - JOUR\nTI  - {title}\nPY  - 2020\nER  - \n",
    "ids": lambda n, title: json.dumps({"id": f"p{n}", "title": title}, ensure_ascii=False) + "\n",
}


def write(file, style, titles):
    file.write_text("".join(ENTRIES[style](*pair) for pair in enumerate(titles)), "cp1251")


@pytest.mark.parametrize("style", ENTRIES)
def test_the_same_bytes_replace_their_garbled_records(catalogue, tmp_path, style):
    write(file := tmp_path / "library", style, TITLES)
    garbled = catalogue.add(loaders.read([file], "koi8-r")).papers
    assert not catalogue.add(loaders.read([file], "cp1251")).skipped
    now = papers(catalogue)
    assert len(now) == len(TITLES)
    assert [now[resolve(catalogue.tables().papers, id_)]["title"] for id_ in garbled] == TITLES
    assert catalogue.add(loaders.read([file], "cp1251")).unchanged == len(TITLES)


def test_an_entry_that_left_the_file_earlier_is_not_replaced(catalogue, tmp_path):
    for titles, encoding in [(["Sea ice"], "koi8-r"), (TITLES, "koi8-r"), (TITLES, "cp1251")]:
        write(file := tmp_path / "library", "no keys", titles)
        catalogue.add(loaders.read([file], encoding))
    assert {paper["title"] for paper in papers(catalogue).values()} == {"Sea ice", *TITLES}


def test_other_bytes_in_another_encoding_replace_nothing(catalogue, tmp_path):
    for titles, encoding in [(TITLES[:1], "koi8-r"), (TITLES[2:3], "cp1251")]:
        write(file := tmp_path / "library", "no keys", titles)
        catalogue.add(loaders.read([file], encoding))
    assert len(papers(catalogue)) == 2
