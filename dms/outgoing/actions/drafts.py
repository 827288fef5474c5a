"""Writing a letter, a memo, an order or minutes."""

from dataclasses import dataclass
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from dms.db.transaction import Conflict, change
from dms.documents.actions.registration import save_draft
from dms.documents.card import Card
from dms.documents.models import Document, Journal, Kind
from dms.documents.visibility import kept_journals
from dms.files.actions.attachments import Files, attach_contents
from dms.outgoing.permissions import require_writer
from dms.people.actions.directories import ENTRY_SAVED
from dms.people.models import Correspondent, User
from dms.text.names import clean, fold, one_line

Entry = TypeVar("Entry", Kind, Correspondent)


@dataclass(frozen=True)
class Genre:
    label: StrOrPromise
    icon: str
    journal_type: str
    # The name of its kind, which is added to the directory when first needed.
    kind: str


GENRES = {
    "letter": Genre(gettext_lazy("Letter"), "mail", Journal.Type.OUTGOING, "Письмо"),
    "memo": Genre(gettext_lazy("Memo"), "sticky-note", Journal.Type.INTERNAL, "Служебная записка"),
    "order": Genre(gettext_lazy("Order"), "scroll-text", Journal.Type.INTERNAL, "Приказ"),
    "minutes": Genre(gettext_lazy("Minutes"), "users", Journal.Type.INTERNAL, "Протокол"),
}


def journal_for(user: User, genre: Genre) -> Journal:
    journals = Journal.objects.filter(type=genre.journal_type).order_by("id")
    journal = journals.filter(pk__in=kept_journals(user)).first() or journals.first()
    if journal is None:
        raise Conflict(_("The office has no journal for such documents."))
    return journal


def kind_for(genre: Genre) -> Kind | None:
    return Kind.objects.filter(key=fold(genre.kind)).first()


@change()
def start_draft(actor: User, genre: Genre, card: Card, files: Files = ()) -> Document:
    """`card` may name another journal or kind than the genre's."""
    card = _with_recipient_saved(actor, card)
    if not (clean(card.get("summary", "")) or clean(card.get("text", "")) or files):
        raise ValidationError({"text": _("Type the text or attach a file.")})
    card["journal"] = card.get("journal") or journal_for(actor, genre)
    card["kind"] = card.get("kind") or kind_for(genre) or _add_entry(actor, Kind(name=genre.kind))
    draft = save_draft(actor, card)
    attach_contents(actor, draft, files)
    return draft


@change()
def revise_draft(actor: User, draft: Document, card: Card, files: Files = (), version: int | None = None) -> Document:
    require_writer(actor, draft)
    draft = save_draft(actor, _with_recipient_saved(actor, card), draft=draft, version=version)
    attach_contents(actor, draft, files)
    return draft


def _with_recipient_saved(actor: User, card: Card) -> Card:
    """Any author may write to someone new, though only clerks edit the directory."""
    if (recipient := card.get("correspondent")) and recipient.pk is None:
        _add_entry(actor, recipient)
    return card.copy()


def _add_entry(actor: User, entry: Entry) -> Entry:
    entry.name = one_line(entry.name)
    entry.clean_fields(exclude=[field.name for field in entry._meta.fields if not field.editable])
    entry.save()
    ENTRY_SAVED.record(actor, directory=entry._meta.label_lower, id=entry.pk, note=str(entry), changes={})
    return entry
