from pathlib import Path

import pytest
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from dms.documents.actions.registration import register_document
from dms.documents.models import Document, Viewing
from dms.exchange.models import Upload
from dms.jobs.runner import run_queued
from dms.notices.models import Notice
from dms.people.models import Party
from dms.resolutions.models import Task
from tests.conftest import client_of
from tests.exchange.conftest import workbook


def test_first_day(office, browse, tmp_path, time_machine):
    time_machine.move_to("2027-03-01")
    anna, _olga = (Party.objects.create(name=name) for name in ("Орлова А.П.", "Орлова О.И."))
    rows = [["Журнал"], ["Вх. №", "Дата", "О чём речь", "Исполнитель", "Дата исполнения"]]
    rows += [["01-12/40", "01.01.2027", "О кровле", "Орлова"], ["01-12/41", "-//-", "О котле", "Орлова"]]
    page = browse(office.admin)

    def press(name):
        page.get_by_role("button", name=name).click()
        page.wait_for_selector("progress")
        run_queued()
        page.wait_for_selector("#upload form")

    def upload(*more):
        page.goto("/import/")
        page.set_input_files("[name=file]", workbook(tmp_path / "Журнал.xlsx", Январь=[*rows, *more]))
        press("Check the file")

    upload(["01-12/42", "31.02.2027", "О трубе"])
    assert "Sheet “Январь”, row 5" in page.inner_text("#problems")
    upload()
    assert "Header in row 2" in page.inner_text("#upload")
    page.get_by_label("Which of these is “Орлова”?").select_option("Орлова А.П.")
    page.get_by_label("О чём речь").select_option("summary")
    press("Check again")
    assert not Task.objects.exists()
    assert "01-12/42" in page.inner_text("#journals") and "2\nIn progress" in page.inner_text("#states")
    press("Start the import")
    assert {(task.document.summary, task.appointed) for task in Task.objects.all()} == {
        ("О кровле", anna),
        ("О котле", anna),
    }
    assert not Notice.objects.exists()
    upload()
    page.get_by_label("О чём речь").select_option("summary")
    press("Start the import")
    assert Upload.objects.latest("id").state == "ready", "a changed option is shown before it is used"
    press("Start the import")
    assert Upload.objects.latest("id").report["unchanged"] == 2
    assert register_document(office.clerk, {"summary": "Next"}).number == "01-12/42"


def send(client, **headers):
    file = SimpleUploadedFile("old.csv", b"When,summary\n01.02.2026,a\n")
    return client.post("/api/v1/imports/", {"file": file}, format="multipart", headers=headers)


def test_over_rest(office):
    client = client_of(office.admin)
    first, retry = (send(client, idempotency_key="k").json() for _attempt in range(2))
    url = f"/api/v1/imports/{first['id']}/"
    assert first == retry and client.post(url + "run/").status_code == 409
    run_queued()
    assert client.get(url).json()["state"] == "refused"
    assert client.post(url + "run/", {"columns": {"When": "registered_at"}}).status_code == 202
    run_queued()
    assert client.get(url).json()["report"]["added"] == 1
    assert not Upload.objects.get().file
    assert send(client_of(office.clerk)).status_code == 403
    Upload.objects.update(owner=office.clerk)
    assert client.get(url).status_code == 404


def test_a_keyed_upload_is_written_outside_the_lock_and_kept_once(office, monkeypatch):
    depths, save = [], FileSystemStorage._save

    def watched(*arguments):
        depths.append(len(connection.atomic_blocks))
        return save(*arguments)

    monkeypatch.setattr(FileSystemStorage, "_save", watched)
    outside, client = len(connection.atomic_blocks), client_of(office.admin)
    send(client, idempotency_key="k")
    kept = set(Path(Upload.objects.get().file.path).parent.iterdir())
    send(client, idempotency_key="k")
    assert depths == [outside, outside]
    assert set(Path(Upload.objects.get().file.path).parent.iterdir()) == kept


@pytest.mark.parametrize("prefix", ["/import", "/api/v1/imports"])
def test_undo(office, prefix):
    client, file = client_of(office.admin), SimpleUploadedFile("old.csv", b"registered_at,kind\n01.02.2026,Memo\n")
    pk = client.post("/api/v1/imports/", {"file": file}, format="multipart").json()["id"]
    run_queued()
    assert f"/import/{pk}/undo/" in client.get(f"/import/{pk}/").content.decode()
    client.post(f"{prefix}/{pk}/undo/")
    assert client.get("/api/v1/documents/").json()["results"] == []
    run_queued()
    assert not Document.objects.exists() and client.get(f"/api/v1/imports/{pk}/").json()["state"] == "undone"
    assert client.post(f"/api/v1/imports/{pk}/undo/").status_code == 400


def test_a_sheet_is_sent_to_another_journal(office, tmp_path):
    rows = [["Дата", "Кому", "Содержание"], ["01.02.2026", "Школа № 4", "О кровле"]]
    with workbook(tmp_path / "j.xlsx", Входящие=rows[:1], Прочее=rows).open("rb") as file:
        url = client_of(office.admin).post("/import/", {"file": file}, format="multipart").url
    for _showing in range(2):
        run_queued()
        assert not Document.objects.exists()
        client_of(office.admin).post(url, {"import": "", "sheet_1": "Исходящие"}, format="multipart")
    run_queued()
    assert list(Document.objects.values_list("journal__type", "correspondent__name")) == [("outgoing", "Школа № 4")]


@pytest.mark.parametrize("url", ["/export/journal.csv", "/api/v1/export/journal.csv"])
def test_an_export_is_filtered_and_has_restricted_cards_only_on_request(office, url):
    for summary, access in [("roof", "ordinary"), ("boiler", "ordinary"), ("secret roof", "restricted")]:
        register_document(office.clerk, {"summary": summary, "access": access})

    def found(user, query):
        content = client_of(user).get(url + query).getvalue().decode()
        return [line.split(",")[7] for line in content.splitlines()[1:]]

    assert found(office.clerk, "?q=roof") == ["roof"]
    assert found(office.admin, "?restricted=1") == ["roof", "boiler"]
    assert not Viewing.objects.exists()
    assert found(office.clerk, "?q=roof&restricted=1") == ["roof", "secret roof"]
    assert Viewing.objects.get().what == "export"


@pytest.mark.parametrize("url", ["/import/", "/api/v1/imports/", "/export/journal.xlsx"])
def test_queries_do_not_grow_with_rows(office, url):
    client, counts = client_of(office.admin), []
    for _round in range(3):
        send(client)
        register_document(office.clerk, {"summary": "a"})
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        counts.append(len(queries))
    assert counts[1] == counts[2]
