"""graphrec's own JSON Lines."""

import json

import pytest

from graphrec.loaders.formats import native
from graphrec.model.records import Person, Record
from tests.loaders import samples


def test_own_format_takes_what_people_write(read):
    line = {
        **{"ID": 7, "Title": " Kelp\n$x^2$ ", "year": "2020", "date": "3 May 2020", "venue": None},
        **{"DOI": "https://doi.org/10.5555/A", "url": "javascript:alert(1)", "volume": 3},
        **{"authors": ['K\\"ahler', {"id": 0, "name": "Bo"}, None], "keywords": "a; b"},
        **{"references": [8, None, {"id": "p9"}], "abstract": float("nan")},
    }
    assert read(line).only == Record(
        **{"title": "Kelp $x^2$", "id": "7", "ids": ("10.5555/a",), "volume": "3"},
        **{"year": 2020, "date": "2020-05-03", "keywords": ("a", "b"), "references": ("8", "p9")},
        authors=(Person("Kähler"), Person("Bo", "0")),
    )


@pytest.mark.parametrize(
    "change",
    [
        *({}, {"title": "a  b"}, {"title": "<i>a</i>"}, {"venue": ""}, {"abstract": " a\n&amp;"}),
        *({"date": "2020-02-29"}, {"year": None, "date": "2020-05"}, {"doi": "10.5555/UP"}),
        *({"url": "ftp://x"}, {"keywords": [""]}, {"references": [" p1"]}, {"retracted": True}),
        *({"cited": [{"title": "a\tb", "year": 1}]}, {"Pages": "1-9"}),
        *({"mine": [1]}, {"authors": [{"name": "A", "orcid": "0000-0000-0000-0001"}]}),
    ],
)
def test_the_quick_way_through_own_lines_agrees_with_the_thorough_one(read, change):
    entry = samples.own(samples.Sample(0)) | change
    assert read(f"{json.dumps(entry)}\n" * 2).records == [native.paper(entry)] * 2
