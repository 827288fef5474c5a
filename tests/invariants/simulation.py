"""An office in which random people take random steps through the product's own actions.

A step is a function of the simulation: it picks what to act on and calls `do` once. An invariant is a function of the
simulation that asserts something of `before`, `now` and the `deed` between them.
"""

from collections import Counter
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, is_dataclass
from datetime import timedelta
from importlib import import_module
from pkgutil import iter_modules
from random import Random

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Model
from django.utils import timezone

from dms.db.transaction import Conflict
from dms.people.models import User
from tests.invariants import features
from tests.invariants.snapshot import Snapshot

STEPS, INVARIANTS = {}, []

# How often a step is tried by someone who is unlikely to be allowed.
MEDDLING = 0.12


def step(weight):
    def register(function):
        STEPS[function] = weight
        return function

    return register


def invariant(function):
    INVARIANTS.append(function)
    return function


def load_features():
    for module in iter_modules(features.__path__):
        import_module(f"{features.__name__}.{module.name}")


class NotNow(Exception):
    """The step has nothing to act on, so another is chosen."""


@dataclass
class Deed:
    actor: User | None
    action: Callable
    arguments: tuple
    options: dict
    # The texts that were typed for it.
    typed: list[str]
    refusal: Exception | None = None
    repeated: bool = False


class Simulation:
    def __init__(self, seed, clock, folder):
        self.random, self.clock, self.folder = Random(seed), clock, folder
        self.before = self.now = Snapshot()
        self.deed, self.log, self.typed = None, [], []
        # What a feature remembers from step to step, under a name of its own.
        self.memory = {}
        # The steps taken and refused, and the notable states reached.
        self.taken, self.refused, self.reached = Counter(), Counter(), Counter()

    def take_step(self, function=None):
        self.clock.shift(timedelta(minutes=1))
        while True:
            chosen, self.typed = function or self.random.choices(list(STEPS), list(STEPS.values()))[0], []
            try:
                chosen(self)
                break
            except NotNow:
                function = None
        (self.refused if self.deed.refusal else self.taken)[chosen.__name__] += 1
        self.before, self.now = self.now, Snapshot()

    def do(self, actor, action, *arguments, **options):
        """Call an action. A refusal is an ordinary outcome; any other exception is a fault."""
        self.deed = Deed(actor, action, arguments, options, self.typed)
        told = ", ".join([*map(_shown, arguments), *(f"{name}={_shown(value)}" for name, value in options.items())])
        self.log.append(
            f"{timezone.localtime():%a %d.%m.%Y} {actor.username if actor else ''}: {action.__name__}({told})"
        )
        try:
            # Copies, as an action may change what it is given.
            result = action(copy(actor), *map(copy, arguments), **{name: copy(one) for name, one in options.items()})
        except (PermissionDenied, ValidationError, Conflict) as refusal:
            self.deed.refusal = refusal
            self.log[-1] += f" refused: {refusal}"
        else:
            self.log[-1] += f" -> {_shown(result)}" if result else ""

    def did(self, *actions):
        return not self.deed.refusal and self.deed.action in actions

    def changes(self, model):
        return self.now.changes(self.before, model)

    def pick(self, options):
        if not (options := list(options)):
            raise NotNow
        return self.random.choice(options)

    def some(self, options, least, most):
        return self.random.sample(options, min(len(options), self.random.randint(least, most)))

    def chance(self, probability):
        return self.random.random() < probability

    def someone(self, likely, document=None):
        """Usually one of the `likely`; now and then anyone, and most often then someone close to the document."""
        complained_of = self.now.users(party_id=document.subject_id) if document else []
        if complained_of and self.chance(MEDDLING):
            return self.pick(complained_of)
        if likely and not self.chance(MEDDLING):
            return self.pick(likely)
        return self.pick((document and self.chance(0.8) and self.now.involved(document)) or self.now.users())

    def words(self):
        """A text that occurs nowhere else."""
        self.typed.append(f"Текст {len(self.log)}-{len(self.typed)}-й")
        return self.typed[-1]

    def day(self, soonest, latest):
        """Mostly a weekday, as people choose them."""
        day = self.now.today + timedelta(self.random.randint(soonest, latest))
        return day + timedelta(2) if day.weekday() > 4 and self.chance(0.8) else day


def _shown(value):
    if isinstance(value, Model):
        return getattr(value, "name", None) or f"{type(value).__name__} {value.pk}"
    if is_dataclass(value):
        value = {name: one for name, one in vars(value).items() if one}
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_shown(name)}: {_shown(one)}" for name, one in value.items()) + "}"
    return f"[{', '.join(map(_shown, value))}]" if isinstance(value, list | tuple) else str(value)
