import pytest
from django.core.exceptions import ImproperlyConfigured

from dms.site import environment
from dms.site.environment import Address

READERS = {
    "DYAK_URL": environment.site_address,
    "DYAK_SMTP_URL": environment.mail_server,
    "DYAK_TIME_ZONE": environment.time_zone,
    "DYAK_MAX_FILE_MB": lambda: environment.positive_number("DYAK_MAX_FILE_MB", 100),
}


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("", ""),
        ("https://Дьяк.пример.рф/", "https://xn--d1am7cm.xn--e1afmkfd.xn--p1ai"),
        ("HTTPS://Dyak.Example.org:443", "https://dyak.example.org"),
        ("http://[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_the_address_is_spelt_as_a_browser_sends_it(monkeypatch, typed, origin):
    monkeypatch.setenv("DYAK_URL", typed)
    assert environment.site_address().origin == origin


def test_the_mail_server_has_its_schemes_port_and_a_decoded_password(monkeypatch):
    monkeypatch.setenv("DYAK_SMTP_URL", "smtps://dyak%40office.test:p%2Fss@mail.office.test")
    assert environment.mail_server() == Address("smtps", "mail.office.test", 465, "dyak@office.test", "p/ss")


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("DYAK_URL", "https://example.org/dyak"),
        ("DYAK_URL", "dyak.example.org"),
        ("DYAK_URL", "https://example.org:port"),
        ("DYAK_URL", "https://user:secret@example.org"),
        ("DYAK_SMTP_URL", "smtp+ssl://user:secret@mail.test"),
        ("DYAK_SMTP_URL", "smtp://user:secret@mail.test?tls=true"),
        ("DYAK_SMTP_URL", "smtps://user:secret/word@mail.test"),
        ("DYAK_SMTP_URL", "mail.test:25"),
        ("DYAK_TIME_ZONE", "Moscow"),
        ("DYAK_MAX_FILE_MB", "100MB"),
    ],
)
def test_a_wrong_variable_is_refused_by_name(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(ImproperlyConfigured, match=variable) as refusal:
        READERS[variable]()
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("server", "scheme"),
    [("user:secret@mail.test", "smtp+tls"), ("user:secret@127.0.0.1", "smtp"), ("mail.test", "smtp")],
)
def test_a_mail_password_never_crosses_the_network_in_clear(monkeypatch, server, scheme):
    monkeypatch.setenv("DYAK_SMTP_URL", f"smtp://{server}")
    found = environment.mail_server()
    assert (found.scheme, found.port) == (scheme, 25)
