from datetime import date, datetime, timedelta

import pytest
from holidays.countries.russia import RussiaStaticHolidays
from hypothesis import given
from hypothesis import strategies as st

from dms.history.models import Event
from dms.people.actions.directories import delete_entry, save_entry
from dms.resolutions import workdays
from dms.resolutions.models import CalendarDay, CalendarYear, TermRule
from dms.resolutions.workdays import Calendar


@pytest.mark.parametrize(
    ("start", "length", "unit", "back", "forward"),
    [
        ("2027-03-02", 30, "days", "2027-04-01", "2027-04-01"),
        ("2027-03-02", 5, "days", "2027-03-05", "2027-03-09"),
        ("2027-03-02", 60, "days", "2027-04-30", "2027-05-04"),
        ("2026-12-11", 30, "days", "2026-12-30", "2027-01-11"),
        ("2027-01-21", 30, "days", "2027-02-20", "2027-02-20"),
        ("2027-01-22", 30, "days", "2027-02-20", "2027-02-24"),
        ("2027-01-04", 3, "days", "2027-01-11", "2027-01-11"),
        ("2027-03-05", 3, "days", "2027-03-09", "2027-03-09"),
        ("2028-11-03", 1, "working_days", "2028-11-07", "2028-11-07"),
        ("2027-02-18", 3, "working_days", "2027-02-24", "2027-02-24"),
        ("2027-03-05", 3, "working_days", "2027-03-11", "2027-03-11"),
        ("2026-12-30", 3, "working_days", "2027-01-13", "2027-01-13"),
        ("2027-01-31", 1, "months", "2027-02-26", "2027-03-01"),
    ],
)
def test_the_date_table(db, start, length, unit, back, forward):
    for shift, due in (("back", back), ("forward", forward)):
        rule = TermRule(length=length, unit=unit, shift=shift)
        assert str(Calendar().due(rule, datetime.fromisoformat(start).date())) == due


def test_a_term_ends_on_a_working_day_and_never_shrinks_as_it_lengthens(db):
    calendar = Calendar()

    @given(st.integers(0, 700), st.integers(1, 40), st.sampled_from(["days", "working_days"]), st.booleans())
    def check(offset, length, unit, back):
        start, shift = date(2026, 1, 1) + timedelta(offset), "back" if back else "forward"
        due, later = (calendar.due(TermRule(length=n, unit=unit, shift=shift), start) for n in (length, length + 1))
        assert start < due <= later
        assert calendar.is_working(due)

    check()


def days_off(*days):
    return [not Calendar().is_working(date.fromisoformat(day)) for day in days]


def test_until_the_decree_is_known_a_weekend_holiday_frees_the_next_working_day(db):
    assert all(days_off("2028-11-06", "2029-11-05", "2030-02-25", "2032-05-03", "2032-05-10"))
    assert not any(days_off("2028-11-07", "2028-01-10", "2028-01-11"))
    # The decree for 2025 moved these two elsewhere.
    assert not any(days_off("2025-02-24", "2025-03-10"))


@pytest.fixture
def upgrade_holidays(monkeypatch):
    """To a release with a decree for 2028: 4 November goes to the 3rd, and 6 May, a Saturday, to the 8th."""

    def upgrade():
        decree = ((11, 3, 11, 4), (5, 8, 5, 6), (2, 24, 1, 1), (2, 25, 1, 2))
        monkeypatch.setitem(RussiaStaticHolidays.special_public_holidays, 2028, decree)
        monkeypatch.setattr(workdays, "holidays_version", lambda: "99")

    return upgrade


def test_an_unconfirmed_year_follows_the_package_and_keeps_the_admins_edits(office, upgrade_holidays):
    workdays.seed_year(2028)
    save_entry(office.admin, CalendarDay(day=date(2028, 8, 30), note="День республики"))
    save_entry(office.admin, CalendarDay(day=date(2028, 2, 25), is_working=True))
    delete_entry(office.admin, CalendarDay.objects.get(day=date(2028, 6, 12)))
    moved = CalendarDay.objects.get(day=date(2028, 3, 8))
    moved.day = date(2028, 3, 10)
    save_entry(office.admin, moved)
    assert 2028 not in workdays.years_to_seed()

    upgrade_holidays()
    assert 2028 in workdays.years_to_seed()
    assert all(days_off("2028-11-03", "2028-05-08", "2028-02-24", "2028-08-30", "2028-03-10"))
    assert not any(days_off("2028-11-06", "2028-05-06", "2028-02-25", "2028-06-12", "2028-03-08"))
    note = Event.objects.get(action="calendar.updated").details["note"]
    assert note == "24.02.2028, 06.05.2028, 08.05.2028, 03.11.2028, 06.11.2028"


def test_a_confirmed_year_stays_as_it_is(office, upgrade_holidays):
    workdays.set_year(office.admin, 2028, workdays.federal_days(2028), confirmed=True)
    upgrade_holidays()
    assert days_off("2028-11-03", "2028-11-06") == [False, True]


def test_a_year_stored_before_versions_were_kept_is_brought_up_to_date(db):
    CalendarYear.objects.create(year=2028)
    CalendarDay.objects.create(day=date(2028, 11, 4))
    assert days_off("2028-11-06") == [True]
