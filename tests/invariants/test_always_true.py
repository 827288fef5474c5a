"""Whatever people do, in whatever order, the invariants in `features/` hold after every step.

DYAK_TEST_SEEDS=40 makes a long run, and `-s` prints what each run did. A failure lists the steps that led to it.
"""

import os
from contextlib import ExitStack
from datetime import datetime

import pytest
import time_machine
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from dms.documents.models import Journal, Rubric
from dms.people.models import Correspondent, Party, Role, User
from tests.conftest import add_person
from tests.invariants.features.cards import register
from tests.invariants.features.importing import import_journal
from tests.invariants.simulation import INVARIANTS, Simulation, load_features

load_features()

SEEDS = range(int(os.environ.get("DYAK_TEST_SEEDS", "2")))
STEPS_A_RUN = 100
# Shrinking would replay a run hundreds of times.
SETTINGS = settings(
    max_examples=1,
    stateful_step_count=STEPS_A_RUN,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)
# Shortly before the holidays of New Year, of February and March, and of May.
FIRST_DAYS = [(2026, 12, 24), (2027, 2, 15), (2026, 12, 29), (2027, 4, 26)]


@pytest.fixture
def staff(db):
    head = add_person("head", Role.MANAGER).party
    for name, members in (("housing", ["ivanov", "petrov"]), ("roads", ["sidorov"])):
        chief = add_person(f"{name}_chief", Role.MANAGER, manager=head).party
        chief.unit = Party.objects.create(name=name.capitalize(), is_unit=True, manager=chief)
        chief.save()
        for member in members:
            add_person(member, Role.EXECUTOR, unit=chief.unit, manager=chief)
    registry = Party.objects.create(name="Registry", is_unit=True)
    Party.objects.create(name="Without_login", unit=registry)
    for name in ("clerk", "appeals_clerk", "custodian"):
        add_person(name, Role.CLERK, unit=registry)
    add_person("admin", Role.ADMIN, unit=registry)
    User.objects.filter(username="custodian").update(is_custodian=True)
    User.objects.filter(username="appeals_clerk").update(keeps_every_journal=False)
    User.objects.get(username="appeals_clerk").journals.set(Journal.objects.filter(type__in=["appeals", "outgoing"]))
    for name in ("Отопление", "Дороги", "Свет"):
        Rubric.objects.create(name=name)
    for name in ("Абрамова А.В.", "Борисов Б.Б.", "Волкова В.В.", "Прокуратура"):
        Correspondent.objects.create(name=name, is_citizen=name.endswith("."))


class OfficeMachine(RuleBasedStateMachine):
    """One rule, which chooses a step by weight: under an even choice few runs get as far as an accepted report.

    The choices come from the seed alone. Hypothesis's own draws vary with the modules that have been imported, so a
    failure in the whole suite could not be repeated by itself.
    """

    def __init__(self, seed, first_step, folder):
        super().__init__()
        self.exits, self.first_step = ExitStack(), first_step
        self.exits.enter_context(transaction.atomic())
        self.exits.callback(transaction.set_rollback, True)
        morning = datetime(*FIRST_DAYS[seed % len(FIRST_DAYS)], 9, tzinfo=timezone.get_current_timezone())
        clock = self.exits.enter_context(time_machine.travel(morning.timestamp(), tick=False))
        self.office = Simulation(f"{seed} {first_step.__name__}", clock, folder)

    @initialize()
    def open_office(self):
        self.office.take_step(self.first_step)

    @rule()
    def take_step(self):
        self.office.take_step()

    @invariant()
    def everything_holds(self):
        for check in INVARIANTS:
            check(self.office)

    def teardown(self):
        self.exits.close()


@pytest.mark.parametrize("first_step", [register, import_journal])
@pytest.mark.parametrize("seed", SEEDS)
def test_always_true(staff, tmp_path, seed, first_step):
    machines = []

    def new_machine():
        machines.append(OfficeMachine(seed, first_step, tmp_path))
        return machines[-1]

    try:
        run_state_machine_as_test(new_machine, settings=SETTINGS)
    except Exception as failure:
        failure.add_note("\n".join(machines[-1].office.log))
        raise
    office = machines[-1].office
    print(f"\ntaken: {dict(office.taken)}\nrefused: {dict(office.refused)}\nreached: {dict(+office.reached)}")
    # An office where nothing can be done breaks no rule.
    assert office.taken.total() > STEPS_A_RUN / 2
    assert +office.reached
