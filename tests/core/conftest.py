import pytest

from tests.support import paper, write_jsonl

SMALL = [
    paper("p1", "Coral reefs under heat", ["Ada Núñez", "Bo Li"], year=2018, venue="Reefs"),
    paper(
        "p2", "Coral bleaching forecasts", ["Ada Núñez"], ["p1", "p3"], date="2020-05", year=2020
    ),
    paper("p3", "Ocean heat waves", ["Bo Li", "Cy Okoye"], ["10.5555/gone"], year=2017),
    paper("p4", "Reef fish after coral bleaching", ["Cy Okoye", "Di Roy"], ["p1", "p2"], year=2021),
    paper(
        "p5", "Kelp and heat", ["Di Roy"], ["p3"], year=2022, venue="Kelp Letters", doi="10.5555/K"
    ),
    paper("p6", "Parsing sign languages", ["Ed Sato"], abstract="A grammar of gesture."),
    paper("p7", "Coral heat tolerance", ["Bo Li"], ["p1"], year=2022, retracted=True),
]


@pytest.fixture
def small(library_of, tmp_path):
    """Seven papers: Ada – Bo – Cy – Di form a chain of co-authors, and Ed stands alone."""
    write_jsonl(tmp_path / "small.jsonl", SMALL)
    return library_of(SMALL)


def ids(found):
    return [entry.paper.id for entry in found.entries]
