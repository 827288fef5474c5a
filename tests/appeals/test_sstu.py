import base64
import json
import zipfile
from datetime import date
from io import BytesIO, StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from dms.appeals.actions.decisions import forward_appeal
from dms.appeals.actions.particulars import set_source
from dms.desk.actions.cards import close_card, correct_card
from dms.documents.actions.corrections import set_results
from dms.people.models import Correspondent
from tests.appeals.scenes import draft_reply, new_appeal, rubric, send
from tests.conftest import client_of
from tests.control.scenes import on

GUID = "7c9e6679-7425-40de-944b-e07fc1f90ae7"


def unzipped(file):
    with zipfile.ZipFile(file) as archive:
        return [json.loads(archive.read(name)) for name in archive.namelist()]


@pytest.fixture
def sstu(tmp_path):
    def run(month, *options):
        path, errors = tmp_path / "out.zip", StringIO()
        call_command(
            "sstu", path, "--month", month, "--department-id", GUID, *options, stdout=StringIO(), stderr=errors
        )
        return unzipped(path), errors.getvalue()

    return run


@pytest.fixture
def lights(office):
    return rubric("Уличное освещение", "0003.0009.0097.0690")


def test_an_appeal_is_reported_in_work_then_again_only_when_it_changes(office, sstu, lights):
    roads = rubric("Дороги", "0003.0009.0097.0694")
    with on("25.01"):
        appeal = new_appeal(office, lights, roads, delivery="system", received_on=date(2027, 1, 22))
        source = {"forwarder_number": "А-7", "forwarder_date": date(2027, 1, 20)}
        set_source(office.clerk, appeal, forwarder=Correspondent(name="Губернатор"), **source)
    [first], errors = sstu("2027-01")
    assert ([one["status"] for one in first["questions"]], errors) == (["InWork", "InWork"], "")
    assert sstu("2027-01")[0] == []
    assert sstu("2027-01", "--again")[0] == [first]

    with on("01.02"):
        for row in forward_appeal(office.clerk, appeal, [Correspondent(name="Автодор")], [roads]).letters.all():
            send(office, row.letter_id)
    with on("10.02"):
        set_results(office.clerk, appeal, {lights: "acted_on"})
        send(office, draft_reply(office, appeal, b"Done"))
    dates = {"incomingDate": "2027-01-22", "registrationDate": "2027-01-25"}
    file = {"name": "ответ.txt", "content": base64.b64encode(b"Done").decode()}
    assert sstu("2027-02")[0] == [
        {
            "departmentId": GUID,
            "isDirect": False,
            "format": "Electronic",
            "number": "А-7",
            "createDate": "2027-01-20",
            "name": "Петрова Анна Ивановна",
            "address": "ул. Мира, 5",
            "questions": [
                dates
                | {
                    "code": "0690",
                    "status": "Supported",
                    "responseDate": "2027-02-10",
                    "actionsTaken": True,
                    "attachment": file,
                },
                dates | {"code": "0694", "status": "Transferred", "responseDate": "2027-02-01"},
            ],
        }
    ]
    assert sstu("2027-03")[0] == []
    appeal.correspondent.address = "ул. Мира, 7"
    appeal.correspondent.save()
    assert sstu("2027-03")[0][0]["address"] == "ул. Мира, 7"


def test_each_gap_opens_the_page_that_mends_it_and_a_later_report_takes_the_appeal(office, sstu, lights):
    local = rubric("Освещение улиц")
    with on("25.01"):
        close_card(office.clerk, appeal := new_appeal(office, local), "Ответ дан на бумаге")
    reported, errors = sstu("2027-01")
    assert (reported, errors.count(appeal.number)) == ([], 2)
    clerk = client_of(office.clerk)
    for typed in (
        {"entry": lights.pk},
        {f"rubric_{local.pk}": "explained"},
        {"upload": SimpleUploadedFile("ответ.txt", b"Paper")},
    ):
        page = clerk.get("/appeals/sstu/?month=2027-02")
        url = page.context["report"].gaps[0].mending_url
        assert f'href="{url}?next=' in page.text
        assert clerk.post(url, typed, format="multipart").status_code == 302
    [record] = unzipped(BytesIO(clerk.post("/appeals/sstu/?month=2027-02").getvalue()))
    assert (record["number"], record["questions"][0]["status"]) == (appeal.number, "Explained")


def test_a_restricted_appeal_never_leaves_and_one_restricted_later_is_named_once(office, sstu, lights):
    with on("25.01"):
        new_appeal(office, lights, access="confidential")
        later = new_appeal(office, lights)
    assert [one["number"] for one in sstu("2027-01")[0]] == [later.number]
    correct_card(office.clerk, later, {"access": "restricted"}, None)
    reported, errors = sstu("2027-02", "--again")
    assert (reported, later.number in errors) == ([], True)
    assert sstu("2027-02") == ([], "")


@pytest.mark.parametrize("month", ["2027-13", "январь", "9999-12"])
def test_a_wrong_month_is_refused(office, sstu, month):
    with pytest.raises(CommandError):
        sstu(month)


def test_entries_are_offered_by_names_and_by_the_words_of_open_appeals(office, lights):
    heat = rubric("Перебои в теплоснабжении, холодные батареи", "0005.0005.0056.1153")
    rubric("Благоустройство и освещение", "0003.0009.0097.0000")
    new_appeal(office, rubric("Зима"), summary="Батареи холодные")
    new_appeal(office, rubric("Тайна"), summary="Батареи холодные", access="restricted")
    rubric("Освещение улиц")
    found = client_of(office.clerk).get("/api/v1/appeals/classifier/").json()
    offers = {one["rubric"]["name"]: [entry["id"] for entry in one["offers"]] for one in found}
    assert offers == {"Зима": [heat.pk], "Освещение улиц": [lights.pk], "Тайна": []}
