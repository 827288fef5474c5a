from datetime import date

from django.core.files.uploadedfile import SimpleUploadedFile

from dms.desk.actions.cards import register_and_assign
from dms.files.storage import receive
from dms.inbox.actions.reading import read_item
from dms.inbox.offers import read_offers
from dms.people.models import Correspondent
from tests.inbox.scenes import arrived, message
from tests.text import made_files as made

RECEIVED = date(2027, 2, 18)
LINES = ["ООО Вектор", "Исх. № 5 от 02.03.2026", "О ремонте крыши", "Просим ответить до 01.04.2026."]


def stored(name, data):
    with receive(SimpleUploadedFile(name, data)) as received:
        return received.keep(name)


def test_a_messages_offers_come_from_its_letter_with_their_places(office):
    sender = Correspondent.objects.create(name="Вектор, ООО")
    enclosure, letter = stored("смета.txt", "Гвозди".encode()), stored("письмо.pdf", made.pdf(*LINES))
    note = stored("a.eml", made.eml("Документы", "Исх. N 99 от 05.03.2026", {}))
    offers = read_offers([enclosure, letter, note], RECEIVED)
    assert (offers["correspondent"]["id"], offers["correspondent"]["value"]) == (sender.pk, "Вектор, ООО")
    number = offers["sender_number"]
    assert (number["value"], number["sure"], number["content"], number["page"]) == ("5", True, letter.pk, 1)
    assert number["box"].top < offers["summary"]["box"].top
    # That day has passed.
    assert "due_on" not in offers


def test_a_sender_known_only_from_a_restricted_card_is_not_matched(office):
    sender = Correspondent.objects.create(name="Вектор, ООО")
    register_and_assign(office.clerk, {"summary": "Тайна", "access": "restricted", "correspondent": sender})
    offer = read_offers([stored("письмо.pdf", made.pdf(*LINES))], RECEIVED)["correspondent"]
    assert (offer["value"], offer.get("id")) == ("ООО Вектор", None)


def test_a_period_is_counted_from_receipt_by_the_offices_calendar(office):
    offer = read_offers([stored("a.txt", "Просим ответить в течение 3 рабочих дней.".encode())], RECEIVED)["due_on"]
    assert (offer["value"], offer["sure"]) == ("2027-02-24", False)


def test_a_mark_on_an_enclosure_restricts_the_card_of_an_ordinary_covering_letter(office):
    files = [("письмо.txt", "\n".join(LINES).encode()), ("список.txt", "Для служебного пользования\n\nСписок".encode())]
    item = arrived(message(attachments=files), "a.eml")
    read_item(item)
    item.refresh_from_db()
    assert (item.offered("sender_number"), item.offered("access")) == ("5", "restricted")


def test_a_citizen_is_not_taken_for_a_namesake_with_another_mailbox(office):
    known = Correspondent.objects.create(name="Анна Петрова", is_citizen=True, email="anna@example.org")
    for mailbox, matched in (("anna", known.pk), ("petrova", None)):
        letter = f"From: Анна Петрова <{mailbox}@example.org>\nSubject: Яма\n\nПрошу заделать яму."
        assert read_offers([stored("a.eml", letter.encode())], RECEIVED)["correspondent"].get("id") == matched
