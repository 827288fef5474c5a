"""The monthly report to the federal portal ССТУ.РФ: which appeals go in, what each says, and what it lacks."""

import base64
import hashlib
import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import IO, Any

from django.db.models import Exists, Max, OuterRef, Prefetch, Q, QuerySet, TextChoices
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dms.appeals.classifier import national_code
from dms.appeals.models import Decision, Particulars, SstuAccount, SstuEntry
from dms.appeals.selectors import WITHOUT_REPLY, sent_replies
from dms.control.reports.periods import month_start, start_of
from dms.db.bulk import among
from dms.documents.models import Access, Delivery, Document, Filing, Journal, Result, Rubric
from dms.documents.visibility import visible_to
from dms.files.models import Attachment
from dms.files.storage import path_of
from dms.history.models import Event
from dms.outgoing.models import Signature
from dms.people.models import User
from dms.text.batches import batched

# Base64 makes this 10 MB.
LARGEST_ATTACHMENT = 7_500_000
BATCH = 500
STATUSES: dict[str, str] = {
    Result.SUPPORTED: "Supported",
    Result.ACTED_ON: "Supported",
    Result.EXPLAINED: "Explained",
    Result.DECLINED: "NotSupported",
    Result.FORWARDED: "Transferred",
    Result.UNANSWERED: "LeftWithoutAnswer",
}


class Lack(TextChoices):
    RUBRIC = "rubric", _("No rubric")
    CODE = "code", _("No national code")
    RESULT = "result", _("No result")
    REPLY_FILE = "reply_file", _("No file of the reply")
    SMALLER_FILE = "smaller_file", _("The file of the reply is too large")
    SOURCE = "source", _("The forwarder's number or date is missing or wrong")


@dataclass(frozen=True)
class Gap:
    """One thing that keeps an appeal out of the report."""

    appeal: Document
    lack: Lack
    rubric: Rubric | None = None

    def __str__(self) -> str:
        return f"{self.lack.label}: {self.rubric.name}" if self.rubric else str(self.lack.label)

    @property
    def mending_url(self) -> str:
        if self.lack == Lack.CODE and self.rubric:
            return reverse("appeals:map-rubric", args=[self.rubric.pk])
        routes = {Lack.RUBRIC: "desk:edit", Lack.RESULT: "appeals:results", Lack.SOURCE: "appeals:source"}
        return reverse(routes.get(self.lack, "appeals:reply-file"), args=[self.appeal.pk])


@dataclass
class Record:
    """An appeal as the portal takes it, except that an attachment's content is still its hash."""

    appeal: Document
    fields: dict[str, Any]
    gaps: list[Gap]
    # The digest that was last reported, if any.
    reported: str

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.fields, sort_keys=True).encode()).hexdigest()


@dataclass
class Report:
    month: date
    department_id: str
    # The last row of history when the reading began.
    cursor: int
    ready: list[Record] = field(default_factory=list)
    unchanged: list[Record] = field(default_factory=list)
    incomplete: list[Record] = field(default_factory=list)
    # Confidential and restricted appeals never leave the office.
    restricted: list[Document] = field(default_factory=list)
    # Reported earlier, and since annulled or restricted. The format has no way to take one back.
    withdrawn: list[Document] = field(default_factory=list)

    @property
    def gaps(self) -> list[Gap]:
        return [gap for record in self.incomplete for gap in record.gaps]


def department_id() -> str:
    return str(SstuAccount.objects.first() or "")


def prepare_report(user: User, month: date, *, again: bool = False) -> Report:
    """The appeals as they stand now. With `again`, the month's unchanged ones are ready too."""
    report = Report(month, department_id(), Event.objects.aggregate(last=Max("id"))["last"] or 0)
    of_month, earlier = _candidates(user, month)
    for ids in batched(sorted(of_month | earlier), BATCH):
        for record in _records(user, ids, report.department_id):
            appeal = record.appeal
            if not appeal.in_force or appeal.access != Access.ORDINARY:
                if record.reported:
                    report.withdrawn.append(appeal)
                elif appeal.in_force:
                    report.restricted.append(appeal)
            elif record.gaps:
                report.incomplete.append(record)
            elif record.digest != record.reported or (again and appeal.pk in of_month):
                report.ready.append(record)
            else:
                report.unchanged.append(record)
    return report


def _candidates(user: User, month: date) -> tuple[set[int], set[int]]:
    """Those registered or decided in the month; and those met by an earlier report that may have changed since."""
    span = start_of(month), start_of(month_start(month, 1))
    journals = list(Journal.objects.filter(type=Journal.Type.APPEALS).values_list("id", flat=True))
    appeals = visible_to(user).filter(journal__in=journals, registered_at__lt=span[1], destroyed_at=None)
    appeals = appeals.exclude(state=Document.State.DRAFT).order_by()

    def within(name: str) -> Q:
        return Q(**{f"{name}__gte": span[0], f"{name}__lt": span[1]})

    decided = Q(pk__in=Decision.objects.filter(within("done_at")).values("document"))
    of_month = appeals.filter(within("registered_at") | within("completed_at") | decided)
    touched = Event.objects.filter(document_id=OuterRef("pk"), id__gt=OuterRef("checked_to"))
    earlier = appeals.filter(pk__in=SstuEntry.objects.filter(Exists(touched) | Q(checked_to=0)).values("pk"))
    return set(of_month.values_list("id", flat=True)), set(earlier.values_list("id", flat=True))


