"""Making the federal report, and remembering what it said."""

from uuid import UUID

from django.utils.translation import gettext_lazy

from dms.appeals.models import SstuAccount, SstuEntry
from dms.appeals.permissions import require_reporter
from dms.appeals.sstu import Report, department_id
from dms.db.bulk import among
from dms.db.transaction import change
from dms.history.actions import Action
from dms.people.models import User

ACCOUNT_SET = Action("sstu.account_set", gettext_lazy("The office's identifier on the federal portal was set"))
REPORTED = Action("sstu.reported", gettext_lazy("Federal report made"))


@change()
def set_department_id(actor: User, identifier: UUID) -> None:
    require_reporter(actor)
    if str(identifier) != department_id():
        SstuAccount.objects.update_or_create({"department_id": identifier}, pk=1)
        SstuEntry.objects.update(checked_to=0)
        ACCOUNT_SET.record(actor, note=str(identifier))


@change()
def remember_report(actor: User, report: Report) -> None:
    """Call it once the zip is safely written. What was incomplete is looked at again by every later report."""
    require_reporter(actor)
    entries = [
        *(
            SstuEntry(pk=one.appeal.pk, digest=one.digest, checked_to=report.cursor)
            for one in report.ready + report.unchanged
        ),
        *(SstuEntry(pk=one.appeal.pk, digest=one.reported) for one in report.incomplete),
    ]
    SstuEntry.objects.bulk_create(
        entries, 500, update_conflicts=True, update_fields=["digest", "checked_to"], unique_fields=["document"]
    )
    SstuEntry.objects.filter(among(appeal.pk for appeal in report.withdrawn)).update(checked_to=report.cursor)
    REPORTED.record(actor, note=f"{report.month:%Y-%m}", appeals=[record.appeal.pk for record in report.ready])
