"""Reading the DYAK_* variables. A wrong one stops Dyak at the start, with its name."""

import os
import sys
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import SplitResult, unquote, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.core.exceptions import ImproperlyConfigured

WEB_PORTS = {"http": 80, "https": 443}
SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
IMAP_PORTS = {"imap": 143, "imaps": 993}
LDAP_PORTS = {"ldap": 389, "ldaps": 636}
ROLES = ("admin", "clerk", "manager", "executor")
MOST_WEB_PROCESSES = 4
OWN_FOLDERS = ("backups", "cache", "files", "models", "processes", "queue")


@dataclass(frozen=True)
class Address:
    scheme: str = ""
    # As it goes over the network: in Punycode.
    host: str = ""
    port: int = 0
    user: str = ""
    password: str = field(default="", repr=False)
    path: str = ""

    @property
    def is_loopback(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def url_host(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host

    @property
    def origin(self) -> str:
        """As a browser spells it."""
        port = "" if self.port == WEB_PORTS.get(self.scheme) else f":{self.port}"
        return self.host and f"{self.scheme}://{self.url_host}{port}"


def site_address() -> Address:
    wanted = "must look like https://dyak.example.org, with no path: Dyak needs a host name or a port of its own"
    site = _address("DYAK_URL", WEB_PORTS, wanted)
    if site.user or site.password:
        raise ImproperlyConfigured(f"DYAK_URL {wanted}")
    return site


def mail_server() -> Address:
    """An unknown scheme is refused: taken for plain SMTP, it would send the password in clear."""
    wanted = "must be smtps://, smtp+tls:// (STARTTLS) or smtp:// (unencrypted), then user:password@host:port"
    server = _address("DYAK_SMTP_URL", SMTP_PORTS, wanted)
    # Nor does a password leave this machine in clear under smtp://.
    is_exposed = server.scheme == "smtp" and server.password and not server.is_loopback
    return replace(server, scheme="smtp+tls") if is_exposed else server


def imap_server() -> Address:
    wanted = "must look like imaps://user:password@host:port/INBOX, with @, /, # and ? in the password percent-encoded"
    server = _address("DYAK_IMAP_URL", IMAP_PORTS, wanted, has_path=True)
    if server.host and not (server.user and server.password):
        raise ImproperlyConfigured(f"DYAK_IMAP_URL {wanted}")
    return server


def ldap_server() -> Address:
    wanted = "must look like ldaps://user:password@host/dc=example,dc=org, with user and password percent-encoded"
    server = _address("DYAK_LDAP_URL", LDAP_PORTS, wanted, has_path=True)
    if server.host and not (server.path and bool(server.user) == bool(server.password)):
        raise ImproperlyConfigured(f"DYAK_LDAP_URL {wanted}")
    return _with_sso_extra("DYAK_LDAP_URL", server, "ldap")


def oidc_provider() -> Address:
    wanted = "must look like https://client-id:secret@host/issuer-path, with the id and secret percent-encoded"
    provider = _address("DYAK_OIDC_URL", WEB_PORTS, wanted, has_path=True)
    if provider.host and not (
        provider.user and provider.password and (provider.scheme == "https" or provider.is_loopback)
    ):
        raise ImproperlyConfigured(f"DYAK_OIDC_URL {wanted}")
    return _with_sso_extra("DYAK_OIDC_URL", provider, "authlib")


def _with_sso_extra(variable: str, server: Address, library: str) -> Address:
    if server.host and not find_spec(library):
        raise ImproperlyConfigured(f"{variable} needs the extra dyak[sso]")
    return server


def sso_roles() -> list[tuple[str, str]]:
    """(role, group), in the order in which they are tried."""
    given = os.environ.get("DYAK_SSO_ROLES", "").strip() or ";".join(f"{role}=dyak-{role}" for role in ROLES)
    pairs = [
        (role.strip(), group.strip()) for role, _, group in (one.partition("=") for one in given.split(";") if one)
    ]
    if not all(role in ROLES and group for role, group in pairs):
        raise ImproperlyConfigured(
            f"DYAK_SSO_ROLES must look like clerk=GROUP;manager=GROUP. The roles: {', '.join(ROLES)}"
        )
    return pairs


def backup_folder(home: Path) -> Path | None:
    given = os.environ.get("DYAK_BACKUP_FOLDER", "").strip()
    folder = Path(given).expanduser().resolve() if given else None
    if folder and any(
        folder.is_relative_to(taken) for taken in (inbox_folder(home), *(home / own for own in OWN_FOLDERS)) if taken
    ):
        raise ImproperlyConfigured("DYAK_BACKUP_FOLDER must lie outside the folders that Dyak reads and saves")
    return folder


def inbox_folder(home: Path) -> Path | None:
    """Files are removed from it as they are taken, so it must hold nothing of Dyak's own."""
    given = os.environ.get("DYAK_INBOX_FOLDER", "").strip()
    if not given:
        return None
    folder = Path(given).expanduser().resolve()
    if home.is_relative_to(folder) or any(folder.is_relative_to(home / own) for own in OWN_FOLDERS):
        raise ImproperlyConfigured("DYAK_INBOX_FOLDER must be a folder of its own: Dyak removes what it takes")
    return folder


def _address(variable: str, ports: dict[str, int], wanted: str, *, has_path: bool = False) -> Address:
    text = os.environ.get(variable, "").strip()
    try:
        return _parsed(urlsplit(text), ports, has_path) if text else Address()
    except ValueError:
        # The value is not quoted, as it may hold a password.
        raise ImproperlyConfigured(f"{variable} {wanted}") from None


def _parsed(url: SplitResult, ports: dict[str, int], has_path: bool) -> Address:
    path = unquote(url.path.strip("/"))
    if url.scheme not in ports or not url.hostname or (path and not has_path) or url.query or url.fragment:
        raise ValueError
    host, port = url.hostname.encode("idna").decode(), url.port or ports[url.scheme]
    return Address(url.scheme, host, port, unquote(url.username or ""), unquote(url.password or ""), path)


def time_zone() -> str:
    try:
        return ZoneInfo(os.environ.get("DYAK_TIME_ZONE") or "Europe/Moscow").key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ImproperlyConfigured("DYAK_TIME_ZONE must name a zone, such as Asia/Yekaterinburg") from None


def web_processes() -> int:
    """Only Linux forks safely. Each process may hold eight of PostgreSQL's usual hundred connections."""
    if sys.platform != "linux":
        return 1
    return positive_number("DYAK_WEB_PROCESSES", min(len(os.sched_getaffinity(0)), MOST_WEB_PROCESSES))


def positive_number(variable: str, default: int) -> int:
    given = os.environ.get(variable, "").strip() or str(default)
    if not given.isdecimal() or not int(given):
        raise ImproperlyConfigured(f"{variable} must be a whole number, 1 or more")
    return int(given)
