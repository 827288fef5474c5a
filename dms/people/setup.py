"""The key to creating the first admin, known only to whoever can read the server's output."""

from django.urls import reverse
from django.utils.crypto import salted_hmac


def setup_key() -> str:
    return salted_hmac("first-admin", "", algorithm="sha256").hexdigest()[:32]


def setup_path() -> str:
    return f"{reverse('people:setup')}?key={setup_key()}"
