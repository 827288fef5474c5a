from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dms.resolutions.models import TermRule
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
        assert start <= due <= later
        assert due == start or calendar.is_working(due)

    check()
