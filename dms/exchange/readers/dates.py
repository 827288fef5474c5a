"""The ways in which people write a date."""

import re
from datetime import date, datetime, timedelta, tzinfo
from functools import cache
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.documents.validation import EARLIEST_YEAR
from dms.exchange.report import quoted
from dms.text.names import one_line

LATEST_YEAR = 2199
LONGEST_DATE = 80
# A two-digit year further ahead than this belongs to the last century.
YEARS_AHEAD = 10
SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")

MONTHS = (
    *("янв(?:ар[ья])?|jan(?:uary)?", "февр?(?:ал[ья])?|feb(?:ruary)?", "мар(?:та?)?|mar(?:ch)?"),
    *("апр(?:ел[ья])?|apr(?:il)?", "ма[йя]|may", "июн[ья]?|june?", "июл[ья]?|july?", "авг(?:уста?)?|aug(?:ust)?"),
    *("сент?(?:ябр[ья])?|sept?(?:ember)?", "окт(?:ябр[ья])?|oct(?:ober)?", "нояб?(?:р[ья])?|nov(?:ember)?"),
    "дек(?:абр[ья])?|dec(?:ember)?",
)
MONTH = "|".join(MONTHS)
WEEKDAY = (
    r"(?:пн|вт|ср|чт|пт|сб|вс|понедельник|вторник|среда|четверг|пятница|суббота|воскресенье"
    r"|mon|tue|wed|thu|fri|sat|sun)[a-z]*"
)
LEAD_IN = re.compile(rf"^(?:(?:срок|до|от|к|не позднее|исп(?:олнено?)?|выполнено?|{WEEKDAY})\b[.:,]? ?)+")
YEAR = r"(?P<year>\d{4}|\d\d)"
SHAPES = (
    r"(?P<year>\d{4})[-./](?P<month>\d\d?)[-./](?P<day>\d\d?)",
    rf"(?P<day>\d\d?) ?[., ] ?(?P<month>\d\d?) ?[., ] ?{YEAR}",
    rf"(?P<first>\d\d?)[-/](?P<second>\d\d?)[-/]{YEAR}",
    rf"(?P<day>\d\d?)(?:-?го|st|nd|rd|th)?[-./ ]*(?P<name>{MONTH})[-./, ]*{YEAR}",
    rf"(?P<name>{MONTH})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? {YEAR}",
)
TIME = (
    r"(?: ?(?:года?|г))?\.?(?:(?:,? (?:в |at )?|t)(?P<hour>\d\d?)[:.-](?P<minute>\d\d)"
    r"(?::(?P<seconds>\d\d)(?:[.,]\d+)?)? ?(?P<half>[ap]m)? ?(?P<zone>z|utc|gmt|мск|msk|[+-]\d\d:?\d\d)?)?"
)
ZONES = {"z": "+00:00", "utc": "+00:00", "gmt": "+00:00", "мск": "+03:00", "msk": "+03:00"}
DAY_COUNT = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")
DATE_INSIDE = re.compile(
    rf"(?<![\d./-])(?:\d\d?\.\d\d?\.(?:\d{{4}}|\d\d)|\d{{4}}-\d\d-\d\d|\d\d? (?:{MONTH}) \d{{4}})"
    r"(?![\d/-])(?: ?г\b\.?)?",
    re.IGNORECASE,
)
SLASHED = re.compile(r"(?<![\d/-])(\d\d?)[-/](\d\d?)[-/]\d\d")


class DayOrMonth(ValidationError):
    """03/04/2026 is 3 April to some and 4 March to others."""


@cache
def _patterns() -> list[re.Pattern[str]]:
    return [re.compile(shape + TIME) for shape in SHAPES]


def office_zone() -> tzinfo:
    return ZoneInfo(settings.TIME_ZONE)


def parse_moment(cell: str, day_first: bool | None = None) -> datetime | None:
    """The time in the office's zone, to the second. Dotted dates are day first; `day_first` is for slashed ones."""
    if not cell or cell.isspace():
        return None
    try:
        try:
            moment = datetime.fromisoformat(cell)
        except ValueError:
            moment = _typed(cell, day_first)
        if not EARLIEST_YEAR <= moment.year <= LATEST_YEAR:
            raise ValueError
    except ValueError:
        raise ValidationError(_("“%(value)s” is not a date. Write it as 31.12.2026.") % quoted(cell)) from None
    moment = moment.astimezone(office_zone()) if moment.tzinfo else moment.replace(tzinfo=office_zone())
    return moment.replace(microsecond=0)


def parse_day(cell: str, day_first: bool | None = None) -> date | None:
    moment = parse_moment(cell, day_first)
    return moment.date() if moment else None


def is_date(cell: str) -> bool:
    try:
        return parse_moment(cell, day_first=True) is not None
    except ValidationError:
        return False


def orders_shown_by(cell: str) -> set[bool]:
    """What a slashed date proves about `day_first`."""
    found = SLASHED.search(cell)
    return {day_first for day_first, part in ((True, 1), (False, 2)) if found and int(found[part]) > len(MONTHS)}


def _typed(cell: str, day_first: bool | None) -> datetime:
    if len(cell) > LONGEST_DATE:
        raise ValueError
    text = LEAD_IN.sub("", one_line(re.sub("[«»\"“”„'_]", " ", cell.lower())))
    text = re.sub("[‐-―−]", "-", text)
    if DAY_COUNT.fullmatch(text):
        return SPREADSHEET_EPOCH + timedelta(seconds=round(timedelta(float(text.replace(",", "."))).total_seconds()))
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _patterns())), None)
    if found is None:
        return datetime.fromisoformat(text.upper())
    parts = found.groupdict("")
    day, month = _day_and_month(parts, cell, day_first)
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == len("yy"):
        year += 2000 if 2000 + year <= timezone.now().year + YEARS_AHEAD else 1900
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"] == "pm" else 0)
    clock = f"{hour:02}:{parts['minute'] or '00'}:{parts['seconds'] or '00'}{ZONES.get(parts['zone'], parts['zone'])}"
    return datetime.fromisoformat(f"{year:04}-{month:02}-{day:02}T{clock}")


def _day_and_month(parts: dict[str, str], cell: str, day_first: bool | None) -> tuple[int, int]:
    if "name" in parts:
        return int(parts["day"]), next(n for n, name in enumerate(MONTHS, 1) if re.fullmatch(name, parts["name"]))
    if "day" in parts:
        return int(parts["day"]), int(parts["month"])
    first, second = int(parts["first"]), int(parts["second"])
    if first == second or max(first, second) > len(MONTHS):
        return max(first, second), min(first, second)
    if day_first is None:
        message = _("In “%(value)s” the day cannot be told from the month. Write it with dots, or state the order.")
        raise DayOrMonth(message % quoted(cell))
    return (first, second) if day_first else (second, first)
