from rest_framework import serializers

from dms.documents.models import Document
from dms.web.api import Reference


class DocumentRowSerializer(serializers.ModelSerializer[Document]):
    """A document as lists show it."""

    journal = Reference(read_only=True)
    kind = Reference(read_only=True, allow_null=True)
    urgency = Reference(read_only=True, allow_null=True)
    correspondent = Reference(read_only=True, allow_null=True)
    rubrics = Reference(source="filed_under", read_only=True, many=True)

    class Meta:
        model = Document
        fields = [
            *("id", "number", "external_id", "journal", "registered_at", "state", "access", "summary", "kind"),
            *("urgency", "rubrics", "correspondent", "due_on", "completed_at"),
        ]
        read_only_fields = fields
