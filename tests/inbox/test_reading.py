"""Messages, stacks and stamps."""

import pypdfium2
import pytest
from django.core.exceptions import ValidationError

from dms.db.transaction import Conflict
from dms.desk.actions.cards import annul_card, register_and_assign
from dms.desk.actions.reregistration import reregister_card
from dms.documents.models import Journal
from dms.files.storage import path_of
from dms.inbox.actions.decisions import register_item, restore_item
from dms.inbox.actions.regrouping import pages_of, regroup_items, undo_regrouping
from dms.inbox.models import Item, Source
from dms.inbox.stamps import SEPARATOR, stamp_code, stamped_document
from tests.conftest import client_of
from tests.inbox.scenes import arrived, message, sheet, stack
from tests.text.made_files import msg, winmail


def ready():
    return list(Item.objects.filter(state="ready").order_by("id"))


def page_counts():
    return [[len(pypdfium2.PdfDocument(path_of(file.content.sha256))) for file in item.files.all()] for item in ready()]


def test_a_message_is_kept_and_its_attachments_are_files_of_their_own(office, read_inbox):
    arrived(message("Направляем письмо.", attachments=[("../письмо.txt", b"one"), ("a" * 600, b"two")]), "a.eml")
    arrived(msg("Из Outlook", "Текст", "акт.txt", b"three"), "b.msg")
    read_inbox()
    mime, outlook = ready()
    assert [file.name for file in mime.files.all()] == ["письмо.txt", "a" * 500, "a.eml"]
    assert (mime.title, mime.note.splitlines()[-1]) == ("Письмо о кровле", "Направляем письмо.")
    assert (outlook.title, [file.name for file in outlook.files.all()]) == ("Из Outlook", ["акт.txt", "b.msg"])


def test_a_messages_text_survives_a_picture_inside_it_and_its_winmail_dat_is_opened(office, read_inbox):
    arrived('Content-Type: text/html\n\n<p>Яма во дворе<img src="data:image/png;base64,AAAA">'.encode(), "a.eml")
    arrived(message(attachments=[("winmail.dat", winmail("Направляем акт.", "акт.txt", b"one"))]), "b.eml")
    read_inbox()
    pictured, wrapped = ready()
    assert pictured.note == "Яма во дворе"
    assert [file.name for file in wrapped.files.all()] == ["акт.txt", "b.eml"]
    assert wrapped.note.endswith("Направляем акт.")


def test_what_cannot_be_read_is_ready_for_a_clerk_and_blocks_nothing(office, read_inbox, monkeypatch):
    monkeypatch.setattr("dms.inbox.actions.reading.read_offers", lambda *given: 1 / 0)
    items = [arrived(b"%PDF-1.4 broken"), arrived(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1 broken", "a.msg")]
    read_inbox()
    assert ready() == items


@pytest.mark.parametrize("kind", ["PDF", "TIFF"])
def test_a_stack_is_split_at_separators_which_are_dropped_with_their_backs(office, read_inbox, kind):
    separator, back = sheet(SEPARATOR).rotate(180), sheet(inked=False)
    whole = arrived(stack(separator, sheet(), sheet(), separator, back, sheet(), separator, kind=kind), f"s.{kind}")
    read_inbox()
    assert page_counts() == [[2], [1]]
    assert [item.title for item in ready()] == ["s (2-3).pdf", "s (6).pdf"]
    shown = client_of(office.clerk).get(f"/api/v1/inbox/{whole.pk}/").json()
    assert (shown["state"], shown["files"], sorted(shown["parts"])) == ("regrouped", [], [one.pk for one in ready()])


def test_a_mailed_stack_does_not_put_all_its_letters_on_one_card(office, other_clerk, read_inbox):
    whole = arrived(message(attachments=[("s.pdf", stack(sheet(), sheet(SEPARATOR), sheet()))]), "a.eml")
    read_inbox()
    card = register_item(office.clerk, ready()[0], {"summary": "Первое", "access": "restricted"})
    assert [file.name for file in card.attachments.all()] == ["s (1).pdf"]
    kept = whole.files.get()
    assert kept.is_message
    address = f"/inbox/{whole.pk}/files/{kept.pk}/download/"
    for clerk, sees_both in ((office.clerk, True), (other_clerk, False)):
        assert (address in client_of(clerk).get(ready()[0].get_absolute_url()).text) == sees_both
        assert client_of(clerk).get(address).status_code == (200 if sees_both else 404)
    with pytest.raises(Conflict):
        undo_regrouping(office.clerk, ready()[0])


def test_a_clerk_splits_and_joins_by_pages_and_can_undo_it(office, read_inbox):
    items = [arrived(stack(sheet(), sheet(), sheet())), arrived(stack(sheet(), kind="TIFF"), "last.tif")]
    read_inbox()
    pages = pages_of(items)
    with pytest.raises(ValidationError):
        regroup_items(office.clerk, items[:1], [pages])
    address = f"/inbox/regroup/?ids={items[0].pk}&ids={items[1].pk}"
    client_of(office.clerk).post(address, {"cuts": [pages[2].key], "dropped": [pages[0].key]}, format="multipart")
    read_inbox()
    assert page_counts() == [[1], [2]]
    undo_regrouping(office.clerk, ready()[1])
    assert ready() == items


def test_a_scan_with_a_stamp_joins_its_card_and_stays_off_once_taken_back(office, read_inbox):
    card = register_and_assign(office.clerk, {"summary": "Письмо"})
    item = arrived(stack(sheet(stamp_code(card)), sheet()))
    read_inbox()
    assert card.attachments.get().name == "scan.pdf"
    restore_item(office.clerk, item)
    read_inbox()
    assert ready() == [item]


def test_a_stamp_that_an_outsider_sends_is_only_shown_to_the_clerk(office, read_inbox):
    card = register_and_assign(office.clerk, {"summary": "Письмо"})
    stamped = [stack(sheet(stamp_code(card))) for _ in range(2)]
    items = [arrived(stamped[0], source=Source.API), arrived(message(attachments=[("a.pdf", stamped[1])]), "a.eml")]
    read_inbox()
    assert not card.attachments.exists()
    for item in items:
        assert client_of(office.clerk).get(item.get_absolute_url()).context["form"].duplicates == [card]


def test_a_scan_waits_unless_one_card_in_force_is_stamped_on_its_first_page(office, read_inbox):
    one, other, annulled = (register_and_assign(office.clerk, {"summary": "Письмо"}) for _ in range(3))
    annul_card(office.clerk, annulled, "Ошибка")
    enclosure, two = (sheet(), sheet(stamp_code(one))), (sheet(stamp_code(one)), sheet(stamp_code(other)))
    items = [arrived(stack(*sheets)) for sheets in (enclosure, two, [sheet(stamp_code(annulled))])]
    read_inbox()
    assert ready() == items
    offered = client_of(office.clerk).get(f"/inbox/regroup/?ids={items[1].pk}").context
    assert offered["pages"][1].key in offered["form"]["cuts"].value()


def test_a_stamp_cannot_be_made_by_counting_and_follows_a_reregistered_card(office):
    card, other = (register_and_assign(office.clerk, {"summary": "Письмо"}) for _ in range(2))
    assert stamped_document(stamp_code(card).replace(f"/{card.pk}/", f"/{other.pk}/")) is None
    successor = reregister_card(office.clerk, card, Journal.objects.get(type="appeals"))
    assert stamped_document(stamp_code(card)) == successor
