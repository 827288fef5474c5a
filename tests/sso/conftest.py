from django.test import Client


def signed_in(client):
    """The user whom this client's session is signed in as, if any."""
    page = client.get("/profile/")
    return page.context["user"] if page.status_code == 200 else None


def attempt(login, password):
    """A new visitor's client, and the page that their password leads to."""
    client = Client()
    return client, client.post("/sign-in/", {"username": login, "password": password})
