"""The bank's calendar. Dates are ISO text, as they are in a case's facts."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

FIRST_TODAY, LAST_TODAY = "2026-03-10", "2026-12-15"
NATIONAL_HOLIDAYS = {"2026-01-26": "Republic Day", "2026-08-15": "Independence Day", "2026-10-02": "Gandhi Jayanti"}
# Each handbook is of a region that keeps most of these.
REGIONAL_HOLIDAYS = {
    "2026-01-14": "Makar Sankranti",
    "2026-03-04": "Holi",
    "2026-03-21": "Id-ul-Fitr",
    "2026-03-26": "Ram Navami",
    "2026-03-31": "Mahavir Jayanti",
    "2026-04-03": "Good Friday",
    "2026-04-14": "Ambedkar Jayanti",
    "2026-05-01": "Buddha Purnima",
    "2026-05-27": "Bakrid",
    "2026-06-26": "Muharram",
    "2026-07-16": "Rath Yatra",
    "2026-08-26": "Id-e-Milad",
    "2026-08-28": "Raksha Bandhan",
    "2026-09-04": "Janmashtami",
    "2026-09-14": "Ganesh Chaturthi",
    "2026-10-20": "Dussehra",
    "2026-11-09": "Govardhan Puja",
    "2026-11-24": "Guru Nanak Jayanti",
    "2026-12-25": "Christmas",
}
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_SATURDAY, _SUNDAY = 5, 6


def plus(day: str, days: int) -> str:
    return (date.fromisoformat(day) + timedelta(days)).isoformat()


def days_between(first: str, last: str) -> int:
    return (date.fromisoformat(last) - date.fromisoformat(first)).days


def month_start(day: str, months_on: int = 0) -> str:
    year, month = divmod(int(day[:4]) * 12 + int(day[5:7]) - 1 + months_on, 12)
    return f"{year}-{month + 1:02}-01"


def with_weekday(day: str) -> str:
    return f"{day} {_WEEKDAYS[date.fromisoformat(day).weekday()]}"


def is_working_day(day: str, calendar: Mapping[str, Any]) -> bool:
    weekday = date.fromisoformat(day).weekday()
    if weekday == _SUNDAY or day in calendar["holidays"]:
        return False
    return weekday != _SATURDAY or (int(day[8:]) - 1) // 7 + 1 not in calendar["closed_saturdays"]


def working_days_after(first: str, last: str, calendar: Mapping[str, Any]) -> int:
    """`first` is not counted, and `last` is."""
    return sum(is_working_day(plus(first, days), calendar) for days in range(1, days_between(first, last) + 1))


def plus_working_days(day: str, count: int, calendar: Mapping[str, Any]) -> str:
    while count:
        day = plus(day, 1)
        count -= is_working_day(day, calendar)
    return day
