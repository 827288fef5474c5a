from datetime import date

import pytest
from django.core.exceptions import ValidationError

from dms.people.actions.accounts import add_user
from dms.people.actions.directories import delete_entry, save_entry
from dms.people.models import Party, Role, User, operator
from dms.people.selectors import token_owner
from tests.conftest import add_person, client_of


def edit(admin, user, **changes):
    """The errors that the admin's page shows for this edit."""
    fields = {"username": user.username, "role": user.role, "party": user.party_id, "is_active": user.is_active}
    page = client_of(admin).post(f"/admin/people/user/{user.pk}/change/", fields | changes, format="multipart")
    return "" if page.status_code == 302 else str(page.context["errors"])


@pytest.mark.parametrize("change", [{"is_active": False}, {"role": "clerk"}])
def test_the_last_admin_who_can_sign_in_stays_one(office, change):
    add_user(operator(), "robot", Role.ADMIN)
    assert "only administrator" in edit(office.admin, office.admin, **change)
    with pytest.raises(ValidationError, match="only administrator"):
        delete_entry(office.admin, office.admin)
    add_person("second", Role.ADMIN)
    assert not edit(office.admin, office.admin, **change)


@pytest.mark.parametrize(("first", "second"), [("kim", "KIM"), ("Ким", "ким")])
def test_letter_case_does_not_make_another_login(office, first, second):
    user = add_user(office.admin, first, Role.CLERK)
    with pytest.raises(ValidationError, match="already exists"):
        add_user(office.admin, second, Role.CLERK)
    assert "already exists" in edit(office.admin, office.clerk, username=second)
    assert not edit(office.admin, user, username=second)


def test_old_logins_that_differ_in_case_can_be_edited(office):
    add_person("kim", Role.CLERK)
    assert not edit(office.admin, add_person("KIM", Role.CLERK), role="manager")


def test_a_leaver_gets_no_login_and_no_subordinates(office):
    leaver = office.manager
    Party.objects.filter(pk=leaver.party_id).update(left_on=date(2020, 1, 1))
    User.objects.filter(pk=leaver.pk).update(is_active=False)
    assert "has left" in edit(office.admin, leaver, is_active=True)
    assert "has left" in edit(office.admin, office.clerk, party=leaver.party_id)
    with pytest.raises(ValidationError, match="has left"):
        add_user(office.admin, "again", Role.CLERK, "Manager")
    with pytest.raises(ValidationError, match="no longer works"):
        save_entry(office.admin, Party(name="Новиков", manager_id=leaver.party_id))
    picker = client_of(office.admin).get("/api/v1/directories/employees/")
    offered = {one["name"] for one in picker.json()["results"]}
    assert ("Clerk" in offered, "Manager" in offered) == (True, False)
    # Someone who is still under the leaver can be edited.
    save_entry(office.admin, Party.objects.get(pk=office.executor.party_id))


def test_a_reload_makes_no_second_token(office):
    clerk = client_of(office.clerk)
    first, reload, another = (
        clerk.post("/profile/", {"csrfmiddlewaretoken": shown}, format="multipart") for shown in "aab"
    )
    assert token_owner(first.context["new_token"]) == token_owner(another.context["new_token"]) == office.clerk
    assert "was shown once" in reload.text
    assert office.clerk.tokens.count() == 2
