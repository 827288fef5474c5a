from datetime import date, timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from dms.documents.models import Document, Journal
from dms.inbox.models import Item
from dms.jobs.runner import run_queued
from dms.people.models import Correspondent
from tests.conftest import client_of, same_queries_for_more
from tests.inbox.scenes import LETTER, message, ready_item

INBOX = "/api/v1/inbox/"


def send(api, name, data):
    return api.post(INBOX, {"file": SimpleUploadedFile(name, data)}, format="multipart")


def test_a_letter_is_read_and_registered_with_the_body_laid_over_its_offers(office):
    api = client_of(office.clerk)
    made = send(api, "letter.txt", LETTER.encode())
    address = f"{INBOX}{made.json()['id']}/"
    assert (made.status_code, made.json()["state"]) == (201, "waiting")
    run_queued()
    offers = api.get(address).json()["offers"]
    assert (offers["summary"], offers["sender_date"], offers["due_on"]) == ("О ремонте кровли", "2026-03-12", None)

    card = api.post(address + "register/", {"summary": "О кровле", "delivery": "post", "sheets": 2}).json()
    assert (card["summary"], card["sender_number"], card["delivery"]) == ("О кровле", "01-15/77", "post")
    assert Document.objects.get().attachments.get().name == "letter.txt"
    assert api.get(address).json()["document"] == card["id"]
    assert api.post(address + "register/", {}).status_code == 409


def test_a_retried_registration_gives_the_same_card(office):
    api, address = client_of(office.clerk), f"{INBOX}{ready_item().pk}/register/"
    first, second = (api.post(address, {}, headers={"Idempotency-Key": "7"}) for _ in range(2))
    assert (first.status_code, second.status_code, Document.objects.count()) == (201, 201, 1)


def test_the_same_bytes_or_message_id_make_one_item(office):
    api = client_of(office.clerk)
    same_bytes = {send(api, name, b"one").json()["id"] for name in ("a.txt", "b.txt")}
    relayed = [message(message_id="7", headers=f"Received: by relay{n}\n") for n in range(2)]
    same_id = {send(api, "a.eml", one).json()["id"] for one in relayed}
    without_id = {send(api, "a.eml", message(body)).json()["id"] for body in ("Раз", "Два")}
    assert (len(same_bytes), len(same_id), len(without_id), Item.objects.count()) == (1, 1, 2, 4)


def test_an_empty_file_is_refused(office):
    assert send(client_of(office.clerk), "a.pdf", b"").json() == {"file": ["The file is empty."]}


def test_two_letters_from_a_new_sender_add_one_correspondent(office):
    api = client_of(office.clerk)
    for item in [ready_item("АО «Тепло»", inn="7707083893") for _ in range(2)]:
        assert api.post(f"{INBOX}{item.pk}/register/", {}).status_code == 201
    assert list(Correspondent.objects.values_list("name", "inn")) == [("АО «Тепло»", "7707083893")]


def test_an_offer_that_a_card_would_refuse_is_left_out(office):
    tomorrow = timezone.localdate() + timedelta(1)
    item = ready_item(sender_date=str(tomorrow), due_on="2020-01-01", email="not an address", phone="1" * 500)
    assert client_of(office.clerk).post(f"{INBOX}{item.pk}/register/", {}).status_code == 201
    card = Document.objects.get()
    assert (card.sender_date, card.sender_email, card.sender_phone) == (None, "", "")
    assert card.due_on != date(2020, 1, 1)


def test_mail_becomes_an_appeal_only_by_a_clerks_choice(office):
    appeals = Journal.objects.get(type="appeals")
    office.clerk.keeps_every_journal = False
    office.clerk.save()
    office.clerk.journals.set([appeals])
    api, address = client_of(office.clerk), f"{INBOX}{ready_item(data=message(), name='a.eml').pk}/register/"
    assert list(api.post(address, {}).json()) == ["journal"]
    assert api.post(address, {"journal": appeals.pk}).json()["delivery"] == "email"


def test_a_restricted_card_takes_its_item_out_of_other_clerks_sight(office, other_clerk):
    item, other = ready_item(data=b"secret"), client_of(other_clerk)
    client_of(office.clerk).post(f"{INBOX}{item.pk}/register/", {"access": "restricted"})
    assert other.get(f"{INBOX}{item.pk}/").status_code == 404
    assert other.get(INBOX).json()["results"] == []
    assert send(other, "again.txt", b"secret").status_code == 409


def test_more_items_cost_no_more_queries(office, sender):
    for address in (INBOX, "/inbox/"):
        same_queries_for_more(client_of(office.clerk), address, lambda: ready_item(sender))
