"""Files that hold no papers, and files built to exhaust the reader."""

import gzip
import subprocess
import sys

import pytest

from graphrec import loaders
from graphrec.errors import InputError
from graphrec.loaders import textfile
from tests.loaders import samples

ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
MACROS = "".join(f"@string{{m{n + 1} = {' # '.join([f'm{n}'] * 10)}}}\n" for n in range(12))
BOMBS = {
    "entities": (f'<!DOCTYPE dblp [<!ENTITY e0 "ha">{ENTITIES}]><dblp>&e9;</dblp>', "entities"),
    "arrays": ("[" * 200_000, "nested too deeply"),
    "objects": ('{"a":' * 200_000, "nested too deeply"),
    "envelopes": ('{"data":[' * 200_000, "nested too deeply"),
    "elements": (f"<dblp><book>{'<i>' * 50_000}{'</i>' * 50_000}</book></dblp>", "nested more"),
    "macros": (MACROS + "@book{a, title = m12}", "longer than"),
    "braces": ("@book{a, title = " + "{" * 600_000, "braces and fields"),
    "quotes": ("title,year\n" + 'a","b\n' * 3_000, "never closed"),
}
CAPPED_READER = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from graphrec import loaders
for source in loaders.read([sys.argv[1]]):
    print(source.name, {getattr(item, "cause", "") for item in source.items})
"""


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("Dear reader,\nhello.\n", "not in a format"),
        (b"%PDF-1.7\n\xff\0", "a PDF"),
        (b"PK\x03\x04\0\0", "zip archive is cut short or damaged"),
        (b"\x1f\x8bnonsense", "gzip data is cut short or damaged"),
        (bytes(range(256)) * 8, "not a text file"),
        ("<!DOCTYPE html><html><body>Sign in</body></html>", "a web page"),
        ("name,year\nKelp,2020\n", "needs a header with a title"),
        ("reader,paper,mark\n", "graphrec mark --from"),
        ({"error": "Rate limit exceeded"}, "error reply.*Rate limit exceeded"),
        (
            {"status": "failed", "message-type": "validation-failure", "message": [{}]},
            "error reply",
        ),
        ({"id": "https://openalex.org/A1", "display_name": "Ada"}, "describes authors"),
        ({"name": "package"}, "JSON without papers"),
        ('{"title": "Kelp"', "line 1: not valid JSON"),
        (
            "<feed><entry><id>http://arxiv.org/api/errors#x</id><summary>bad id</summary></entry>",
            "error reply from arXiv.*bad id",
        ),
    ],
)
def test_a_useless_file_is_named_with_the_cause(read, content, message):
    with pytest.raises(InputError, match=f"export.*{message}"):
        read(content)


def test_a_missing_file_or_an_empty_folder(read, tmp_path):
    with pytest.raises(InputError, match="holds no files"):
        read(tmp_path)
    with pytest.raises(InputError, match="absent: No such file"):
        read(tmp_path / "absent")


def test_a_folder_passes_over_what_is_no_export(tmp_path):
    files = {
        "deep/er/library": samples.text("library.ris"),
        "README.md": "Please cite:\n\n" + samples.text("library.bib"),
        ".hidden/library": samples.text("library.bib"),
        "paper.pdf": "%PDF-1.7",
        "spoilt.json": '{"title": ',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    found = [[getattr(item, "bad", "paper") for item in s.items] for s in loaders.read([tmp_path])]
    assert found == [[False], ["paper"] * 3, [False], [True]]


@pytest.mark.parametrize(
    "name", ["license-plate-recognition.bib", "readme-studies.txt", "LICENSE", "search.log"]
)
def test_no_export_in_a_folder_is_lost_for_its_name(read, tmp_path, name):
    (folder := tmp_path / "folder").mkdir()
    for sample in samples.ALL:
        (folder / name).write_text(samples.text(sample), "utf-8")
        assert read(folder) == read(samples.text(sample)), sample


@pytest.mark.parametrize("name", ["README", "readme_fr.txt", "notes.md", "paper.tex"])
@pytest.mark.parametrize("sample", ["library.bib", "library.ris", "scopus.csv", "own.jsonl"])
def test_a_document_in_a_folder_that_quotes_records_is_no_export(read, tmp_path, name, sample):
    (tmp_path / name).write_text(f"# Data\n\n```\n{samples.text(sample)}```\n", "utf-8")
    found = read(tmp_path)
    assert (found.records, [entry.bad for entry in found.skipped]) == ([], [False])


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
def test_bombs_are_refused_under_a_memory_cap(tmp_path):
    causes = {name: cause for name, (_, cause) in BOMBS.items()}
    for name, (text, _) in BOMBS.items():
        (tmp_path / name).write_text(text)
    starts = ['{"title": "', "<dblp><book>", "title,year\n", "TY  - JOUR\nTI  - "]
    for number, start in enumerate(starts):
        (tmp_path / f"long{number}").write_text(start + "a" * (textfile.MAX_RECORD * 2 + 9))
        causes[f"long{number}"] = "longer than the limit"
    (tmp_path / "gzip").write_bytes(gzip.compress(b'{"title": "a"}\n' * 200_000) * 1500)
    causes["gzip"] = "grows more than"

    command = [sys.executable, "-c", CAPPED_READER, tmp_path]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    said = dict(line.removeprefix(f"{tmp_path}/").split(" ", 1) for line in lines)
    assert {name: cause for name, cause in causes.items() if cause not in said[name]} == {}
