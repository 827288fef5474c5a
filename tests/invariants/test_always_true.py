"""Whatever people do, in whatever order, the invariants in `features/` hold after every step.

DYAK_TEST_SEEDS=100 makes a long run, and `-s` prints what each run did. A failure lists the steps that led to it.
"""

import os
from collections import Counter
from contextlib import ExitStack
from datetime import datetime

import pytest
import time_machine
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis import seed as seeded
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from dms.documents.models import Journal, Rubric
from dms.people.models import Correspondent, Party, Role, User
from tests.conftest import add_person
from tests.invariants.features.cards import register
from tests.invariants.features.importing import import_journal
from tests.invariants.simulation import INVARIANTS, Simulation, load_features

load_features()

SEEDS = range(int(os.environ.get("DYAK_TEST_SEEDS", 1)))
# Shrinking would replay a run hundreds of times.
SETTINGS = settings(
    max_examples=2,
    stateful_step_count=100,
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
    """Hypothesis supplies the dice. Steps are chosen by weight, or few runs would get as far as an accepted report."""

    def __init__(self, seed, first_step, folder, runs):
        super().__init__()
        self.seed, self.first_step, self.folder, self.runs = seed, first_step, folder, runs
        self.exits = ExitStack()

    @initialize(dice=st.integers(0, 2**32))
    def open_office(self, dice):
        self.exits.enter_context(transaction.atomic())
        self.exits.callback(transaction.set_rollback, True)
        morning = timezone.make_aware(datetime(*FIRST_DAYS[(self.seed + dice) % len(FIRST_DAYS)], 9))  # noqa: DTZ001
        clock = self.exits.enter_context(time_machine.travel(morning.timestamp(), tick=False))
        self.office = Simulation(f"{self.seed} {dice} {self.first_step.__name__}", clock, self.folder)
        self.runs.append(self.office)
        self.office.take_step(self.first_step)

    @rule(dice=st.integers(0, 2**32))
    def take_step(self, dice):
        self.office.random.seed(self.office.random.getrandbits(64) + dice)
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
    runs = []
    try:
        run_state_machine_as_test(
            seeded(seed)(lambda: OfficeMachine(seed, first_step, tmp_path, runs)), settings=SETTINGS
        )
    except Exception as failure:
        failure.add_note("\n".join(runs[-1].log))
        raise
    taken, refused, reached = (
        sum((getattr(run, name) for run in runs), Counter()) for name in ("taken", "refused", "reached")
    )
    print(f"\n{len(runs)} runs\ntaken: {dict(taken)}\nrefused: {dict(refused)}\nreached: {dict(reached)}")
    # An office where nothing can be done breaks no rule.
    assert taken.total() > 1.5 * refused.total()
    assert len(reached) >= 3
