import pytest

from tests.recommender.invented import import_history, train


@pytest.fixture
def trained(office):
    import_history()
    train()
    return office
