"""Making one request, seeing all that it said and did, and taking it back."""

import io
import json
import re
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import unquote

from django.db import connection, transaction
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from rest_framework.test import APIClient

from tests.access.world import text_file
from tests.conftest import client_of

WRITE = re.compile(r'\s*(INSERT|UPDATE|DELETE)(?: OR \w+)?(?: INTO| FROM)? "?(\w+)')


@dataclass
class Answer:
    status: int
    location: str
    # Headers and body in lower case, with archives unpacked and escapes undone.
    text: str
    # (verb, table) of each write that would have been committed.
    writes: list[tuple[str, str]]
    queries: int
    error: object


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class Recorder:
    def __init__(self):
        self.writes, self.savepoints, self.queries = [], {}, 0

    def __call__(self, execute, sql, parameters, many, context):
        self.queries += 1
        if write := WRITE.match(sql):
            self.writes.append(write.groups())
        elif sql.startswith("SAVEPOINT"):
            self.savepoints[sql.split()[-1]] = len(self.writes)
        elif sql.startswith("ROLLBACK TO"):
            del self.writes[self.savepoints[sql.split()[-1]] :]
        return execute(sql, parameters, many, context)


def filled(body, ids):
    """The body with ids for its `{names}`, and a file for each (name, text)."""
    if isinstance(body, dict):
        return {key.format_map(ids): filled(value, ids) for key, value in body.items()}
    if isinstance(body, list):
        return [filled(value, ids) for value in body]
    if isinstance(body, tuple):
        return text_file(*body)
    if isinstance(body, str):
        return ids[body[1:-1]] if re.fullmatch(r"{\w+}", body) else body.format_map(ids)
    return body


def readable(response):
    content = response.getvalue()
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    text = content.decode(errors="replace")
    if text and response.get("Content-Type") == "application/json":
        text = json.dumps(json.loads(text), ensure_ascii=False)
    return f"{unquote(str(response.headers))} {text}".lower()


class Visitor:
    def __init__(self, user):
        self.client = client_of(user) if user else APIClient()
        self.client.raise_request_exception = False
        self.cookies = {name: cookie.value for name, cookie in self.client.cookies.items()}

    def send(self, method, url, body=None):
        if method == "GET":
            content = "", ""
        elif url.startswith("/api/") and "file" not in (body or {}):
            content = json.dumps(body or {}), "application/json"
        else:
            # A browser's form always has its token, so it is never empty.
            content = encode_multipart(BOUNDARY, {"csrfmiddlewaretoken": "", **(body or {})}), MULTIPART_CONTENT
        self.client.cookies.clear()
        self.client.cookies.load(self.cookies)
        recorder = Recorder()
        with rolled_back(), connection.execute_wrapper(recorder):
            response = self.client.generic(method, url, *content)
            text = readable(response)
        error = response.exc_info and response.exc_info[1]
        return Answer(
            response.status_code, response.get("Location", ""), text, recorder.writes, recorder.queries, error
        )
