"""The sentences that tell a person why a paper is listed."""

from collections.abc import Sequence

from graphrec.index import Index
from graphrec.index.words import spellings
from graphrec.results import Paper
from graphrec.scoring.evidence import Tie

NO_TIE = "no direct tie to your papers"
REASON_LENGTH = 110  # a second tie is added if the reason stays this short

KINDS = {
    "cites-own": "cites {n} of your papers",
    "cites-liked": "cites {n} paper{s} you liked",
    "cited-by-own": "cited by {n} of your papers",
    "cited-by-liked": "cited by {n} paper{s} you liked",
    "shared-references": "shares {n} reference{s} with {seeds}",
    "co-cited": "cited beside {seeds} {times}",
    "by-followed": "by {who}, whom you follow",
    "by-liked": "by {who}, who wrote {n} paper{s} you liked",
    "by-coauthor": "by your co-author {who}",
    "cited-by-coauthor": "cited by your co-author {who}{others}",
    "path": "{n} steps away: you → {chain}",
    "keywords": "shared keyword{s}: {terms}",
    "terms": "shared term{s}: {terms}",
    "citations": "cited {times}",
}


def reason(index: Index, paper: Paper, ties: Sequence[Tie], seeds: str) -> str:
    """The strongest tie, and the next if there is room. `seeds` is what to call the seeds."""
    texts = [sentence(index, paper, tie, seeds) for tie in ties[:2]]
    both = "; ".join(texts)
    return (both if len(both) <= REASON_LENGTH else texts[0]) or NO_TIE


def sentence(index: Index, paper: Paper, tie: Tie, seeds: str) -> str:
    people = [index.author_names[author] for author in tie.authors[:3].tolist()]
    more = tie.count - 1
    return KINDS[tie.kind].format(
        n=tie.count,
        s="s" * (tie.count > 1),
        times="once" if tie.count == 1 else f"{tie.count} times",
        others=f" and {more} other{'s' * (more > 1)}" if more else "",
        who=people[0] if people else "",
        chain=" → ".join(people),
        terms=", ".join(terms(index, paper, tie)[:3]),
        seeds=seeds,
    )


def terms(index: Index, paper: Paper, tie: Tie) -> list[str]:
    """A tie's keywords, or its stems as this paper first spells them."""
    if tie.kind == "keywords":
        return [index.keyword_names[column] for column in tie.columns.tolist()]
    if not (stems := [index.stems[column] for column in tie.columns.tolist()]):
        return []
    spelling = spellings(f"{paper.title} {paper.abstract}")
    return [spelling.get(stem, stem) for stem in stems]
