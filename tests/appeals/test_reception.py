from dms.documents.models import Document
from tests.appeals.scenes import rubric, standing
from tests.conftest import client_of


def test_an_oral_answer_needs_consent_completes_the_appeal_and_is_on_the_card(office):
    clerk = client_of(office.clerk)
    typed = {"name": "Лапин О.С.", "address": "Садовая, 7", "official": office.manager.party_id, "access": "ordinary"}
    typed |= {"summary": "О фонарях", "held_at": "2020-01-10T10:00", "rubrics": [rubric("Свет").pk]}
    typed |= {"oral_answer": "Включат в мае"}
    assert "consent" in clerk.post("/appeals/reception/", typed, format="multipart").context["form"].errors
    card = clerk.post("/appeals/reception/", typed | {"consent": "on"}, format="multipart", follow=True).text
    appeal = Document.objects.get()
    assert all(words in card for words in (appeal.number, "Лапин О.С.", "Включат в мае", "10.01.2020 10:00"))
    assert (standing(appeal), appeal.correspondent.is_citizen) == (("completed", ["explained"]), True)


def test_without_an_answer_it_waits_for_the_official(office):
    body = {"applicant": "Лапин О.С.", "official": "Manager", "summary": "О фонарях"}
    made = client_of(office.clerk).post("/api/v1/appeals/receptions/", body, format="json").json()
    waiting = client_of(office.manager).get("/api/v1/control/documents/awaiting-resolution/").json()["results"]
    assert [one["id"] for one in waiting] == [made["id"]]
    assert made["due_on"]
