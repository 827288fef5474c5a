from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.db import OperationalError

from dms.desk.actions.cards import register_and_assign
from dms.documents.search.index import reindex, stale_documents
from dms.files import jobs
from dms.files.actions.attachments import attach_file
from dms.files.models import Content, Transcript
from dms.files.storage import path_of
from dms.history.models import Event
from dms.jobs.kinds import unwatched
from dms.jobs.models import Job
from dms.jobs.runner import run_now, run_queued
from dms.people.models import operator
from tests.conftest import client_of
from tests.files.test_attaching import hits, stored
from tests.text import made_files as made


@pytest.fixture
def document(db, office):
    return register_and_assign(office.clerk, {"summary": "Письмо"})


def states():
    return dict(Content.objects.values_list("name", "state"))


def test_long_scans_share_one_job_and_hold_up_neither_short_files_nor_imports(office, document):
    for pages in (40, 41):
        scan = made.pdf(picture=made.scan("Акт", "PNG"), pages=pages)
        run_now("files.read", content=attach_file(office.clerk, document, f"{pages}.pdf", ContentFile(scan)).content_id)
    short = attach_file(office.clerk, document, "short.txt", ContentFile(b"short")).content_id
    attach_file(operator(), document, "imported.txt", ContentFile(b"imported"))
    queued = Job.objects.filter(state="queued")
    assert queued.filter(kind="files.long").count() == queued.filter(arguments={"content": short}).count() == 1
    run_now("files.read", content=short)
    assert (jobs.read_imported_files(unwatched), jobs.has_backlog()) == (1, False)
    assert states() == {"40.pdf": "waiting", "41.pdf": "waiting", "short.txt": "read", "imported.txt": "read"}


def test_the_card_names_what_was_not_read(office, document):
    archive = made.zipped({"акт.txt": "Крыша", "<b>.dwg": bytes(range(256)) * 4, "смета.pdf": "%PDF-"})
    attach_file(office.clerk, document, "дело.zip", ContentFile(archive))
    run_queued()
    page = client_of(office.clerk).get(document.get_absolute_url()).text
    assert "“&lt;b&gt;.dwg”: text is not read from files of this format. “смета.pdf”: the file is damaged." in page


def test_an_upgrade_reads_doubtful_files_again_and_search_goes_on_meanwhile(office, document):
    files = {"a.doc": made.doc("Крыша"), "same.doc": made.doc("Забор"), "lost.doc": made.doc("Двор"), "a.txt": b"a"}
    contents = {name: attach_file(office.clerk, document, name, ContentFile(files[name])).content for name in files}
    run_queued()
    Transcript.objects.filter(content=contents["a.doc"]).update(text="Подвал")
    Transcript.objects.update(terms=None)
    reindex([document.pk])
    path_of(contents["lost.doc"].sha256).unlink()
    import_module("dms.files.migrations.0002_gaps_and_rereading").mark_outdated(apps, None)
    assert hits(office.clerk, "подвал забор двор") and set(states().values()) == {"read"}

    events = Event.objects.count()
    assert (jobs.has_long_files(), run_now("files.long"), jobs.has_long_files()) == (True, 3, False)
    assert hits(office.clerk, "крыша забор двор") and not hits(office.clerk, "подвал")
    assert (Event.objects.count(), stale_documents()) == (events + 1, [])


def test_a_change_of_the_card_does_not_analyse_its_files_again(office, document, monkeypatch):
    attach_file(office.clerk, document, "a.txt", ContentFile("Течёт крыша".encode()))
    run_queued()
    analysed = []
    for module in ("dms.files.texts", "dms.documents.search.index"):
        monkeypatch.setattr(f"{module}.terms_of", lambda text: analysed.append(text) or "")
    reindex([document.pk])
    assert "Письмо" in analysed and "Течёт крыша" not in analysed and hits(office.clerk, "крыши")


def test_a_file_missing_from_disk_gives_a_message_and_can_be_attached_again(office, document):
    file = attach_file(office.clerk, document, "a.txt", ContentFile(b"text"))
    path_of(file.content.sha256).unlink()
    run_queued()
    client, rest = client_of(office.clerk), f"/api/v1/documents/{document.pk}/files/{file.pk}/"
    replies = [
        client.get(url) for url in (f"/files/{file.pk}/", rest, f"/files/{file.pk}/download/", f"{rest}content/")
    ]
    assert [reply.status_code for reply in replies if "is missing from" in reply.text] == [200, 200, 409, 409]
    attach_file(office.clerk, document, "a.txt", ContentFile(b"text"))
    run_queued()
    assert (states(), client.get(f"{rest}content/").getvalue()) == ({"a.txt": "read"}, b"text")


def test_a_file_whose_row_cannot_be_saved_is_not_left_on_disk(office, document, settings, monkeypatch):
    def full_disk(*arguments):
        raise OperationalError("database or disk is full")

    kept = attach_file(office.clerk, document, "kept.txt", ContentFile(b"kept"))
    monkeypatch.setattr("dms.files.actions.attachments.queue_reading", full_disk)
    for data in (b"new", b"kept"):
        with pytest.raises(OperationalError):
            attach_file(office.clerk, document, "a.txt", ContentFile(data))
    assert stored(settings) == [kept.content.sha256]
