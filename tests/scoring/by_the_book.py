"""The methods, equation by equation, on dicts and loops. Shares no code with graphrec."""

from collections import Counter
from math import exp, log, sqrt
from statistics import pvariance

from tests.scoring.worlds import authors_of, distances_from


def dot(a, b):
    return sum(value * b.get(term, 0) for term, value in a.items())


def norm(a):
    return sqrt(dot(a, a))


def sim(a, b):
    return dot(a, b) / (norm(a) * norm(b)) if norm(a) and norm(b) else 0


def total(weighted_vectors):
    result = Counter()
    for weight, vector in weighted_vectors:
        for term, value in vector.items():
            result[term] += weight * value
    return result


class SugiyamaKan:
    def __init__(self, papers, options):
        self.papers, self.options = papers, options
        self.F = [self.context(p) for p in range(len(papers))]
        self.P = {author: self.profile(author) for author in authors_of(papers)}

    def f(self, p):
        words = self.papers[p].title + self.papers[p].abstract
        return {word: words.count(word) / len(words) for word in words}

    def citers(self, p):
        return [c for c, paper in enumerate(self.papers) if p in paper.references]

    def context(self, p):
        references = [r for r in self.papers[p].references if r < len(self.papers)]
        linked = [self.f(q) for q in references + self.citers(p)]
        return total([(1, self.f(p)), *((sim(self.f(p), other), other) for other in linked)])

    def wrote(self, u):
        return [p for p, paper in enumerate(self.papers) if u in paper.authors]

    def profile(self, u):
        years = {p: self.papers[p].year for p in self.wrote(u)}
        newest = max(year or 0 for year in years.values())
        return total(
            (exp(-self.options.gamma * (newest - (year or newest))), self.F[p])
            for p, year in years.items()
        )

    def share(self, u, v, part):
        mine, theirs = (
            {x for p in self.wrote(author) for x in getattr(self.papers[p], part)}
            for author in (u, v)
        )
        return bool(mine & theirs)

    def dissimilar_users(self, u):
        options = self.options
        sims = {v: round(sim(self.P[u], P), 9) for v, P in self.P.items() if v != u and norm(P)}
        pool = {
            "du": list(sims),
            "du-title": [v for v in sims if self.share(u, v, "title")],
            "du-refs": [v for v in sims if self.share(u, v, "references")],
            "du-sim": [v for v in sims if sims[v] < options.threshold],
        }[options.method]
        sign = -1 if options.method == "du-sim" else 1
        junior = len(self.wrote(u)) == 1 and not self.citers(self.wrote(u)[0])
        count = options.users or (12 if junior else 9)
        chosen = sorted(pool, key=lambda v: (sign * sims[v], v))[:count]
        return {v: 1 / (sims[v] + options.k) for v in chosen}

    def network(self, u):
        k, weights = self.options.k, {}
        for v, pl in distances_from(self.papers, u, self.options.max_path).items():
            s = sim(self.P[u], self.P[v])
            weights[v] = {
                "lc": 1,
                "rcp-pl": 1 / (pl + k),
                "rcp-sim": 1 / (s + k),
                "rcp-plsim": 1 / (pl + k) * 1 / (s + k),
            }[self.options.weighting or "rcp-plsim"]
        return weights

    def scores(self, u):
        method, share = self.options.method, self.options.neighbor_share
        others = {}
        if method != "basic":
            others = self.network(u) if method == "can" else self.dissimilar_users(u)
        own, added = self.P[u], total((w, self.P[v]) for v, w in others.items())
        profile = total([(1, own), (1, added)])
        if share is not None and norm(added):
            profile = total([((1 - share) / (norm(own) or 1), own), (share / norm(added), added)])
        return [sim(profile, F) for F in self.F]

    def diversified(self, relevance, count):
        """`relevance` maps the pool's papers, best first, to their scores."""
        delta = self.options.diversity
        unit = {p: total([(1 / (norm(self.F[p]) or 1), self.F[p])]) for p in relevance}
        mean = total((1 / len(unit), vector) for vector in unit.values())
        centred = {p: total([(1, vector), (-1, mean)]) for p, vector in unit.items()}
        taken = []

        def gain(p):
            if self.options.diversify == "mmr":
                redundancy = max((sim(self.F[p], self.F[q]) for q in taken), default=0)
            else:
                redundancy = sum(dot(centred[p], centred[q]) for q in taken)
            return (1 - delta) * relevance[p] - delta * redundancy

        while len(taken) < count:
            taken.append(max((p for p in relevance if p not in taken), key=gain))
        return taken


def hybrid_facets(papers, liked, disliked):
    """For authors, keywords and references: the preferences, and S for every paper."""
    facets = [
        [set(paper.authors) for paper in papers],
        [{("keyword", k) for k in p.keywords} | {("title", t) for t in p.title} for p in papers],
        [{p, *paper.references} for p, paper in enumerate(papers)],
    ]
    marked, n = [*liked, *disliked], len(papers)
    for has in facets:
        preference = {}
        for e in set().union(*(has[p] for p in marked)):
            votes = sum(e in has[p] for p in liked) - sum(e in has[p] for p in disliked)
            rarity = log((n + 1) / sum(e in features for features in has)) / log(n + 1)
            if votes:
                preference[e] = rarity * votes / len(marked)
        S = [sum(preference.get(e, 0) for e in mine) / sqrt(len(mine) or 1) for mine in has]
        scale = max(abs(S[p]) for p in range(n) if p not in marked)
        yield list(preference.values()), [s / scale if scale else 0 for s in S]


def hybrid_scores(papers, liked, disliked, weighting, given=(1, 1, 1)):
    facets = list(hybrid_facets(papers, liked, disliked))
    weights = list(given)
    if weighting != "fixed":
        weights = [pvariance(prefs) + 0.001 if any(S) else 0 for prefs, S in facets]
    if weighting == "variance-max":
        weights = [w and w * max(map(abs, f[0])) for w, f in zip(weights, facets, strict=True)]
    return [
        sum(w / sum(weights) * S[p] for w, (_, S) in zip(weights, facets, strict=True))
        for p in range(len(papers))
    ]


def cross_validation(papers, liked, candidates):
    """For each set of weights: Σ 1/log₂(1 + rank) of the held-out papers of five folds."""
    gains = [0] * len(candidates)
    for held_out in (liked[fold::5] for fold in range(5)):
        facets = list(hybrid_facets(papers, [p for p in liked if p not in held_out], []))
        for i, weights in enumerate(candidates):
            scores = [
                sum(w * S[p] for w, (_, S) in zip(weights, facets, strict=True))
                for p in range(len(papers))
            ]
            rivals = [score for p, score in enumerate(scores) if p not in liked]
            for p in held_out:
                gains[i] += 1 / log(2 + sum(rival >= scores[p] - 1e-6 for rival in rivals), 2)
    return gains
