from django.core.files.uploadedfile import SimpleUploadedFile

from dms.desk.actions.cards import register_and_assign
from dms.files.storage import receive
from dms.inbox.offers import read_offers
from dms.people.models import Correspondent
from tests.text import made_files as made

LINES = ["ООО Вектор", "Исх. № 5 от 02.03.2026", "О ремонте крыши", "Просим ответить до 01.04.2026."]


def stored(name, data):
    with receive(SimpleUploadedFile(name, data)) as received:
        return received.keep(name)


def test_a_messages_offers_come_from_its_letter_with_their_places(office):
    sender = Correspondent.objects.create(name="Вектор, ООО")
    enclosure, letter = stored("смета.txt", "Гвозди".encode()), stored("письмо.pdf", made.pdf(*LINES))
    message = stored("a.eml", made.eml("Документы", "Исх. N 99 от 05.03.2026", {}))
    offers = read_offers([enclosure, letter, message])
    assert (offers["correspondent"]["id"], offers["correspondent"]["value"]) == (sender.pk, "Вектор, ООО")
    number = offers["sender_number"]
    assert (number["value"], number["sure"], number["content"], number["page"]) == ("5", True, letter.pk, 1)
    assert number["box"].top < offers["summary"]["box"].top
    # That day has passed.
    assert "due_on" not in offers


def test_a_sender_known_only_from_a_restricted_card_is_not_matched(office):
    sender = Correspondent.objects.create(name="Вектор, ООО")
    register_and_assign(office.clerk, {"summary": "Тайна", "access": "restricted", "correspondent": sender})
    offer = read_offers([stored("письмо.pdf", made.pdf(*LINES))])["correspondent"]
    assert (offer["value"], offer.get("id")) == ("ООО Вектор", None)
