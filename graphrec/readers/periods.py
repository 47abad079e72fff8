"""The dates of `since` and `until`: fixed, or counted back from today."""

import calendar
import re
from datetime import date, timedelta

from graphrec.loaders.dates import parse_date
from graphrec.scoring.corpus import Mask, Rows

_RELATIVE = re.compile(r"([0-9]{1,9})([dwmy])")


def checked_date(text: str, today: date) -> str:
    """An ISO date, or a relative one such as "7d". ValueError says why `text` is neither."""
    if is_relative(relative := text.strip().lower()):
        try:
            _counted_back(relative, today)
        except ValueError, OverflowError:
            raise ValueError(f"{text!r} reaches back before the year 1") from None
        return relative
    try:
        return parse_date(text)
    except ValueError as error:
        raise ValueError(f"{error}, or count back from today: 7d, 2w, 6m, 1y") from None


def day_of(text: str, today: date, last: bool = False) -> date:
    """The first, or the `last`, of the days that any spelling of a date covers."""
    if is_relative(text := checked_date(text, today)):
        return _counted_back(text, today)
    return _days(_bound(text, "0", today))[last]


def is_relative(text: str) -> bool:
    return bool(_RELATIVE.fullmatch(text))


def in_order(since: str, until: str, today: date) -> bool:
    """Whether the two can enclose a day. A fixed and a relative date do at some time."""
    mixed = is_relative(since) != is_relative(until)
    return mixed or _bound(since, "0", today) <= _bound(until, "9", today)


def from_on(dates: Rows, since: str, today: date) -> Mask:
    """Which of `Corpus.dates` pass `since`.

    A paper dated "2020" may be from December, so it passes "2020-06". But "7d" must not bring a
    whole year's papers, so against a relative date it counts as from the middle of its year.
    """
    start = _bound(since, "0", today)
    mask = dates >= start
    for period in _periods_around(start):
        if not is_relative(since) or _middle(period, today) >= start:
            mask |= dates == period
    return mask


def up_to(dates: Rows, until: str, today: date) -> Mask:
    """Which of `Corpus.dates` pass `until`, by the rules of `from_on`."""
    end = _bound(until, "9", today)
    mask = (dates > 0) & (dates <= end)
    for period in _periods_around(end):
        if is_relative(until) and _middle(period, today) > end:
            mask &= dates != period
    return mask


def _bound(text: str, filler: str, today: date) -> int:
    """YYYYMMDD, with `filler` for the digits that a fixed date leaves open."""
    if is_relative(text):
        return _number(_counted_back(text, today))
    return int(text.replace("-", "").ljust(8, filler))


def _counted_back(relative: str, today: date) -> date:
    count, unit = int(relative[:-1]), relative[-1]
    if unit in "dw":
        return today - timedelta(count * (7 if unit == "w" else 1))
    year, month = divmod(today.year * 12 + today.month - 1 - count * (12 if unit == "y" else 1), 12)
    return date(year, month + 1, min(today.day, calendar.monthrange(year, month + 1)[1]))


def _periods_around(day: int) -> tuple[int, int]:
    """The day's year and month, as papers without a fuller date have them."""
    return day // 10_000 * 10_000, day // 100 * 100


def _days(period: int) -> tuple[date, date]:
    """The first and the last day of YYYYMMDD, where zeros stand for any month or day."""
    year, month, day = period // 10_000, period // 100 % 100, period % 100
    last = day or calendar.monthrange(year, month or 12)[1]
    return date(year, month or 1, day or 1), date(year, month or 12, last)


def _middle(period: int, today: date) -> int:
    """The middle of as much of a year or month as has passed."""
    first, last = _days(period)
    return _number(first + (min(last, today) - first) / 2)


def _number(day: date) -> int:
    return day.year * 10_000 + day.month * 100 + day.day
