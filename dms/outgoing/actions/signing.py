"""The three ways of signing: a decision in Dyak, a scan of the signed paper, and a signature file."""

from dataclasses import asdict
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files import File
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.models import Document
from dms.documents.visibility import can_see, is_journal_clerk
from dms.files.actions.attachments import distinct_names, put_on_card, store_file
from dms.files.selectors import files_of
from dms.files.storage import file_name, require_size
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.outgoing.actions.letterheads import update_frozen_letter
from dms.outgoing.actions.reports import accept_reply
from dms.outgoing.actions.revisions import keep_revision
from dms.outgoing.actions.rounds import end_round, fill_visa
from dms.outgoing.models import Decision, Revision, Round, Signature, Visa
from dms.outgoing.permissions import require_impartial_to_reply, require_signature_bearer
from dms.outgoing.selectors.approval import round_under_way
from dms.outgoing.selectors.routes import Route, default_route_for
from dms.outgoing.validators import require_no_blanks, require_revision, validate_route
from dms.people.models import Party, User
from dms.text.files.signatures import as_signature, signatories

SIGNED = Action("document.signed", gettext_lazy("Signed"))

SIGNATURE_SUFFIXES = (".sig", ".sgn", ".p7s", ".p7m")


def record_signature(
    actor: User, revision: Revision, method: Signature.Method, signer: Party, visa: Visa | None
) -> Signature:
    """A step of signing, which freezes the draft. The caller checks permission."""
    draft = revision.document
    draft.signed_at = timezone.now()
    draft.save(update_fields=["signed_at"])
    if visa:
        end_round(visa.round, Round.State.SIGNED)
    absent = visa.on_behalf_of if visa else ""
    signature = Signature.objects.create(
        document=draft,
        revision=revision,
        method=method,
        signer=signer,
        name=signer.name,
        position=signer.position,
        on_behalf_of=absent,
    )
    update_frozen_letter(draft)
    event = SIGNED.record(actor, draft.pk, note=str(signer), method=method, on_behalf_of=absent, digest=revision.digest)
    notify([draft.registrar_id], event)
    accept_reply(actor, draft)
    return signature


def attach_signature(
    actor: User, draft: Document, file: "File[Any]", signer: Party | None = None, revision: int | None = None
) -> Signature:
    """Sign by a scan or a signature file, which its bytes tell apart. `signer` defaults to that of the route."""
    require_signature_bearer(actor, draft)
    name = file_name(file.name or "")
    require_size(file.size)
    named = _named_in(name, file.read())
    file.seek(0)
    content = store_file(actor, name, file)
    with change():
        visa = _check_signed_copy(actor, draft)
        if not named and not is_journal_clerk(actor, draft.journal_id):
            raise PermissionDenied(_("The scan of a signed paper is attached by a clerk of this journal."))
        if not (named or content.inline_type):
            raise ValidationError({"file": _("Give a scan (a PDF or a photo) or a signature file.")})
        signer = _signer(actor, draft, visa, signer)
        current = keep_revision(actor, draft)
        require_revision(current.number, revision)
        if visa:
            fill_visa(visa, signer, Decision.SIGN)
        method = Signature.Method.DETACHED if named else Signature.Method.PAPER
        signature = record_signature(actor, current, method, signer, visa)
        # Under the name of a file that was signed, it would become a new version of that file.
        name = distinct_names(draft, [*files_of(draft).values_list("name", flat=True).distinct(), name])[-1]
        signature.file, signature.signatories = put_on_card(actor, draft, name, content), named
        signature.save()
        return signature


def _named_in(name: str, data: bytes) -> list[dict[str, Any]]:
    """Whom a signature file names. Nobody, for any other file."""
    signature = as_signature(data)
    named = signatories(signature) if signature else []
    if not named and (signature or name.lower().endswith(SIGNATURE_SUFFIXES)):
        raise ValidationError({"file": _("This signature file is damaged, or holds no signature.")})
    return list(map(asdict, named))


def _check_signed_copy(actor: User, draft: Document) -> Visa | None:
    """Returns the signer's visa, if the draft is on a route."""
    if not can_see(actor, draft):
        raise PermissionDenied
    require_signature_bearer(actor, draft)
    require_impartial_to_reply(actor, draft)
    require_no_blanks(draft.body.text)
    round = round_under_way(draft)
    if round and round.state == Round.State.SIGNING:
        return round.visas.get(signs=True)
    if round or default_route_for(draft):
        raise Conflict(_("This draft must be approved before it is signed."))
    return None


def _signer(actor: User, draft: Document, visa: Visa | None, given: Party | None) -> Party:
    """A clerk says who signed. Anyone else brings only their own signature."""
    signer = given or (visa.party if visa else None)
    if not is_journal_clerk(actor, draft.journal_id):
        if given not in (None, actor.party):
            raise ValidationError({"signer": _("Only a clerk can attach someone else's signature.")})
        signer = actor.party
    validate_route(draft, Route(signer=signer), set())
    assert signer is not None
    return signer
