"""The demo's staff and rubric list, from `town.toml`."""

import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from dms.db.transaction import change
from dms.documents.models import Rubric
from dms.people.models import Party, Role


@cache
def town() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("town.toml").read_text(encoding="utf-8"))


def rubrics_of(topic: dict[str, Any]) -> list[str]:
    return topic.get("filed") or [topic["rubric"]]


def _employee(unit: int, place: int) -> Callable[[], Party]:
    return lambda: Party.objects.get(name=town()["units"][unit]["staff"][place][0])


LOGINS = {
    "clerk": (Role.CLERK, _employee(1, 1)),
    "head": (Role.MANAGER, _employee(0, 0)),
    "manager": (Role.MANAGER, _employee(2, 0)),
    "executor": (Role.EXECUTOR, _employee(2, 1)),
    "admin": (Role.ADMIN, _employee(0, 1)),
}


@change()
def found_town() -> None:
    if Party.objects.exists():
        return
    mayor = None
    for entry in town()["units"]:
        unit = Party.objects.create(name=entry["name"], is_unit=True)
        for name, position in entry["staff"]:
            person = Party.objects.create(name=name, position=position, unit=unit, manager=unit.manager or mayor)
            mayor, unit.manager = mayor or person, unit.manager or person
        unit.save()
    for topic in (topic for topic in town()["topics"] if "section" in topic):
        section, _ = Rubric.objects.get_or_create(name=topic["section"])
        for name in rubrics_of(topic):
            Rubric.objects.get_or_create(name=name, parent=section, responsible=Party.objects.get(name=topic["unit"]))
