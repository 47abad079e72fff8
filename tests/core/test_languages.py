"""Stop words of other languages, in a library that mixes them with English."""

import pytest

from graphrec import Library
from graphrec.index.words import possible_stems, spellings, stems
from tests.core.conftest import ids
from tests.support import paper, write_jsonl


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Die Pest und der Krieg: was war das?", "Pest Krieg"),
        ("DIE THEORIE DER GRUPPEN", "Theorie Gruppen"),
        ("Therapie der ALS mit Riluzol am MIT", "Therapie ALS Riluzol MIT"),
        ("Beiträge für Ärzte", "Beiträge Ärzte"),
        ("L'étude des récifs qu'il a vus dans le Pacifique", "étude récifs vus Pacifique"),
        ("Evaluación de políticas", "Evaluación políticas"),
        ("La guerra y los niños", "guerra niños"),
        ("Uma análise da saúde nas escolas", "análise saúde escolas"),
        ("La storia dell'arte nella città", "storia arte città"),
        ("Het effect van een dijk", "effect dijk"),
        ("Война и мир как роман", "Война мир роман"),
        (
            "The plague was in the town. Die Pest war nicht nur auf dem Land, sondern auch dort.",
            "plague town Pest Land",
        ),
    ],
)
def test_a_text_loses_the_stop_words_of_its_language(text, kept):
    assert stems(text) == possible_stems(kept)


@pytest.mark.parametrize(
    "text",
    [
        "Die casting",
        "Cold War man dies",
        "Fur trade door hat",
        "MIT DAS ALS",
        "als treatment",
        "DAS scores predict ALS, says MIT",
        "Anti de Sitter su(2) strings",
        "Si, Na, La and Er at 2 Å",
        "Why cells die in the van der Waals and von Neumann models of the war",
    ],
)
def test_english_keeps_its_words(text):
    assert stems(text) == possible_stems(text)


TITLES = {
    "pest": "Die Pest und das Ende der Städte",
    "seuche": "Pest im Mittelalter",
    "musik": "Die Musik und das Ende der Oper, wie sie war",
    "recht": "Das Recht und die Pflicht der Bürger",
    "rio": "A dengue no Rio de Janeiro e nas favelas",
    "war": "Why soldiers die in war",
    "physics": "Strings on a lattice",
}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed")
    papers = [
        paper(id_, title, ["Sumit Das"] * (id_ == "physics")) for id_, title in TITLES.items()
    ]
    with Library(folder / "home") as library:
        library.load(write_jsonl(folder / "papers.jsonl", papers), train=False)
        yield library


def test_search_and_filters(mixed):
    def found(text):
        return {each.id for each in mixed.search(text)}

    assert found("Die Pest und der Tod") == {"pest", "seuche"}
    assert found("die") == found("war") == {"war"}
    assert found("Das") == found("das") == found("S. Das") == {"physics"}
    assert ids(mixed.recommend(about="dengue", words="Rio de Janeiro")) == ["rio"]


def test_a_title_is_found_in_any_case(mixed):
    for id_, title in TITLES.items():
        assert {mixed.show(each).id for each in (title, title.lower(), title.upper())} == {id_}


def test_reasons_and_labels_name_no_stop_word(mixed):
    listed = mixed.recommend(about="Die Pest und das Recht der Bürger", all=True)
    assert set(ids(listed)[:3]) == {"recht", "pest", "seuche"}
    said = " ".join(item.reason for item in listed)
    said += " " + " ".join(cluster.label for cluster in mixed.map(like=list(TITLES)).clusters)
    words = set(said.lower().replace(",", " ").split())
    assert "pest" in words
    assert not words & {"das", "und", "der"}


def test_reasons_spell_a_word_with_its_accents():
    assert spellings(stems("alteren Menschen"), "Stürze bei „Älteren“ Menschen") == [
        "älteren",
        "menschen",
    ]
