"""A card's contents as the change functions take them, and how they are read and written."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Literal, TypedDict, get_type_hints

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.db.models import BigIntegerField, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from dms.db.prepared import prepared, set_prefetched
from dms.documents.models import (
    Access,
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
from dms.documents.models.cards import LONGEST_SUMMARY
from dms.documents.visibility import visible_among
from dms.people.actions.directories import save_entry
from dms.people.models import Correspondent, Party, User
from dms.people.selectors import attach_parties
from dms.text.names import clean, fold, one_line

NO_NUMBER = {"б/н", "бн", "б.н.", "б.н", "б\\н", "б/№", "без номера", "-", "—"}


@dataclass(frozen=True)
class CardField:
    label: StrOrPromise
    # For a reference, the key in `directories.DIRECTORIES` that it is picked from.
    directory: str = ""
    many: bool = False
    # "main" is placed by hand in desk/form.html, "more" goes under "More fields", and None is not on the form.
    form: Literal["main", "more"] | None = "more"
    # Whether the card page lists it by itself, rather than in a place of its own.
    listed: bool = True


def _main(label: StrOrPromise, directory: str = "", *, many: bool = False) -> CardField:
    return CardField(label, directory, many, form="main", listed=False)


class Card(TypedDict, total=False):
    """The card's fields. Any may be left out; a correction changes only those given.

    To add one, give `Document` its column and write a line here: the form, the card page, REST and history follow.
    """

    # django-stubs takes whatever annotates a bare model for a type.
    journal: Annotated[Journal, _main(gettext_lazy("Journal"), "journals")]  # type: ignore[valid-type]
    summary: Annotated[str, _main(gettext_lazy("Summary"))]
    text: Annotated[str, _main(gettext_lazy("Text of the document"))]
    kind: Annotated[Kind | None, _main(gettext_lazy("Kind"), "kinds")]
    urgency: Annotated[Urgency | None, _main(gettext_lazy("Urgency"), "urgencies")]
    access: Annotated[str, _main(gettext_lazy("Access"))]
    rubrics: Annotated[Sequence[Rubric], _main(gettext_lazy("Rubrics"), "rubrics", many=True)]
    due_on: Annotated[date | None, _main(gettext_lazy("Due"))]
    # One that is not saved yet is added to the directory.
    correspondent: Annotated[Correspondent | None, _main(gettext_lazy("Correspondent"), "correspondents")]
    sender_number: Annotated[str, _main(gettext_lazy("Sender's number"))]
    sender_date: Annotated[date | None, _main(gettext_lazy("Sender's date"))]
    addressees: Annotated[Sequence[Party], CardField(gettext_lazy("Addressees"), "executors", many=True)]
    received_on: Annotated[date | None, CardField(gettext_lazy("Received on"))]
    delivery: Annotated[str, CardField(gettext_lazy("Way of delivery"))]
    sheets: Annotated[int | None, CardField(gettext_lazy("Sheets"))]
    case_index: Annotated[str, CardField(gettext_lazy("Case file index"))]
    sender_signer: Annotated[str, CardField(gettext_lazy("Signed by"))]
    sender_email: Annotated[str, CardField(gettext_lazy("Sender's e-mail"))]
    sender_phone: Annotated[str, CardField(gettext_lazy("Sender's phone"))]
    co_applicants: Annotated[
        Sequence[Correspondent], CardField(gettext_lazy("Other applicants"), "correspondents", many=True, listed=False)
    ]
    subject: Annotated[Party | None, CardField(gettext_lazy("Complaint about"), "employees")]
    operator: Annotated[Party | None, CardField(gettext_lazy("Entered by"), "parties", form=None, listed=False)]
    department: Annotated[Party | None, CardField(gettext_lazy("Unit"), "parties", form=None)]
    external_id: Annotated[str, CardField(gettext_lazy("External id"), form=None)]
    custom: Annotated[dict[str, str], CardField(gettext_lazy("Custom fields"), form=None, listed=False)]


CARD_FIELDS: dict[str, CardField] = {
    name: hint.__metadata__[0] for name, hint in get_type_hints(Card, include_extras=True).items()
}
# The rest live in other tables: see `read_card` and `write_related`.
COLUMNS = [field.name for field in Document._meta.fields if field.name in CARD_FIELDS]
CHOICES = {
    field.name: dict(field.choices) for field in Document._meta.fields if field.name in COLUMNS and field.choices
}


def value_key(value: str) -> str:
    return fold(value)[:200]


def sender_number_of(typed: str) -> str:
    return "" if fold(typed) in NO_NUMBER else one_line(typed)


NAMED_ENTRIES = ("journal", "kind", "urgency", "correspondent")
CARD_RELATIONS: dict[str, Callable[[int], list[Any]]] = {
    "participants": prepared(lambda pk: Participant.objects.filter(document=pk)),
    "values": prepared(lambda pk: FieldValue.objects.filter(document=pk).select_related("field")),
    "co_applicants": prepared(lambda pk: Correspondent.objects.filter(pk__in=_cosigners(pk))),
}
_cards = prepared(lambda pk: Document.objects.filter(pk=pk).select_related("body", *NAMED_ENTRIES))
_filings = prepared(lambda ids: Filing.objects.filter(document__in=ids).select_related("rubric"))


def _cosigners(pk: int) -> QuerySet[Any]:
    return Document.co_applicants.through.objects.filter(document=pk).values("correspondent")


def attach_filings(documents: Sequence[Document]) -> None:
    filings = _filings([document.pk for document in documents])
    for document in documents:
        set_prefetched(document, "filings", (one for one in filings if one.document_id == document.pk))


def visible_card(user: AbstractBaseUser | AnonymousUser, pk: int) -> Document:
    """`whole_card`, or a 404 that does not tell whether it exists."""
    if not (pk <= BigIntegerField.MAX_BIGINT and visible_among(user, {pk})):
        raise Http404
    return whole_card(pk)


def whole_card(pk: int) -> Document:
    """The document with everything that `read_card` reads, in a fixed number of queries."""
    if not (found := _cards(pk)):
        raise Http404
    [document] = found
    attach_filings(found)
    for relation, fetch in CARD_RELATIONS.items():
        set_prefetched(document, relation, fetch(pk))
    attach_parties([document, *document.participants.all()])
    return document


def read_card(document: Document) -> Card:
    card: Any = {name: getattr(document, name) for name in COLUMNS}
    card.update(text=document.body.text, rubrics=document.filed_under, addressees=document.addressees)
    card.update(co_applicants=list(document.co_applicants.all()), custom=document.custom)
    return card  # type: ignore[no-any-return]


def as_text(value: Any) -> str:
    """A field's value as the card page lists it and history keeps it."""
    if isinstance(value, list | tuple):
        return "; ".join(map(str, value))
    if isinstance(value, dict):
        return "; ".join(f"{name}: {text}" for name, text in sorted(value.items()))
    if isinstance(value, date):
        return f"{value:%d.%m.%Y}"
    return "" if value is None else str(value)


def in_words(name: str, text: str) -> str:
    """`as_text` of a field, with the label in place of a choice's code."""
    return str(CHOICES.get(name, {}).get(text, text))


def set_columns(actor: User, document: Document, card: Card) -> None:
    """Put the card's own fields on the document, unsaved."""
    is_closed = card.get("access", document.access) != Access.ORDINARY
    if (correspondent := card.get("correspondent")) and correspondent.pk is None:
        correspondent.is_withheld = is_closed
        save_entry(actor, correspondent)
    if is_closed and document.pk and document.access == Access.ORDINARY:
        named = [document.correspondent_id, *document.co_applicants.values_list("id", flat=True)]
        Correspondent.objects.filter(pk__in=named).update(is_withheld=True)
    for name, value in card.items():
        if name in COLUMNS:
            setattr(document, name, value)
    document.summary, document.external_id = one_line(document.summary), one_line(document.external_id)
    document.sender_signer, document.sender_phone = one_line(document.sender_signer), one_line(document.sender_phone)
    document.sender_number = sender_number_of(document.sender_number)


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
