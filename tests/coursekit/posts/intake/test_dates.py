"""Dates as people type them."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.posts.intake.post_date import read_date
from coursekit.util.errors import CourseError


@pytest.mark.parametrize(
    "typed",
    [
        *("2026-03-14", "2026/3/14", "2026.03.14", "20260314", "2026–03–14", "2026年3月14日"),
        *("3/14/2026", "14/3/2026", "14.03.2026", "03-14-2026", "3/14/26", "14. 3. 2026"),
        *("March 14th, 2026", "14 mar 2026", "Sat, 14th of March 2026", "14-Mar-26"),
        *("2026-03-14T23:30:00-08:00", "2026-03-14 09:15", "3/14/2026 9:15 PM"),
    ],
)
def test_spellings_of_one_day(typed):
    assert read_date(typed) == date(2026, 3, 14)


@pytest.mark.parametrize(
    "typed",
    ["3/4/2026", "03.04.26", "3-4-2026 10:00", "March 14", "Spring 2026", "2026-02-30", "7"],
)
def test_a_date_that_is_not_one_day_names_the_option_that_settles_it(typed):
    with pytest.raises(CourseError, match="--date"):
        read_date(typed)


@given(st.dates(date(2000, 1, 1), date(2099, 1, 1)), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y"]))
def test_a_date_in_numbers_is_read_rightly_or_refused_as_ambiguous(day, form):
    if day.day <= 12 and day.day != day.month:
        with pytest.raises(CourseError, match="ambiguous"):
            read_date(day.strftime(form))
    else:
        assert read_date(day.strftime(form)) == day
