"""Finds every way to read a typed date. The caller refuses one that has several, or none."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from dateutil import parser

NUMBERS = re.compile(
    r"(\d{1,4})[-/. 年]+(\d\d?)(?:[-/. 月]+(\d{1,4}))?(?:[.日]|(?<=\d)[T ,]+\d\d?[: ].*)?"
)
WORDS = re.compile(r"[a-zA-Z]{3}|^\d{8}$")
DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # in leap years and long months


class Reading(NamedTuple):
    """One way to read a date. A part that was not typed is 0."""

    year: int
    month: int
    day: int


def readings(typed: str) -> set[Reading]:
    text = " ".join(re.sub("[‐-―]", "-", typed).split())
    if found := NUMBERS.fullmatch(text):
        return _in_numbers(*found.groups(""))
    if not WORDS.search(text):
        return set()
    try:  # dateutil fills a missing part from the default, so such a part differs between two
        one, other = (parser.parse(text, default=d, ignoretz=True).timetuple() for d in DEFAULTS)
    except (ValueError, OverflowError):
        return set()
    return {Reading(*(a if a == b else 0 for a, b in zip(one[:3], other[:3], strict=True)))}


def _in_numbers(a: str, b: str, c: str) -> set[Reading]:
    orders = [] if len(a) == 4 else [(c, a, b), (c, b, a)]  # month first, and day first
    if len(a) == 4 or c:
        orders.append((a, b, c))
    found = set()
    for year, month, day in orders:
        if len(year) in (0, 2, 4) and len(day) <= 2:
            number = int(f"20{year}" if len(year) == 2 else year or 0)
            with suppress(ValueError):
                date(number if year else DEFAULTS[0].year, int(month), int(day or 1))
                found.add(Reading(number, int(month), int(day or 0)))
    return found
