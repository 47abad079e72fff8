"""Dates as people and programs spell them."""

import calendar
import datetime
import re
from functools import lru_cache

_MONTHS = [month.name.lower() for month in calendar.Month]  # in English, whatever the locale
_TIME = re.compile(r"(?:T|,?\s+)\d\d?:\d\d.*", re.DOTALL)
_NOISE = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|\bof\b")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t\d{4,6}z?)?")
_ADVICE = "write it as YYYY, YYYY-MM or YYYY-MM-DD"


def month_number(word: str) -> int | None:
    """5 for "May", "may." or "05"."""
    word = word.strip(" .").lower()
    if word.isdecimal():
        return int(word) if len(word) < 3 and 1 <= int(word) <= 12 else None
    return next(
        (n for n, name in enumerate(_MONTHS, 1) if word[2:] and name.startswith(word)), None
    )


@lru_cache(maxsize=4096)
def parse_date(text: str, day_first: bool | None = None) -> str:
    """ "YYYY", "YYYY-MM" or "YYYY-MM-DD". ValueError says why `text` is no date, or two.

    `day_first` settles a date such as 01/02/2020.
    """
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
            if not (first and second) or first == second or "." in plain:
                day_first = bool(second)  # with dots, the day always comes first
            if day_first is None:
                raise ValueError(f"{text!r} may be day/month or month/day; {_ADVICE}")
            if day_first:
                parts.reverse()
    try:
        month = (month_number(parts[0]) or 0) if parts else 1
        day = datetime.date(int(years[0]), month, int(parts[1]) if parts[1:] else 1)
    except ValueError, OverflowError:
        raise unreadable from None
    return day.isoformat()[: 4 + 3 * len(parts)]
