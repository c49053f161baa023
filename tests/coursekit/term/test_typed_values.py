"""Dates, times, days and zones as people type them."""

from datetime import date, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.term import term_days, times

FIRST = date(2027, 1, 12)
DAYS = st.dates(date(2020, 1, 1), date(2090, 1, 1))
FORMATS = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d %B %Y", "%b %d, %Y", "%A, %B %d, %Y", "%d-%b-%Y"]


@given(DAYS, st.sampled_from(FORMATS), st.sampled_from([str, str.upper, str.lower]))
def test_a_date_in_any_clear_form(day, form, case):
    assert term_days.parse(case(day.strftime(form))) == day


@given(DAYS, st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m/%d/%y", "%y-%m-%d"]))
def test_a_date_in_figures_is_read_rightly_or_refused(day, form):
    day = day.replace(year=2028)
    try:
        assert term_days.parse(day.strftime(form)) == day
    except ValueError as error:
        assert term_days.spell(day) in str(error) and " or " in str(error)


@given(DAYS, st.integers(0, 300), st.sampled_from(["%d %B", "%b %d", "%a %d %b"]))
def test_a_date_in_the_term_needs_no_year(first, later, form):
    day = first + timedelta(days=later)
    assert term_days.parse(day.strftime(form), first) == day


@pytest.mark.parametrize(
    "typed", ["13th of January 2027", "Wed. Jan. 13th, 2027", "1/13/2027", "13.1.2027", "1/13/27"]
)
def test_more_dates(typed):
    assert term_days.parse(typed) == date(2027, 1, 13)


@pytest.mark.parametrize("typed", ["2027年3月2日", "2027. 3. 2.", "2027–03–02", "2-Mar-27"])
def test_dates_of_other_countries(typed):
    assert term_days.parse(typed) == date(2027, 3, 2)


@pytest.mark.parametrize("parse", [term_days.parse, term_days.parse_span, term_days.parse_moment])
@pytest.mark.parametrize(
    "typed",
    ["Feb 16, 27", "March 25/27", "16 & 18 Feb", "Feb 16, Mar 9", "26 27 March", "Mon/Tue 8 March"],
)
def test_a_second_day_is_not_taken_for_a_year(parse, typed):
    with pytest.raises(ValueError, match="List several days"):
        parse(typed, FIRST)


def test_a_span_is_not_taken_for_one_day():
    with pytest.raises(ValueError, match="more than one day"):
        term_days.parse("March 25-27", FIRST)
    with pytest.raises(ValueError, match="one day or a span"):
        term_days.parse_span("10-14", FIRST)


def test_a_span_in_figures_with_no_year():
    assert term_days.parse_span("15.-19.3.", FIRST) == (date(2027, 3, 15), date(2027, 3, 19))


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("2027-02-30", "February 2027 has 28 days"),
        ("31 April 2027", "April 2027 has 30 days"),
        ("April 31", "April 2027 has 30 days"),
        ("31 April", "April 2027 has 30 days"),
        ("29 February", "February 2027 has 28 days"),
        ("2027-13-01", "is not a date"),
        ("02/03/2027", "could be 3 February 2027 or 2 March 2027"),
        ("2/3", "could be 3 February 2027 or 2 March 2027"),
        ("Monday 12 January 2027", "is a Tuesday"),
        ("12 Janury 2027", "Did you mean `January`?"),
        ("March 2027", "needs both a day and a month"),
        ("8 March 2026", "Is its year right?"),
        ("March 8, 10", "more than one day"),
        ("no", "is not a date"),
    ],
)
def test_a_date_that_is_refused(typed, words):
    with pytest.raises(ValueError) as error:
        term_days.parse(typed, FIRST)
    assert typed in str(error.value) and words in str(error.value)


