from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from dms.documents.models import Document, Urgency
from dms.documents.models.deadlines import is_overdue
from dms.people.models import Party

LONGEST_NOTE = 4000
# Of one document.
MOST_TASKS = 5000
MOST_TASK_LEVELS = 100


class Resolution(models.Model):
    """A manager's instruction on a document. Its numbered items are the first level of the task tree."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="resolutions")
    author = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    text = models.TextField(blank=True)
    # The substitute who wrote it for the author.
    written_by = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+", db_index=False)

    def __str__(self) -> str:
        return f"Resolution {self.pk}"


class Task(models.Model):
    class Role(models.TextChoices):
        LEAD = "lead", _("Lead")
        CO = "co", _("Co-executor")
        INFORMATION = "information", _("For information")

    class State(models.TextChoices):
        OPEN = "open", _("In progress")
        # A report waits for the author's decision.
        REPORTED = "reported", _("Report under review")
        # The report was accepted, or the information read.
        DONE = "done", pgettext_lazy("task", "Done")
        # Ended from above with no accepted report: the work above it was accepted, or the card was closed.
        CLOSED = "closed", _("Closed from above")
        # Sent back as "not ours": it is with its author until it is reassigned.
        RETURNED = "returned", _("Returned as misrouted")
        # It was returned or handed over, and another task (`replaces` this one) took its place.
        REPLACED = "replaced", _("Reassigned")
        CANCELLED = "cancelled", pgettext_lazy("task", "Cancelled")
        # Imported from an archive that does not say how the work ended.
        ARCHIVED = "archived", _("Archive")

    UNFINISHED = (State.OPEN, State.REPORTED, State.RETURNED)
    # Taken away from the appointee.
    WITHDRAWN = (State.REPLACED, State.CANCELLED)
    WORK = ~models.Q(role=Role.INFORMATION)
    LIVE_WORK = WORK & models.Q(state__in=UNFINISHED)

    document = models.ForeignKey(Document, models.CASCADE, related_name="tasks")
    resolution = models.ForeignKey(Resolution, models.CASCADE, related_name="tasks")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    replaces = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    level = models.PositiveSmallIntegerField(default=1)
    item = models.PositiveSmallIntegerField(default=1)
    role = models.CharField(max_length=12, choices=Role, default=Role.LEAD)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    text = models.TextField(blank=True)

    author = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+")
    # Who gave it for the author: a substitute, or a manager who laid out a whole route.
    given_by = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+", db_index=False)
    appointed = models.ForeignKey(Party, models.PROTECT, related_name="tasks", db_index=False)
    # Who actually did the work, where that is known: a substitute, or someone of an appointed unit.
    executor = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+")

    created_at = models.DateTimeField(default=timezone.now)
    due_on = models.DateField(null=True)
    urgency = models.ForeignKey(Urgency, models.PROTECT, null=True, related_name="+", db_index=False)
    # When the report that was later accepted was made; this is what counts as on time.
    completed_at = models.DateTimeField(null=True)
    # When it stopped being unfinished: accepted, closed, cancelled or replaced.
    closed_at = models.DateTimeField(null=True)
    returned_at = models.DateTimeField(null=True)
    # Why it was returned or cancelled.
    reason = models.TextField(blank=True, default="", db_default="")
    external_id = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["appointed", "state"]),
            # With `closed_at`, a report finds the few tasks still unfinished on its day without reading the rest.
            models.Index(fields=["state", "due_on", "closed_at"], name="tasks_by_term"),
            # Open rows are the newest, so a list that shows the oldest first would walk past all the rest.
            models.Index(fields=["id"], condition=models.Q(state="open"), name="open_tasks"),
        ]

    def __str__(self) -> str:
        return f"Task {self.pk}"

    def get_absolute_url(self) -> str:
        return f"{self.document.get_absolute_url()}#task-{self.pk}"

    @property
    def is_work(self) -> bool:
        return self.role != self.Role.INFORMATION

    @property
    def wording(self) -> str:
        return self.text or str(_("To carry out") if self.is_work else self.Role.INFORMATION.label)

    @property
    def unfinished(self) -> bool:
        return self.state in self.UNFINISHED

    @property
    def done_late(self) -> bool:
        return bool(self.completed_at and self.due_on and timezone.localdate(self.completed_at) > self.due_on)

    @property
    def overdue(self) -> bool:
        return is_overdue(self)


class Report(models.Model):
    """What an executor says was done. A task has one more for every round of rework."""

    class State(models.TextChoices):
        SUBMITTED = "submitted", _("Awaiting a decision")
        ACCEPTED = "accepted", pgettext_lazy("report", "Accepted")
        RETURNED = "returned", _("Returned for rework")
        LAPSED = "lapsed", _("No longer needed")

    task = models.ForeignKey(Task, models.CASCADE, related_name="reports")
    state = models.CharField(max_length=10, choices=State, default=State.SUBMITTED)
    text = models.TextField()
    author = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+")
    on_behalf_of = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+", db_index=False)
    made_at = models.DateTimeField(default=timezone.now)
    comment = models.TextField(blank=True)
    decided_by = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+", db_index=False)
    decided_for = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+", db_index=False)
    decided_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Report {self.pk}"


class ExtensionQuerySet(models.QuerySet["Extension"]):
    def lapse(self) -> None:
        """Drop the requests that still wait for a decision."""
        self.filter(state=Extension.State.ASKED).update(state=Extension.State.LAPSED, decided_at=timezone.now())


class Extension(models.Model):
    """A request for more time on a task, or on the document itself when `task` is null."""

    class State(models.TextChoices):
        ASKED = "asked", _("Awaiting a decision")
        GRANTED = "granted", _("Granted")
        REFUSED = "refused", _("Refused")
        # The work ended before anyone decided.
        LAPSED = "lapsed", _("No longer needed")

    document = models.ForeignKey(Document, models.CASCADE, related_name="extensions")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="extensions")
    state = models.CharField(max_length=10, choices=State, default=State.ASKED)
    reason = models.TextField()
    old_due_on = models.DateField()
    new_due_on = models.DateField()
    asked_by = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+")
    asked_at = models.DateTimeField(default=timezone.now)
    decided_at = models.DateTimeField(null=True)
    decided_by = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+", db_index=False)
    comment = models.TextField(blank=True, default="")
    # True when nobody gave more time: a clerk corrected the card's term, and the task followed.
    correction = models.BooleanField(default=False)
    # True of the one extension that takes an appeal past its legal term.
    statutory = models.BooleanField(default=False)
    # The outgoing letter that tells the citizen of it.
    notice = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="+")

    objects = ExtensionQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.old_due_on} → {self.new_due_on}"
