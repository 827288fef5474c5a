"""Resolutions, tasks and deadlines as programs read and send them."""

from typing import Any

from rest_framework import serializers

from dms.documents.api.serializers import DocumentRowSerializer
from dms.documents.models import Journal, Kind, Urgency
from dms.people.models import Party
from dms.resolutions.actions.assignments import MOST_ITEMS
from dms.resolutions.actions.extensions import MOST_DAYS
from dms.resolutions.models import LONGEST_NOTE, CalendarDay, Extension, Report, Resolution, Task, Term, TermRule
from dms.resolutions.validators import MOST_EXECUTORS
from dms.web.api import Reference, Strict

OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


def _read_only() -> Reference:
    return Reference(read_only=True, allow_null=True)


def _note_field(*, required: bool = True) -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_NOTE, required=required, allow_blank=not required)


def _parties(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=Reference(queryset=Party.objects.all()), max_length=MOST_EXECUTORS, **options)


class TaskReportSerializer(serializers.ModelSerializer[Report]):
    author, on_behalf_of, decided_by, decided_for = _read_only(), _read_only(), _read_only(), _read_only()

    class Meta:
        model = Report
        fields = read_only_fields = [
            *("id", "task", "state", "text", "author", "on_behalf_of", "made_at", "comment", "decided_by"),
            *("decided_for", "decided_at"),
        ]


class ExtensionSerializer(serializers.ModelSerializer[Extension]):
    asked_by, decided_by = _read_only(), _read_only()

    class Meta:
        model = Extension
        fields = read_only_fields = [
            *("id", "document", "task", "state", "reason", "old_due_on", "new_due_on", "asked_by", "asked_at"),
            *("decided_by", "decided_at", "comment", "correction", "statutory", "notice"),
        ]


class TaskSerializer(serializers.ModelSerializer[Task]):
    author, given_by, appointed, executor, urgency = (
        _read_only(),
        _read_only(),
        _read_only(),
        _read_only(),
        _read_only(),
    )
    overdue = serializers.BooleanField(read_only=True)
    reports = TaskReportSerializer(many=True, read_only=True)

    class Meta:
        model = Task
        fields = read_only_fields = [
            *("id", "document", "resolution", "item", "parent", "level", "replaces", "role", "state", "text"),
            *("author", "given_by", "appointed", "executor", "created_at", "due_on", "urgency", "overdue"),
            *("completed_at", "closed_at", "returned_at", "reason", "reports"),
        ]


class ResolutionSerializer(serializers.ModelSerializer[Resolution]):
    author, written_by = _read_only(), _read_only()
    tasks = TaskSerializer(many=True, read_only=True)

    class Meta:
        model = Resolution
        fields = read_only_fields = ["id", "document", "author", "written_by", "created_at", "text", "tasks"]


class ItemSerializer(serializers.Serializer[Any]):
    executors = _parties(min_length=1, help_text="The first leads; the others are co-executors.")
    text = _note_field(required=False)
    due_on = serializers.DateField(**OPTIONAL)
    urgency = Reference(queryset=Urgency.objects.all(), **OPTIONAL)
    co_due_on = serializers.DateField(**OPTIONAL)
    for_information = serializers.BooleanField(required=False)
    forwarding = serializers.BooleanField(required=False, help_text="An appeal is to go to the competent body.")
    route = _parties(required=False, help_text="Those to whom the lead's task is passed down, top first.")


class NewResolutionSerializer(serializers.Serializer[Any]):
    items = serializers.ListField(child=ItemSerializer(), min_length=1, max_length=MOST_ITEMS)
    text = _note_field(required=False)


class NewTaskReportSerializer(serializers.Serializer[Any]):
    text = _note_field()
    executor = Reference(queryset=Party.objects.all(), help_text="Who did the work, if not the sender.", **OPTIONAL)


class TaskReasonSerializer(serializers.Serializer[Any]):
    reason = _note_field()


class ObjectionSerializer(serializers.Serializer[Any]):
    comment = _note_field()


