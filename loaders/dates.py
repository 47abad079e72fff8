"""Dates as people and programs spell them."""

import calendar
import datetime
import re
from collections.abc import Callable, Iterable
from functools import lru_cache

_MONTHS = [month.name.lower() for month in calendar.Month]  # in English, whatever the locale
_GERMAN = {"mär": 3, "märz": 3, "mrz": 3, "mai": 5, "juni": 6, "juli": 7, "okt": 10, "dez": 12}
_GERMAN |= {"oktober": 10, "dezember": 12}  # the others are English ones, cut short
_TIME = re.compile(r"(?:T|,?\s+)\d\d?:\d\d.*", re.DOTALL)
_NOISE = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|\bof\b")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t\d{4,6}z?)?")
_SERIAL = re.compile(r"([1-6]\d{4})(?:[.,]\d+)?")  # a spreadsheet's count of days, 1927 to 2091
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/](\d\d?)[-/](\d{4}|\d\d\b)")
_ADVICE = "write it as YYYY, YYYY-MM or YYYY-MM-DD"


def month_number(word: str) -> int | None:
    """5 for "May", "may.", "Mai" or "05"."""
    word = word.strip(" .").lower()
    if word.isdecimal():
        return int(word) if len(word) < 3 and 1 <= int(word) <= 12 else None
    english = (n for n, name in enumerate(_MONTHS, 1) if word[2:] and name.startswith(word))
    return next(english, _GERMAN.get(word))


def day_comes_first(dates: Iterable[str]) -> bool | None:
    """Whether 01/02/2020 is in February, if other dates of the same writer tell."""
    days = filter(None, map(_DAY_AND_MONTH.match, dates))
    orders = {int(day[1]) > 12 for day in days if (int(day[1]) > 12) != (int(day[2]) > 12)}
    return orders.pop() if len(orders) == 1 else None


def settled(text: str, day_first: Callable[[], bool | None]) -> str:
    """A date such as 01/02/2020 with its month in words, if `day_first` tells which that is."""
    found = _DAY_AND_MONTH.match(text)
    if not found or max(int(found[1]), int(found[2])) > 12 or (order := day_first()) is None:
        return text
    day, month = found.group(1, 2) if order else found.group(2, 1)
    return f"{day} {_MONTHS[int(month) - 1]} {found[3]}" if int(month) else text


def completed(text: str, year: int | None) -> str:
    """`text` without what a spreadsheet does to a date: "May-20" in `year`, or 43954."""
    if serial := _SERIAL.fullmatch(text):
        day = datetime.date(1899, 12, 30) + datetime.timedelta(int(serial[1]))
        return day.isoformat() if abs(day.year - (year or day.year)) < 2 else text
    if year and not re.search(r"\d{4}", text):
        return re.sub(rf"(?<=[-/. ]){year % 100:02}$", str(year), text)
    return text


@lru_cache(maxsize=4096)
def parse_date(text: str) -> str:
    """ "YYYY", "YYYY-MM" or "YYYY-MM-DD". ValueError says why `text` is no date, or two."""
    unreadable = ValueError(f"{text[:60]!r} is not a date; {_ADVICE}")
    if len(text) > 60:
        raise unreadable
    plain = _NOISE.sub(" ", _TIME.sub("", text.strip()).lower())
    compact = _COMPACT.fullmatch(plain)
    parts = list(compact.groups()) if compact else re.findall(r"\d+|[^\W\d]+", plain)
    years = [part for part in parts if len(part) == 4 and part.isdecimal()]
    if len(years) != 1 or len(parts) > 3:
        if not years and len(parts) in {2, 3} and any(map(month_number, parts)):
            raise ValueError(f"{text!r} has no four-digit year; {_ADVICE}")
        raise unreadable
    year_first = parts[0] == years[0]
    parts.remove(years[0])
    while year_first and parts and not parts[-1].strip("0"):  # 2020-05-00
        parts.pop()
    if len(parts) == 2 and parts[0].isdecimal():
        first, second = map(month_number, parts)
        if not parts[1].isdecimal():
            parts.reverse()
        elif not year_first:
            if first and second and first != second and "." not in plain:
                raise ValueError(f"{text!r} may be day/month or month/day; {_ADVICE}")
            if second:  # with dots, the day always comes first
                parts.reverse()
    try:
        month = (month_number(parts[0]) or 0) if parts else 1
        day = datetime.date(int(years[0]), month, int(parts[1]) if parts[1:] else 1)
    except ValueError, OverflowError:
        raise unreadable from None
    return day.isoformat()[: 4 + 3 * len(parts)]
