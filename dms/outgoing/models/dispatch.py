"""How a letter goes to each of its recipients."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from dms.documents.models import Document
from dms.files.models import Attachment
from dms.people.models import Correspondent, User


class Dispatch(models.Model):
    """One copy of a letter. The letter is dispatched when each of its copies has gone."""

    class Method(models.TextChoices):
        POST = "post", _("Ordinary post")
        REGISTERED_POST = "registered_post", _("Registered post")
        # The only one that Dyak carries out. The others record what a person did.
        EMAIL = "email", _("E-mail from Dyak")
        OWN_EMAIL = "own_email", _("E-mail, sent already")
        COURIER = "courier", _("Courier")
        IN_PERSON = "in_person", _("Handed over in person")
        FAX = "fax", _("Fax")
        SYSTEM = "system", _("A portal or another system")

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting to be e-mailed")
        # The mail server is being given the message.
        SENDING = "sending", _("Being e-mailed")
        SENT = "sent", pgettext_lazy("dispatch", "Sent")
        FAILED = "failed", _("Not sent")
        # It may have gone, so only a person may send it again.
        UNKNOWN = "unknown", _("May not have gone")

    class Problem(models.TextChoices):
        UNREACHABLE = "unreachable", _("The mail server could not be reached.")
        REFUSED = "refused", _("The mail server refused the message.")
        UNPREPARED = "unprepared", _("The letter or one of its files could not be prepared.")
        INTERRUPTED = "interrupted", _("Sending broke off before the mail server confirmed it.")
        RESTORED = "restored", _("The office was restored from a backup, and this may have gone since it was made.")
        RESTRICTED = "restricted", _("A confidential or restricted document is never e-mailed.")
        ANNULLED = "annulled", _("The letter was annulled.")
        STOPPED = "stopped", _("A clerk stopped the sending.")

    BY_POST = (Method.POST, Method.REGISTERED_POST)
    BY_EMAIL = (Method.EMAIL, Method.OWN_EMAIL)
    ON_ITS_WAY = (State.QUEUED, State.SENDING)
    STUCK = (State.FAILED, State.UNKNOWN)

    document = models.ForeignKey(Document, models.CASCADE, related_name="dispatches")
    correspondent = models.ForeignKey(Correspondent, models.PROTECT, null=True, related_name="+")
    # The recipient's name on the day.
    name = models.TextField(blank=True)
    # Empty when the clerk only described it in words: see `Body.dispatch_method`.
    method = models.CharField(max_length=15, choices=Method, blank=True)
    address = models.CharField(max_length=500, blank=True)
    sent_on = models.DateField(null=True, db_index=True)
    tracking_number = models.CharField(max_length=60, blank=True)
    clerk = models.ForeignKey(User, models.PROTECT, related_name="+")

    state = models.CharField(max_length=10, choices=State, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    # When to try a queued e-mail, or to stop waiting for one that is being sent.
    next_try_at = models.DateTimeField(null=True)
    problem = models.CharField(max_length=15, choices=Problem, blank=True)
    server_reply = models.CharField(max_length=300, blank=True)
    # The letter on its letterhead, as it was e-mailed.
    letter_file = models.ForeignKey(Attachment, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.name, self.get_method_display(), self.address]))

    @property
    def recipient(self) -> Correspondent | None:
        """The directory's entry today, after any merge."""
        return self.correspondent and (self.correspondent.merged_into or self.correspondent)

    @property
    def explanation(self) -> str:
        return f"{self.get_problem_display()} {self.server_reply}".strip()
