"""What a document puts into each placeholder. A letterhead is Russian, whatever language its reader has chosen."""

from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from dms.documents.models import Access, Document, Journal
from dms.files.models import Content
from dms.files.selectors import files_of
from dms.outgoing.actions.drafts import GENRES
from dms.outgoing.letterheads.dative import name_in_dative, position_in_dative, with_initials_first
from dms.outgoing.models import FrozenLetter, Letterhead
from dms.outgoing.selectors.approval import answered_documents, signature_of, signer_of
from dms.outgoing.selectors.dispatch import emailed_letter, letters_answered, recipients_of
from dms.people.models import Office, Party
from dms.people.selectors import office_details
from dms.resolutions.deadlines import dotted

PLACEHOLDERS = {
    "parent_body": _("The higher body"),
    "office_name": _("The office's full name"),
    "office_short_name": _("Its short name"),
    "office_address": _("Its address"),
    "office_contacts": _("Its phone, e-mail and website"),
    "office_codes": _("Its OKPO, OGRN, INN and KPP"),
    "place": _("Its town"),
    "marks": _("“Draft”, “Annulled” and the mark of restricted access"),
    "kind": _("The kind of document, in capitals"),
    "date": _("The date of registration"),
    "number": _("The registration number"),
    "in_reply_to": _("The number and date of the letter that it answers"),
    "recipients": _("The recipients in the dative, with their addresses"),
    "heading": _("The heading"),
    "text": _("The text"),
    "attachments": _("The list of attachments"),
    "signer_position": _("The signer's position"),
    "signer_name": _("The signer's initials and surname"),
    "author": _("The author, with their phone or the office's"),
}
BLANK = "_" * 10
MARKS: dict[str, str] = {
    Access.CONFIDENTIAL: "Конфиденциально",
    Access.RESTRICTED: "Для служебного пользования",
    Document.State.ANNULLED: "Регистрация аннулирована",
}


def genre_of(document: Document) -> str:
    if document.kind and document.kind.gives_orders:
        return document.kind.counts_as.value
    return "letter" if document.journal.type == Journal.Type.OUTGOING else "memo"


def own_letterhead(genre: str) -> Content | None:
    own = Letterhead.objects.filter(genre=genre).select_related("content").first()
    return own.content if own else None


def letter_of(document: Document) -> FrozenLetter:
    """As it was frozen, or else, unsaved, as it would be today."""
    if frozen := FrozenLetter.objects.filter(document=document).first():
        return frozen
    genre = genre_of(document)
    values = _todays_values(document)
    return FrozenLetter(document_id=document.pk, genre=genre, letterhead=own_letterhead(genre), values=values)


def values_of(document: Document) -> dict[str, str]:
    """The number and the marks come after a signature. The text and the files are frozen on the card itself."""
    is_draft = document.state == Document.State.DRAFT
    marks = [MARKS.get(document.access), MARKS.get(document.state), is_draft and not document.signed_at and "Проект"]
    return {
        **letter_of(document).values,
        "marks": _joined("\n", *marks),
        "date": BLANK if is_draft else dotted(timezone.localdate(document.registered_at)),
        "number": document.number or BLANK,
        "text": document.body.text,
        "attachments": _attachments(document),
    }


def _todays_values(document: Document) -> dict[str, str]:
    office = office_details()
    position, name = signer_of(document) or ("", "")
    return _office_values(office) | {
        "kind": (document.kind.name if document.kind else GENRES[genre_of(document)].kind).upper(),
        "in_reply_to": _in_reply_to(document),
        "recipients": "\n\n".join(_recipients(document)),
        "heading": _heading(document),
        "signer_position": capfirst(position) or "",
        "signer_name": with_initials_first(name),
        "author": _author(document, office),
    }


def _joined(separator: str, *parts: str | bool | None) -> str:
    return separator.join(str(one) for one in parts if one)


def _office_values(office: Office) -> dict[str, str]:
    def labelled(*pairs: tuple[str, str]) -> str:
        return ", ".join(f"{label} {value}" for label, value in pairs if value)

    codes = [("ОКПО", office.okpo), ("ОГРН", office.ogrn)], [("ИНН", office.inn), ("КПП", office.kpp)]
    return {
        "parent_body": office.parent_body,
        "office_name": office.name,
        "office_short_name": f"({office.short_name})" if office.short_name not in ("", office.name) else "",
        "office_address": office.address,
        "office_contacts": _joined("\n", labelled(("Тел.", office.phone)), office.email, office.website),
        "office_codes": _joined("\n", *(labelled(*line) for line in codes)),
        "place": office.place,
    }


def _heading(document: Document) -> str:
    """A prepared reply's summary begins with the reference, which has its own line on a letterhead."""
    for summary in answered_documents(document).exclude(summary="").values_list("summary", flat=True):
        if document.summary.endswith(f". {summary}"):
            return summary
    return document.summary


def _in_reply_to(document: Document) -> str:
    """The recipient knows their own number, not the one that this office gave their letter."""
    lines = []
    for asked in letters_answered(document, document.correspondent):
        day = f"от {dotted(asked.sender_date)}" if asked.sender_date else ""
        if asked.sender_number or day:
            lines.append(_joined(" ", "На №", asked.sender_number or "б/н", day))
    return "\n".join(lines)


def _recipients(document: Document) -> list[str]:
    """An organisation or a unit stays in the nominative."""
    outside = [_joined("\n", name_in_dative(one.name), one.address or one.email) for one in recipients_of(document)]
    return outside or [_colleague(one) for one in document.addressees]


def _colleague(party: Party) -> str:
    return (
        party.name
        if party.is_unit
        else _joined("\n", capfirst(position_in_dative(party.position)), name_in_dative(party.name))
    )


def _attachments(document: Document) -> str:
    files = files_of(document).filter(current=True).order_by("id")
    if signature := signature_of(document):
        files = files.filter(name__in=[name for name, _sha256 in signature.revision.files])
    itself = emailed_letter(document)
    names = [one.name for one in files if one != itself]
    if len(names) > 1:
        return "\n".join(["Приложения:", *(f"{number}. {name}" for number, name in enumerate(names, 1))])
    return f"Приложение: {names[0]}" if names else ""


def _author(document: Document, office: Office) -> str:
    """Registration makes the clerk the registrar. Whoever began the draft stays its operator."""
    last = document.rounds.select_related("author").last()
    author = last.author if last else document.operator or document.registrar
    return _joined("\n", author.name, author.phone or office.phone) if author else office.phone
