import hashlib
import os
from datetime import timedelta

import pytest
import time_machine
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from dms.desk.actions.cards import register_and_assign
from dms.documents.models import Batch, Document, Journal
from dms.documents.search.index import stale_documents
from dms.files.actions.attachments import attach_file
from dms.files.actions.uploads import keep_upload
from dms.files.models import Attachment, Content
from dms.files.storage import is_intact
from dms.files.texts import texts_of
from dms.history.models import Event
from dms.jobs.models import Job
from dms.jobs.runner import run_now, run_queued
from dms.people.models import operator
from tests.conftest import client_of
from tests.text import made_files as made


@pytest.fixture
def document(db, office):
    return register_and_assign(office.clerk, {"summary": "Письмо"}, [office.executor.party])


def post(user, document, name, data, **headers):
    body = {"file": SimpleUploadedFile(name, data)}
    return client_of(user).post(f"/api/v1/documents/{document.pk}/files/", body, format="multipart", headers=headers)


def hits(user, q):
    return client_of(user).get("/api/v1/documents/", {"q": q}).json()["results"]


def stored(settings):
    return [path.name for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_a_file_comes_back_whole_and_is_found_by_its_text(office, document, settings):
    name, data = "Длинное имя " * 20 + ".docx", made.docx("Комитет", "Течёт крыша", "Смета")
    file = post(office.executor, document, name, data).json()
    assert (file["name"], file["state"], stored(settings)) == (name, "waiting", [hashlib.sha256(data).hexdigest()])
    run_queued()
    client, url = client_of(office.clerk), f"/api/v1/documents/{document.pk}/files/{file['id']}/"
    assert client.get(f"{url}content/", headers={"Accept": "application/octet-stream"}).getvalue() == data
    assert list(texts_of([document.pk])) == [(document.pk, client.get(f"{url}text/").json()["text"])]
    assert "<mark>крыша</mark>" in hits(office.clerk, "крыши")[0]["snippet"]
    assert "Течёт крыша" in client.get(f"/files/{file['id']}/pages/").text
    assert (Event.objects.last().action, stale_documents()) == ("file.read", [])


def test_only_the_current_version_is_searched_and_removing_it_restores_the_last(office, document):
    sent = [post(office.clerk, document, "a.txt", text.encode()).json() for text in ("Крыша", "Крыша", "Забор")]
    run_queued()
    assert [file["version"] for file in sent] == [1, 1, 2]
    assert [len(hits(office.clerk, word)) for word in ("крыша", "забор")] == [0, 1]
    url = f"/api/v1/documents/{document.pk}/files/{sent[2]['id']}/"
    assert [client_of(user).delete(url).status_code for user in (office.executor, *[office.clerk] * 2)] == [
        403,
        204,
        404,
    ]
    assert [len(hits(office.clerk, word)) for word in ("крыша", "забор")] == [1, 0]


def test_a_retry_with_the_same_key_adds_nothing(office, document):
    key = {"Idempotency-Key": "one"}
    first = post(office.clerk, document, "a.txt", b"first", **key).json()
    post(office.clerk, document, "a.txt", b"second")
    assert post(office.clerk, document, "a.txt", b"first", **key).json()["id"] == first["id"]
    assert post(office.clerk, document, "a.txt", b"third", **key).status_code == 409


def test_an_unreadable_file_is_kept_and_the_card_says_why(office, document):
    client = client_of(office.clerk)
    client.post(f"/documents/{document.pk}/files/attach/", {"file": SimpleUploadedFile("a.pdf", b"%PDF-")}, "multipart")
    run_queued()
    assert "is damaged" in client.get(document.get_absolute_url()).text
    assert is_intact(Content.objects.get())


def test_a_refused_or_failed_upload_leaves_nothing(office, document, settings, monkeypatch):
    settings.MAX_FILE_BYTES = 2**20
    assert post(office.clerk, document, "a.txt", bytes(2**20 + 1)).json() == {"file": ["The file is larger than 1 MB."]}

    def full_disk(handle):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        attach_file(office.clerk, document, "a.txt", ContentFile(b"text"))
    assert (stored(settings), Content.objects.count()) == ([], 0)


@pytest.mark.parametrize("name", ["a.html", "a.svg", "a.pdf", "a.png"])
def test_markup_is_never_served_as_a_page(office, document, name):
    file = attach_file(office.clerk, document, name, ContentFile(b"<svg><script>alert(1)</script></svg>"))
    reply = client_of(office.clerk).get(f"/files/{file.pk}/inline/")
    assert reply.getvalue().startswith(b"<svg>") and reply["Content-Type"] == "application/octet-stream"
    assert reply["Content-Disposition"].startswith("attachment") and "sandbox" in reply["Content-Security-Policy"]


def test_files_are_as_hidden_as_their_card_and_openings_are_logged(office, document):
    Document.objects.update(access="restricted")
    file = attach_file(office.clerk, document, "a.txt", ContentFile(b"text"))
    rest = f"/api/v1/documents/{document.pk}/files/"
    contents = [f"/files/{file.pk}/{tail}" for tail in ("", "download/", "inline/")]
    contents += [f"{rest}{file.pk}/{tail}/" for tail in ("content", "text")]
    urls = [*contents, rest, f"{rest}{file.pk}/", f"/documents/{document.pk}/files/"]
    assert {client_of(office.admin).get(url).status_code for url in urls} == {404}
    assert post(office.outsider, document, "b.txt", b"text").status_code == 404
    assert all(client_of(office.executor).get(url).getvalue() for url in urls)
    assert list(document.viewings.values_list("login", "what")) == [("executor", "a.txt")] * len(contents)


def test_an_archive_takes_one_job_and_waits_for_its_import(office, document):
    Job.objects.all().delete()
    hidden = register_and_assign(office.clerk, {"summary": "Архив"})
    Document.objects.filter(pk=hidden.pk).update(batch=Batch.objects.create(source="archive"))
    for count in range(3):
        attach_file(operator(), hidden, f"{count}.txt", ContentFile(f"archive {count}".encode()))
    attach_file(office.clerk, document, "fresh.txt", ContentFile(b"fresh"))
    assert sorted(Job.objects.filter(kind__startswith="files").values_list("kind", flat=True)) == [
        "files.backlog",
        "files.read",
    ]
    assert run_now("files.backlog") == 0
    Batch.objects.update(published=True)
    assert run_now("files.backlog") == 3


def test_a_flood_of_uploads_leaves_workers_free_for_other_people(office, document):
    for count in range(5):
        post(office.executor, document, f"{count}.txt", f"flood {count}".encode())
    post(office.clerk, document, "fresh.txt", b"fresh")
    own_jobs = Job.objects.filter(kind="files.read").order_by("id")
    assert [Content.objects.get(pk=job.arguments["content"]).name for job in own_jobs] == [
        "0.txt",
        "1.txt",
        "fresh.txt",
    ]
    assert Job.objects.filter(kind="files.backlog").count() == 1


def test_a_dropped_file_is_its_owners_alone_and_is_cleared_when_abandoned(office, document, settings):
    kept = attach_file(office.clerk, document, "kept.txt", ContentFile(b"kept"))
    upload = keep_upload(office.executor, "a.txt", ContentFile(b"abandoned"))
    client = client_of(office.clerk)
    assert {client.get(f"/uploads/{upload.pk}/{tail}").status_code for tail in ("", "inline/")} == {404}
    form = {"summary": "Письмо", "journal": Journal.objects.first().pk, "access": "ordinary", "uploads": upload.pk}
    assert "Add it again" in client.post("/documents/new/", form, "multipart").text
    assert (Document.objects.count(), Attachment.objects.count()) == (1, 1)
    run_now("files.clear")
    assert len(stored(settings)) == 2
    with time_machine.travel(timezone.now() + timedelta(days=8)):
        run_now("files.clear")
    assert stored(settings) == [kept.content.sha256]


@pytest.mark.parametrize("prefix", ["", "/api/v1"])
def test_queries_do_not_grow_with_the_files(office, document, prefix):
    def queries_after_adding(names):
        for name in names:
            attach_file(office.executor, document, name, ContentFile(name.encode()))
        with CaptureQueriesContext(connection) as queries:
            assert client.get(f"{prefix}/documents/{document.pk}/files/").status_code == 200
        return len(queries)

    client = client_of(office.clerk)
    assert queries_after_adding("a") == queries_after_adding("bcd")
