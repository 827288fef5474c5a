import re
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from dms.documents.models import Document
from dms.files.models import LONGEST_FILE_NAME, Attachment, Content
from dms.people.models import User

LONGEST_TITLE = LONGEST_FILE_NAME
LONGEST_REASON = 500
MOST_SHOWN_LEFT = 10
HEADER_NAME = re.compile("^(?:Subject|From)(?=: )", re.MULTILINE)


class Source(models.TextChoices):
    MAILBOX = "mailbox", _("Mailbox")
    FOLDER = "folder", _("Scanner's folder")
    UPLOAD = "upload", _("Added by a clerk")
    API = "api", _("Sent by a program")


class Item(models.Model):
    """A letter that has arrived. Once it is on a card, the card has all that it said, and this row none of it."""

    class State(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("inbox", "Being read")
        READY = "ready", pgettext_lazy("inbox", "Ready")
        REGISTERED = "registered", pgettext_lazy("inbox", "Registered")
        ATTACHED = "attached", pgettext_lazy("inbox", "Attached to a card")
        REJECTED = "rejected", pgettext_lazy("inbox", "Rejected")
        REGROUPED = "regrouped", pgettext_lazy("inbox", "Split or joined")

    OPEN = (State.WAITING, State.READY)

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    source = models.CharField(max_length=10, choices=Source)
    received_at = models.DateTimeField(default=timezone.now)
    added_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # What tells a second arrival of the same: hashes of the bytes and of the Message-ID. Empty for a part of a stack.
    sha256 = models.CharField(max_length=64, blank=True)
    message_key = models.CharField(max_length=64, blank=True)
    # The items that it was split from or joined from.
    origins = models.ManyToManyField("self", symmetrical=False, related_name="parts")

    # A file's name or a message's subject.
    title = models.CharField(max_length=LONGEST_TITLE)
    is_mail = models.BooleanField(default=False)
    # A message's own text, with its subject and sender.
    note = models.TextField(blank=True)
    pages = models.PositiveIntegerField(null=True)
    # {name: {"value", "sure", "content", "page", "box"}}: see `offers.read_offers`.
    offers = models.JSONField(default=dict)
    # {field: ids}, empty where the model is not sure: see `suggestions`. Null until it has been asked.
    suggestions = models.JSONField(null=True)
    # [file id, page, document id] for each of the office's own stamps on the letter.
    stamps = models.JSONField(default=list)

    # A clerk has brought it back, so Dyak does not split it or attach it again.
    is_restored = models.BooleanField(default=False)
    held_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    held_until = models.DateTimeField(null=True)

    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    reason = models.CharField(max_length=LONGEST_REASON, blank=True)
    # The card that it is on; or the restricted card that it was taken back from, which still decides who sees it.
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="+")
    attachments = models.ManyToManyField(Attachment, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["state", "received_at"])]
        constraints = [
            models.UniqueConstraint(fields=["sha256"], condition=~models.Q(sha256=""), name="bytes_arrive_once"),
            models.UniqueConstraint(
                fields=["message_key"], condition=~models.Q(message_key=""), name="message_arrives_once"
            ),
        ]

    def __str__(self) -> str:
        return self.offered("summary") or self.title or gettext("Item %(id)d") % {"id": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("inbox:item", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return self.state in self.OPEN

    @property
    def holder(self) -> User | None:
        return self.held_by if self.held_until and self.held_until > timezone.now() else None

    @property
    def note_in_words(self) -> str:
        """With the names of its first two lines in the reader's language."""
        names = {"Subject": pgettext("e-mail", "Subject"), "From": pgettext("e-mail", "From")}
        return HEADER_NAME.sub(lambda found: names[found[0]], self.note, count=len(names))

    def offered(self, name: str) -> Any:
        return (self.offers.get(name) or {}).get("value")


class ItemFile(models.Model):
    item = models.ForeignKey(Item, models.CASCADE, related_name="files")
    name = models.CharField(max_length=LONGEST_FILE_NAME)
    content = models.ForeignKey(Content, models.PROTECT, related_name="inbox_files")
    # The message as it came. Its attachments are files of their own.
    is_message = models.BooleanField(default=False)
    # Null for a file that cannot be cut: one that is signed, or is no PDF or picture.
    pages = models.PositiveIntegerField(null=True)

    class Meta:
        ordering = ["is_message", "id"]

    def __str__(self) -> str:
        return self.name


class StampKey(models.Model):
    """One row: what the QR codes of stamps are signed with."""

    key = models.CharField(max_length=64)

    def __str__(self) -> str:
        return "Stamp key"


class SourceState(models.Model):
    """How far the mailbox or the folder has been read, and what went wrong at the last look."""

    source = models.CharField(max_length=10, choices=Source, primary_key=True)
    cursor = models.JSONField(default=dict)
    checked_at = models.DateTimeField(null=True)
    # Why the source itself cannot be read.
    error = models.TextField(blank=True)
    # {name: why} for each file or message that was left where it is.
    left = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.get_source_display()

    @property
    def left_count(self) -> int:
        return len(self.left)

    @property
    def shown_left(self) -> list[tuple[str, str]]:
        return list(self.left.items())[:MOST_SHOWN_LEFT]
