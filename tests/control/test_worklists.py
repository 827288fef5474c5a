from dms.control.worklists import TASK_LISTS, Viewer
from dms.people.models import Party
from dms.resolutions.actions.assignments import Item, delegate_task
from dms.staffing.actions.substitutions import name_substitute
from tests.control.scenes import day, give, on


def ownerless(office):
    return list(TASK_LISTS["ownerless"].rows(Viewer(office.clerk)))


def test_a_substitute_does_not_cover_a_card_that_is_closed_to_them(office):
    absent = Party.objects.create(name="Без учётной записи")
    with on("02.03"):
        name_substitute(office.admin, absent, office.colleague.party, day("02.03"), day("20.03"))
        give(office, absent)
        closed = give(office, absent, access="confidential")
        assert ownerless(office) == [closed]


def test_sending_a_task_on_for_information_leaves_it_without_an_owner(office):
    task = give(office, Party.objects.create(name="Архив", is_unit=True))
    delegate_task(office.clerk, task, Item([office.colleague.party], for_information=True))
    assert ownerless(office) == [task]
