"""From options to a scorer. Importing this module registers every derived array."""

from graphrec.scoring.base import Scorer
from graphrec.scoring.blend import Blend, Weights
from graphrec.scoring.coauthors import CoauthorNetwork
from graphrec.scoring.corpus import Corpus, Matrix
from graphrec.scoring.dissimilar import DissimilarUsers
from graphrec.scoring.diversify import Diversified
from graphrec.scoring.hybrid import Hybrid
from graphrec.scoring.options import DEFAULT_EXPLORE, Options
from graphrec.scoring.profiles import ProfileScorer


def scorer_for(
    corpus: Corpus,
    options: Options,
    weights: Weights | None = None,
    community: Matrix | None = None,
) -> Scorer:
    """The method that `options` name. `weights` and `community` serve `blend` alone."""
    scorer: Scorer
    if options.method == "blend":
        explore = DEFAULT_EXPLORE if options.explore is None else options.explore
        scorer = Blend(corpus, weights, explore, community, floor=not options.all)
    elif options.method == "hybrid":
        scorer = Hybrid(corpus, options)
    elif options.method == "basic":
        scorer = ProfileScorer(corpus, options)
    elif options.method == "can":
        scorer = ProfileScorer(corpus, options, CoauthorNetwork(corpus, options))
    else:
        scorer = ProfileScorer(corpus, options, DissimilarUsers(corpus, options))
    return Diversified(scorer, corpus, options) if options.diversify else scorer