class ApprovalSerializer(serializers.Serializer[Any]):
    comment = _note_field(required=False)


class NewExecutorSerializer(serializers.Serializer[Any]):
    executor = Reference(queryset=Party.objects.all())


class MoreTimeSerializer(serializers.Serializer[Any]):
    reason = _note_field()
    days = serializers.IntegerField(min_value=1, max_value=MOST_DAYS, help_text="Calendar days.", **OPTIONAL)
    new_due_on = serializers.DateField(help_text="Instead of `days`.", **OPTIONAL)


def _notice_reason() -> serializers.CharField:
    help_text = "The reason in the letter to the citizen, if this takes an appeal past its legal term."
    return serializers.CharField(max_length=LONGEST_NOTE, required=False, help_text=help_text)


class ExtendSerializer(MoreTimeSerializer):
    notice_reason = _notice_reason()


class GrantExtensionSerializer(ApprovalSerializer):
    notice_reason = _notice_reason()


class CountedTermSerializer(serializers.ModelSerializer[Term]):
    class Meta:
        model = Term
        fields = read_only_fields = [
            *("rule", "starts_on", "length", "unit", "first_day_counts", "ends_on", "shift", "due_on"),
        ]


class CalculationSerializer(serializers.Serializer[Any]):
    due_on = serializers.DateField(allow_null=True)
    counted = CountedTermSerializer(allow_null=True, help_text="Null when the term was typed or imported.")
    extensions = ExtensionSerializer(many=True)
    registration = CountedTermSerializer(allow_null=True)
    registered_late = serializers.BooleanField()
    forwarding = CountedTermSerializer(allow_null=True)
    unconfirmed_years = serializers.ListField(child=serializers.IntegerField())


class TermRuleSerializer(serializers.ModelSerializer[TermRule]):
    urgency = Reference(queryset=Urgency.objects.all(), **OPTIONAL)
    kind = Reference(queryset=Kind.objects.all(), **OPTIONAL)
    journal = Reference(queryset=Journal.objects.all(), **OPTIONAL)

    class Meta:
        model = TermRule
        fields = ["id", "name", "purpose", "length", "unit", "first_day_counts", "shift", "urgency", "kind", "journal"]


class CalendarDaySerializer(serializers.ModelSerializer[CalendarDay]):
    class Meta:
        model = CalendarDay
        fields = ["day", "is_working", "note"]
        extra_kwargs: dict[str, Any] = {"day": {"validators": []}}


class CalendarYearSerializer(serializers.Serializer[Any]):
    confirmed = serializers.BooleanField()
    days = serializers.ListField(
        child=CalendarDaySerializer(), max_length=366, help_text="The exceptions to the five-day week."
    )


class WaitingDocumentSerializer(serializers.Serializer[Any]):
    waits_for = serializers.CharField(source="source.name", help_text="Such as `resolution`.")
    title = serializers.CharField(source="source.title")
    document = DocumentRowSerializer()


class WaitingDocumentsSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    results = WaitingDocumentSerializer(many=True)
    next = serializers.URLField(allow_null=True)


class DraftItemSerializer(Strict, ItemSerializer):
    urgency = co_due_on = forwarding = None  # type: ignore[assignment]


class PrepareDraftSerializer(DraftItemSerializer):
    addressee = Reference(queryset=Party.objects.all(), help_text="A manager to add to the addressees.", **OPTIONAL)


class ApproveDraftSerializer(DraftItemSerializer):
    seen = serializers.IntegerField(help_text="As it came with the draft.")


class ResolutionDraftSerializer(serializers.Serializer[Any]):
    item = DraftItemSerializer()
    prepared_by = _read_only()
    suggested = serializers.BooleanField(help_text="No clerk has prepared one, and this is the suggested route.")
    sure = serializers.BooleanField()


class OfferedDraftSerializer(serializers.Serializer[Any]):
    seen = serializers.IntegerField(help_text="Send it back to approve. Any change to the document raises it.")
    draft = ResolutionDraftSerializer(allow_null=True)
    phrases = serializers.ListField(child=serializers.CharField())
