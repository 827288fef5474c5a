"""A card's contents as the change functions take them, and how they are checked and written."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, TypedDict

from django.core.exceptions import ValidationError
from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.documents.models import (
    Body,
    CustomField,
    Document,
    FieldValue,
    Filing,
    Journal,
    Kind,
    Participant,
    Rubric,
    Urgency,
)
from dms.documents.models.cards import LONGEST_SUMMARY, LONGEST_TEXT
from dms.people.models import Correspondent, Party
from dms.people.selectors import attach_parties
from dms.text.names import clean, fold, one_line

NO_NUMBER = {"б/н", "бн", "б.н.", "б.н", "б\\н", "б/№", "без номера", "-", "—"}


class Card(TypedDict, total=False):
    """Any field may be left out; a correction changes only those given."""

    journal: Journal
    summary: str
    text: str
    kind: Kind | None
    urgency: Urgency | None
    access: str
    rubrics: Sequence[Rubric]
    correspondent: Correspondent | None
    co_applicants: Sequence[Correspondent]
    sender_number: str
    sender_date: date | None
    received_on: date | None
    addressees: Sequence[Party]
    operator: Party | None
    department: Party | None
    subject: Party | None
    due_on: date | None
    external_id: str
    custom: dict[str, str]


RELATED = ("text", "rubrics", "co_applicants", "addressees", "custom")
SCALARS = tuple(name for name in Card.__annotations__ if name not in RELATED)


def value_key(value: str) -> str:
    return fold(value)[:200]


def sender_number_of(typed: str) -> str:
    return "" if fold(typed) in NO_NUMBER else one_line(typed)


def whole_card(documents: QuerySet[Document], pk: int) -> Document:
    """The document with everything that `read_card` reads, in a fixed number of queries; or a 404."""
    filings = Prefetch("filings", Filing.objects.select_related("rubric"))
    documents = documents.select_related("body", "journal", "kind", "urgency", "correspondent")
    documents = documents.prefetch_related(filings, "participants", "values__field", "co_applicants")
    document = get_object_or_404(documents, pk=pk)
    attach_parties([document, *document.participants.all()])
    return document


def read_card(document: Document) -> Card:
    card: Any = {name: getattr(document, name) for name in SCALARS}
    card.update(text=document.body.text, rubrics=document.filed_under, addressees=document.addressees)
    card.update(co_applicants=list(document.co_applicants.all()), custom=document.custom)
    return card  # type: ignore[no-any-return]


def set_fields(document: Document, card: Card) -> None:
    """Put the card's own fields on the document, unsaved, and refuse what cannot be right."""
    for name, value in card.items():
        if name in SCALARS:
            setattr(document, name, value)
    document.summary, document.external_id = one_line(document.summary), one_line(document.external_id)
    document.sender_number = sender_number_of(document.sender_number)
    # The references are objects already, and checking each would cost a query.
    document.clean_fields(exclude=[field.name for field in Document._meta.fields if field.is_relation])

    today, errors = timezone.localdate(), {}
    registered_on = timezone.localdate(document.registered_at)
    if len(card.get("text", "")) > LONGEST_TEXT:
        errors["text"] = _("The text is longer than %(limit)d characters. Attach it as a file.") % {
            "limit": LONGEST_TEXT
        }
    for name in ("sender_date", "received_on"):
        if card.get(name) and getattr(document, name) > max(today, registered_on):
            errors[name] = _("This date is in the future.")
    if (due_on := card.get("due_on")) and due_on < registered_on:
        errors["due_on"] = _("The term cannot end before registration.")
    if (external_id := card.get("external_id")) and (
        Document.objects.filter(external_id=one_line(external_id)).exclude(pk=document.pk).exists()
    ):
        errors["external_id"] = _("Another document has this external id.")
    if errors:
        raise ValidationError(errors)


def require_content(document: Document, card: Card) -> None:
    text = card.get("text", document.body.text if document.pk else "")
    if not (document.summary or clean(text)):
        raise ValidationError({"summary": _("Give a summary or the text.")})


def write_related(document: Document, card: Card) -> None:
    """Write the parts of the card that live in other tables."""
    if "text" in card:
        document.body.text = clean(card["text"])
        Body.objects.filter(pk=document.pk).update(text=document.body.text)
    if "rubrics" in card:
        set_rubrics(document, card["rubrics"])
    if "co_applicants" in card:
        document.co_applicants.set(one for one in card["co_applicants"] if one != document.correspondent)
    if "addressees" in card:
        document.participants.filter(reason=Participant.Reason.ADDRESSEE).delete()
        add_participants(document, card["addressees"], Participant.Reason.ADDRESSEE)
    if card.get("custom"):
        _set_custom(document, card["custom"])


def add_participants(document: Document, parties: Iterable[Party | None], reason: Participant.Reason) -> None:
    rows = [Participant(document=document, party=party, reason=reason) for party in parties if party]
    Participant.objects.bulk_create(rows, ignore_conflicts=True)


def set_rubrics(document: Document, rubrics: Sequence[Rubric]) -> None:
    """File the document under these rubrics, in this order. One that stays keeps its result."""
    filings = Filing.objects.filter(document=document)
    results = dict(filings.values_list("rubric", "result"))
    if retired := [rubric for rubric in rubrics if rubric.retired and rubric.pk not in results]:
        raise ValidationError({"rubrics": _("The rubric “%(name)s” is retired.") % {"name": retired[0]}})
    if results:
        filings.delete()
    Filing.objects.bulk_create(
        Filing(document=document, rubric=rubric, result=results.get(rubric.pk, "")) for rubric in dict.fromkeys(rubrics)
    )


def _set_custom(document: Document, values: dict[str, str]) -> None:
    fields = {field.key: field for field in CustomField.objects.all()}
    for name, typed in values.items():
        field, value = fields.get(fold(name)), clean(typed)
        if field is None:
            raise ValidationError({"custom": _("There is no custom field “%(name)s”.") % {"name": one_line(name)}})
        if len(value) > LONGEST_SUMMARY:
            raise ValidationError({"custom": _("The value of “%(name)s” is too long.") % {"name": field}})
        FieldValue.objects.filter(document=document, field=field).delete()
        if value:
            FieldValue.objects.create(document=document, field=field, value=value, key=value_key(value))
