"""Against OpenLDAP's slapd."""

import subprocess
from dataclasses import replace

import pytest
from django.core.exceptions import ValidationError
from django_otp.plugins.otp_totp.models import TOTPDevice

from dms.jobs.kinds import unwatched
from dms.people.actions.tokens import issue_token
from dms.people.models import User
from dms.people.selectors import token_owner
from dms.site.environment import Address
from dms.sso.jobs import recheck
from dms.sso.models import DirectoryAccount
from tests.conftest import PASSWORD, client_of, require_program
from tests.installation import eventually, free_port
from tests.sso.conftest import attempt, signed_in

ldap = pytest.importorskip("ldap")

BASE = "dc=example,dc=org"
SECRET = "пароль из каталога"
CONFIG = """
include /etc/ldap/schema/core.schema
include /etc/ldap/schema/cosine.schema
include /etc/ldap/schema/inetorgperson.schema
moduleload back_mdb
allow bind_anon_dn
database mdb
dbnosync
suffix "{base}"
rootdn "cn=root,{base}"
rootpw root
directory {folder}
"""


class Directory:
    def __init__(self, folder):
        (folder / "slapd.conf").write_text(CONFIG.format(base=BASE, folder=folder))
        self.address = Address("ldap", "127.0.0.1", free_port(), f"cn=root,{BASE}", "root", BASE)
        url = f"ldap://127.0.0.1:{self.address.port}"
        self.process = subprocess.Popen([require_program("slapd"), "-d0", "-f", folder / "slapd.conf", "-h", url])
        self.root = eventually(lambda: self._bind(url))
        self.add(BASE, objectClass=["dcObject", "organization"], o=["Office"])
        for role in ("admin", "clerk", "manager"):
            self.add(f"cn=dyak-{role},{BASE}", objectClass=["groupOfNames"], member=[BASE])

    def _bind(self, url):
        try:
            connection = ldap.initialize(url)
            connection.simple_bind_s(self.address.user, self.address.password)
        except ldap.SERVER_DOWN:
            return None
        return connection

    def add(self, name, **values):
        self.root.add_s(name, [(key, [one.encode() for one in value]) for key, value in values.items()])

    def hire(self, login, role):
        person = {"cn": ["Ким В.С."], "sn": ["Ким"], "mail": [f"{login}@example.org"], "userPassword": [SECRET]}
        self.add(f"uid={login},{BASE}", objectClass=["inetOrgPerson"], **person)
        self.set_member(login, role, ldap.MOD_REPLACE)

    def set_member(self, login, role, how):
        self.root.modify_s(f"cn=dyak-{role},{BASE}", [(ldap.MOD_REPLACE, "member", [BASE.encode()])])
        if how != ldap.MOD_DELETE:
            self.root.modify_s(f"cn=dyak-{role},{BASE}", [(ldap.MOD_ADD, "member", [f"uid={login},{BASE}".encode()])])

    def stop(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def directory(office, settings, tmp_path):
    server = Directory(tmp_path)
    server.hire("kim", "clerk")
    settings.LDAP_SERVER = server.address
    yield server
    server.stop()


def test_a_person_of_the_directory_gets_one_login_and_its_groups_role(directory):
    user = signed_in(attempt("KIM", SECRET)[0])
    assert (user.username, user.role, user.party.name, user.email) == ("kim", "clerk", "Ким В.С.", "kim@example.org")
    assert not user.has_usable_password()
    directory.set_member("kim", "clerk", ldap.MOD_DELETE)
    directory.set_member("kim", "manager", ldap.MOD_ADD)
    again = signed_in(attempt("kim", SECRET)[0])
    assert (again, again.role) == (user, "manager")


def test_wrong_empty_and_wildcard_credentials_let_nobody_in(directory):
    from dms.sso.ldap_directory import connect

    for login, password in [("kim", "wrong"), ("k*", SECRET), ("kim)(uid=*", SECRET), ("nobody", SECRET)]:
        assert signed_in(attempt(login, password)[0]) is None
    with connect() as server:
        assert server.authenticate("kim", "") is None
    assert not User.objects.filter(username="kim").exists()


def test_someone_in_no_group_is_told_so(directory):
    directory.set_member("kim", "clerk", ldap.MOD_DELETE)
    assert "no role" in attempt("kim", SECRET)[1].text
    assert not User.objects.filter(username="kim").exists()


@pytest.mark.parametrize("leaves", ["directory", "group"])
def test_a_leaver_loses_their_session_and_tokens_without_signing_in(directory, leaves):
    client = attempt("kim", SECRET)[0]
    token = issue_token(user := signed_in(client), user)
    recheck(unwatched)
    assert signed_in(client) == token_owner(token) == user
    if leaves == "directory":
        directory.root.delete_s(f"uid=kim,{BASE}")
    else:
        directory.set_member("kim", "clerk", ldap.MOD_DELETE)
    recheck(unwatched)
    assert signed_in(client) is token_owner(token) is None


def test_the_directory_undoes_its_own_lock_but_not_an_admins(directory):
    attempt("kim", SECRET)
    directory.set_member("kim", "clerk", ldap.MOD_DELETE)
    recheck(unwatched)
    directory.set_member("kim", "clerk", ldap.MOD_ADD)
    assert signed_in(attempt("kim", SECRET)[0])
    User.objects.filter(username="kim").update(is_active=False)
    recheck(unwatched)
    assert "switched off in Dyak" in attempt("kim", SECRET)[1].text


def test_a_leavers_login_given_to_a_newcomer_opens_nothing(directory):
    attempt("kim", SECRET)
    directory.root.delete_s(f"uid=kim,{BASE}")
    directory.hire("kim", "clerk")
    client, page = attempt("kim", SECRET)
    assert (signed_in(client), "already has the login" in page.text) == (None, True)


def test_a_local_login_is_taken_over_only_when_an_admin_says_so(directory, office):
    directory.hire("manager", "manager")
    assert signed_in(attempt("manager", SECRET)[0]) is None
    for user in (office.manager, office.admin):
        client_of(office.admin).post(
            "/admin/sso/directoryaccount/add/", {"user": user.pk, "source": "ldap"}, "multipart"
        )
    assert signed_in(attempt("manager", SECRET)[0]) == office.manager
    assert signed_in(attempt("manager", PASSWORD)[0]) is None
    # The only admin with a password of their own keeps it.
    assert signed_in(attempt("admin", PASSWORD)[0]) == office.admin


def test_the_second_factor_is_still_asked_for(directory):
    TOTPDevice.objects.create(user=signed_in(attempt("kim", SECRET)[0]), confirmed=True)
    client = attempt("kim", SECRET)[0]
    assert signed_in(client) is None
    assert 'name="code"' in client.get("/sign-in/").text


def test_an_outage_locks_nobody_out_and_the_local_admin_gets_in(directory, office):
    client = attempt("kim", SECRET)[0]
    directory.stop()
    for _ in range(6):
        assert "not answering" in attempt("kim", SECRET)[1].text
    with pytest.raises(ValidationError, match="not answering"):
        recheck(unwatched)
    assert signed_in(client)
    assert signed_in(attempt("admin", PASSWORD)[0]) == office.admin


def test_a_search_that_sees_nobody_locks_nobody_out(directory, settings):
    directory.hire("lee", "manager")
    clients = [attempt(login, SECRET)[0] for login in ("kim", "lee")]
    settings.LDAP_SERVER = replace(directory.address, path=f"cn=dyak-admin,{BASE}")
    with pytest.raises(ValidationError, match="Nobody was locked out"):
        recheck(unwatched)
    assert all(map(signed_in, clients))


def test_a_misspelt_group_locks_nobody_out(directory, settings):
    directory.hire("lee", "manager")
    clients = [attempt(login, SECRET)[0] for login in ("kim", "lee")]
    settings.SSO_ROLES = [("clerk", "dyak-clrek")]
    with pytest.raises(ValidationError, match="Nobody was locked out"):
        recheck(unwatched)
    assert all(map(signed_in, clients))


def test_earlier_leavers_do_not_keep_the_last_one_in(directory):
    directory.hire("lee", "manager")
    for login, client in {login: attempt(login, SECRET)[0] for login in ("kim", "lee")}.items():
        directory.root.delete_s(f"uid={login},{BASE}")
        recheck(unwatched)
        assert signed_in(client) is None


def test_a_mistyped_address_stops_neither_a_sign_in_nor_a_change_of_role(directory):
    directory.root.modify_s(f"uid=kim,{BASE}", [(ldap.MOD_REPLACE, "mail", [b"none"])])
    client = attempt("kim", SECRET)[0]
    directory.set_member("kim", "clerk", ldap.MOD_DELETE)
    directory.set_member("kim", "manager", ldap.MOD_ADD)
    recheck(unwatched)
    assert (signed_in(client).role, signed_in(client).email) == ("manager", "")


def test_a_login_that_cannot_be_changed_keeps_no_other_leaver_in(directory, office):
    directory.hire("boss", "admin")
    directory.hire("lee", "manager")
    _boss, kim, _lee = (attempt(login, SECRET)[0] for login in ("boss", "kim", "lee"))
    User.objects.filter(role="admin").exclude(username="boss").update(is_active=False)
    for login in ("boss", "kim"):
        directory.root.delete_s(f"uid={login},{BASE}")
    with pytest.raises(ValidationError, match="boss: This is the only administrator"):
        recheck(unwatched)
    assert signed_in(kim) is None


def test_an_ended_session_stays_ended_when_the_person_is_back(directory):
    earlier = attempt("kim", SECRET)[0]
    for how in (ldap.MOD_DELETE, ldap.MOD_ADD):
        directory.set_member("kim", "clerk", how)
        recheck(unwatched)
    assert signed_in(earlier) is None
    assert signed_in(attempt("kim", SECRET)[0])


def test_untying_a_login_ends_its_sessions(directory):
    client = attempt("kim", SECRET)[0]
    DirectoryAccount.objects.get().delete()
    assert signed_in(client) is None


def test_a_group_named_like_anothers_dn_gives_no_role(directory, settings):
    admins = f"cn=dyak-admin,{BASE}"
    settings.SSO_ROLES = [("admin", admins), ("clerk", f"cn=dyak-clerk,{BASE}")]
    name = f"cn={ldap.dn.escape_dn_chars(admins)},{BASE}"
    directory.add(name, objectClass=["groupOfNames"], member=[f"uid=kim,{BASE}"])
    assert signed_in(attempt("kim", SECRET)[0]).role == "clerk"


def test_no_password_goes_to_another_machine_in_clear(directory, monkeypatch):
    monkeypatch.setattr(Address, "is_loopback", False)
    assert "not answering" in attempt("kim", SECRET)[1].text


@pytest.mark.parametrize(
    ("entry", "enabled"),
    [
        ({"userAccountControl": [b"512"], "accountExpires": [b"9223372036854775807"]}, True),
        ({"accountExpires": [b"0"]}, True),
        ({"userAccountControl": [b"514"]}, False),
        ({"accountExpires": [b"132000000000000000"]}, False),
        ({"pwdAccountLockedTime": [b"000001010000Z"]}, False),
        ({"nsAccountLock": [b"TRUE"]}, False),
    ],
)
def test_each_servers_mark_of_a_disabled_account(entry, enabled):
    from dms.sso.ldap_directory import _is_enabled

    assert _is_enabled(entry) is enabled
