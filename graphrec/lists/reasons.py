"""The sentences that tell a person why a paper is listed, and the choice among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from graphrec.index import Index
from graphrec.index.words import spellings
from graphrec.lists.queries import Resolved
from graphrec.model.records import name_of
from graphrec.model.text import short_title
from graphrec.results import Paper
from graphrec.scoring.blend.signals import (
    CIRCLE,
    CITING_AUTHORS,
    CLOSE,
    CO_CITED,
    COUPLED,
    GUESSED,
    MEANING,
    RECORD,
    TEXT,
    TOPIC,
    WALK,
)
from graphrec.scoring.tie import SHOWN_TERMS, Tie

NO_TIE = "no direct tie to {}"
REASON_LENGTH = 160  # a second tie is added if the reason stays this short
LEAST_SHARE = 0.04  # of all that raised a score: a tie that speaks for less is not its cause


@dataclass(frozen=True)
class Kind:
    """How one kind of tie is worded, and the contributions to a `blend` score that it explains."""

    labels: tuple[str, ...]
    text: str
    several: str = ""  # the text for a count above 1, if it differs
    bridge: bool = True  # whether it names a paper or a person that leads to the subject


_CITES, _CITED = ("cites your papers", WALK), ("cited by your papers", WALK)
_LIKENESS = (TEXT, TOPIC, MEANING, GUESSED, "your marks for and against")
TEXT_KINDS = {  # ties to a text that is not loaded
    "close-to-text": Kind((TEXT, TOPIC, MEANING), "close to {text}{terms}"),
    "words-of-text": Kind((TEXT,), "shares words with {text}{terms}"),
    "cited-by-alike": Kind((GUESSED, CO_CITED, WALK), "cited by {n} papers like {texts}"),
    "cited-by-text": Kind(_CITED, "cited by {text}"),
    "beside-cited": Kind((CO_CITED, WALK), "cited beside {n} work{s} that {text} cites"),
    "references-of-text": Kind((COUPLED, WALK), "shares {n} reference{s} with {text}"),
    "by-author-of-text": Kind((CLOSE,), "by {who}, an author of {text}"),
}
KINDS = {
    "cites-own": Kind(_CITES, "cites {seed}", "cites {seed} and {more} more of your papers"),
    "cites-liked": Kind(_CITES, "cites {seed}", "cites {title} and {more} more that you liked"),
    "cited-by-own": Kind(
        _CITED, "cited by {seed}", "cited by {seed} and {more} more of your papers"
    ),
    "cited-by-liked": Kind(
        _CITED, "cited by {seed}", "cited by {title} and {more} more that you liked"
    ),
    "shared-references": Kind((COUPLED, WALK), "shares {n} reference{s} with {seed}"),
    "co-cited": Kind((CO_CITED, WALK), "cited {times} beside {seed}"),
    "cites-citer": Kind((WALK,), "cites {title}, which cites {a_seed}"),
    "cited-by-cited": Kind((WALK,), "cited by {title}, which {a_seed} cites"),
    "closest": Kind(_LIKENESS, "closest to {seed}{terms}"),
    "by-followed": Kind((), "by {who}, whom you follow"),
    "by-liked": Kind((CLOSE,), "by {who}, who wrote {n} paper{s} you liked"),
    "by-cited": Kind((CITING_AUTHORS,), "by {who}, whom {a_seed} cites"),
    "by-coauthor": Kind((CLOSE,), "by your co-author {who}"),
    "cited-by-coauthor": Kind(
        (CIRCLE,), "cited by your co-author {who}", "cited by your co-author {who} and {more} more"
    ),
    "path": Kind((CLOSE,), "by {last}, who wrote with your co-author {who}"),
    "long-path": Kind((), "{n} steps away: you → {chain}"),  # further than `blend` looks
    "keywords": Kind(("shared keywords",), "shared keyword{s}{terms}", bridge=False),
    "citations": Kind((RECORD,), "cited {times} by others", bridge=False),
    **TEXT_KINDS,
}


def causes(ties: Sequence[Tie], contributions: Mapping[str, float] | None) -> list[Tie]:
    """Those of a paper's ties, given strongest first, that account for its score.

    Each contribution is credited to the strongest tie that can speak for it, and ties go by their
    credit. But a followed author leads, or else the best bridge. Without `contributions`, as from
    the published methods, every tie counts.
    """
    chosen = list(ties)
    if contributions is not None:
        left = dict(contributions)
        least = LEAST_SHARE * sum(value for value in left.values() if value > 0)
        credit = {tie: sum(left.pop(label, 0) for label in KINDS[tie.kind].labels) for tie in ties}
        chosen = sorted((tie for tie in ties if credit[tie] > least), key=lambda tie: -credit[tie])
    leads = [
        *(tie for tie in ties if tie.kind == "by-followed"),
        *(tie for tie in chosen if KINDS[tie.kind].bridge),
        *(tie for tie in ties if tie.named is not None or tie.kind in TEXT_KINDS),
    ]
    return list(dict.fromkeys(leads[:1] + chosen))


def label_for(resolved: Resolved, label: str) -> str:
    """A contribution's label, which calls papers "yours" only if the subject wrote them."""
    if resolved.work == "your papers":
        return label
    those = resolved.work.replace("papers", "those")
    return label.replace("your papers", resolved.work).replace("yours", those)


