"""Keeping past reports as they were when the staff list changes."""

from typing import Any

from django.db.models import Q
from django.utils import timezone

from dms.control.models import FormerUnit
from dms.control.reports.units import unit_of_task
from dms.people.models import Party
from dms.resolutions.models import Task


def keep_former_units(*parties: Party) -> None:
    """A step of other changes, before they give the earlier work of these employees or units to another unit."""
    ids, today = [party.pk for party in parties], timezone.localdate()
    tasks = Task.objects.annotate(unit=unit_of_task()).order_by()
    theirs = Q(appointed__in=ids) | (Q(unit__in=ids) if any(party.is_unit for party in parties) else Q())
    rows = [
        FormerUnit(task_id=pk, unit=unit, until=today) for pk, unit in tasks.filter(theirs).values_list("id", "unit")
    ]
    # The day's first change has what yesterday's report showed.
    FormerUnit.objects.bulk_create(rows, ignore_conflicts=True)


def on_party_saving(sender: Any, instance: Party, raw: bool, **signal: Any) -> None:
    stored = None if raw or instance.pk is None else Party.objects.filter(pk=instance.pk).first()
    if stored and (stored.unit_id, stored.is_unit) != (instance.unit_id, instance.is_unit):
        keep_former_units(stored)