@pytest.mark.parametrize(
    "typed",
    [
        "8-12 March",
        "8–12 March 2027",
        "March 8-12",
        "March 8 - 12, 2027",
        "Mar 8-Mar 12",
        "from 8th to 12th March",
        "Mon 8 to Fri 12 March",
        "2027-03-08 to 2027-03-12",
        "2027-03-08 - 2027-03-12",
        "2027-03-08..2027-03-12",
        "2027-03-08/2027-03-12",
    ],
)
def test_a_span_of_days(typed):
    assert term_days.parse_span(typed, FIRST) == (date(2027, 3, 8), date(2027, 3, 12))


def test_a_span_over_the_new_year():
    span = term_days.parse_span("20 Dec to 4 Jan", date(2026, 10, 5))
    assert span == (date(2026, 12, 20), date(2027, 1, 4))


@pytest.mark.parametrize(
    ("typed", "clock"),
    [
        ("3 March", None),
        ("3 March 2027, 5 pm", time(17)),
        ("March 3 at 11:59PM", time(23, 59)),
        ("2027-03-03 17:00", time(17)),
        ("2027-03-03T09:30:00", time(9, 30)),
        ("3 March 17h30", time(17, 30)),
        ("3 March at noon", time(12)),
        ("3 March, midnight", time(23, 59)),
    ],
)
def test_a_deadline(typed, clock):
    assert term_days.parse_moment(typed, FIRST) == (date(2027, 3, 3), clock)


@pytest.mark.parametrize(
    ("forms", "days"),
    [
        (["MWF", "mwf", "M/W/F", "M-W-F", "MoWeFr", "Mon., Weds., & Fri."], (0, 2, 4)),
        (["TR", "TTh", "TuTh", "T/Th", "Tue/Thu", "Tues & Thurs", "Thursday, Tuesday"], (1, 3)),
        (["MW", "Mondays and Wednesdays", "every Monday and Wednesday"], (0, 2)),
        (["Monday to Friday", "M-F", "MTWRF", "MTWThF"], (0, 1, 2, 3, 4)),
        (["Sunday to Tuesday", "SuMoTu", "UMT"], (0, 1, 6)),
        (["MW F", "MW and F", "Mon, Wed and Fri"], (0, 2, 4)),
        (["MTWR", "Mon/Tue/Wed/Thu", "Monday, Tuesday, Wednesday and Thursday"], (0, 1, 2, 3)),
        (["Th", "R", "Thursdays"], (3,)),
    ],
)
def test_days_of_the_week(forms, days):
    assert {times.parse_days(typed) for typed in forms} == {days}


@pytest.mark.parametrize(
    ("forms", "begins", "ends"),
    [
        (["2:30-3:45 pm", "2:30 PM – 3:45 PM", "14:30-15:45", "14h30-15h45"], "14:30", "15:45"),
        (["2:30-3:45", "2.30 p.m. to 3.45 p.m.", "2:30pm", "1430-1545"], "14:30", "15:45"),
        (["02:30-03:45 pm", "02:30PM - 03:45PM"], "14:30", "15:45"),
        (["10:30", "10:30-11:45", "10:30 am", "from 10:30 to 11:45am"], "10:30", "11:45"),
        (["11-12:15 pm", "11:00-12:15", "11am"], "11:00", "12:15"),
        (["12-1:15", "noon to 1:15 pm", "12 pm"], "12:00", "13:15"),
        (["7-9 pm", "19:00-21:00"], "19:00", "21:00"),
    ],
)
def test_the_time_of_a_class(forms, begins, ends):
    wanted = time.fromisoformat(begins), time.fromisoformat(ends)
    assert {times.parse_class(typed) for typed in forms} == {wanted}


