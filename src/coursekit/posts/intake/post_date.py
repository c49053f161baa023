"""Dates as people type them."""

import re
from datetime import date

from coursekit.util.dates import readings
from coursekit.util.errors import CourseError

NOW = re.compile(r"today|now|last[- ]modified", re.IGNORECASE)
ADVICE = "Give it as --date YYYY-MM-DD."


def read_date(typed: str) -> date | None:
    """None for no date, or for a word that means the day of publication."""
    text = " ".join(typed.split())
    if not text or NOW.fullmatch(text):
        return None
    days = {date(year, month, day or 1) for year, month, day in readings(text) if year and month}
    # 14/3/26 is not a day in 2014.
    days = {day for day in days if abs(day.year - date.today().year) <= 5} or days
    if len(days) > 1:
        either = " or ".join(sorted(day.isoformat() for day in days))
        raise CourseError(f"the date {text!r} is ambiguous: it could be {either}. {ADVICE}")
    if not days:
        raise CourseError(f"the date {text[:60]!r} does not name one day of one year. {ADVICE}")
    return days.pop()
