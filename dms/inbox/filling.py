"""An item's offers and suggestions, as a card."""

from contextlib import suppress
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone

from dms.desk.appeal_cues import reads_like_an_appeal
from dms.documents.card import Card
from dms.documents.directories import DIRECTORIES
from dms.documents.models import Access, Delivery, Document, Journal
from dms.documents.visibility import kept_journals, known_correspondents
from dms.inbox.models import Item
from dms.people.models import Correspondent, User
from dms.people.named import LONGEST_NAME
from dms.text.names import fold, one_line

# The card's field for each offer that goes straight into one.
OFFER_OF = {name: name for name in ("summary", "sender_number", "sender_date", "due_on", "access")}
OFFER_OF |= {"sender_signer": "signer", "sender_email": "email", "sender_phone": "phone"}
# A letter has these, so the lack of one needs a look.
EXPECTED = ("summary", "correspondent", "sender_number", "sender_date")
DIRECTORY_OF = {"kind": "kinds", "rubrics": "rubrics", "executors": "executors"}


def offered_card(user: User, item: Item) -> Card:
    """What the item says of itself, less anything that a card would refuse."""
    received_on = timezone.localdate(item.received_at)
    card: Any = _valid(Document, {name: item.offered(offer) for name, offer in OFFER_OF.items()})
    if card.get("sender_date", date.min) > received_on:
        del card["sender_date"]
    if card.get("due_on", date.max) < timezone.localdate():
        del card["due_on"]
    card |= _valid(Document, {"sheets": item.pages}) | {"received_on": received_on}
    if sender := offered_sender(user, item):
        card["correspondent"] = sender
    if item.document and item.document.access != Access.ORDINARY:
        card["access"] = item.document.access
    if item.is_mail:
        card["delivery"] = Delivery.EMAIL
        if not item.files.filter(is_message=False).exists():
            card["text"] = item.note_in_words
    return card  # type: ignore[no-any-return]


def _valid(model: Any, values: dict[str, Any]) -> dict[str, Any]:
    valid = {}
    for name, value in values.items():
        with suppress(ValidationError):
            if value:
                valid[name] = model._meta.get_field(name).clean(value, None)
    return valid


def offered_sender(user: User, item: Item) -> Correspondent | None:
    """Looked up now: since the item was read, its sender may have been added to the directory, or merged."""
    offer = item.offers.get("correspondent")
    if not offer:
        return None
    name, known = one_line(offer["value"])[:LONGEST_NAME], known_correspondents(user)
    if matched := Correspondent.objects.filter(pk=offer.get("id") or 0).first():
        return known.filter(pk=matched.merged_into_id or matched.pk).first()
    details = _valid(Correspondent, {field: item.offered(field) for field in ("address", "email", "phone", "inn")})
    namesakes = [one for one in known.filter(key=fold(name)) if not one.is_citizen or _is_same_citizen(one, details)]
    if len(namesakes) > 1:
        return None
    return namesakes[0] if namesakes else Correspondent(name=name, **details)


def _is_same_citizen(known: Correspondent, details: dict[str, Any]) -> bool:
    mailboxes = {known.email.lower(), details.get("email", "").lower()} - {""}
    return known.address == details.get("address", "") and len(mailboxes) < 2


def suggested(user: User, item: Item) -> dict[str, list[Any]]:
    """The sure suggestions by field, less whoever has since left and whatever has been retired."""
    found = {}
    for name, ids in (item.suggestions or {}).items():
        entries = DIRECTORIES[DIRECTORY_OF[name]](user).in_bulk(ids)
        found[name] = [entries[pk] for pk in ids] if len(entries) == len(ids) else []
    return found


def incoming_journal(user: User) -> Journal | None:
    """Never the journal of appeals: that takes a clerk's choice."""
    return kept_journals(user).filter(type=Journal.Type.INCOMING).first()


def letter_text(item: Item) -> str:
    return item.offered("text") or item.note


def is_sure(item: Item) -> bool:
    """Whether Dyak is sure of everything that the card needs. It asks the database nothing, so a list may call it."""
    expected = [item.offers.get(name) or {} for name in EXPECTED]
    return (
        item.state == Item.State.READY
        and all(offer.get("sure") for offer in expected)
        and bool(item.offers["correspondent"].get("id"))
        and item.offers.get("due_on", {"sure": True})["sure"]
        and item.suggestions is not None
        and all(item.suggestions.values())
        and not (item.stamps or item.document_id or item.offered("access"))
        and not reads_like_an_appeal(letter_text(item))
    )
