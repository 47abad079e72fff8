"""When screening may stop: the hypergeometric test of Callaghan and Müller-Hansen (2020).

The papers read last are taken as a random sample of those that were unread before them. If a
recall target had been missed, few such samples would hold so few relevant papers. The test is
conservative as long as likelier papers are read first.
"""

from bisect import bisect_left
from fractions import Fraction

import numpy as np
from scipy.stats import hypergeom

from graphrec.scoring.corpus import Mask, Rows


def p_value(relevant: Mask, unread: int, recall: float) -> float:
    """For the hypothesis that recall is below the target. `relevant` is in the order of reading."""
    places = np.flatnonzero(relevant)
    return _p_value(places, len(relevant), unread, _fewest_missed(len(places), recall))


def most_missed(relevant: Mask, unread: int, significance: float) -> int:
    """The most relevant papers that may be among the unread, at this level of significance."""
    places = np.flatnonzero(relevant)

    def ruled_out(missed: int) -> bool:
        return _p_value(places, len(relevant), unread, missed) < significance

    return bisect_left(range(1, unread + 1), True, key=ruled_out)


def still_to_read(relevant: Mask, unread: int, recall: float, significance: float) -> int:
    """After how many more papers the test passes, if none of them is relevant."""
    places = np.flatnonzero(relevant)
    missed = _fewest_missed(len(places), recall)

    def passes(more: int) -> bool:
        return _p_value(places, len(relevant) + more, unread - more, missed) < significance

    return bisect_left(range(unread), True, key=passes)


def _fewest_missed(found: int, recall: float) -> int:
    """How many relevant papers must be unread for recall to be below the target."""
    return int(found / Fraction(str(recall))) + 1 - found


def _p_value(places: Rows, read: int, unread: int, missed: int) -> float:
    """The least over all last stretches. For each count of finds, the longest one is the least."""
    if missed > unread:
        return 0.0
    lengths = read - np.append(places[::-1] + 1, 0)
    finds = np.arange(len(lengths))
    return float(hypergeom.cdf(finds, unread + lengths, missed + finds, lengths).min())