def _records(user: User, ids: list[int], department: str) -> Iterator[Record]:
    appeals = Document.objects.filter(among(ids)).order_by("id")
    appeals = appeals.select_related("correspondent", "particulars", "sstu_entry").prefetch_related(
        Prefetch("filings", Filing.objects.select_related("rubric__maps_to")), "appeal_decisions__rubrics"
    )
    replies = {
        target: (source, at)
        for target, source, at in sent_replies()
        .filter(target__in=ids)
        .values_list("target", "source", "source__dispatched_at")
    }
    named = Particulars.objects.filter(pk__in=ids).values("reply_file")
    files = Attachment.objects.filter(removed=False).select_related("content")
    # A reply may be more closed than its appeal, or lie in a journal that this clerk does not keep.
    letters = visible_to(user).filter(among(pk for pk, _at in replies.values()), access=Access.ORDINARY)
    by_letter = _main_files(files.filter(document__in=letters, current=True))
    by_appeal = {file.document_id: file for file in files.filter(pk__in=named)}
    for appeal in appeals:
        letter, replied_at = replies.get(appeal.pk, (0, None))
        yield _record(appeal, department, replied_at, by_appeal.get(appeal.pk) or by_letter.get(letter))


def _main_files(files: QuerySet[Attachment]) -> dict[int, Attachment]:
    """Of each letter's files, the one most likely to be the letter itself: its signed copy, or its first."""
    usable = [file for file in files if not file.name.lower().endswith((".sig", ".p7s", ".sgn"))]
    signed = set(Signature.objects.filter(file__in=files).values_list("file", flat=True))
    usable.sort(key=lambda file: (file.pk in signed, file.name.lower().endswith(".pdf"), -file.pk))
    return {file.document_id: file for file in usable}


def _record(appeal: Document, department: str, replied_at: datetime | None, file: Attachment | None) -> Record:
    source = getattr(appeal, "particulars", None) or Particulars()
    applicant, is_direct = appeal.correspondent, source.forwarder_id is None
    registered = timezone.localdate(appeal.registered_at)
    received = min(appeal.received_on or registered, registered)
    written = appeal.sender_date if is_direct else source.forwarder_date
    written = written if written and written <= received else None
    gaps = [] if appeal.filings.all() else [Gap(appeal, Lack.RUBRIC)]
    if not (is_direct or (written and source.forwarder_number)):
        gaps.append(Gap(appeal, Lack.SOURCE))
    questions = []
    for filing in appeal.filings.all():
        outcome, lack = _outcome(appeal, filing, replied_at, file)
        code = national_code(filing.rubric)
        gaps += [] if code else [Gap(appeal, Lack.CODE, filing.rubric)]
        gaps += [Gap(appeal, lack, filing.rubric if lack == Lack.RESULT else None)] if lack else []
        question = {"code": code, "incomingDate": str(received), "registrationDate": str(registered), **outcome}
        questions += [] if question in questions else [question]
    fields = {
        "departmentId": department,
        "isDirect": is_direct,
        "format": "Electronic" if appeal.delivery in (Delivery.EMAIL, Delivery.SYSTEM) else "Other",
        "number": appeal.number if is_direct else source.forwarder_number,
        "createDate": written and str(written),
        "name": applicant and applicant.name,
        "address": applicant and applicant.address,
        "email": appeal.sender_email or (applicant and applicant.email),
        "questions": questions,
    }
    filled = {name: value for name, value in fields.items() if value not in (None, "")}
    entry = getattr(appeal, "sstu_entry", None)
    return Record(appeal, filled, list(dict.fromkeys(gaps)), entry.digest if entry else "")


def _outcome(
    appeal: Document, filing: Filing, replied_at: datetime | None, file: Attachment | None
) -> tuple[dict[str, Any], Lack | None]:
    decision = next((one for one in appeal.appeal_decisions.all() if one.covers(filing.rubric_id)), None)
    at = decision.done_at if decision else replied_at
    if at is None and (decision or appeal.state == Document.State.OPEN):
        return {"status": "InWork"}, None
    if not filing.result:
        return {}, Lack.RESULT
    at = max(at or appeal.completed_at or appeal.registered_at, appeal.registered_at)
    outcome: dict[str, Any] = {"status": STATUSES[filing.result], "responseDate": str(timezone.localdate(at))}
    if outcome["status"] == "Supported":
        outcome["actionsTaken"] = filing.result == Result.ACTED_ON
    if filing.result in WITHOUT_REPLY:
        return outcome, None
    if file is None:
        return outcome, Lack.REPLY_FILE
    outcome["attachment"] = {"name": file.name, "content": file.content.sha256}
    return outcome, Lack.SMALLER_FILE if file.content.size >= LARGEST_ATTACHMENT else None


def write_zip(out: IO[bytes], records: list[Record]) -> None:
    """One JSON file an appeal. Only one appeal's attachments are in memory at a time."""
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for record in records:
            fields = record.fields | {"questions": list(map(_with_content, record.fields["questions"]))}
            number = re.sub(r"[^0-9A-Za-z]+", "-", record.appeal.number).strip("-")
            archive.writestr(f"{record.appeal.pk}_{number}.json", json.dumps(fields, ensure_ascii=False, indent=1))


def _with_content(question: dict[str, Any]) -> dict[str, Any]:
    if not (file := question.get("attachment")):
        return question
    return question | {
        "attachment": file | {"content": base64.b64encode(path_of(file["content"]).read_bytes()).decode()}
    }
