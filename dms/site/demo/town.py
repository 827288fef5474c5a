"""The demo's office, staff, logins and rubric list, from `town.toml`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from django.contrib.auth.hashers import make_password

from dms.db.transaction import change
from dms.documents.models import Rubric
from dms.people.models import Office, Party, Role, User

ADDRESSEE = "Главе администрации города\n \nВоронцову А.П."
GREETING = "Уважаемый Андрей Павлович!"


@cache
def town() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("town.toml").read_text(encoding="utf-8"))


def rubrics_of(topic: dict[str, Any]) -> list[str]:
    return topic.get("filed") or [topic["rubric"]]


def letterheads() -> dict[str, dict[str, Any]]:
    """What each sender's letters have in common, by its name."""
    return {
        sender: {
            "sender": sender,
            "contacts": f"ул. Советская, д. {building}, г. Энск, 100000\nтел. (000) 000-00-0{building}\n"
            f"e-mail: office{building}@example.org",
            "position": position,
            "signer": signer,
        }
        for building, (sender, position, signer) in enumerate(town()["senders"], 1)
    }


def employee(unit: int, place: int) -> str:
    return str(town()["units"][unit]["staff"][place][0])


# Each with its role, and the place of its employee among the units and their staff.
LOGINS = {
    "clerk": (Role.CLERK, 1, 1),
    "clerk2": (Role.CLERK, 1, 2),
    "head": (Role.MANAGER, 0, 0),
    "deputy": (Role.MANAGER, 0, 2),
    "manager": (Role.MANAGER, 2, 0),
    "executor": (Role.EXECUTOR, 2, 1),
    "executor2": (Role.EXECUTOR, 2, 2),
    "manager2": (Role.MANAGER, 3, 0),
    "executor3": (Role.EXECUTOR, 3, 1),
    "admin": (Role.ADMIN, 0, 1),
}


@change()
def set_logins(password: str) -> dict[str, User]:
    """Make those that are missing, unless the visitor has renamed or removed their employee, and set the password."""
    logins, hashed = {}, make_password(password)
    for login, (role, unit, place) in LOGINS.items():
        user = User.objects.filter(username=login).first()
        if user is None and (party := Party.objects.filter(name=employee(unit, place), left_on=None).first()):
            user = User(username=login, role=role, party=party)
        if user:
            user.password, logins[login] = hashed, user
            user.save()
    return logins


@change()
def found_town() -> None:
    if Party.objects.exists():
        return
    Office.objects.create(pk=1, **town()["office"])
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
