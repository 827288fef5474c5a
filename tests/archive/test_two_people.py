"""Destruction and erasure take two people, and the second one is told."""

from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from dms.archive.actions.destruction import approve_act, prepare_act, withdraw_act
from dms.archive.actions.files import ask_erasure, confirm_erasure
from dms.jobs.kinds import unwatched
from dms.notices.jobs import send_digests
from dms.people.actions.accounts import add_user, change_password, reset_password
from dms.people.actions.directories import save_entry
from dms.people.models import Role, User, operator
from tests.archive.scenes import attach, due_case, finished
from tests.conftest import client_of


def made(office):
    return add_user(office.admin, "second", Role.CLERK, password="known")


def reset(office):
    reset_password(office.admin, office.clerk, "known")
    return office.clerk


def promoted(office):
    office.outsider.role = Role.CLERK
    return save_entry(office.admin, office.outsider)


@pytest.mark.parametrize("hand_out", [made, reset, promoted])
def test_a_login_that_an_admin_has_just_handed_out_is_no_second_person(office, hand_out):
    one, other = (attach(office, finished(office), name, name) for name in ("паспорт.txt", "полис.txt"))
    case, login = due_case(office, finished(office)), hand_out(office)
    change_password(login, "another")
    add_user(operator(), "settled", Role.CLERK)
    act, asked = prepare_act(login, [case]), ask_erasure(login, one, "Чужой файл")
    decisions = [
        (approve_act, office.admin, act),
        (confirm_erasure, office.admin, asked),
        (confirm_erasure, login, ask_erasure(office.admin, other, "Чужой файл")),
    ]
    for decide, user, waiting in decisions:
        assert "second person only from" in client_of(user).get(waiting.get_absolute_url()).text
        with pytest.raises(PermissionDenied, match=login.username):
            decide(user, waiting)
    with time_machine.travel(timezone.now() + timedelta(days=7, minutes=1)):
        for decide, user, waiting in decisions:
            decide(user, waiting)


@pytest.mark.parametrize("hand_out", [made, reset])
def test_an_office_with_no_other_clerk_erases_and_destroys_at_once(office, hand_out):
    file, case = attach(office, finished(office), "паспорт.txt", "серия"), due_case(office, finished(office))
    login = hand_out(office)
    User.objects.filter(role=Role.CLERK).update(handed_out_at=timezone.now())
    # These two could not take its part.
    User.objects.filter(pk=add_user(operator(), "left", Role.CLERK).pk).update(is_active=False)
    User.objects.create(username="admin-as-clerk", role=Role.CLERK, party=office.admin.party)
    assert confirm_erasure(office.admin, ask_erasure(login, file, "Чужой файл")).confirmed_at
    assert approve_act(office.admin, prepare_act(login, [case])).approved_at


def test_a_new_login_waits_only_for_a_colleague_who_keeps_that_journal(office):
    file = attach(office, finished(office), "паспорт.txt", "серия")
    asked = ask_erasure(made(office), file, "Чужой файл")
    with pytest.raises(PermissionDenied, match=f"{office.clerk} can take its part"):
        confirm_erasure(office.admin, asked)
    User.objects.filter(pk=office.clerk.pk).update(keeps_every_journal=False)
    assert confirm_erasure(office.admin, asked).confirmed_at


def test_a_login_from_the_command_line_counts_at_once_and_other_clerks_hear_of_its_request(office):
    login = add_user(operator(), "second", Role.CLERK)
    asked = ask_erasure(login, attach(office, finished(office), "паспорт.txt", "серия"), "Чужой файл")
    assert office.clerk.notices.get().action == "archive.erasure_asked"
    assert confirm_erasure(office.admin, asked).confirmed_at


def test_an_act_waits_on_the_start_page_and_in_the_digest_of_those_who_can_approve_it(office, settings, mailoutbox):
    settings.EMAIL_HOST, settings.SITE_URL = "localhost", "https://dyak.example.org"
    act = prepare_act(office.admin, [due_case(office, finished(office))])

    def told():
        return [one for one in User.objects.all() if f'"{act.get_absolute_url()}"' in client_of(one).get("/").text]

    assert told() == [office.manager]
    User.objects.update(email="someone@example.org")
    with time_machine.travel(timezone.localtime().replace(hour=12)):
        send_digests(unwatched)
    [digest] = mailoutbox
    assert settings.SITE_URL + act.get_absolute_url() in digest.body
    withdraw_act(office.admin, act)
    assert told() == []
