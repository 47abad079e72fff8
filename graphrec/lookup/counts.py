"""The size of the graph."""

from graphrec.graph.store import Store


def graph_counts(store: Store) -> dict[str, int]:
    """By the names of the fields of `Stats`. Ladybug gives no row for some counts of zero."""
    counts = {row["what"]: row["number"] for row in store.read("counts")}
    counts["stub_citations"] = counts.pop("to_stubs", 0) + counts.pop("from_stubs", 0)
    counts["citations"] = counts.get("citations", 0) - counts["stub_citations"]
    return counts
