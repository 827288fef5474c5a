from typing import Any

from rest_framework import serializers

from dms.documents.models import Access, Document, Journal, Kind, Rubric, Urgency
from dms.documents.models.cards import LONGEST_SUMMARY
from dms.documents.serializers import DocumentRowSerializer
from dms.people.models import Correspondent, Party
from dms.web.api import Reference


class DocumentSerializer(DocumentRowSerializer):
    """The whole card."""

    text = serializers.CharField(source="body.text", read_only=True)
    annulment_reason = serializers.CharField(source="body.annulment_reason", read_only=True)
    dispatch_method = serializers.CharField(source="body.dispatch_method", read_only=True)
    registrar = Reference(read_only=True, allow_null=True)
    operator = Reference(read_only=True, allow_null=True)
    department = Reference(read_only=True, allow_null=True)
    subject = Reference(read_only=True, allow_null=True)
    addressees = Reference(read_only=True, many=True)
    co_applicants = Reference(read_only=True, many=True)
    custom = serializers.DictField(child=serializers.CharField(), read_only=True)

    class Meta:
        model = Document
        fields = [
            *DocumentRowSerializer.Meta.fields,
            *("text", "sender_number", "sender_date", "received_on", "co_applicants", "addressees", "registrar"),
            *("operator", "department", "subject", "custom", "dispatched_at", "dispatch_method", "annulment_reason"),
            "version",
        ]
        read_only_fields = fields


OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}
TEXT: dict[str, Any] = {"required": False, "allow_blank": True}


class CardSerializer(serializers.Serializer[Any]):
    """A card as programs send it."""

    summary = serializers.CharField(max_length=LONGEST_SUMMARY, **TEXT)
    text = serializers.CharField(**TEXT)
    external_id = serializers.CharField(max_length=200, **TEXT)
    kind = Reference(queryset=Kind.objects.all(), **OPTIONAL)
    urgency = Reference(queryset=Urgency.objects.all(), **OPTIONAL)
    access = serializers.ChoiceField(Access.choices, required=False)
    rubrics = Reference(queryset=Rubric.objects.all(), many=True, required=False)
    correspondent = Reference(queryset=Correspondent.objects.filter(merged_into=None), **OPTIONAL)
    co_applicants = Reference(queryset=Correspondent.objects.filter(merged_into=None), many=True, required=False)
    sender_number = serializers.CharField(max_length=100, **TEXT)
    sender_date = serializers.DateField(**OPTIONAL)
    received_on = serializers.DateField(**OPTIONAL)
    addressees = Reference(queryset=Party.objects.all(), many=True, required=False)
    operator = Reference(queryset=Party.objects.all(), **OPTIONAL)
    department = Reference(queryset=Party.objects.all(), **OPTIONAL)
    subject = Reference(queryset=Party.objects.all(), **OPTIONAL)
    due_on = serializers.DateField(**OPTIONAL)
    custom = serializers.DictField(child=serializers.CharField(allow_blank=True), required=False)


class NewDocumentSerializer(CardSerializer):
    journal = Reference(queryset=Journal.objects.all(), required=False)
    executors = Reference(queryset=Party.objects.all(), many=True, required=False)
    registered_at = serializers.DateTimeField(required=False)
