"""What cannot be right on a card."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.documents.card import Card, read_card, whole_card
from dms.documents.models import Access, Document, Journal, Link
from dms.documents.models.cards import LONGEST_TEXT
from dms.documents.signals import card_validating
from dms.text.names import clean, one_line

EARLIEST_YEAR = 1900
AS_SIGNED = ("summary", "text", "kind", "correspondent", "co_applicants", "addressees")

Errors = Iterator[tuple[str, str]]


def validate_card(document: Document, card: Card) -> None:
    """`document` already has the card's columns on it. Only what `card` gives is checked: old cards may be untidy."""
    # The references are objects already, and checking each would cost a query.
    document.clean_fields(exclude=[field.name for field in Document._meta.fields if field.is_relation])
    card_validating.send(Document, document=document, card=card)
    if errors := dict([*_text_errors(document, card), *_date_errors(document, card), *_reply_errors(document, card)]):
        raise ValidationError(errors)


def require_as_signed(document: Document, card: Card) -> None:
    """Before `card` is laid over the document: it may repeat what was signed, and may not alter it."""
    if not document.signed_at:
        return
    stored: Mapping[str, object] = read_card(whole_card(document.pk))
    altered = [name for name, value in card.items() if name in AS_SIGNED and _plain(value) != _plain(stored[name])]
    if card.get("journal", document.journal).type != document.journal.type:
        altered.append("journal")
    if altered:
        raise ValidationError(dict.fromkeys(altered, _("This cannot change once the document has been signed.")))


def _plain(value: object) -> object:
    return clean(value) if isinstance(value, str) else list(value) if isinstance(value, tuple) else value


def require_content(document: Document, card: Card) -> None:
    text = card.get("text", document.body.text if document.pk else "")
    if not (document.summary or clean(text)):
        raise ValidationError({"summary": _("Give a summary or the text.")})


def validate_registered_at(at: datetime) -> None:
    if not EARLIEST_YEAR <= at.year <= timezone.localdate().year + 1:
        raise ValidationError({"registered_at": _("This year cannot be right.")})


def _text_errors(document: Document, card: Card) -> Errors:
    if len(card.get("text", "")) > LONGEST_TEXT:
        yield "text", _("The text is longer than %(limit)d characters. Attach it as a file.") % {"limit": LONGEST_TEXT}
    external_id = one_line(card.get("external_id", ""))
    if external_id and Document.objects.filter(external_id=external_id).exclude(pk=document.pk).exists():
        yield "external_id", _("Another document has this external id.")


def _date_errors(document: Document, card: Card) -> Errors:
    registered_on = timezone.localdate(document.registered_at)
    for name, day in card.items():
        if not isinstance(day, date):
            continue
        if day.year < EARLIEST_YEAR:
            yield name, _("This year cannot be right.")
        elif name == "due_on" and day < registered_on:
            yield name, _("The deadline cannot come before registration.")
        elif name in ("sender_date", "received_on") and day > registered_on:
            in_future = day > timezone.localdate()
            yield name, _("This date is in the future.") if in_future else _("This date is after the registration.")
        elif name in ("sender_date", "received_on") and _received_before_written(document):
            yield name, _("A letter cannot be received before the date on it.")


def _received_before_written(document: Document) -> bool:
    return bool(document.received_on and document.sender_date and document.received_on < document.sender_date)


def _reply_errors(document: Document, card: Card) -> Errors:
    if document.pk is None or not card.keys() & {"journal", "access"}:
        return
    answered = list(document.links.filter(type__in=Link.REPLIES).values_list("target__access", flat=True))
    if answered and document.journal.type != Journal.Type.OUTGOING:
        yield "journal", _("A reply stays in a journal of outgoing letters: only from there can it be sent.")
    if any(document.access in Access.more_open_than(access) for access in answered):
        yield "access", _("A reply cannot be more open than the document that it answers.")
