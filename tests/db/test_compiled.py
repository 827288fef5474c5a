from datetime import UTC, date, datetime

from django.db.models import Q
from django.utils import timezone

from dms.db.compiled import compiled
from dms.people.models import Party


def test_a_condition_is_built_once_a_day_and_answered_afresh(db, time_machine):
    built = []

    @compiled(Party)
    def has_left(names):
        built.append(names)
        return Q(name__in=names, left_on__lte=timezone.localdate())

    def found(*names):
        return [party.name for party in Party.objects.filter(has_left(names))]

    time_machine.move_to(datetime(2027, 3, 2, 9, tzinfo=UTC))
    Party.objects.create(name="Ким", left_on=date(2027, 3, 3))
    assert found("Ким", "100%") == []
    Party.objects.create(name="100%", left_on=date(2027, 3, 1))
    assert (found("Ким", "100%"), len(built)) == (["100%"], 1)
    time_machine.move_to(datetime(2027, 3, 3, 9, tzinfo=UTC))
    assert sorted(found("Ким", "100%")) == ["100%", "Ким"]
    assert found() == []
