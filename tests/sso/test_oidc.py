"""Against an OpenID Connect provider in a process of its own."""

import subprocess
import sys
from dataclasses import replace
from datetime import timedelta

import pytest
import requests
import time_machine
from django.test import Client
from django.utils import timezone
from django_otp.plugins.otp_totp.models import TOTPDevice

from dms.jobs.kinds import unwatched
from dms.people.actions.tokens import issue_token
from dms.people.models import User
from dms.people.selectors import token_owner
from dms.site.environment import Address
from dms.sso.jobs import recheck
from dms.sso.models import DirectoryAccount
from tests.installation import eventually, free_port
from tests.sso.conftest import signed_in


@pytest.fixture(scope="module")
def provider_process():
    address = Address("http", "127.0.0.1", free_port(), "dyak", "secret")
    command = [sys.executable, "-m", "oidc_provider_mock", "--port", str(address.port), "--require-nonce", "true"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: requests.get(f"{address.origin}/.well-known/openid-configuration").ok)
            yield address
        finally:
            process.kill()


@pytest.fixture
def provider(provider_process, office, settings):
    settings.OIDC_PROVIDER = provider_process
    settings.SSO_ROLES = [("manager", "Руководство"), ("clerk", "Канцелярия")]
    return provider_process


def visit(provider, client, next="", **claims):
    """The address to which the provider sends the visitor back."""
    person = {"preferred_username": "kim", "name": "Ким В.С.", "groups": ["/Канцелярия"]} | claims
    requests.put(f"{provider.origin}/users/17", json=person).raise_for_status()
    asked = client.get("/sign-in/oidc/", {"next": next}).url
    answer = requests.post(asked, {"sub": "17"}, allow_redirects=False)
    assert answer.is_redirect, answer.text[-900:]
    return answer.headers["Location"]


def sign_in(provider, **claims):
    client = Client()
    return client, client.get(visit(provider, client, **claims), follow=True)


def test_a_person_gets_one_login_however_they_are_renamed(provider):
    assert "/sign-in/oidc/" in Client().get("/sign-in/").text
    client, page = sign_in(provider, next="/documents/")
    user = signed_in(client)
    assert (user.username, user.role, user.party.name, page.request["PATH_INFO"]) == (
        "kim",
        "clerk",
        "Ким В.С.",
        "/documents/",
    )
    again = signed_in(sign_in(provider, preferred_username="lee", groups=["Канцелярия", "Руководство"])[0])
    assert (again, again.role) == (user, "manager")


def test_the_way_on_stays_on_the_site(provider):
    assert sign_in(provider, next="//example.org/")[1].redirect_chain == [("/", 302)]


def test_an_answer_works_once_and_only_for_whoever_asked(provider):
    asker, other = Client(), Client()
    answer = visit(provider, asker)
    assert "did not confirm" in other.get(answer, follow=True).text
    asker.get(answer)
    assert (signed_in(other), signed_in(asker).username) == (None, "kim")
    asker.logout()
    asker.get(answer)
    assert signed_in(asker) is None


def test_choosing_a_local_logins_name_opens_nothing(provider):
    client, page = sign_in(provider, preferred_username="Admin")
    assert (signed_in(client), "already has the login" in page.text) == (None, True)


def test_losing_the_group_ends_every_session(provider):
    earlier = sign_in(provider)[0]
    assert "no role" in sign_in(provider, groups=[])[1].text
    assert signed_in(earlier) is None


def test_someone_whom_the_provider_no_longer_lets_in_is_locked_out_in_time(provider):
    client = sign_in(provider)[0]
    token = issue_token(user := signed_in(client), user)
    with time_machine.travel(timezone.now() + timedelta(hours=13)):
        recheck(unwatched)
        assert (signed_in(client), token_owner(token)) == (None, user)
    with time_machine.travel(timezone.now() + timedelta(days=46)):
        recheck(unwatched)
    assert token_owner(token) is None
    assert signed_in(sign_in(provider)[0]) == user


def test_yesterdays_session_does_not_open_again_with_todays_sign_in(provider):
    yesterday = sign_in(provider)[0]
    DirectoryAccount.objects.update(confirmed_at=timezone.now() - timedelta(hours=13))
    desk, phone = sign_in(provider)[0], sign_in(provider)[0]
    assert [bool(signed_in(client)) for client in (yesterday, desk, phone)] == [False, True, True]


def test_the_second_factor_is_still_asked_for(provider):
    TOTPDevice.objects.create(user=signed_in(sign_in(provider)[0]), confirmed=True)
    client, page = sign_in(provider)
    assert (signed_in(client), 'name="code"' in page.text) == (None, True)


def test_nobody_comes_in_before_there_is_a_local_admin(provider):
    User.objects.filter(role="admin").update(is_active=False)
    assert "must keep a password" in sign_in(provider)[1].text


def test_an_outage_is_named(provider, settings):
    settings.OIDC_PROVIDER = replace(provider, port=free_port())
    assert "not answering" in Client().get("/sign-in/oidc/", follow=True).text
