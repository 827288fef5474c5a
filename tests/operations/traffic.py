"""Clerks at work while something breaks, and the check that nothing they were promised is gone."""

import threading
import uuid
from contextlib import contextmanager, suppress

import requests

from tests.installation import eventually


def everything_in(api, url):
    rows = []
    while url:
        page = api.get(url).json()
        rows, url = rows + page["results"], page["next"]
    return rows


class Traffic:
    def __init__(self, api):
        self.api, self.numbers, self.files = api, {}, {}

    def register(self, url):
        """One document with an executor and a file. Returns whether both were acknowledged."""
        options = {"headers": self.api.headers, "timeout": 60}
        card = {"summary": "Письмо", "executors": ["anna"]}
        answer = requests.post(f"{url}/api/v1/documents/", json=card, **options)
        if answer.status_code != 201:
            return False
        pk, word = answer.json()["id"], f"w{uuid.uuid4().hex}"
        self.numbers[pk] = answer.json()["number"]
        answer = requests.post(f"{url}/api/v1/documents/{pk}/files/", files={"file": ("Акт.txt", word)}, **options)
        if answer.status_code == 201:
            self.files[pk] = word
        return answer.status_code == 201

    @contextmanager
    def flowing(self, *urls):
        """Two clerks on each address, from a few documents before the block until its end."""
        stop, before = threading.Event(), len(self.files)

        def work(url):
            while not stop.wait(0.05):
                with suppress(requests.RequestException):
                    self.register(url)

        clerks = [threading.Thread(target=work, args=[url]) for url in urls * 2]
        for clerk in clerks:
            clerk.start()
        try:
            eventually(lambda: len(self.files) >= before + 5)
            yield
        finally:
            stop.set()
            for clerk in clerks:
                clerk.join()

    def check(self, office, url):
        documents = f"{url}/api/v1/documents/"

        def found_by(word):
            answer = self.api.get(documents, params={"q": word})
            return [row["id"] for row in answer.json()["results"]] if answer.ok else []

        eventually(lambda: all(found_by(word) == [pk] for pk, word in self.files.items()))
        stored = {row["id"]: row["number"] for row in everything_in(self.api, documents)}
        assert self.numbers.items() <= stored.items()
        assert set(stored.values()) == {f"01-12/{count + 1}" for count in range(len(stored))}
        assert sorted(task["document"] for task in everything_in(self.api, f"{url}/api/v1/tasks/")) == sorted(stored)
        office.run("verify")
