from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec import synthetic
from graphrec.index.strings import Strings
from graphrec.index.terms import TermCounter
from graphrec.index.words import stems
from tests.core.conftest import ids
from tests.support import paper, write_jsonl

WORDS = [
    "die",
    "Die",
    "DIE",
    "war",
    "und",
    "DER",
    "MIT",
    "the",
    "of",
    "de",
    "la",
    "l'été",
    "für",
    "и",
    "pest",
    "\xa0",
    "su(2)",
    "y",
    "é",
]
TEXT = st.one_of(
    st.text(max_size=30),
    st.text("ab é東京-\n", max_size=30),
    st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join),
)
TEXTS = st.lists(st.tuples(TEXT, TEXT), max_size=8)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Reefs, bleaching in 1998!", ["reef", "bleach"]),
        ('K\\"ahler Kähler KÄHLER', ["kahler"] * 3),
        ("珊瑚白化", ["珊瑚", "瑚白", "白化"]),
        ("Коралловые рифы", ["коралловые", "рифы"]),
        ("प्रवाल भित्ति", ["प्रवाल", "भित्ति"]),
    ],
)
def test_stems_in_any_script(text, expected):
    assert stems(text) == expected


@given(TEXTS, TEXTS)
def test_counts_equal_a_plain_count(first, second):
    counter, texts = TermCounter(), first + second
    for batch in (first, second):
        counter.add(*(pa.chunked_array([[t[i] for t in batch]], pa.string()) for i in (0, 1)))
    order = list(range(len(texts)))
    counts = counter.finish(np.array(order[::-1], int))
    assert counts.stems == sorted({stem for pair in texts for text in pair for stem in stems(text)})
    for row, (title, abstract) in enumerate(reversed(texts)):
        whole = stems(title) + stems(abstract)
        for matrix, expected in ((counts.terms, whole), (counts.title_terms, stems(title))):
            found = dict(zip(counts.stems, matrix.toarray()[row], strict=True))
            assert +Counter(found) == Counter(expected)


@given(st.sets(st.text()), st.text())
def test_strings_find_what_they_hold(held, other):
    held = sorted(held)
    strings = Strings.of(held)
    assert list(strings) == held
    assert strings.find_all(held).tolist() == [strings.find(s) for s in held] == [*range(len(held))]
    assert (strings.find(other) >= 0) == (other in held)


def test_texts_without_spaces_find_each_other(library, tmp_path):
    titles = ["珊瑚礁の白化現象", "量子計算の基礎", "海水温と珊瑚の白化", "中世の貿易史"]
    library.load(
        write_jsonl(tmp_path / "ja.jsonl", [paper(f"p{i}", t) for i, t in enumerate(titles)])
    )
    assert ids(library.recommend(like="p0"))[0] == "p2"


def test_the_generator_is_seeded_and_skewed():
    first, again, other = (list(synthetic.papers(1000, seed)) for seed in (1, 1, 2))
    assert first == again != other
    cited = Counter(reference for record in first for reference in record.references)
    assert cited.most_common(1)[0][1] > 10 * np.median(list(cited.values()))


def test_missing_values_reach_the_index_as_missing(store, small):
    index = small._home.index()
    years = [2018, 2020, 2017, 2021, 2022, 0, 2022]
    assert index.corpus.dates.tolist() == [y * 10_000 + 500 * (y == 2020) for y in years]
    assert list(index.venue_names) == ["Kelp Letters", "Reefs"]
    assert index.corpus.venues.tolist() == [1, -1, -1, -1, 0, -1, -1]
    assert index.retracted.tolist() == [False] * 6 + [True]
