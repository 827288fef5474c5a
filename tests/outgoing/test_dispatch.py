from io import BytesIO

import docx
import pytest
from django.urls import reverse
from django.utils import timezone

from dms.control.dashboard import panels_for
from dms.db.transaction import Conflict
from dms.desk.actions.cards import register_and_assign
from dms.documents.actions.merges import merge_correspondents
from dms.outgoing.actions.dispatch import dispatch
from dms.outgoing.selectors.dispatch import Sending, to_dispatch
from dms.outgoing.signals import letter_dispatched
from dms.people.models import Correspondent
from tests.conftest import add_person, client_of
from tests.outgoing.post_room import appeal_with_reply, citizen, registered, state_of


@pytest.fixture
def clerk(office):
    return client_of(office.clerk)


def test_a_letter_is_dispatched_once_when_its_last_recipient_is_served(office):
    first, second, heard = citizen(), citizen("Ким В.С."), []
    appeal, letter = appeal_with_reply(office, first, co_applicants=[second])

    def listen(letter, **signal):
        heard.append(letter.pk)

    letter_dispatched.connect(listen)
    dispatch(office.clerk, letter, recipients=[Sending(first, "courier")])
    assert (state_of(appeal), heard) == ("open", [])
    merge_correspondents(office.clerk, first, survivor := citizen("Петрова А.И."))
    with pytest.raises(Conflict, match="gone already"):
        dispatch(office.clerk, letter, recipients=[Sending(survivor, "post")])
    dispatch(office.clerk, letter, recipients=[Sending(second, "post")])
    letter_dispatched.disconnect(listen)
    assert (state_of(appeal), heard) == ("completed", [letter.pk])


def test_twenty_letters_go_in_one_action_and_the_clerk_sees_what_closes(office, clerk):
    appeals, letters = zip(*(appeal_with_reply(office, citizen()) for _ in range(20)), strict=True)
    homeless = registered(office, correspondent=citizen(address=""))
    address = "/dispatch/many/?" + "&".join(f"ids={one.pk}" for one in (*letters, homeless))
    preview = clerk.get(address).context["preview"]
    assert [preview.columns[-1].value_of(one) for one in preview.rows] == [*([str(one)] for one in appeals), []]
    assert "Done: 20 of 21" in clerk.post(address, {"method": ""}, format="multipart").text
    assert ({state_of(one) for one in appeals}, list(to_dispatch(office.clerk))) == ({"completed"}, [homeless])
    assert clerk.get("/dispatch/register/").context["count"] == 20


def test_the_page_adds_a_recipient_and_keeps_what_was_typed(office, clerk):
    letter, other = registered(office, correspondent=citizen()), citizen("Ким В.С.", address="Орёл")
    own, address = f"to{letter.correspondent_id}", f"/documents/{letter.pk}/dispatch/"
    typed = {f"{own}-method": "registered_post", f"{own}-tracking_number": "80081234", "also": [other.pk]}
    page = clerk.post(address, typed, format="multipart").text
    assert ("80081234" in page, "Орёл" in page, letter.dispatches.count()) == (True, True, 0)
    assert clerk.post(address, {**typed, f"to{other.pk}-method": "courier"}, format="multipart").status_code == 302
    assert list(letter.dispatches.values_list("method", "address", "tracking_number")) == [
        ("registered_post", letter.correspondent.address, "80081234"),
        ("courier", "Орёл", ""),
    ]


def test_post_over_rest(office, clerk):
    letter, other = (registered(office, correspondent=citizen()) for _ in range(2))
    assert len(clerk.get("/api/v1/dispatch/").data["results"]) == 2
    address = f"/api/v1/documents/{letter.pk}/dispatch/"
    assert clerk.post(address, {"recipients": [{"method": "email"}]}, format="json").status_code == 400
    assert clerk.post(address, {"recipients": [{"method": "registered_post"}]}, format="json").data["dispatched_at"]
    many = clerk.post("/api/v1/dispatch/", {"documents": [letter.pk, other.pk, 999_999]}, format="json").data
    assert (many["done"], set(many["refused"])) == ([other.pk], {letter.pk, 999_999})

    [copy] = clerk.get(f"/api/v1/dispatch/copies/?method=registered_post&first={timezone.localdate()}").data["results"]
    changed = clerk.put(f"/api/v1/dispatch/copies/{copy['id']}/", {"tracking_number": "8008"}, format="json")
    assert changed.data["tracking_number"] == "8008"
    envelopes = docx.Document(BytesIO(clerk.get(f"/api/v1/dispatch/envelopes.docx?ids={letter.pk}").getvalue()))
    assert envelopes.paragraphs[1].text == "Кому: Петровой Анне Ивановне\nКуда: Курск, ул. Ленина, 1\n305000"


def test_an_applicant_known_only_from_a_restricted_card_cannot_be_added(office, clerk):
    secret = Correspondent(name="Тайнов Т.Т.", address="Тихая, 1", is_citizen=True)
    card = {"summary": "Жалоба", "access": "restricted", "correspondent": secret}
    secret = register_and_assign(add_person("other", "clerk"), card).correspondent
    letter, known = registered(office, correspondent=citizen()), citizen("Ким В.С.")
    address = f"/documents/{letter.pk}/dispatch/"
    page = clerk.post(address, {"also": [secret.pk]}, format="multipart").text
    assert "Тайнов" not in page
    for one, status in ((secret, 400), (known, 200)):
        body = {"recipients": [{"correspondent": one.pk, "method": "post"}]}
        assert clerk.post("/api/v1" + address, body, format="json").status_code == status


def test_the_start_page_leads_a_clerk_to_the_dispatch_list(office):
    registered(office, correspondent=citizen())
    [panel] = [one for one in panels_for(office.clerk) if one.name == "to-dispatch"]
    assert (panel.url, panel.count) == (reverse("outgoing:to-dispatch"), 1)
