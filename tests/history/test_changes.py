import pytest
from django.utils import timezone

from dms.db.request_cache import request_cache
from dms.db.transaction import OutsideChange, before_commit, change
from dms.history.actions import Action
from dms.history.models import Event
from dms.people.models import Party, Substitution, operator
from dms.people.permissions import substituted_parties


def test_a_last_step_runs_once_as_the_outermost_change_ends(db):
    calls = []
    with change():
        before_commit(calls.append, [2])
        with change():
            before_commit(calls.append, [1, 2])
        assert calls == []
    assert calls == [[1, 2]]


def test_a_failed_last_step_undoes_the_change(db):
    with pytest.raises(ZeroDivisionError), change():
        Party.objects.create(name="Иванов")
        before_commit(lambda ids: 1 / 0, [1])
    assert not Party.objects.exists()


def test_rights_are_read_once_a_request_but_afresh_for_a_change(office, django_assert_num_queries):
    today, absent = timezone.localdate(), office.colleague.party
    Substitution.objects.create(absent=absent, substitute=office.executor.party, starts_on=today, ends_on=today)
    with request_cache():
        substituted_parties(office.executor).clear()
        with django_assert_num_queries(0):
            assert substituted_parties(office.executor) == {absent.pk}
        assert substituted_parties(office.outsider) == set()
        Substitution.objects.all().delete()
        with change():
            assert substituted_parties(office.executor) == set()
        assert substituted_parties(office.executor) == set()


@pytest.mark.parametrize(
    "write",
    [
        lambda: Action("test.noted", "Noted").record(operator()),
        lambda: Action("test.noted", "Noted").record_each(operator(), Party.objects.all()),
        lambda: Event.objects.bulk_create([Event(action="test.noted")]),
    ],
)
def test_history_is_written_only_inside_a_change(db, write):
    Party.objects.create(name="Иванов")
    with pytest.raises(OutsideChange):
        write()
    with change():
        write()
    assert Event.objects.filter(action="test.noted").count() == 1
