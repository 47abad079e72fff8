"""Retracted papers, and publishers' notices about papers, are in no list."""

import json

import pytest

from graphrec.scoring.options import METHODS
from tests.support import paper, write_jsonl

RETRACTED = [
    "RETRACTED: Coral heat",
    "Retracted: Coral heat",
    "WITHDRAWN: Coral heat",
    "RETRACTED ARTICLE: Coral heat",
    "RETRACTED CHAPTER: Coral heat",
    "RETRACTED Coral heat",
    "ARTICLE WITHDRAWN - Coral heat",
    "TEMPORARY REMOVAL: Coral heat",
    "REMOVED: Coral heat",
    "[Retracted] Coral heat",
    "Coral heat [retracted]",
    "Coral heat (Retracted article. See vol. 3, pg. 12, 2010)",
    "Coral heat.[Retraction in Reefs. 2010 May;3(1):12]",
    "Coral heat - RETRACTED",
    "Notice of Retraction Coral heat",
    "Notice of Violation of IEEE Publication Principles: Coral heat",
    "(paper withdrawn)",
    "This paper has been withdrawn",
]
NOTICES = [
    "Correction to: Coral heat",
    "Correction: Coral heat",
    "Correction",
    "Corrections to “Coral heat”",
    "Correction for Li et al., Coral heat",
    "Correction to Lancet Oncol 2020; 21: 12–19",
    "Author Correction: Coral heat",
    "Publisher Correction: Coral heat",
    "Erratum",
    "Erratum to 'Coral heat'",
    "ERRATA for Coral heat",
    "Addendum-erratum to: Coral heat",
    'Corrigendum to "Coral heat" [Reefs 3 (2010) 12]',
    "Coral heat: Erratum",
    "Coral heat – CORRIGENDUM",
    "“Coral heat”: Correction to Li et al. (2010)",
    "Coral heat (vol 3, pg 12, 2010)",
    "Coral heat (Retraction of vol 3, pg 12, 2010)",
    "Retraction Note: Coral heat",
    "Retraction Note to: Coral heat",
    "Retraction notice to “Coral heat”",
    "Retraction: Coral heat",
    "Statement of Retraction: Coral heat",
    "Expression of Concern: Coral heat",
    "Editorial expression of concern for Coral heat",
]
SOUND = [
    "Correction of motion artefacts in coral scans",
    "Correction for attenuation in coral scans",
    "Corrections to the coral growth law",
    "Corrections to Einstein's law of coral growth",
    "Coral scans: correction of motion",
    "Error correction: a coral's way",
    "Retracted articles in coral science: a survey",
    "RETRACTED ARTICLES IN CORAL SCIENCE",
    "Retraction notices: who writes them for coral journals?",
    "Retraction of coral tentacles at night",
    "Withdrawn behaviour in coral divers",
    "Withdrawn-depressed coral divers",
    "Anxious (withdrawn) coral divers",
    "Withdrawal: a key idea in coral science",
    "Errata in coral journals",
    "Expression of concern about coral in the press",
    "Coral heat.[Erratum appears in Reefs. 2010 May;3(1):12]",
    "Coral cold.[Erratum",  # as Ovid cuts a long title
]


def load(library, tmp_path, papers):
    mine = paper("mine", "Coral heat paper", ["Ada"], year=2020)
    library.load(write_jsonl(tmp_path / "papers.jsonl", [mine, *papers]), train=False)


def test_titles_tell_retracted_papers_and_notices_from_sound_papers(library, tmp_path):
    titles = RETRACTED + NOTICES + SOUND
    load(library, tmp_path, [paper(f"p{n}", t, [f"Bo {n}"]) for n, t in enumerate(titles)])
    notes = {t: library.explain(f"p{n}", "Ada").note for n, t in enumerate(titles)}
    assert notes == (
        dict.fromkeys(RETRACTED, "not listed: it is retracted or withdrawn")
        | dict.fromkeys(NOTICES, "not listed: it is a notice about another paper")
        | dict.fromkeys(SOUND)
    )
    for method in METHODS:
        entries = library.recommend("Ada", method=method, top=100, all=True).entries
        assert {entry.paper.title for entry in entries} == set(SOUND), method


@pytest.mark.parametrize(
    ("abstract", "withdrawn"),
    [
        ("This paper has been withdrawn by the author due to an error.", True),
        ("We study coral. This paper is withdrawn for revisions.", True),
        ("The paper has been withdrawn", True),
        ("The authors have withdrawn their manuscript owing to an error.", True),
        ("We ask what follows once the paper has been retracted.", False),
        ("The drug has been withdrawn.", False),
    ],
)
def test_an_abstract_may_say_that_its_paper_is_withdrawn(library, tmp_path, abstract, withdrawn):
    load(library, tmp_path, [paper("p", "Coral", abstract=abstract)])
    assert library.get_paper("p").retracted == withdrawn


def test_an_arxiv_comment_may_say_so_too(library, tmp_path):
    comment = "This paper has been withdrawn by the author"
    line = {"id": "2001.00001", "title": "Coral", "authors_parsed": [], "comments": comment}
    (tmp_path / "snapshot").write_text(json.dumps(line))
    (tmp_path / "reply").write_text(
        '<feed xmlns:arxiv="http://arxiv.org/schemas/atom"><entry>'
        "<id>http://arxiv.org/abs/2001.00002v2</id><title>Kelp</title>"
        f"<arxiv:comment>{comment}</arxiv:comment></entry></feed>"
    )
    library.load([tmp_path / "snapshot", tmp_path / "reply"])
    assert [library.get_paper(f"2001.0000{n}").retracted for n in (1, 2)] == [True, True]


@pytest.mark.parametrize("id_", ["10.5555/coral", "p", None])
@pytest.mark.parametrize("label", ["RETRACTED ARTICLE: {}", "RETRACTED {}", "{} [Retracted]"])
@pytest.mark.parametrize("order", [1, -1])
def test_one_record_titled_as_retracted_is_enough(library, tmp_path, id_, label, order):
    plain = "Coral reefs of the Pacific under heat"
    for number, title in enumerate([plain, label.format(plain)][::order]):
        record = paper(id_, title, ["Bo Li"], year=2020)
        (found,) = library.load(write_jsonl(tmp_path / f"{number}.jsonl", [record])).papers
    assert (library.stats().papers, library.get_paper(found).retracted) == (1, True)
