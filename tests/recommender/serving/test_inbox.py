import pytest

from dms.documents.models import Journal, Rubric
from dms.people.models import Party
from recommender.serving.inbox import sure_choices
from tests.recommender.invented import ROAD, import_history, train


@pytest.fixture
def card(office):
    return {"journal": Journal.objects.get(type="incoming"), "summary": f"Прошу помочь: {ROAD}, тротуар"}


def test_with_no_model_nothing_is_said(card):
    assert sure_choices(card) == {}


def test_a_letter_is_asked_as_the_usual_clerk_would_register_it(card):
    import_history(90, registrar="Прежний", executors="Архив")
    import_history(90, first=90, registrar="Нынешний")
    train()
    found = sure_choices(card)
    assert found["rubrics"] == [Rubric.objects.get(name="Дороги").pk]
    assert found["executors"] == [Party.objects.get(name="Комитет дорог").pk]


def test_what_depends_on_who_registers_is_not_sure(card):
    for turn in range(16):
        import_history(9, first=turn * 9, registrar=f"Секретарь {turn % 2}", executors=f"Отдел {turn % 2}")
    train()
    found = sure_choices(card)
    assert (found["rubrics"], found["executors"]) == ([Rubric.objects.get(name="Дороги").pk], [])
    first = Party.objects.get(name="Секретарь 0")
    assert sure_choices(card | {"registrar": first})["executors"] == [Party.objects.get(name="Отдел 0").pk]
