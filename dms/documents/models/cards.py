"""The document card and what hangs on it."""

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from dms.documents.models.deadlines import is_overdue
from dms.documents.models.directories import CustomField, Journal, Kind, Rubric, Urgency
from dms.people.models import Correspondent, Party

LONGEST_SUMMARY = 4000
LONGEST_TEXT = 1_000_000
LONGEST_CASE_INDEX = 30


class Access(models.TextChoices):
    """From the most open to the most closed."""

    ORDINARY = "ordinary", pgettext_lazy("access", "Ordinary")
    CONFIDENTIAL = "confidential", _("Confidential")
    RESTRICTED = "restricted", _("For official use only")

    @classmethod
    def more_open_than(cls, level: str) -> list[str]:
        return cls.values[: cls.values.index(level)]


class Delivery(models.TextChoices):
    POST = "post", _("By post")
    EMAIL = "email", _("By e-mail")
    COURIER = "courier", _("By courier")
    IN_PERSON = "in_person", _("In person")
    FAX = "fax", _("By fax")
    SYSTEM = "system", _("Through a portal or another system")


class Batch(models.Model):
    """The documents of one import. Nobody sees them until the whole batch is published."""

    source = models.CharField(max_length=500)
    started_at = models.DateTimeField(default=timezone.now)
    published = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.source