@pytest.mark.parametrize(
    ("forms", "zone"),
    [
        (["america/new york", "New York", "EST", "Eastern Time", "US Eastern"], "America/New_York"),
        (["Europe/London", "london", "UK time"], "Europe/London"),
        (["utc"], "UTC"),
        (["Eastern Time (US & Canada)", "New York (EST/EDT)", "Eastern (ET)"], "America/New_York"),
        (["Paris (CET)", "(UTC+01:00) Paris", "Europe/Paris (UTC+2)"], "Europe/Paris"),
        (["Sydney (AEST)", "Australia/Sydney (Melbourne)"], "Australia/Sydney"),
        (["Central Time (Chicago)", "America/Chicago (CST)"], "America/Chicago"),
    ],
)
def test_a_time_zone(forms, zone):
    assert {times.parse_zone(typed).key for typed in forms} == {zone}


@pytest.mark.parametrize(
    ("parse", "typed", "words"),
    [
        (times.parse_days, "Tue-Thu", "`Tuesday and Thursday` or `Tuesday to Thursday`"),
        (times.parse_days, "Tuesday and Thrusday", "Did you mean `Thursday`?"),
        (times.parse_days, "Sun-Thu", "`Sunday and Thursday` or `Sunday to Thursday`"),
        (times.parse_class, "02:30-03:45", "Add am or pm"),
        (times.parse_deadline, "12:00 am", "11:59 pm"),
        (times.parse_zone, "AEST", "Australia/Sydney"),
        (times.parse_zone, "ACST", "Name a city"),
        (times.parse_days, "TT", "like Tue/Thu"),
        (times.parse_class, "7:00-8:15", "Add am or pm"),
        (times.parse_class, "3 pm - 2 pm", "must end"),
        (times.parse_class, "25:00", "not a time of day"),
        (times.parse_deadline, "11:59", "Add am or pm"),
        (times.parse_zone, "CST", "America/Chicago or Asia/Shanghai"),
        (times.parse_zone, "UTC+2", "Name a city"),
        (times.parse_zone, "America/New_Yrok", "Did you mean `America/New_York`?"),
    ],
)
def test_what_is_refused(parse, typed, words):
    with pytest.raises(ValueError) as error:
        parse(typed)
    assert words in str(error.value)


@pytest.mark.parametrize(
    "typed",
    [
        *["MW and TR", "MW/TR", "MW TTh", "MW, TR", "MWF & TR", "MW-TR", "MW to TR", "MT + RF"],
        *["Mon/Wed and Tue/Thu", "Mon & Wed; Tue & Thu", "M/W T/Th", "Mon, Wed, Tue, Thu"],
        *["MWF and R", "MW or TR", "MW (TR)", "Mon-Wed, Fri", "M-W/T-R"],
    ],
)
def test_two_sections_or_a_span_in_a_list_are_not_taken_for_one_list_of_days(typed):
    with pytest.raises(ValueError):
        times.parse_days(typed)


@pytest.mark.parametrize(
    "typed",
    [
        *[
            "Eastern Standard Time (Sydney)",
            "Eastern (Australia)",
            "EST (AEST)",
            "London (Ontario)",
        ],
        *["Central Time (Adelaide)", "(GMT+10:00) Eastern", "Mountain (Arizona)", "BST (Dhaka)"],
        *["Central (Mexico City)", "US Mountain Standard Time", "Eastern (US) (Sydney)"],
        *["West", "East", "South", "Victoria", "San Juan", "Petersburg"],
    ],
)
def test_a_zone_that_may_be_another_is_refused(typed):
    with pytest.raises(ValueError):
        times.parse_zone(typed)


PIECES = ["1", "12", "31", "2027", "9" * 30, "²", "-", "/", ".", " ", ":", "Feb", "Tue", "to", "pm"]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join), min_size=30)
)
def test_nothing_but_our_own_messages(texts):
    in_term = [lambda t: term_days.parse_span(t, FIRST), lambda t: term_days.parse_moment(t, FIRST)]
    for typed in texts:
        for parse in (term_days.parse, times.parse_days, times.parse_class, *in_term):
            try:
                parse(typed)
            except ValueError as error:
                assert str(error).endswith((".", "?"))
