"""Where each question of an appeal stands."""

from datetime import date

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from dms.appeals.models import Decision, Particulars
from dms.documents.models import Document, Filing, Link, Result
from dms.documents.next_step import NextStep
from dms.documents.visibility import known_correspondents, open_correspondents
from dms.people.models import Correspondent, Party, User
from dms.people.selectors import office_details
from dms.resolutions.deadlines import DeadlineRules, Purpose, is_appeal
from dms.resolutions.models import Task
from dms.resolutions.next_step import open_document_steps
from dms.resolutions.permissions import complained_of
from dms.resolutions.selectors import replies_to_sender
from dms.text.names import fold, one_line

# The results that take no reply on the merits.
WITHOUT_REPLY = (Result.FORWARDED, Result.UNANSWERED)


def particulars_of(appeal: Document) -> Particulars:
    stored = Particulars.objects.select_related("forwarder", "complained_of").filter(document=appeal).first()
    return stored or Particulars(document=appeal)


def decisions_on(appeal: Document) -> QuerySet[Decision]:
    return Decision.objects.filter(document=appeal).select_related("ground").prefetch_related("rubrics")


def open_questions(appeal: Document) -> list[Filing]:
    """Those that no decision is about: they are the office's to answer."""
    decisions, filings = list(decisions_on(appeal)), Filing.objects.filter(document=appeal).select_related("rubric")
    return [filing for filing in filings if not any(one.covers(filing.rubric_id) for one in decisions)]


def awaits_letters(appeal: Document) -> bool:
    return appeal.appeal_decisions.filter(done_at=None).exists()


def sent_replies() -> QuerySet[Link]:
    sent = replies_to_sender().filter(source__dispatched_at__isnull=False)
    return sent.exclude(source__state=Document.State.ANNULLED).order_by("source__dispatched_at", "id")


def has_every_outcome(appeal: Document) -> bool:
    """Each question is forwarded or left unanswered, or else a reply has gone that no later work has reopened."""
    if awaits_letters(appeal):
        return False
    results = set(Filing.objects.filter(document=appeal).values_list("result", flat=True))
    if appeal.appeal_decisions.filter(whole=True).exists() or (results and results <= set(WITHOUT_REPLY)):
        return True
    replied_at = sent_replies().filter(target=appeal).values_list("source__dispatched_at", flat=True).last()
    return bool(replied_at) and not appeal.tasks.filter(Task.LIVE_WORK, created_at__gt=replied_at).exists()


def forwarding_deadline(appeal: Document) -> date | None:
    counted = DeadlineRules(appeal).legal(Purpose.APPEAL_FORWARDING)
    return counted.due_on if counted else None


def is_complained_body(appeal: Document, body: Correspondent) -> bool:
    """The body that the complaint is about, or one named like its official or their unit. Namesakes count too."""
    barred = particulars_of(appeal).complained_of
    names = {barred.key} if barred else set()
    if appeal.subject:
        parties = {appeal.subject.pk, appeal.subject.unit_id, *complained_of(appeal)}
        names.update(Party.objects.filter(pk__in=parties - {None}).values_list("key", flat=True))
    spellings = Correspondent.objects.filter(merged_into=body.pk).values_list("key", flat=True) if body.pk else []
    return not names.isdisjoint([fold(body.name), *spellings])


def is_own_office(body: Correspondent) -> bool:
    office = office_details()
    return fold(body.name) in (fold(office.name), fold(office.short_name))


def nameable_bodies(user: User) -> QuerySet[Correspondent]:
    """Whoever forwards may name any organisation that the clerks know, so that none is entered twice."""
    return known_correspondents(user) | open_correspondents().filter(is_citizen=False)


def bodies_named(user: User, name: str) -> list[Correspondent]:
    """The entries with this name, or else a new one, not yet saved."""
    spelt = Correspondent.objects.filter(key=fold(name))
    known = nameable_bodies(user).filter(Q(key=fold(name)) | Q(pk__in=spelt.values("merged_into")))
    return list(known[:2]) or [Correspondent(name=one_line(name))]


def reports_to_forwarder(particulars: Particulars) -> QuerySet[Document]:
    letters = Document.objects.filter(links__target=particulars.pk, links__type__in=Link.REPLIES, decision_letter=None)
    return letters.filter(correspondent=particulars.forwarder).exclude(state=Document.State.ANNULLED).order_by("id")


def appeal_steps(user: User, document: Document) -> list[NextStep]:
    if document.state != Document.State.OPEN or not is_appeal(document):
        return []
    steps = [
        NextStep(
            _("%(decision)s: the letters await dispatch") % {"decision": one},
            [None],
            None if one.ground else forwarding_deadline(document),
        )
        for one in decisions_on(document).filter(done_at=None)
    ]
    if steps and open_questions(document) and not sent_replies().filter(target=document).exists():
        steps += open_document_steps(user, document)
    return steps