class Document(models.Model):
    """The card. It stays narrow, with its text in `Body`, because counts and filters read every row."""

    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        OPEN = "open", _("In progress")
        COMPLETED = "completed", pgettext_lazy("document", "Completed")
        ARCHIVED = "archived", _("Archive")
        ANNULLED = "annulled", pgettext_lazy("document", "Annulled")

    NOT_IN_FORCE = (State.DRAFT, State.ANNULLED)

    journal = models.ForeignKey(Journal, models.PROTECT, db_index=False, verbose_name=_("journal"))
    number = models.CharField(_("number"), max_length=100, blank=True)
    year = models.PositiveSmallIntegerField()
    # For a draft, when it was created.
    registered_at = models.DateTimeField(_("registered"), default=timezone.now)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.OPEN)
    access = models.CharField(_("access"), max_length=12, choices=Access, default=Access.ORDINARY)
    summary = models.CharField(_("summary"), max_length=LONGEST_SUMMARY, blank=True)
    kind = models.ForeignKey(Kind, models.PROTECT, null=True, blank=True, verbose_name=_("kind"))
    urgency = models.ForeignKey(Urgency, models.PROTECT, null=True, blank=True, verbose_name=_("urgency"))
    rubrics: "models.ManyToManyField[Rubric, Filing]" = models.ManyToManyField(
        Rubric, through="Filing", related_name="documents", verbose_name=_("rubrics")
    )

    # A copy of its filings for the journal's counts, kept with the search index: see `search.facets`.
    rubric_key = models.TextField(blank=True, default="", editable=False)

    # The sender; for an outgoing letter, the recipient; for an appeal, the first applicant.
    correspondent = models.ForeignKey(
        Correspondent, models.PROTECT, null=True, blank=True, verbose_name=_("correspondent")
    )
    co_applicants = models.ManyToManyField(Correspondent, related_name="+", verbose_name=_("other applicants"))
    sender_number = models.CharField(_("sender's number"), max_length=100, blank=True)
    sender_date = models.DateField(_("sender's date"), null=True, blank=True)
    sender_signer = models.CharField(_("signed by"), max_length=300, blank=True)
    sender_email = models.EmailField(_("sender's e-mail"), blank=True)
    sender_phone = models.CharField(_("sender's phone"), max_length=100, blank=True)
    received_on = models.DateField(_("received on"), null=True, blank=True)
    delivery = models.CharField(_("way of delivery"), max_length=10, choices=Delivery, blank=True)
    sheets = models.PositiveSmallIntegerField(_("sheets"), null=True, blank=True)

    registrar = models.ForeignKey(
        Party, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("registrar")
    )
    operator = models.ForeignKey(
        Party, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("operator")
    )
    department = models.ForeignKey(
        Party, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("department")
    )
    # The official whom a complaint is about.
    subject = models.ForeignKey(
        Party, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("complaint about")
    )

    due_on = models.DateField(_("due"), null=True, blank=True)
    completed_at = models.DateTimeField(_("completed on"), null=True, blank=True)
    # From then on its text, recipients, files and links are frozen.
    signed_at = models.DateTimeField(_("signed"), null=True, blank=True)
    # Set while a copy is on its way or has gone, so that every recipient gets the same letter.
    dispatch_started_at = models.DateTimeField(null=True, blank=True, editable=False)
    dispatched_at = models.DateTimeField(_("dispatched"), null=True, blank=True)

    # The case file named at registration, for a number pattern with {case}.
    case_index = models.CharField(_("case file index"), max_length=LONGEST_CASE_INDEX, blank=True, default="")
    # Its texts and files are gone, and nothing may be added to it.
    destroyed_at = models.DateTimeField(_("destroyed"), null=True, blank=True)

    external_id = models.CharField(_("external id"), max_length=200, blank=True, db_index=True)
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, blank=True)
    # Raised by every correction, so that two editors notice each other.
    version = models.PositiveIntegerField(default=1)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["journal", "year", "number"], condition=~models.Q(number=""), name="one_use_of_a_number"
            )
        ]
        indexes = [
            models.Index(fields=["registered_at", "id"]),
            models.Index(fields=["journal", "registered_at"]),
            models.Index(fields=["state", "due_on"]),
            # Open rows are the newest, so a list that shows the oldest first would walk past all the rest.
            models.Index(fields=["id"], condition=models.Q(state="open"), name="open_documents"),
            # The journal's counts are read from this index alone.
            models.Index(fields=["state", "kind", "rubric_key", "access", "batch", "journal", "id"], name="for_counts"),
        ]

    def __str__(self) -> str:
        return self.number or gettext("Draft")

    def get_absolute_url(self) -> str:
        return reverse("desk:card", args=[self.pk])

    @property
    def overdue(self) -> bool:
        return is_overdue(self)

    @property
    def in_force(self) -> bool:
        return self.state not in self.NOT_IN_FORCE and not self.destroyed_at

    @property
    def dispatch_has_begun(self) -> bool:
        return bool(self.dispatched_at or self.dispatch_started_at)

    @property
    def addressees(self) -> list[Party]:
        return [one.party for one in self.participants.all() if one.reason == Participant.Reason.ADDRESSEE]

    @property
    def chosen_executors(self) -> list[Party]:
        """Those who will get a draft when it is registered."""
        if self.state != self.State.DRAFT:
            return []
        return [one.party for one in self.draft_executors.select_related("party")]

    @property
    def filed_under(self) -> list[Rubric]:
        """The rubrics in the order that they were given."""
        return [filing.rubric for filing in self.filings.all()]

    @property
    def custom(self) -> dict[str, str]:
        return {value.field.name: value.value for value in self.values.all()}


class Body(models.Model):
    """The long texts of a card. Every card has one."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="body")
    text = models.TextField(_("text"), blank=True)
    annulment_reason = models.TextField(blank=True)
    dispatch_method = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return f"Body of document {self.pk}"


class Result(models.TextChoices):
    SUPPORTED = "supported", _("Supported")
    ACTED_ON = "acted_on", _("Supported, measures taken")
    EXPLAINED = "explained", _("Explained")
    DECLINED = "declined", _("Not supported")
    FORWARDED = "forwarded", _("Forwarded to the competent body")
    UNANSWERED = "unanswered", _("Left without a reply")


class Filing(models.Model):
    """A document under a rubric. For an appeal, `result` is how that question was decided."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="filings", db_index=False)
    rubric = models.ForeignKey(Rubric, models.PROTECT, related_name="filings", db_index=False)
    result = models.CharField(_("result"), max_length=10, choices=Result, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["document", "rubric"], name="filed_once")]
        indexes = [models.Index(fields=["rubric", "document"])]

    def __str__(self) -> str:
        return str(self.rubric)


