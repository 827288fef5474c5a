from datetime import timedelta

import pytest
from django.utils import timezone

from dms.db.transaction import Conflict
from dms.desk.actions.cards import annul_card, register_and_assign
from dms.documents.models import Document, Journal, Kind, Link
from dms.documents.visibility import learnable
from dms.files.actions.attachments import attach_file
from dms.files.jobs import clear_unclaimed
from dms.files.selectors import files_of
from dms.files.storage import is_intact
from dms.inbox.actions.decisions import attach_item, register_item, reject_item, restore_item
from dms.inbox.actions.holding import HELD_FOR, hold_item
from dms.inbox.jobs import suggest_for_items
from dms.inbox.models import Item
from dms.inbox.selectors import next_item
from dms.jobs.kinds import unwatched
from tests.access.world import text_file
from tests.conftest import client_of
from tests.inbox.scenes import ready_item


def as_shown(client, item):
    """What the item's form would send if nothing in it were touched."""
    form = client.get(item.get_absolute_url()).context["form"]
    return {field.name: field.value() for field in form if field.value()}


def submit(client, item, **changes):
    return client.post(item.get_absolute_url(), as_shown(client, item) | changes, format="multipart")


def test_the_filled_form_registers_and_opens_the_next_item(office, sender):
    kind, due_on = Kind.objects.create(name="Запрос"), timezone.localdate() + timedelta(45)
    sure = {"kind": [kind.pk], "executors": [office.executor.party_id]}
    item, following = ready_item(sender, suggestions=sure, due_on=str(due_on), signer="И.И. Иванов"), ready_item()
    assert not learnable().exists()
    assert submit(client_of(office.clerk), item).url == following.get_absolute_url()
    card = learnable().get()
    assert (card.correspondent, card.kind, card.sender_signer) == (sender, kind, "И.И. Иванов")
    assert card.due_on == due_on
    assert card.tasks.count() == 1


def test_the_day_of_receipt_is_the_day_it_arrived(office, time_machine):
    item, arrived_on = ready_item(), timezone.localdate()
    time_machine.move_to(timezone.now() + timedelta(3))
    submit(client_of(office.clerk), item)
    assert Document.objects.get().received_on == arrived_on


def test_fields_are_marked_as_sure_unsure_or_missing(office):
    item = ready_item(suggestions={"kind": []})
    item.offers["sender_number"]["sure"] = False
    item.save()
    marked = client_of(office.clerk).get(item.get_absolute_url()).context["marked"]
    marks = [marked[name].mark for name in ("summary", "sender_number", "correspondent", "kind", "urgency")]
    assert marks == ["sure", "unsure", "missing", "missing", ""]


def test_a_duplicate_costs_no_number_until_the_clerk_says_that_it_is_another_letter(office, sender):
    client, (first, second) = client_of(office.clerk), [ready_item(sender, sender_number="5") for _ in range(2)]
    submit(client, first)
    earlier = Document.objects.get()
    assert client.get(second.get_absolute_url()).context["form"].duplicates == [earlier]
    assert submit(client, second).status_code == 200
    assert Document.objects.count() == 1
    submit(client, second, not_duplicate=earlier.pk)
    assert [card.number.split("/")[-1][-1] for card in Document.objects.order_by("id")] == ["1", "2"]


def test_a_file_that_is_on_a_card_already_is_a_duplicate(office):
    card = register_and_assign(office.clerk, {"summary": "Письмо"})
    attach_file(office.clerk, card, "a.txt", text_file("a.txt", "one"))
    with pytest.raises(Conflict):
        register_item(office.clerk, ready_item(data=b"one"), {"summary": "Письмо"}, seen_duplicates=[])


def test_a_reference_links_the_card_to_our_letter_of_that_year(office):
    ours = register_and_assign(office.clerk, {"summary": "Запрос", "journal": Journal.objects.get(type="outgoing")})
    for day in (timezone.localdate(), "2019-03-01"):
        submit(client_of(office.clerk), ready_item(reply_to_number=ours.number, reply_to_date=str(day)))
    link = Link.objects.get()
    assert (link.type, link.target, Document.objects.count()) == ("response", ours, 3)


def test_only_sure_items_are_registered_together(office, sender):
    unsure, twin = ready_item(sender, suggestions={"kind": []}), {"sender_number": "5"}
    items = [ready_item(sender), ready_item(sender, **twin), ready_item(sender, **twin), unsure, ready_item("Новый")]
    items += [ready_item(sender, access="restricted"), ready_item(sender, text="Помогите, у нас во дворе яма")]
    client, address = client_of(office.clerk), "/inbox/register/?" + "&".join(f"ids={item.pk}" for item in items)
    assert [sure.item for sure in client.get(address).context["cards"]] == items[:3]
    assert not Document.objects.exists()
    assert client.post(address).status_code == 200
    assert list(Item.objects.filter(state="registered").order_by("id")) == items[:2]


