"""Dissimilar users (Sugiyama & Kan): add the profiles of researchers who are unlike the subject."""

import numpy as np

from graphrec.errors import GraphrecError
from graphrec.scoring.base import Query
from graphrec.scoring.corpus import Corpus, Floats, Mask, Matrix, cited_by, columns_of, wrote
from graphrec.scoring.options import Options
from graphrec.scoring.profiles import Group, is_junior
from graphrec.scoring.similarities import Similarities

JUNIOR_USERS = 12
SENIOR_USERS = 9


class DissimilarUsers:
    """The researchers of `du`, `du-title`, `du-refs` and `du-sim`, weighted by 1/(sim + k)."""

    def __init__(self, corpus: Corpus, options: Options):
        if len(corpus) and not corpus.bylines.nnz:
            raise GraphrecError(
                f"{options.method} needs authors, and no loaded paper has one; "
                "use blend, hybrid or basic"
            )
        self._corpus, self._options = corpus, options

    def groups(self, query: Query, similarities: Similarities) -> list[Group]:
        options = self._options
        candidates = np.ones(self._corpus.bylines.shape[1], bool)
        candidates[query.authors] = False
        if options.method == "du-title":
            candidates &= self._share_a_title_word(query)
        elif options.method == "du-refs":
            candidates &= self._share_a_reference(query)
        count = options.users or (JUNIOR_USERS if is_junior(self._corpus, query) else SENIOR_USERS)
        if (
            options.method == "du-sim"
        ):  # the closest to the threshold; the farthest would repeat `du`
            users = similarities.highest(candidates, count, options.threshold)
        else:
            users = similarities.lowest(candidates, count)
        if not len(users):
            return []
        return [Group("dissimilar researchers", users, 1 / (similarities.of(users) + options.k))]

    def _share_a_title_word(self, query: Query) -> Mask:
        titles = self._corpus.title_terms
        words = np.zeros(titles.shape[1], np.float32)
        words[columns_of(titles, query.seeds)] = 1
        if query.outside:
            words[query.outside.terms.indices] = 1
        return _touches(wrote(self._corpus), titles @ words)

    def _share_a_reference(self, query: Query) -> Mask:
        references = columns_of(self._corpus.references, query.seeds)
        if query.outside:
            references = np.union1d(references, query.outside.references.indices)
        papers = np.zeros(len(self._corpus), np.float32)
        papers[cited_by(self._corpus)[references].indices] = 1
        return _touches(wrote(self._corpus), papers)


def _touches(matrix: Matrix, columns: Floats) -> Mask:
    return np.asarray(matrix @ columns > 0)
