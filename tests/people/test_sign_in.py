import time

import pytest
from django.core.management import call_command
from django.test import Client
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

from dms.history.models import Event
from dms.people.actions.tokens import issue_token
from dms.people.models import Role
from dms.people.selectors import token_owner
from dms.people.setup import setup_path
from tests.conftest import PASSWORD, add_person, client_of

NEW = "long-and-unusual"


def attempt(login, password):
    return Client().post("/sign-in/", {"username": login, "password": password})


def test_repeated_bad_passwords_lock_that_login_out(office):
    assert [attempt("clerk", "wrong").status_code for _ in range(5)] == [200] * 4 + [429]
    assert attempt("clerk", PASSWORD).status_code == 429
    assert attempt("manager", PASSWORD).status_code == 302


def test_pages_follow_the_browsers_language(db):
    assert "<h1>Вход</h1>" in Client().get("/sign-in/", headers={"Accept-Language": "ru"}).text
    assert "<h1>Sign in</h1>" in Client().get("/sign-in/", headers={"Accept-Language": "en"}).text


def lock_out(login):
    assert [attempt(login, "wrong").status_code for _ in range(5)][-1] == 429


def test_letter_case_neither_bars_a_login_nor_gives_more_tries(office):
    add_person("ким", Role.CLERK)
    assert attempt("Ким", PASSWORD).status_code == 302
    for spelling in ("КИМ", "Ким", "кИм", "киМ", "КИм"):
        attempt(spelling, "wrong")
    assert attempt("ким", PASSWORD).status_code == 429


def test_old_logins_that_differ_in_case_stay_two_people(office):
    for user in [add_person(name, Role.CLERK) for name in ("kim", "KIM")]:
        client = Client()
        client.post("/sign-in/", {"username": user.username, "password": PASSWORD})
        assert client.get("/profile/").context["user"] == user
    assert attempt("Kim", PASSWORD).status_code == 200


def test_an_admin_sees_and_lifts_a_lock_out(office):
    lock_out("clerk")
    admin = client_of(office.admin)
    rows = admin.get("/admin/people/user/").context["table"].rows
    assert [user.username for user in rows if user.locked_out] == ["clerk"]
    chosen = {"action": "lift_lockout", "ids": office.clerk.pk}
    admin.post("/admin/people/user/", chosen, format="multipart")
    assert attempt("clerk", PASSWORD).status_code == 302


@pytest.mark.parametrize("way", ["page", "command"])
def test_a_reset_lifts_the_lock_out_and_ends_sessions_and_tokens(office, monkeypatch, way):
    token, session = issue_token(office.clerk, office.clerk), client_of(office.clerk)
    lock_out("clerk")
    if way == "page":
        url = f"/admin/people/user/{office.clerk.pk}/password/"
        client_of(office.admin).post(url, {"password1": NEW, "password2": NEW}, format="multipart")
    else:
        monkeypatch.setattr("dms.people.management.prompts.getpass", lambda prompt: NEW)
        call_command("changepassword", "clerk")
    assert (token_owner(token), session.get("/profile/").status_code) == (None, 302)
    assert attempt("clerk", NEW).status_code == 302
    assert Event.objects.get(action="directory.saved").details["changes"] == {"password": ["", ""]}


def test_changing_ones_own_password_keeps_the_session_and_tokens(office):
    token, clerk = issue_token(office.clerk, office.clerk), client_of(office.clerk)
    typed = {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW}
    clerk.post("/profile/password/", typed, format="multipart")
    assert (token_owner(token), clerk.get("/profile/").status_code) == (office.clerk, 200)
    assert attempt("clerk", NEW).status_code == 302
    assert Event.objects.last().details["changes"] == {"password": ["", ""]}


def test_the_first_admin_types_the_password_twice(db):
    typed = {"employee": "Мельник Д.С.", "username": "first", "password1": NEW}
    assert "passwords differ" in Client().post(setup_path(), typed | {"password2": NEW + "!"}).text
    assert Client().post(setup_path(), typed | {"password2": NEW}).status_code == 302
    assert attempt("first", NEW).status_code == 302


def code_of(user):
    return f"{totp(TOTPDevice.objects.get(user=user).bin_key):06}"


def is_let_in(client):
    [verdict] = {client.get(url).status_code == 200 for url in ("/profile/", "/admin/", "/api/v1/documents/")}
    return verdict


@pytest.mark.parametrize("door", ["/sign-in/", "another backend"])
def test_the_code_is_asked_after_any_way_of_signing_in_and_works_once(office, time_machine, door):
    def come_in():
        if door == "another backend":
            return client_of(office.admin)
        client = Client()
        client.post(door, {"username": "admin", "password": PASSWORD})
        return client

    def send(client, code):
        body = f"code={code}&next=/profile/"
        return client.post("/sign-in/", body, content_type="application/x-www-form-urlencoded")

    time_machine.move_to(time.time(), tick=False)
    admin = client_of(office.admin)
    assert "data:image/svg" in admin.get("/profile/second-factor/").text
    assert is_let_in(come_in())
    admin.post("/profile/second-factor/", {"code": code_of(office.admin)}, format="multipart")
    assert is_let_in(admin)

    visitor = come_in()
    assert 'name="code"' in visitor.get("/profile/", follow=True).text
    assert "not right" in send(visitor, "000000x").text
    assert not is_let_in(visitor)
    time_machine.shift(60)
    assert send(visitor, code_of(office.admin)).url == "/profile/"
    second = come_in()
    send(second, code_of(office.admin))
    assert not is_let_in(second)

    time_machine.shift(3600)
    send(second, code_of(office.admin))
    assert (is_let_in(visitor), is_let_in(second)) == (True, False)


def test_an_admin_frees_someone_who_lost_their_phone(office):
    TOTPDevice.objects.create(user=office.clerk, confirmed=True)
    clerk = client_of(office.clerk)
    chosen = {"action": "turn_off_second_factor", "ids": office.clerk.pk}
    client_of(office.admin).post("/admin/people/user/", chosen, format="multipart")
    clerk.post("/sign-in/", {"cancel": ""}, format="multipart")
    assert 'name="password"' in clerk.get("/sign-in/").text
    clerk.post("/sign-in/", {"username": "clerk", "password": PASSWORD}, format="multipart")
    assert clerk.get("/profile/").status_code == 200
