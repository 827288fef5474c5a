import pytest

from dms.inbox.jobs import read_items
from dms.inbox.models import Item
from dms.jobs.kinds import unwatched
from dms.people.models import Correspondent, Role
from tests.conftest import add_person


@pytest.fixture
def sender(office):
    return Correspondent.objects.create(name="ООО «Жилсервис»")


@pytest.fixture
def other_clerk(office):
    return add_person("second", Role.CLERK)


@pytest.fixture
def read_inbox(monkeypatch):
    """Reads all that waits, except for the offers: those need Tesseract, and have tests of their own."""
    monkeypatch.setattr("dms.inbox.actions.reading.read_offers", lambda *given: {})
    monkeypatch.setattr("dms.inbox.actions.reading.enclosure_mark", lambda *given: {})

    def read():
        while Item.objects.filter(state="waiting").exists():
            read_items(unwatched, 0)
            read_items(unwatched, 1)

    return read
