import pytest

from dms.documents.actions.registration import register_document
from tests.conftest import client_of


@pytest.fixture
def register(db, office):
    return lambda summary="Письмо", at=None, **card: register_document(
        office.clerk, {"summary": summary, **card}, at=at
    )


@pytest.fixture
def ask(db, office):
    """The reply of the REST list to these parameters."""

    def get(user=None, **parameters):
        reply = client_of(user or office.clerk).get("/api/v1/documents/", parameters)
        assert reply.status_code == 200, reply.content
        return reply.json()

    return get


@pytest.fixture
def found(ask):
    """The ids of the first page."""
    return lambda q="", **parameters: [row["id"] for row in ask(q=q, **parameters)["results"]]
