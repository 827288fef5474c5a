"""The inbox: arrivals, and what clerks do with them."""

from django.core.files.base import ContentFile

from dms.documents.models import Document
from dms.files.models import Attachment
from dms.inbox.actions.arrival import receive_item
from dms.inbox.actions.decisions import attach_item, register_item, reject_item, restore_item
from dms.inbox.actions.holding import hold_item
from dms.inbox.models import Item, ItemFile, Source
from dms.people.models import Role
from tests.invariants.simulation import invariant, step
from tests.invariants.snapshot import watch

watch(Item)
watch(ItemFile)

DECISIONS = (register_item, attach_item, reject_item)


def _clerk(office):
    return office.someone(office.now.users(role=Role.CLERK))


def _open_item(office):
    return office.pick(office.now.all(Item, state=Item.OPEN))


def receive_letter(actor, text):
    return receive_item(actor, Source.UPLOAD, "scan.txt", ContentFile(text.encode()))[0]


@step(2)
def letter_arrives(office):
    office.do(_clerk(office), receive_letter, f"Письмо {office.random.randrange(12)}")


@step(0.7)
def open_item(office):
    office.do(_clerk(office), hold_item, _open_item(office))


@step(1)
def register_from_inbox(office):
    office.do(_clerk(office), register_item, _open_item(office), {"summary": office.words()})


@step(0.7)
def attach_from_inbox(office):
    document = office.pick(office.now.documents("incoming", "appeals"))
    office.do(office.someone(office.now.clerks(document), document), attach_item, _open_item(office), document)


@step(0.5)
def reject_from_inbox(office):
    office.do(_clerk(office), reject_item, _open_item(office), "Спам")


@step(0.7)
def return_to_inbox(office):
    office.do(_clerk(office), restore_item, office.pick(office.now.all(Item, state=("rejected", "attached"))))


@invariant
def what_has_arrived_is_in_the_inbox_or_on_a_card(office):
    for _old, item in office.changes(Item):
        if item.state in ("registered", "attached"):
            assert Attachment.objects.filter(document=item.document_id, content__sha256=item.sha256, removed=False)
            assert not (item.title or item.offers or office.now.all(ItemFile, item_id=item.pk))
        else:
            assert office.now.all(ItemFile, item_id=item.pk), f"Item {item.pk} has lost its files"


@invariant
def only_a_clerk_who_may_hold_an_open_item_decides_on_it(office):
    if office.did(*DECISIONS):
        before = office.before[Item][office.deed.arguments[0].pk]
        assert office.deed.actor.role == Role.CLERK and before.is_open
        assert before.holder in (None, office.deed.actor)


@invariant
def only_registration_costs_an_item_a_number(office):
    if office.did(receive_letter, attach_item, reject_item, restore_item):
        assert all(old for old, _new in office.changes(Document))
