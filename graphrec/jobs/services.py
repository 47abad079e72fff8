"""What jobs need of the rest of graphrec."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphrec.browser.browser import Browser
from graphrec.home.home import Home
from graphrec.lists.lists import Lists
from graphrec.lookup.lookup import Lookup
from graphrec.readers.registry import Readers
from graphrec.state.access import Access
from graphrec.state.addresses import Addresses
from graphrec.state.history import History
from graphrec.state.ledger import Ledger
from graphrec.state.subscriptions import Subscriptions

if TYPE_CHECKING:
    from graphrec.fetching.fetcher import Fetcher


@dataclass(frozen=True)
class Services:
    home: Home
    lookup: Lookup
    readers: Readers
    access: Access
    lists: Lists
    browser: Browser
    fetcher: Callable[[], Fetcher]  # only a job with sources needs one

    @property
    def history(self) -> History:
        return History(self.home.state)

    @property
    def subscriptions(self) -> Subscriptions:
        return Subscriptions(self.home.state)

    @property
    def addresses(self) -> Addresses:
        return Addresses(self.home.state)

    def ledger(self) -> Ledger:
        return Ledger(self.home.state, self.lookup.papers_by_id)