def shown(ties: Sequence[Tie]) -> list[Tie]:
    """The first tie, and the next one that names none of its people again."""
    others = (tie for tie in ties[1:] if _people(tie).isdisjoint(_people(ties[0])))
    return [*ties[:1], *islice(others, 1)]


def _people(tie: Tie) -> set[int]:
    return set(tie.authors[: None if tie.kind in ("path", "long-path") else 1].tolist())


class Wording:
    """Puts ties into words for one subject. `titles` are those of the rows that they name."""

    def __init__(self, index: Index, resolved: Resolved, titles: Mapping[int, str]) -> None:
        self._resolved, query = resolved, resolved.query
        self._index, self._query, self._titles = index, query, titles
        self._a_seed = "a paper of yours" if len(query.own) else "a paper you liked"
        if len(query.own) and len(query.liked):
            self._a_seed = "a paper you wrote or liked"

    def reason(self, paper: Paper, ties: Sequence[Tie]) -> str:
        """The first tie, and the next if there is room."""
        if not ties:
            return NO_TIE.format(self._resolved.work)
        first = self.sentence(paper, ties[0])
        both = "; ".join([first, *(self.sentence(paper, tie, ties[0]) for tie in ties[1:2])])
        return both if len(both) <= REASON_LENGTH else first

    def sentence(self, paper: Paper, tie: Tie, before: Tie | None = None) -> str:
        people = [self._index.author_names[author] for author in tie.authors[:3].tolist()] or [""]
        kind, terms = KINDS[tie.kind], ", ".join(self.terms(paper, tie)[:SHOWN_TERMS])
        title, seed = ("", "") if tie.named is None else self._names(tie.named)
        return (kind.several if kind.several and tie.count > 1 else kind.text).format(
            n=tie.count,
            more=tie.count - 1,
            s="s" * (tie.count > 1),
            times={1: "once", 2: "twice"}.get(tie.count, f"{tie.count:,} times"),
            who=people[0],
            last=people[-1],
            chain=" → ".join(people),
            terms=terms and f": {terms}",
            title=title,
            seed="that paper" if before and tie.named == before.named else seed,
            text=self._text(tie, before),
            texts=self._text(tie, before) if len(self._resolved.texts) == 1 else "yours",
            a_seed=self._a_seed,
        )

    def terms(self, paper: Paper, tie: Tie) -> list[str]:
        """A tie's keywords, or its stems as this paper first spells them."""
        if tie.kind == "keywords":
            return [self._index.keyword_names[column] for column in tie.columns.tolist()]
        stems = [self._index.stems[column] for column in tie.columns.tolist()]
        return spellings(stems, f"{paper.title} {paper.abstract}")

    def _text(self, tie: Tie, before: Tie | None) -> str:
        """What the subject calls the text that a tie leads to."""
        if tie.kind not in TEXT_KINDS:
            return ""
        texts, kind = self._resolved.texts, self._resolved.kind
        if before and before.kind in TEXT_KINDS and (len(texts) == 1 or tie.text == before.text):
            return "it"
        if kind == "draft":
            return "your draft"
        record = texts[tie.text or 0]
        if name := name_of(record):
            return f"“{short_title(name)}” from your {'library' if kind == 'reader' else 'file'}"
        return "your description"

    def _names(self, row: int) -> tuple[str, str]:
        """A paper's short title in quotation marks: alone, and with what it is to the subject."""
        title = f"“{short_title(self._titles[row])}”"
        if row in self._query.own:
            return title, f"your {title}"
        whose = "which you liked" if row in self._query.liked else "by an author you follow"
        return title, f"{title}, {whose}"
