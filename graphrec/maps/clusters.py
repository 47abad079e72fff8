"""Clusters in a graph of ties, and the papers that bridge them."""

import numpy as np

from graphrec.scoring.arithmetic import reciprocal
from graphrec.scoring.corpus import Floats, Rows

MOST_CLUSTERS = 8
SMALLEST_SHARE = 0.05  # of the papers
RESOLUTION = 0.8
TRIES = 6
BRIDGE_SHARE = 0.25  # of a paper's ties, that must lead to the other cluster
PAPERS_PER_BRIDGE = 16


def clusters_of(ties: Floats, alike: Floats) -> Rows:
    """Each paper's cluster, from 0 and by falling size: the best of a few seeded Louvain runs.

    A cluster that is too small, or one too many, joins the one that it is most `alike`.
    """
    import networkx as nx  # slow to import

    if not ties.any():
        return np.zeros(len(ties), int)
    graph = nx.from_numpy_array(ties)
    tries = (
        nx.community.louvain_communities(graph, resolution=RESOLUTION, seed=seed)
        for seed in range(TRIES)
    )
    best = max(
        tries, key=lambda found: nx.community.modularity(graph, found, resolution=RESOLUTION)
    )
    groups, least = [sorted(group) for group in best], max(2, SMALLEST_SHARE * len(ties))
    while True:
        groups.sort(key=lambda group: (-len(group), min(group)))
        if len(groups) <= MOST_CLUSTERS and len(groups[-1]) >= least:
            break
        smallest = groups.pop()
        max(groups, key=lambda group: alike[np.ix_(smallest, group)].mean()).extend(smallest)
    clusters = np.zeros(len(ties), int)
    for number, group in enumerate(groups):
        clusters[group] = number
    return clusters


def ties_by_cluster(ties: Floats, clusters: Rows) -> Floats:
    """Papers × clusters: how strongly each paper is tied to each."""
    return np.asarray(ties @ np.eye(clusters.max() + 1)[clusters])


def bridges_of(ties: Floats, clusters: Rows) -> dict[int, int]:
    """Paper → other cluster. Of two clusters, the bridge is the paper most tied to both."""
    strengths = ties_by_cluster(ties, clusters)
    own = strengths[np.arange(len(ties)), clusters][:, None]
    both = np.minimum(strengths, own) * (np.arange(strengths.shape[1]) != clusters[:, None])
    both *= both * reciprocal(strengths.sum(axis=1, keepdims=True)) >= BRIDGE_SHARE
    by_pair: dict[frozenset[int], tuple[int, int]] = {}
    for paper in np.argsort(-both.max(axis=1), kind="stable").tolist():
        if both[paper, other := int(both[paper].argmax())]:
            by_pair.setdefault(frozenset((int(clusters[paper]), other)), (paper, other))
    return dict(list(by_pair.values())[: len(ties) // PAPERS_PER_BRIDGE + 1])
