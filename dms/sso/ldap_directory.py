"""Asking an LDAP server or Active Directory about a person."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from uuid import UUID

import ldap
from django.conf import settings
from ldap.filter import filter_format

from dms.sso.identity import DirectoryDown, Identity

TIMEOUT_SECONDS = 5
LOGIN = ["sAMAccountName", "uid"]
ATTRIBUTES = [
    *(*LOGIN, "objectGUID", "entryUUID", "displayName", "cn", "mail"),
    *("userAccountControl", "accountExpires", "pwdAccountLockedTime", "nsAccountLock"),
]
BY_LOGIN = "(&(objectClass=person)(|(sAMAccountName=%s)(uid=%s)))"
# The rule with the long number makes Active Directory look into nested groups. Other servers pass over it.
GROUPS_OF = "(|(member=%s)(uniqueMember=%s)(member:1.2.840.113556.1.4.1941:=%s)(memberUid=%s))"
ACCOUNT_DISABLED = 2
LOCKED_FOR_GOOD = "000001010000Z"
# Active Directory counts tenths of a microsecond from 1601.
TICKS_A_SECOND, SECONDS_BEFORE_1970 = 10**7, 11_644_473_600

Entry = dict[str, list[bytes]]


@contextmanager
def _bound(name: str, password: str) -> Iterator[Any]:
    server = settings.LDAP_SERVER
    connection = ldap.initialize(f"{server.scheme}://{server.url_host}:{server.port}")
    for option in (ldap.OPT_NETWORK_TIMEOUT, ldap.OPT_TIMEOUT):
        connection.set_option(option, TIMEOUT_SECONDS)
    connection.timeout = TIMEOUT_SECONDS
    connection.set_option(ldap.OPT_REFERRALS, 0)
    try:
        if server.scheme == "ldap" and not server.is_loopback:
            connection.start_tls_s()
        connection.simple_bind_s(name, password)
        yield connection
    finally:
        with suppress(ldap.LDAPError):
            connection.unbind_s()


def _text(entry: Entry, *names: str) -> str:
    return next((entry[name][0].decode() for name in names if name in entry), "")


def _is_enabled(entry: Entry) -> bool:
    expires = int(_text(entry, "accountExpires") or 0)
    return not (
        int(_text(entry, "userAccountControl") or 0) & ACCOUNT_DISABLED
        or 0 < expires < (time.time() + SECONDS_BEFORE_1970) * TICKS_A_SECOND
        or _text(entry, "pwdAccountLockedTime") == LOCKED_FOR_GOOD
        or _text(entry, "nsAccountLock").lower() == "true"
    )


class LdapDirectory:
    """Searches as the account in `DYAK_LDAP_URL`. Get one from `connect`."""

    def __init__(self, connection: Any) -> None:
        self.connection = connection

    def _search(self, query: str, attributes: list[str]) -> list[tuple[str, Entry]]:
        found = self.connection.search_s(settings.LDAP_SERVER.path, ldap.SCOPE_SUBTREE, query, attributes)
        # What has no name is a reference to another server.
        return [(name, entry) for name, entry in found if name]

    def _person(self, query: str) -> tuple[str, Identity] | None:
        found = self._search(query, ATTRIBUTES)
        if len(found) != 1:
            return None
        [(name, entry)] = found
        login = _text(entry, *LOGIN)
        subject = str(UUID(bytes_le=entry["objectGUID"][0])) if "objectGUID" in entry else _text(entry, "entryUUID")
        if not subject:
            raise DirectoryDown("The directory shows neither objectGUID nor entryUUID")
        groups = self._search(filter_format(GROUPS_OF, [name, name, name, login]), ["cn"])
        # A group must not pass for another by taking that one's DN as its name.
        short = {one for _group, values in groups if "=" not in (one := _text(values, "cn"))}
        names = frozenset(short | {group for group, _values in groups})
        person = _text(entry, "displayName", "cn")
        return name, Identity(subject, login, person, _text(entry, "mail"), names, _is_enabled(entry))

    def by_subject(self, subject: str) -> Identity | None:
        guid = "".join(f"\\{byte:02x}" for byte in UUID(subject).bytes_le)
        found = self._person(f"(|(entryUUID={subject})(objectGUID={guid}))")
        return found[1] if found else None

    def by_login(self, login: str) -> Identity | None:
        found = self._person(filter_format(BY_LOGIN, [login, login]))
        return found[1] if found else None

    def authenticate(self, login: str, password: str) -> Identity | None:
        found = self._person(filter_format(BY_LOGIN, [login, login]))
        # A server takes an empty password for an anonymous visit. It also passes over stray spaces in a login,
        # which would give more tries before a lock-out.
        if not (found and password and found[1].username.casefold() == login.casefold()):
            return None
        try:
            with _bound(found[0], password):
                return found[1]
        except ldap.INVALID_CREDENTIALS:
            return None


@contextmanager
def connect() -> Iterator[LdapDirectory]:
    try:
        with _bound(settings.LDAP_SERVER.user, settings.LDAP_SERVER.password) as connection:
            yield LdapDirectory(connection)
    except ldap.LDAPError as failure:
        raise DirectoryDown(type(failure).__name__) from failure
