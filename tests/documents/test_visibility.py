from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from dms.desk.actions.cards import correct_card, register_and_assign
from dms.documents.actions.access import grant_access, withdraw_access
from dms.documents.actions.registration import save_draft
from dms.documents.models import Batch, Document, Journal
from dms.documents.visibility import can_see, learnable, visible_to
from dms.people.models import Role, Substitution, User, operator
from tests.conftest import add_person, client_of


def who_sees(document):
    for user in User.objects.all():
        assert set(visible_to(user, counting=True)) == set(visible_to(user))
    return {user.username for user in User.objects.all() if can_see(user, document)}


@pytest.fixture
def staff(office):
    add_person("other_clerk", Role.CLERK)
    limited = add_person("limited_clerk", Role.CLERK)
    User.objects.filter(pk=limited.pk).update(keeps_every_journal=False)
    Journal.objects.get(type="appeals").keepers.add(limited)
    office.manager.party.manager = add_person("director", Role.MANAGER).party
    office.manager.party.save()
    today = timezone.localdate()
    stand_in = add_person("substitute", Role.EXECUTOR).party
    Substitution.objects.create(absent=office.executor.party, substitute=stand_in, starts_on=today, ends_on=today)
    past = {"starts_on": today - timedelta(9), "ends_on": today - timedelta(1)}
    Substitution.objects.create(absent=office.executor.party, substitute=office.outsider.party, **past)
    User.objects.filter(pk=add_person("custodian", Role.EXECUTOR).pk).update(is_custodian=True)
    return office


def test_an_ordinary_document(staff):
    document = register_and_assign(staff.clerk, {"summary": "Письмо"}, [staff.executor.party])
    assert who_sees(document) == {"admin", "clerk", "other_clerk", "executor", "substitute", "manager", "director"}


@pytest.mark.parametrize("access", ["confidential", "restricted"])
def test_a_restricted_document(staff, access):
    document = register_and_assign(staff.clerk, {"summary": "Письмо", "access": access}, [staff.executor.party])
    assert who_sees(document) == {"clerk", "executor", "custodian"}
    assert not learnable().exists()


def test_a_card_restricted_later_leaves_everyone_else(staff):
    document = register_and_assign(staff.clerk, {"summary": "Письмо"}, [staff.executor.party])
    correct_card(staff.clerk, document, {"access": "restricted"}, None)
    assert who_sees(document) == {"clerk", "executor", "custodian"}
    assert not learnable().exists()


def test_a_units_document_goes_to_its_head_and_its_logins(staff):
    User.objects.filter(username="outsider").update(party=staff.unit)
    document = register_and_assign(staff.clerk, {"summary": "Письмо", "access": "confidential"}, [staff.unit])
    assert who_sees(document) == {"clerk", "manager", "outsider", "custodian"}


def test_a_limited_clerk_keeps_only_their_journals(staff):
    appeals = Journal.objects.get(type="appeals")
    assert "limited_clerk" in who_sees(register_and_assign(staff.clerk, {"summary": "Жалоба", "journal": appeals}))
    limited = User.objects.get(username="limited_clerk")
    assert register_and_assign(limited, {"summary": "Жалоба"}).journal == appeals
    with pytest.raises(PermissionDenied):
        register_and_assign(limited, {"summary": "Письмо", "journal": Journal.objects.get(type="incoming")})


def test_a_kept_query_outlives_no_right(staff):
    appeals = Journal.objects.get(type="appeals")
    document = register_and_assign(staff.clerk, {"summary": "Жалоба", "journal": appeals}, [staff.executor.party])
    before, losers = who_sees(document), {"substitute", "limited_clerk", "admin", "other_clerk"}
    assert losers < before
    appeals.keepers.clear()
    User.objects.filter(username="admin").update(role=Role.EXECUTOR)
    User.objects.filter(username="other_clerk").update(is_active=False)
    with time_machine.travel(timezone.now() + timedelta(days=1)):
        assert who_sees(document) == before - losers


def test_a_draft_has_not_reached_its_addressee(staff):
    draft = save_draft(staff.clerk, {"summary": "Письмо", "addressees": [staff.manager.party]})
    assert who_sees(draft) == {"clerk", "other_clerk"}
    assert "manager" in who_sees(register_and_assign(staff.clerk, {}, draft=draft))


def test_nobody_sees_an_unfinished_import(staff):
    document = register_and_assign(staff.clerk, {"summary": "Письмо"})
    Document.objects.update(batch=Batch.objects.create(source="old.csv"))
    assert who_sees(document) == set()
    assert not visible_to(operator()).exists()
    Batch.objects.update(published=True)
    assert "clerk" in who_sees(document)


def test_strangers_and_stopped_logins_see_nothing(staff):
    register_and_assign(staff.clerk, {"summary": "Письмо"})
    staff.clerk.is_active = False
    assert not visible_to(staff.clerk).exists()
    assert not visible_to(AnonymousUser()).exists()


def test_only_a_custodian_grants_access_and_views_are_logged(staff):
    document = register_and_assign(staff.clerk, {"summary": "Письмо", "access": "restricted"})
    custodian = User.objects.get(username="custodian")
    for other in (staff.admin, staff.clerk):
        with pytest.raises(PermissionDenied):
            grant_access(other, document, staff.outsider.party)

    grant_access(custodian, document, staff.outsider.party)
    assert client_of(staff.outsider).get(document.get_absolute_url()).status_code == 200
    assert list(document.viewings.values_list("login", "what")) == [("outsider", "card")]
    assert "Outsider: card" in client_of(custodian).get(document.get_absolute_url()).text
    withdraw_access(custodian, document, staff.outsider.party)
    assert "outsider" not in who_sees(document)
