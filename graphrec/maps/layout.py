"""Where each paper lies on a map."""

import numpy as np

from graphrec.scoring.arithmetic import reciprocal
from graphrec.scoring.corpus import Floats, Rows

APART = 2.6  # added to the distance between papers of different clusters; a tie is 1 to 2 long


def positions(ties: Floats, clusters: Rows) -> Floats:
    """Papers × 2, from 0 to 1, widest along x: Kamada and Kawai's layout of the ties."""
    import networkx as nx  # slow to import
    from scipy.sparse.csgraph import shortest_path

    if len(ties) < 3:
        return np.column_stack([(np.arange(len(ties)) + 0.5) / len(ties), np.full(len(ties), 0.5)])
    distances = shortest_path(np.where(ties > 0, 2 - ties, 0), directed=False)
    farthest = distances[np.isfinite(distances)].max() + 1
    distances = np.minimum(distances, farthest) ** 0.8 + APART * (clusters[:, None] != clusters)
    # From the principal axes, the search is short and needs no luck. A nudge parts equal papers.
    start = _principal(distances) / np.sqrt(len(ties))
    start += np.random.default_rng(0).normal(0, 0.01, start.shape)
    found = nx.kamada_kawai_layout(
        nx.empty_graph(len(ties)),
        dist={paper: dict(enumerate(row)) for paper, row in enumerate(distances.tolist())},
        pos=dict(enumerate(start)),
    )
    points = _principal(np.array(list(found.values())))
    points -= points.min(axis=0)
    return np.asarray((points * reciprocal(points.max(axis=0))).round(3))


def _principal(points: Floats) -> Floats:
    """The points on their two principal axes, with the first point at the low end of each."""
    left, sizes, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    return np.asarray(left[:, :2] * sizes[:2] * np.where(left[0, :2] > 0, -1, 1))
