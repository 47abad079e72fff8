"""What holds for every format: the fields, other ways of saving, damage and fuzzing."""

import gzip
import json
import random
import re

import msgspec
import pytest

from graphrec.errors import InputError
from graphrec.loaders import jsonrecords, xmlrecords
from graphrec.loaders.formats import bibtex
from graphrec.model import names
from graphrec.model.records import Record
from tests.loaders import samples

NO_ABSTRACT = {"dblp.xml", "acl-metadata.txt", "springer.csv"}
NO_DOI = {"aminer.txt", "acl-metadata.txt"}
NO_REFERENCES = re.compile(
    "library.bib|csl|zotero|nbib|arxiv|metadata|refworks|covidence|rayyan|perish|springer|ieee"
    "|ebsco|cochrane|embase|ovid|endnote"
)
SAVINGS = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "Windows": lambda text: text.replace("\n", "\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a BOM": lambda text: text.encode("utf-16-le"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "padded": lambda text: f"\n\n{text}\n\n".encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
}
SPLINTERS = [
    *"{}[]\"',;:\\<>&@#%$=\t\n\0-/ ~9é",
    *("null", "[]", "{}", "true", "1e999", "\\ud800", "ER  - \n", "<!--", "&#0;", " and ", "==>"),
]
ODD_VALUES = [None, True, 0, -1, 1.5, 10**30, "", " ", "x", "\ud800", [], [None], [[]], {}, [{}]]


@pytest.mark.parametrize("name", samples.PAPERS)
def test_the_fields_arrive(read, name):
    found = read(samples.text(name))
    assert (found.format, found.skipped, len(found.records)) == (samples.PAPERS[name][0], [], 3)
    for n, record in enumerate(found.records):
        paper = samples.Sample(n)
        assert (record.title, record.year, record.venue) == (paper.title, paper.year, samples.VENUE)
        assert [names.display(a.name) for a in record.authors] == ["Ada Müller", "Bo Chen"]
        assert record.abstract == ("" if name in NO_ABSTRACT else samples.ABSTRACT)
        assert (paper.doi in (record.id, *record.ids)) == (name not in NO_DOI)
        assert len(record.references + record.cited) == (not NO_REFERENCES.search(name))


@pytest.mark.parametrize("name", samples.ALL)
def test_other_ways_of_saving_give_the_same_records(read, name):
    text = samples.text(name)
    clean = read(text)
    assert len(clean.records) == 3
    for how, save in SAVINGS.items():
        assert read(save(text)) == clean, how


@pytest.mark.parametrize("name", [n for n in samples.PAPERS if not samples.text(n).isascii()])
def test_a_stray_byte_costs_its_record_and_garbles_no_other(read, name):
    first, _, last = read(samples.text(name)).records
    found = read(samples.text(name).encode().replace(b"pool 1", b"p\xf4ol 1"), "utf-8")
    (skipped,) = found.skipped
    assert found.records == [first, last]
    assert re.search(r"p\?ol 1.* is not in the file's encoding.*--encoding", skipped.cause)
    assert skipped.bad and skipped.place.startswith("line ")


@pytest.mark.parametrize("plain_rows", [0, 20_000])
def test_excels_code_page_gives_the_same_records(read, plain_rows):
    text = "title,authors\n" + "Kelp forests,Bo Chen\n" * plain_rows + "“Crabs”,Ada Müller\n"
    assert read(text.encode("cp1252")) == read(text)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-16"])
def test_dblp_may_be_in_the_encoding_that_it_declares_or_saved_again(read, encoding):
    text = samples.text("dblp.xml")
    assert read(text.replace("UTF-8", "ISO-8859-1").encode(encoding)) == read(text)


@pytest.mark.parametrize("name", ["own.jsonl", "library.bib", "library.ris", "scopus.csv"])
def test_files_with_a_bom_may_be_joined(read, name):
    data = samples.text(name).encode("utf-8-sig")
    found = read(data * 2)
    assert (found.records, found.skipped) == (read(data).records * 2, [])


@pytest.mark.parametrize(
    "name", [name for name in samples.ALL if re.search("json|xml|rss|bib", name)]
)
def test_records_may_straddle_the_parts_that_are_read(read, name, monkeypatch):
    text = samples.text(name, 30)
    whole = read(text)
    monkeypatch.setattr(jsonrecords, "_CHUNK", 131)
    monkeypatch.setattr(xmlrecords, "_CHUNK", 131)
    monkeypatch.setattr(bibtex, "_PART", 131)
    assert read(text) == whole
    assert len(whole.records) == 30


@pytest.mark.parametrize("name", samples.PAPERS)
def test_a_cut_download_keeps_its_first_records(read, name):
    data = gzip.compress(samples.text(name, 300).encode())
    found = read(data[: len(data) // 2])
    assert 50 < len(found.records) < 300
    assert found.records == read(data).records[: len(found.records)]
    assert "cut short" in found.skipped[-1].cause


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("own.jsonl", '"p1",', '"p1"', "not valid JSON"),
        ("own.jsonl", "2002", '"20x2"', "no four-digit year"),
        ("own.json", '"p1",', '"p1"', "not valid JSON"),
        ("csl.json", '"k1",', '"k1,', "not valid JSON"),
        ("openalex.json", "2002", "{}x", "not valid JSON"),
        ("openalex.jsonl", "2002", '{"a": 1}', "year must be text"),
        ("papers.csv", 'pool 1"', "pool 1", "quote"),
        ("library.bib", "pool 1}", "pool 1", "brace is never closed"),
        ("library.bib", "pool 1},", "pool 1}", "comma is missing after title"),
        ("dblp.xml", "pool 1", "pool & 1", "not valid XML"),
        ("dblp.xml", "sl/2</cite><cite>...</cite></article>", "", "never closed"),
        ("arxiv.xml", "0201.00001", "none", "not an arXiv id"),
    ],
)
def test_a_bad_record_costs_no_other(read, name, old, new, cause):
    text = samples.text(name)
    first, _, last = read(text).records
    found = read(text.replace(old, new, 1))
    (skipped,) = found.skipped
    assert found.records == [first, last]
    assert cause in skipped.cause
    assert skipped.bad
    line = text[: text.index(old)].count("\n") + 1
    assert line - 4 <= int(skipped.place.removeprefix("line ")) <= line


def survives(read, content):
    """Reading gives records that can be stored, or a message."""
    try:
        found = read(content)
    except InputError as error:
        return bool(str(error).encode())
    causes = [skipped.cause for skipped in found.skipped]
    stored = msgspec.json.encode([found.records, causes])
    msgspec.json.decode(stored, type=tuple[list[Record], list[str]])
    return b"\\u00" not in stored.replace(b"\\\\", b"")  # no control character


def mangled(text, chance):
    for _ in range(chance.randint(1, 6)):
        at, other = chance.randrange(len(text) + 1), chance.randrange(len(text) + 1)
        added = chance.choice([chance.choice(SPLINTERS), "", text[other : other + 40]])
        text = text[:at] + added + text[at + chance.choice([0, 0, 1, 5, 60, 10_000]) :]
    return text


@pytest.mark.parametrize("name", samples.ALL)
def test_mangled_files_give_records_or_a_message(read, name, rounds=40):
    chance = random.Random(name)
    text = samples.text(name).replace(samples.ABSTRACT, "Kelp $\\alpha$ <i>thrives</i>.")
    for _ in range(rounds):
        content = mangled(text, chance)
        assert survives(read, content), content


def with_odd_value(value, chance):
    if not isinstance(value, dict | list) or not value or chance.random() < 0.15:
        return chance.choice(ODD_VALUES)
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = with_odd_value(value[key], chance)
    return value


@pytest.mark.parametrize(
    "entry",
    [
        *(samples.own, samples.openalex, samples.csl, samples.crossref, samples.zotero),
        *(samples.semantic_scholar, samples.arxiv_snapshot, samples.aminer),
    ],
)
def test_any_value_in_any_field_gives_a_record_or_a_cause(read, entry, rounds=200):
    chance = random.Random(entry.__name__)
    entries = [entry(samples.Sample(n)) for n in range(rounds)]
    entries[20:] = [with_odd_value(each, chance) for each in entries[20:]]
    content = "\n".join(map(json.dumps, entries))
    assert survives(read, content)
    assert len(read(content).records) > rounds / 2
