from typing import Any

from dms.documents.directories import nameable_entries
from dms.documents.models import Document
from dms.people.permissions import current_user
from dms.web.api import ReadSerializer, Reference


class DirectoryReference(Reference):
    """An entry of a directory, among those that the caller may name."""

    def __init__(self, directory: str, **options: Any) -> None:
        self.directory = directory
        super().__init__(**options)

    def get_queryset(self) -> Any:
        return nameable_entries(current_user(self.context["request"]), self.directory)


class DocumentRowSerializer(ReadSerializer[Document]):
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
