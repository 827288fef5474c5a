"""Tell work closed from above apart from accepted work, and mend what the earlier rules let through."""

from typing import Any

from django.db import migrations, models
from django.db.models import Exists, F, OuterRef, Q, Subquery
from django.utils import timezone

WORK = ~Q(role="information")
UNFINISHED, WITHDRAWN = ["open", "reported", "returned"], ["replaced", "cancelled"]
TAKES_PART_BY_WORK = 3


def mark_closed_from_above(apps: Any, schema_editor: Any) -> None:
    """An import gives a done task one moment for both its completion and its closing."""
    accepted = apps.get_model("resolutions", "Report").objects.filter(task=OuterRef("pk"), state="accepted")
    done = apps.get_model("resolutions", "Task").objects.filter(WORK, state="done", closed_at__gt=F("completed_at"))
    done.exclude(Exists(accepted)).update(state="closed", completed_at=None)


def reopen_unfinished(apps: Any, schema_editor: Any) -> None:
    """What a cancellation completed with no lead's work accepted, and appeals closed by a letter to a third party."""
    events = apps.get_model("history", "Event").objects
    documents = apps.get_model("documents", "Document").objects
    completions = events.filter(action="document.completed")
    later = completions.filter(document_id=OuterRef("document_id"), pk__gt=OuterRef("pk"))
    previous = events.filter(pk__lt=OuterRef("pk")).order_by("-pk")
    last = completions.exclude(Exists(later)).annotate(
        cause=Subquery(previous.values("action")[:1]), cause_on=Subquery(previous.values("document_id")[:1])
    )
    by_cancelling = last.filter(cause="task.cancelled", cause_on=F("document_id")).values("document_id")
    led = apps.get_model("resolutions", "Task").objects.filter(WORK, parent=None, role="lead", state="done")
    undone = Q(pk__in=by_cancelling) & ~Q(Exists(led.filter(document=OuterRef("pk"))))

    sent = apps.get_model("documents", "Link").objects.filter(type="reply", source__dispatched_at__isnull=False)
    sent = sent.exclude(source__state="annulled").filter(target=OuterRef("pk"))
    to_applicant = Q(source__correspondent=F("target__correspondent")) | Q(source__correspondent=None)
    to_applicant |= Q(source__correspondent=F("target__co_applicants"))
    # Closing an appeal by hand takes a reason.
    unexplained = last.filter(details__note="").values("document_id")
    unanswered = Q(Exists(sent), journal__type="appeals", correspondent__isnull=False, pk__in=unexplained)
    undone |= unanswered
    wrong = documents.filter(undone, state="completed").exclude(Exists(sent.filter(to_applicant)))
    for pk in list(wrong.values_list("pk", flat=True)):
        documents.filter(pk=pk).update(state="open", completed_at=None)
        note = "При обновлении: документ был завершён без принятой работы и без ответа заявителю."
        who = {"actor": "Оператор", "login": "(operator)"}
        events.create(action="document.reopened", document_id=pk, details={"note": note}, **who)


def keep_leads_last(apps: Any, schema_editor: Any) -> None:
    """A co-executor who was granted a later deadline than the lead's keeps it, and the lead follows."""
    tasks = apps.get_model("resolutions", "Task").objects.filter(state__in=UNFINISHED)
    for co in tasks.filter(role="co", extensions__state="granted").order_by("due_on"):
        same_place = {"resolution": co.resolution_id, "item": co.item, "parent": co.parent_id}
        for lead in tasks.filter(role="lead", due_on__lt=co.due_on, **same_place):
            dates = {"old_due_on": lead.due_on, "new_due_on": co.due_on, "decided_at": timezone.now()}
            lead.extensions.create(document_id=lead.document_id, state="granted", correction=True, **dates)
            tasks.filter(pk=lead.pk).update(due_on=co.due_on)


def revoke_former_executors(apps: Any, schema_editor: Any) -> None:
    theirs = apps.get_model("resolutions", "Task").objects.filter(
        document=OuterRef("document"), appointed=OuterRef("party")
    )
    resolved = apps.get_model("resolutions", "Resolution").objects.filter(
        document=OuterRef("document"), author=OuterRef("party")
    )
    apps.get_model("documents", "Participant").objects.filter(
        Exists(theirs),
        ~Exists(theirs.exclude(state__in=WITHDRAWN)),
        ~Exists(resolved),
        ~Q(document__state="annulled"),
        document__access__in=["confidential", "restricted"],
        reason=TAKES_PART_BY_WORK,
        party__left_on=None,
    ).delete()


class Migration(migrations.Migration):
    dependencies = [("resolutions", "0004_holidays_version"), ("history", "0001_initial")]
    operations = [
        migrations.AlterField(
            "task",
            "state",
            models.CharField(
                choices=[
                    ("open", "In progress"),
                    ("reported", "Report under review"),
                    ("done", "Done"),
                    ("closed", "Closed from above"),
                    ("returned", "Returned as misrouted"),
                    ("replaced", "Reassigned"),
                    ("cancelled", "Cancelled"),
                    ("archived", "Archive"),
                ],
                default="open",
                max_length=10,
            ),
        ),
        migrations.RunPython(mark_closed_from_above, migrations.RunPython.noop),
        migrations.RunPython(reopen_unfinished, migrations.RunPython.noop),
        migrations.RunPython(keep_leads_last, migrations.RunPython.noop),
        migrations.RunPython(revoke_former_executors, migrations.RunPython.noop),
    ]
