"""Lists and explanations for a home's authors and readers, and the weights behind them."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from graphrec.errors import UsageError
from graphrec.home.home import Home
from graphrec.lists import training
from graphrec.lists.queries import reader_query
from graphrec.lists.recommender import EVIDENCE_SHOWN, Recommender
from graphrec.lists.taste import taste_of
from graphrec.lists.views import View
from graphrec.lists.who import Who, who_from
from graphrec.readers.registry import Readers
from graphrec.results import Explanation, Recommendations, Taste

if TYPE_CHECKING:
    from graphrec.scoring.blend.training import Training


class Lists:
    def __init__(self, home: Home, readers: Readers) -> None:
        self._home, self._readers = home, readers

    def recommend(self, author: str | Who | None = None, **options: Any) -> Recommendations:
        """One list, for a `Who` or its fields by name. See `recommend_many` for the options."""
        who = who_from(author, options)
        return next(self.recommend_many([who], **options))

    def recommend_many(
        self,
        whos: Iterable[Who],
        *,
        top: int | None = None,
        among: Sequence[str] | None = None,
        within: Sequence[str] | None = None,
        details: bool = True,
        today: date | None = None,
        view: str | None = None,
        **options: Any,
    ) -> Iterator[Recommendations]:
        """A list for each `Who`, in order. The options are the fields of `Options` and `Filters`.

        `among` ranks all of those papers that pass the filters, even known ones, whereas
        `within` is one more filter, by id. Without `details`, entries hold ids and scores alone.
        Relative dates count back from `today`, by default the clock's. A `view` is one of
        "foundations", "recent" and "surveys".
        """
        if top is not None and top < 1:
            raise UsageError(f"top must be at least 1; got {top}")
        if view is not None:
            viewed = View(view, self._home, self._readers, options, within, today)
            return viewed.lists(whos, top, among, details)
        recommender = Recommender(self._home, self._readers, options, within, today)
        return recommender.lists(whos, top, among, details)

    def explain(
        self,
        paper: str,
        author: str | Who | None = None,
        *,
        shown: int = EVIDENCE_SHOWN,
        **options: Any,
    ) -> Explanation:
        """The parts of any paper's score, and what ties it to the subject.

        Each piece of evidence comes with up to `shown` of its papers.
        """
        if shown < 0:
            raise UsageError(f"shown must be at least 0; got {shown}")
        who = who_from(author, options)
        return Recommender(self._home, self._readers, options).explain(who, paper, shown)

    def taste(self, reader: str, top: int = 10) -> Taste:
        """The reader's favourite authors, keywords and references, and their weights."""
        home, index = self._home, self._home.index()
        return taste_of(home, index, reader_query(home, index, self._readers.get(reader)), top)

    def train(self) -> Training:
        """Refit `blend` to this home's data, keeping what wins on held-out data."""
        return training.train(self._home, self._readers)

    def train_if_due(self) -> Training | None:
        """Refit if papers or marks have grown by a fifth since the last fit."""
        return self.train() if training.is_due(self._home) else None
