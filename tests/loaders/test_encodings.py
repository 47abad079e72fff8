"""Files in the encodings that people's programs write."""

import pytest

from graphrec import loaders
from graphrec.errors import InputError, UsageError

FRENCH = "La «\xa0qualité\xa0» des forêts de varech à l’été\xa0: une étude générale"
RUSSIAN = "Влияние температуры воды на рост бурых водорослей"
TITLES = [
    ("cp1252", FRENCH),
    ("cp1252", "Sur la «\xa0qualité\xa0»"),
    ("cp1252", "De «\xa0la qualité\xa0»"),
    ("latin-1", "Über die Größe der Tangwälder an der Küste"),
    ("mac-roman", "Les forêts de varech à l’été : une étude générale de leur qualité"),
    ("cp1251", RUSSIAN),
    ("koi8-r", RUSSIAN),
    ("cp1250", "Wpływ temperatury wody na wzrost glonów w środowisku przybrzeżnym"),
    ("cp1250", "Vliv teploty vody na růst řas v pobřežních oblastech Středozemního moře"),
    ("shift-jis", "海水温の上昇がコンブの成長に与える影響について"),
    ("gbk", "海水温度上升对海带生长的影响研究"),
    ("utf-16", RUSSIAN),
    ("utf-16-be", FRENCH),
    ("utf-8", FRENCH),
]
PLAIN = "@article{k, title = {Kelp forests of the northern coast}, year = 2020}\n"


def entry(title):
    return f"@article{{a,\n  title = {{{title}}},\n  year = 2020\n}}\n"


@pytest.mark.parametrize("plain_entries", [0, 500])
@pytest.mark.parametrize(("encoding", "title"), TITLES)
def test_an_encoding_gives_the_records_that_utf8_does(read, encoding, title, plain_entries):
    text = PLAIN * plain_entries + entry(title) * (3 if plain_entries else 1)
    found = read(text.encode(encoding))
    assert found == read(text)
    assert found.records[-1].title.split() == title.split()


@pytest.mark.parametrize(("encoding", "title"), [("utf-8", FRENCH), ("cp1251", RUSSIAN)])
def test_megabytes_of_ascii_may_come_first(read, encoding, title):
    text = "% Exported from a library of papers on the forests of the sea\n" * 100_000 + entry(
        title
    )
    assert read((PLAIN + text).encode(encoding)).records[-1].title.split() == title.split()


def test_utf8_with_a_stray_byte_is_reported_and_can_be_overruled(read, tmp_path):
    data = entry("P\xf4ol").encode("latin-1") + (PLAIN * 3000 + entry(FRENCH)).encode()
    found = read(data, "utf-8")
    assert (found.records[-1].title.split(), len(found.skipped)) == (FRENCH.split(), 1)
    assert next(loaders.read([tmp_path])).encoding is not None


def test_a_source_names_any_encoding_but_utf8(tmp_path):
    for encoding in ("cp1251", "utf-8", "utf-8-sig"):
        (tmp_path / encoding).write_text(entry(RUSSIAN), encoding)
    (tmp_path / "plain").write_text(PLAIN)
    assert [s.encoding for s in loaders.read([tmp_path])] == ["Windows-1251", None, None, None]


@pytest.mark.parametrize(
    ("encoding", "start"), [("cp852", ""), ("utf-8", "\ufeff"), ("utf-16-le", "\ufeff")]
)
def test_a_given_encoding_overrules_the_guess(tmp_path, encoding, start):
    (tmp_path / "a").write_text(start + '[{"title": "Łódź"}]', encoding)
    (source,) = loaders.read([tmp_path], encoding)
    assert [record.title for record in source.items] == ["Łódź"]


@pytest.mark.parametrize("name", ["klingon", "hex", ""])
def test_an_unknown_encoding_is_refused(tmp_path, name):
    with pytest.raises(UsageError, match="no known encoding"):
        loaders.read([tmp_path], name)


def test_a_file_that_is_not_in_the_given_encoding_is_refused(tmp_path):
    (tmp_path / "a").write_text(PLAIN)
    (source,) = loaders.read([tmp_path / "a"], "utf-16")
    with pytest.raises(InputError, match="a: not valid utf-16 text"):
        list(source.items)