def test_an_unsure_detail_stays_off_a_card_that_nobody_opens(office, sender):
    item = ready_item(sender, signer="И.И. Иваноб", phone="22-33-44")
    item.offers["signer"]["sure"] = False
    item.save()
    client_of(office.clerk).post(f"/inbox/register/?ids={item.pk}")
    assert Document.objects.values_list("sender_signer", "sender_phone").get() == ("", "22-33-44")


def test_a_suggestion_that_has_since_left_is_not_filled_in(office, sender):
    item = ready_item(sender, suggestions={"executors": [office.executor.party_id]})
    office.executor.party.left_on = timezone.localdate()
    office.executor.party.save()
    assert "executors" not in as_shown(client_of(office.clerk), item)
    assert not client_of(office.clerk).get(f"/inbox/register/?ids={item.pk}").context["cards"]


def test_a_failing_model_leaves_the_item_unsure(office, sender, monkeypatch):
    monkeypatch.setattr("dms.inbox.jobs.SUGGESTERS", [lambda card: 1 / 0])
    Item.objects.filter(pk=ready_item(sender).pk).update(suggestions=None)
    suggest_for_items(unwatched)
    assert client_of(office.clerk).get("/api/v1/inbox/").json()["results"][0]["sure"] is False


def test_one_clerk_holds_an_item_until_it_lapses_or_is_taken_over(office, other_clerk, time_machine):
    first, second = ready_item(), ready_item()
    hold_item(office.clerk, first)
    assert next_item(other_clerk) == second
    with pytest.raises(Conflict, match="Clerk is working"):
        reject_item(other_clerk, first, "Спам")
    hold_item(other_clerk, first, take_over=True)
    assert submit(client_of(office.clerk), first).status_code == 200
    assert not Document.objects.exists()
    time_machine.move_to(timezone.now() + HELD_FOR * 2)
    assert next_item(office.clerk) == first


def test_an_attached_scan_does_not_replace_the_cards_file_and_can_be_taken_back(office):
    card = register_and_assign(office.clerk, {"summary": "Письмо"})
    attach_file(office.clerk, card, "scan.txt", text_file("scan.txt", "one"))
    item = ready_item(name="scan.txt")
    attach_item(office.clerk, item, card)
    assert [file.name for file in files_of(card).filter(current=True)] == ["scan.txt", "scan (2).txt"]
    assert Item.objects.values_list("title", "offers").get() == ("", {})
    restore_item(office.clerk, item)
    assert (files_of(card).count(), item.state, item.files.count()) == (1, "waiting", 1)


def test_a_registered_item_comes_back_only_when_its_card_is_annulled(office):
    client, item = client_of(office.clerk), ready_item()
    card = register_item(office.clerk, item, {"summary": "Письмо"})
    assert client.post(f"/inbox/{item.pk}/restore/").status_code == 403
    annul_card(office.clerk, card, "Ошибка")
    assert client.post(f"/inbox/{item.pk}/restore/").status_code == 302


def test_a_rejected_item_keeps_its_file_and_can_be_returned(office, time_machine):
    client, item = client_of(office.clerk), ready_item()
    assert client.post(f"/inbox/reject/?ids={item.pk}", {"reason": " "}, format="multipart").status_code == 200
    client.post(f"/inbox/reject/?ids={item.pk}", {"reason": "Спам"}, format="multipart")
    assert "Спам" in client.get("/inbox/done/").text
    time_machine.move_to(timezone.now() + timedelta(30))
    clear_unclaimed(unwatched)
    restore_item(office.clerk, item)
    assert is_intact(item.files.get().content)


def test_a_letter_taken_back_from_a_restricted_card_stays_as_restricted(office, other_clerk, read_inbox):
    item = ready_item()
    annul_card(office.clerk, register_item(office.clerk, item, {"summary": "Тайна", "access": "restricted"}), "Ошибка")
    restore_item(office.clerk, item)
    reject_item(office.clerk, item, "Потом")
    restore_item(office.clerk, item)
    read_inbox()
    assert next_item(other_clerk) is None
    assert client_of(other_clerk).get(item.get_absolute_url()).status_code == 404
    assert client_of(office.clerk).get(item.get_absolute_url()).context["form"]["access"].value() == "restricted"


def test_a_letter_marked_for_official_use_is_not_attached_to_an_open_card(office):
    item = ready_item(access="restricted")
    with pytest.raises(Conflict, match="Restrict the card"):
        attach_item(office.clerk, item, register_and_assign(office.clerk, {"summary": "Письмо"}))
    attach_item(office.clerk, item, register_and_assign(office.clerk, {"summary": "Тайна", "access": "restricted"}))


@pytest.mark.parametrize(("name", "is_citizen"), [("Петрова Анна Ивановна", True), ("Почта России", False)])
def test_a_new_sender_who_is_a_person_is_a_citizen_in_any_journal(office, name, is_citizen):
    client_of(office.clerk).post(f"/api/v1/inbox/{ready_item(name).pk}/register/", {}, format="json")
    assert Document.objects.get().correspondent.is_citizen == is_citizen
