"""Substitution, transfers and leaving."""

from copy import copy

from dms.people.actions.directories import save_entry
from dms.people.models import Party, Substitution
from dms.resolutions.actions.reassignment import hand_over_task
from dms.resolutions.models import Task
from dms.staffing.actions.departures import record_leaving, undo_leaving
from dms.staffing.actions.merges import merge_parties
from dms.staffing.actions.substitutions import end_substitution, name_substitute
from dms.staffing.models import Departure
from tests.invariants.simulation import NotNow, invariant, step


def admin(office):
    return office.someone(office.now.users(role="admin"))


def _employees(office):
    """All but the two without whom no office can mend itself."""
    kept = {user.party_id for user in office.now.users() if user.role == "admin" or user.is_custodian}
    return [one for one in office.now.staff(is_unit=False) if one.pk not in kept]


@step(2)
def go_on_leave(office):
    absent, substitute = office.some(_employees(office), 2, 2)
    office.do(admin(office), name_substitute, absent, substitute, office.now.today, office.day(2, 30))


@step(0.5)
def come_back(office):
    office.do(admin(office), end_substitution, office.pick(office.now.all(Substitution)))


@step(1.5)
def hand_over(office):
    office.do(admin(office), hand_over_task, office.pick(office.now.live_work()), office.pick(office.now.staff()))


@step(1.5)
def transfer(office):
    employee = copy(office.pick(_employees(office)))
    employee.unit = office.pick(office.now.staff(is_unit=True))
    if employee.unit_id == office.now[Party][employee.pk].unit_id or not office.now[Party][employee.pk].unit_id:
        raise NotNow
    office.do(admin(office), save_entry, employee)


@step(0.5)
def appoint_head(office):
    unit = copy(office.pick(office.now.staff(is_unit=True)))
    unit.manager = office.pick(_employees(office))
    office.do(admin(office), save_entry, unit)


@step(0.3)
def merge(office):
    office.do(admin(office), merge_parties, *office.some(_employees(office), 2, 2))


@step(1.5)
def leave(office):
    if len(office.now.all(Party)) - len(office.now.staff()) > 1:
        raise NotNow
    office.do(admin(office), record_leaving, *office.some(_employees(office), 2, 2))


@step(0.5)
def return_to_work(office):
    office.do(admin(office), undo_leaving, office.pick(Departure.objects.order_by("id")))


@invariant
def a_leaver_gets_no_work_and_cannot_sign_in(office):
    leavers = {party.pk for party in office.now.all(Party) if party.left_on}
    assert not [user for user in office.now.users() if user.party_id in leavers]
    for old, task in office.changes(Task):
        assert old or task.state != "open" or task.appointed_id not in leavers, f"{task} went to a leaver"
    office.reached["work handed over"] += office.did(record_leaving) and bool(office.changes(Task))
