from datetime import UTC, datetime

import pytest

from dms.desk.actions.cards import register_and_assign
from dms.documents.models import Journal
from dms.people.models import Correspondent
from tests.conftest import client_of


@pytest.fixture
def on(time_machine):
    """`on(day, month)` moves to that day of 2027. Tests begin on 2 March."""

    def move(day, month=3):
        time_machine.move_to(datetime(2027, month, day, 9, tzinfo=UTC))

    move(2)
    return move


@pytest.fixture(params=["pages", "rest"])
def do(request):
    """Takes a step through the pages or REST. Returns the fields refused, or the status of another refusal."""

    def post(user, path, **data):
        if request.param == "rest":
            path = path.replace("/resolution/", "/resolutions/")
            reply = client_of(user).post(f"/api/v1{path}", data)
            return set(reply.json()) if reply.status_code == 400 else reply.status_code > 400 and reply.status_code
        if items := data.pop("items", None):
            data = {f"form-{n}-{name}": value for n, item in enumerate(items) for name, value in item.items()}
            data |= {"form-TOTAL_FORMS": len(items), "form-INITIAL_FORMS": 0}
        reply = client_of(user).post(path, data, format="multipart")
        return (
            set(reply.context["form"].errors)
            if reply.status_code == 200
            else reply.status_code >= 400 and reply.status_code
        )

    return post


@pytest.fixture
def appeal(office, on):
    card = {
        "summary": "Нет тепла",
        "journal": Journal.objects.get(type="appeals"),
        "addressees": [office.manager.party],
    }
    return register_and_assign(office.clerk, card | {"correspondent": Correspondent.objects.create(name="Иванова")})


@pytest.fixture
def letter(office, on):
    return register_and_assign(office.clerk, {"summary": "Письмо", "addressees": [office.manager.party]})
