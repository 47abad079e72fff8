"""The size of the graph."""

from collections import Counter

from graphrec.graph.store import Store


def graph_counts(store: Store) -> dict[str, int]:
    """By the names of the fields of `Stats`. A count of zero may have no row."""
    counts = Counter({row["what"]: row["number"] for row in store.read("counts")})
    counts["stub_citations"] = counts.pop("to_stubs", 0) + counts.pop("from_stubs", 0)
    counts["citations"] -= counts["stub_citations"]
    counts["papers"] -= counts["stubs"]
    return counts
