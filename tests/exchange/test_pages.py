import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from dms.documents.actions.registration import register_document
from dms.documents.models import Viewing
from dms.exchange.models import Upload
from dms.jobs.runner import run_queued
from dms.notices.models import Notice
from dms.people.models import Party
from dms.resolutions.models import Task
from tests.conftest import client_of
from tests.exchange.conftest import workbook


def test_first_day(office, browse, tmp_path, time_machine):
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
    page.get_by_label("Who is “Орлова”?").select_option("Орлова А.П.")
    page.get_by_label("О чём речь").select_option("summary")
    press("Check again")
    assert not Task.objects.exists()
    press("Start the import")
    assert {(task.document.summary, task.appointed) for task in Task.objects.all()} == {
        ("О кровле", anna),
        ("О котле", anna),
    }
    assert not Notice.objects.exists()
    upload()
    page.get_by_label("О чём речь").select_option("summary")
    press("Start the import")
    assert Upload.objects.latest("id").report["unchanged"] == 2
    time_machine.move_to("2027-03-01")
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
