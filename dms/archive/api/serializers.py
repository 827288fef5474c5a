from typing import Any

from rest_framework import serializers

from dms.archive.actions.cases import EDITED, RULES
from dms.archive.models import FIRST_YEAR, LAST_YEAR, LONGEST_NOTE, Act, ArchiveRules, CaseFile, FileErasure, Hold
from dms.documents.models import Document
from dms.web.api import Strict
from dms.web.forms import IdsField


def an_id(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**62, **options)


def some_ids() -> serializers.ListField:
    return serializers.ListField(child=an_id(), min_length=1, max_length=IdsField.MOST)


class CaseFileSerializer(Strict, serializers.ModelSerializer[CaseFile]):
    retention = serializers.CharField(read_only=True)

    class Meta:
        model = CaseFile
        fields = ["id", *EDITED, "retention", "closed_on", "act"]
        read_only_fields = ["closed_on", "act"]
        validators: list[Any] = []


class CaseRowSerializer(serializers.Serializer[Any]):
    """The figures are of the cards that the caller sees; on an act, of all its cards."""

    case = CaseFileSerializer()
    documents = serializers.IntegerField(source="extent.documents")
    sheets = serializers.IntegerField(source="extent.sheets")
    first_date = serializers.DateField(source="extent.first", allow_null=True)
    last_date = serializers.DateField(source="extent.last", allow_null=True)
    due_on = serializers.DateField(allow_null=True)
    obstacle = serializers.CharField(help_text="Among what is due and on a draft act: why it cannot be destroyed.")


class CaseSummarySerializer(serializers.Serializer[Any]):
    retention = serializers.CharField()
    total = serializers.IntegerField()
    carried_over = serializers.IntegerField()
    for_review = serializers.IntegerField()


class CaseListSerializer(serializers.Serializer[Any]):
    results = CaseRowSerializer(many=True)
    summary = CaseSummarySerializer(many=True)


class VolumeLineSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    journal = serializers.IntegerField(allow_null=True)
    quarters = serializers.ListField(child=serializers.IntegerField())
    total = serializers.IntegerField()
    year_before = serializers.IntegerField()


class FiledDocumentSerializer(serializers.ModelSerializer[Document]):
    volume = serializers.IntegerField(source="placement.volume", read_only=True, allow_null=True)

    class Meta:
        model = Document
        fields = ["id", "number", "registered_at", "summary", "sheets", "volume", "destroyed_at"]


class ListYearSerializer(Strict):
    year = serializers.IntegerField(min_value=FIRST_YEAR, max_value=LAST_YEAR)


class ListUploadSerializer(serializers.Serializer[Any]):
    year = serializers.IntegerField(min_value=FIRST_YEAR, max_value=LAST_YEAR)
    file = serializers.FileField()
    dry_run = serializers.BooleanField(default=False)


class ListReportSerializer(serializers.Serializer[Any]):
    added = serializers.IntegerField()
    updated = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    skipped = serializers.ListField(child=serializers.CharField())


class CaseClosingSerializer(Strict):
    closed_on = serializers.DateField(required=False, allow_null=True)


class DocumentsToFileSerializer(Strict):
    documents = some_ids()


class FilingOutcomeSerializer(serializers.Serializer[Any]):
    filed = serializers.ListField(child=serializers.IntegerField())
    refused = serializers.DictField(child=serializers.CharField(), help_text="The reason, by document id.")


class CaseSuggestionSerializer(serializers.Serializer[Any]):
    case = CaseFileSerializer()
    probability = serializers.FloatField()


class PlacementSerializer(serializers.Serializer[Any]):
    case = CaseFileSerializer(allow_null=True)
    volume = serializers.IntegerField(allow_null=True)
    suggestions = CaseSuggestionSerializer(many=True)


class ArchiveRulesSerializer(Strict, serializers.ModelSerializer[ArchiveRules]):
    class Meta:
        model = ArchiveRules
        fields = RULES


class HoldReasonSerializer(Strict):
    reason = serializers.CharField(max_length=LONGEST_NOTE)


class HoldSerializer(serializers.ModelSerializer[Hold]):
    placed_by = serializers.CharField(allow_null=True)

    class Meta:
        model = Hold
        fields = ["id", "document", "case", "reason", "placed_by", "placed_at"]


class ErasurePreviewSerializer(serializers.Serializer[Any]):
    documents = serializers.IntegerField()
    unseen_documents = serializers.IntegerField(help_text="Of the documents, those that the caller may not open.")
    files = serializers.IntegerField()
    bytes = serializers.IntegerField()
    shared_files = serializers.IntegerField(help_text="Their bytes stay, as another card has them too.")
    database_copies = serializers.IntegerField(help_text="Copies made before upgrades, which are deleted.")


class NewActSerializer(Strict):
    cases = some_ids()
    minutes = serializers.CharField(max_length=LONGEST_NOTE, allow_blank=True, default="")


class ActSerializer(serializers.ModelSerializer[Act]):
    state = serializers.CharField(help_text="`draft`, `approved` or `done`.")
    prepared_by = serializers.CharField()
    approved_by = serializers.CharField(allow_null=True)

    class Meta:
        model = Act
        fields = [
            "id",
            "state",
            "number",
            "minutes",
            "prepared_by",
            "prepared_at",
            "approved_by",
            "approved_at",
            "done_at",
        ]


class WholeActSerializer(serializers.Serializer[Any]):
    act = ActSerializer()
    cases = CaseRowSerializer(many=True)
    preview = ErasurePreviewSerializer(allow_null=True)
    cleaning = serializers.BooleanField(help_text="Copies or the database's free space are still to be cleared.")


class NewErasureSerializer(HoldReasonSerializer):
    file_id = an_id()


class ErasureSerializer(serializers.ModelSerializer[FileErasure]):
    asked_by = serializers.CharField()
    confirmed_by = serializers.CharField(allow_null=True)

    class Meta:
        model = FileErasure
        fields = ["id", "document", "file", "reason", "asked_by", "asked_at", "confirmed_by", "confirmed_at"]


class WholeErasureSerializer(serializers.Serializer[Any]):
    erasure = ErasureSerializer()
    files = serializers.ListField(child=serializers.CharField(), help_text="The names of all that will go.")
    preview = ErasurePreviewSerializer(allow_null=True)
    cleaning = serializers.BooleanField()
