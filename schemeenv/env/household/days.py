"""Dates, as ISO text."""

from datetime import date, timedelta

FIRST_TODAY, LAST_TODAY = "2026-05-04", "2027-02-26"
"""Within one financial year and one school year."""
FIRST_OF_APRIL, END_OF_SCHOOL_YEAR, END_OF_LAST_SCHOOL_YEAR = "2026-04-01", "2027-03-31", "2026-03-31"


def plus(day: str, days: int) -> str:
    return (date.fromisoformat(day) + timedelta(days)).isoformat()


def days_between(first: str, last: str) -> int:
    return (date.fromisoformat(last) - date.fromisoformat(first)).days


def year_of(day: str) -> int:
    return int(day[:4])


def age_on(born: str, day: str) -> int:
    """In completed years."""
    return year_of(day) - year_of(born) - (day[5:] < born[5:])
