import json

import pytest

from graphrec import Who, synthetic
from graphrec.errors import UsageError
from graphrec.index.words import stems
from graphrec.lists.reasons import TEXT_KINDS
from graphrec.model.records import Record
from tests.asking import documents
from tests.core.conftest import ids
from tests.support import paper, write_jsonl


@pytest.mark.parametrize("method", ["blend", "hybrid", "basic"])
def test_every_method_answers_a_sentence(reefs, method):
    found = reefs.recommend(about="the grammar of sign languages", method=method)
    assert found.entries[0].paper.id == "p6"
    assert found.entries[0].reason.startswith("close to your description: ")


def test_asking_changes_nothing(reefs, cli, tmp_path):
    before, draft = reefs.stats(), documents.write_tex(tmp_path)
    said = cli("recommend", "--draft", draft).stderr
    assert said.startswith(f"Read paper.tex: the title “{documents.TITLE}”, 2 authors")
    assert "cites it already" in cli("explain", "--draft", draft, "p1").stderr
    assert "Not loaded: 1 of 4" in cli("recommend", "--like", tmp_path / "refs.bib").stderr
    assert "shares no word" in cli("recommend", "--about", "zzz").stderr
    assert reefs.stats() == before


def test_a_file_of_records_gets_a_list_for_each(reefs, cli, tmp_path):
    drafts = [
        paper("a", "Coral and heat", [], ["p1"]),
        paper("b", "Reef fish after coral bleaching", ["Di Roy"]),
    ]
    path = write_jsonl(tmp_path / "drafts.jsonl", drafts)
    lists = json.loads(cli("recommend", "--draft", path, "--all", "--format", "json").stdout)
    listed = {each["subject"]: {e["paper"]["id"] for e in each["entries"]} for each in lists}
    assert "p1" in listed["b"] - listed["a"]
    assert "p4" in listed["a"] - listed["b"]  # b is that very paper
    assert "2 drafts" in cli("explain", "--draft", path, "p2", status=1).stderr


def test_papers_of_a_file_steer_whether_loaded_or_not(reefs):
    like = [Record(title="Ocean Heat Waves"), Record(title="Gesture in sign languages")]
    reasons = {e.paper.id: e.reason for e in reefs.recommend(like=like, all=True).entries}
    assert "p3" not in reasons and "which you liked" in reasons["p5"]
    assert "“Gesture in sign languages” from your file" in reasons["p6"]


def test_a_reader_starts_from_a_description(reefs, cli):
    cli("reader", "add", "ed", "--about", "sign languages")
    assert ids(reefs.recommend(reader="ed"))[0] == "p6"
    cli("reader", "edit", "ed", "--about", "")
    assert not reefs.recommend(reader="ed").entries


@pytest.mark.parametrize(
    "given",
    [
        {"about": " "},
        {"about": "x" * 20_001},
        {"about": "a", "like": "b"},
        {"about": "a", "bib": "b"},
    ],
)
def test_a_wrong_who_is_refused(given):
    with pytest.raises(UsageError):
        Who(**given)


def test_evidence_for_a_draft_is_true(generated):
    records = {record.id: record for record in synthetic.papers(600)}
    model = max(records.values(), key=lambda r: len(records.keys() & set(r.references)))
    cited, seen = set(model.references), set()
    draft = Record(
        "A draft", abstract=model.abstract, references=model.references, authors=model.authors
    )
    for id_ in sorted({*list(records)[::25], model.id, *sorted(cited & records.keys())[:3]}):
        record = records[id_]
        citers = {r.id for r in records.values() if id_ in r.references}
        for evidence in generated.explain(id_, draft=draft).evidence:
            seen.add(kind := evidence.kind)
            papers = {each.id for each in evidence.papers}
            if kind in ("close-to-text", "words-of-text"):
                both = (set(stems(f"{r.title} {r.abstract}")) for r in (record, draft))
                assert set(stems(" ".join(evidence.terms))) <= set.intersection(*both)
            elif kind == "cited-by-alike":
                assert papers and papers <= citers
            elif kind == "cited-by-text":
                assert id_ in cited
            elif kind == "beside-cited":
                assert papers and papers <= cited & {
                    r for c in citers for r in records[c].references
                }
            elif kind == "references-of-text":
                assert f"shares {len(cited & set(record.references))} reference" in evidence.text
            elif kind == "by-author-of-text":
                assert evidence.authors[0].id in {
                    p.id for p in model.authors if p in record.authors
                }
    assert seen >= TEXT_KINDS.keys()


def test_a_subject_that_the_library_lacks_gets_no_list(reefs, cli):
    found = reefs.recommend(about="coral bleaching in Fiji")
    assert found and found.remarks == ("No loaded paper has these words: fiji.",)
    about = "cystic fibrosis and heat waves"
    reefs.readers.add("me", about=about)
    for asked in ({"about": about}, {"reader": "me"}, {"about": about, "view": "recent"}):
        found = reefs.recommend(**asked)
        assert not found and "lacks this subject" in found.note and found.off_subject
    assert reefs.recommend(about=about, all=True)
    said = cli("recommend", "--about", about).stderr
    assert all(part in said for part in ("cystic, fibrosis", "--all", "init --about"))