class FormerFiling(models.Model):
    """Where a document stood until the rubric list was changed, kept so that past reports stay as they were."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="former_filings")
    # Null when the document had no rubric.
    rubric = models.ForeignKey(Rubric, models.PROTECT, null=True, related_name="+")
    result = models.CharField(max_length=10, choices=Result, blank=True)
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.rubric} until {self.until}"


class FieldValue(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="values", db_index=False)
    field = models.ForeignKey(CustomField, models.PROTECT, related_name="+", db_index=False)
    value = models.TextField()
    # The start of the folded value: see `value_key`.
    key = models.CharField(max_length=200)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "field"], name="one_value_a_field")]
        indexes = [models.Index(fields=["field", "key"])]

    def __str__(self) -> str:
        return self.value


class Participant(models.Model):
    """Who takes part in a document: the table that visibility joins."""

    class Reason(models.IntegerChoices):
        REGISTRAR = 1
        ADDRESSEE = 2
        WORK = 3
        GRANTED = 4
        # Approves or signs this draft, or a reply to this document.
        APPROVAL = 5

    document = models.ForeignKey(Document, models.CASCADE, related_name="participants", db_index=False)
    party = models.ForeignKey(Party, models.PROTECT, related_name="+", db_index=False)
    reason = models.PositiveSmallIntegerField(choices=Reason)
    # An addressee whom nobody named: see `actions.addressing`.
    by_default = models.BooleanField(default=False, db_default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["document", "party", "reason"], name="takes_part_once")]
        indexes = [models.Index(fields=["party", "document"])]

    def __str__(self) -> str:
        return str(self.party)


class DraftExecutor(models.Model):
    """Someone chosen on a draft, who gets a task when it is registered. The first one leads."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="draft_executors")
    party = models.ForeignKey(Party, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.party)


class Link(models.Model):
    """Read as "`source` is a reply to `target`", and so for each type."""

    class Type(models.TextChoices):
        REPLY = "reply", _("Reply to")
        INTERIM_REPLY = "interim_reply", _("Interim reply to")
        COVER_LETTER = "cover_letter", _("Cover letter to")
        NOTICE = "notice", _("Notice about")
        DUPLICATE = "duplicate", _("Duplicate of")
        REPEAT = "repeat", _("Repeat of")
        # The other side's answer. Unlike a reply, it completes nothing.
        RESPONSE = "response", _("In answer to our letter")
        PURSUANT = "pursuant", _("In pursuance of")
        AMENDS = "amends", _("Amendment to")
        CANCELS = "cancels", _("Cancellation of")
        REREGISTERED = "reregistered", _("Re-registered from")

    # Letters made from their target, and so never more open than it. Only the first completes it.
    REPLIES = (Type.REPLY, Type.INTERIM_REPLY, Type.COVER_LETTER, Type.NOTICE)
    MADE_BY_HAND = (
        *(Type.REPLY, Type.INTERIM_REPLY, Type.DUPLICATE, Type.REPEAT),
        *(Type.RESPONSE, Type.PURSUANT, Type.AMENDS, Type.CANCELS),
    )

    source = models.ForeignKey(Document, models.CASCADE, related_name="links")
    target = models.ForeignKey(Document, models.CASCADE, related_name="backlinks")
    type = models.CharField(max_length=15, choices=Type)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "target"], name="linked_once")]

    def __str__(self) -> str:
        return f"{self.get_type_display()} {self.target}"


class Viewing(models.Model):
    """Someone opened or exported a confidential or restricted document."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="viewings")
    at = models.DateTimeField(default=timezone.now)
    login = models.CharField(max_length=150)
    name = models.CharField(max_length=700)
    what = models.CharField(max_length=300)

    def __str__(self) -> str:
        return f"{self.login}: {self.what}"
