"""What the hybrid model learned from a reader's papers and marks, by name."""

from collections.abc import Callable

from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.index.words import spellings
from graphrec.lookup.papers import describe
from graphrec.results import Taste
from graphrec.scoring.base import Query
from graphrec.scoring.hybrid import Favorites, Hybrid


def taste_of(home: Home, index: Index, query: Query, top: int) -> Taste:
    if not len(query.seeds):
        return Taste()
    learned = Hybrid(index.corpus).learned(query, top)
    titles = {paper.id: paper.title for paper in describe(home, index, learned.references.columns)}
    keywords = _named(learned.keywords, index.keyword_names.__getitem__)
    text = " ".join(paper.title for paper in describe(home, index, query.seeds))
    titled = _named(learned.title_terms, lambda column: spellings([index.stems[column]], text)[0])
    keywords += tuple((f"{word} (in titles)", preference) for word, preference in titled)
    return Taste(
        weights=dict(learned.weights),
        authors=_named(learned.authors, index.author_names.__getitem__),
        keywords=tuple(sorted(keywords, key=lambda favorite: -favorite[1])[:top]),
        references=_named(
            learned.references, lambda c: titles.get(index.cited_id(c)) or index.cited_id(c)
        ),
    )


def _named(favorites: Favorites, name: Callable[[int], str]) -> tuple[tuple[str, float], ...]:
    names = map(name, favorites.columns.tolist())
    return tuple(zip(names, favorites.preferences.tolist(), strict=True))
