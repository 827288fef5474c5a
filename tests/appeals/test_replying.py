"""Each way of sending a reply asks for the appeal's results."""

import pytest
from django.urls import reverse

from dms.documents.models import Document
from tests.appeals.scenes import draft_reply, new_appeal, registered, rubric, standing
from tests.conftest import client_of
from tests.outgoing.scenes import reply_to, signed


@pytest.fixture
def roads(office):
    return rubric("Дороги")


def replied(office, *rubrics):
    appeal = new_appeal(office, *rubrics)
    return appeal, registered(office, draft_reply(office, appeal))


def field(appeal, question):
    return f"appeal{appeal.pk}-rubric_{question.pk}"


def test_register_and_dispatch_needs_the_results_and_spends_no_number_without_them(office, roads):
    appeal = new_appeal(office, roads, executors=[office.executor.party])
    draft, clerk = signed(office, reply_to(office, appeal)), client_of(office.clerk)
    page = reverse("resolutions:queue-screen", args=["registration", draft.pk])
    assert field(appeal, roads) in clerk.get(page).text
    assert "Give the result of each question" in clerk.post(page, {"dispatch": 1}, format="multipart").text
    assert Document.objects.get(pk=draft.pk).number == ""
    clerk.post(page, {"dispatch": 1, field(appeal, roads): "supported"}, format="multipart")
    assert standing(appeal) == ("completed", ["supported"])


def test_of_ticked_replies_only_those_with_results_go(office, roads):
    (first, one), (second, other) = replied(office, roads), replied(office, roads)
    page, clerk = f"{reverse('outgoing:dispatch-many')}?ids={one.pk}&ids={other.pk}", client_of(office.clerk)
    assert all(field(appeal, roads) in clerk.get(page).text for appeal in (first, second))
    answer = clerk.post(page, {"method": "post", field(first, roads): "explained"}, format="multipart")
    assert f"Give the result of each question of appeal {second}" in answer.text
    assert [standing(first), standing(second)] == [("completed", ["explained"]), ("open", [""])]


@pytest.mark.parametrize("in_bulk", [False, True])
def test_rest_takes_results_and_names_those_that_are_missing(office, roads, in_bulk):
    (appeal, letter), stranger = replied(office, roads, light := rubric("Свет")), new_appeal(office, roads)

    def dispatch(answered):
        body = {"results": [{"appeal": answered.pk, "rubric": roads.pk, "result": "explained"}]}
        address = "/api/v1/dispatch/" if in_bulk else f"/api/v1/documents/{letter.pk}/dispatch/"
        return client_of(office.clerk).post(address, body | ({"documents": [letter.pk]} if in_bulk else {}), "json")

    assert (dispatch(stranger).status_code, standing(stranger)) == (400, ("open", [""]))
    assert dispatch(appeal).json()["missing_results"] == [{"appeal": appeal.pk, "rubric": light.pk}]
    assert standing(appeal) == ("completed", ["explained", ""])
