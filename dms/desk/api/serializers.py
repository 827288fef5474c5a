from datetime import MAXYEAR, datetime
from typing import Any

from django.db.models import BigIntegerField
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from dms.documents.api.serializers import DirectoryReference, DocumentRowSerializer
from dms.documents.card import CARD_FIELDS, COLUMNS
from dms.documents.models import Document, Journal, Link, Result, Rubric
from dms.documents.selectors import duplicates_of, earlier_appeals, links_of
from dms.documents.validation import EARLIEST_YEAR
from dms.documents.visibility import visible_to
from dms.people.models import Correspondent, Party
from dms.people.named import LONGEST_NAME
from dms.text.names import fold
from dms.web.api import Reference, Strict

TEXT: dict[str, Any] = {"required": False, "allow_blank": True}


class LinkSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="link.pk")
    type = serializers.ChoiceField(Link.Type.choices, source="link.type")
    outgoing = serializers.BooleanField(help_text="True when this card is the reply, the duplicate or the repeat.")
    document = serializers.IntegerField(source="other.pk")
    number = serializers.CharField(source="other.number")


class ResultSerializer(Strict):
    rubric = Reference(queryset=Rubric.objects.all())
    result = serializers.ChoiceField(Result.choices, allow_blank=True)


class DocumentSerializer(DocumentRowSerializer):
    """The whole card."""

    text = serializers.CharField(source="body.text", read_only=True)
    annulment_reason = serializers.CharField(source="body.annulment_reason", read_only=True)
    dispatch_method = serializers.CharField(source="body.dispatch_method", read_only=True)
    # DRF forgets that a read-only field may be blank.
    sender_email = serializers.CharField(read_only=True)
    registrar = Reference(read_only=True, allow_null=True)
    draft_executors = Reference(source="chosen_executors", read_only=True, many=True)
    custom = serializers.DictField(child=serializers.CharField(), read_only=True)
    results = ResultSerializer(source="filings", many=True, read_only=True)
    links = serializers.SerializerMethodField()
    possible_duplicates = serializers.SerializerMethodField()
    other_appeals = serializers.SerializerMethodField()

    class Meta:
        model = Document
        fields = [
            *dict.fromkeys([*DocumentRowSerializer.Meta.fields, *CARD_FIELDS]),
            *("registrar", "signed_at", "dispatched_at", "dispatch_method", "annulment_reason", "draft_executors"),
            *("results", "links", "possible_duplicates", "other_appeals", "version"),
        ]
        read_only_fields = fields

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for name, field in CARD_FIELDS.items():
            if field.directory and name not in DocumentRowSerializer.Meta.fields:
                fields[name] = Reference(read_only=True, many=field.many, allow_null=not field.many)
        return fields

    @extend_schema_field(LinkSerializer(many=True))
    def get_links(self, document: Document) -> Any:
        return LinkSerializer(links_of(self.context["user"], document), many=True).data

    def get_possible_duplicates(self, document: Document) -> list[int]:
        return [other.pk for other in duplicates_of(self.context["user"], document)]

    def get_other_appeals(self, document: Document) -> list[int]:
        if document.journal.type != Journal.Type.APPEALS:
            return []
        applicants = [document.correspondent, *document.co_applicants.all()]
        return [appeal.pk for appeal, _replies in earlier_appeals(self.context["user"], applicants, document.pk)]


class Sender(DirectoryReference):
    """A name that the directory lacks is a new correspondent, not yet saved."""

    def to_internal_value(self, data: Any) -> Any:
        if not (isinstance(data, str) and fold(data)):
            return super().to_internal_value(data)
        spelt = Correspondent.objects.filter(key=fold(data)).values(
            survivor=Coalesce("merged_into", "id", output_field=BigIntegerField())
        )
        known = list(self.get_queryset().filter(pk__in=spelt)[:2])
        if not known:
            return Correspondent(name=serializers.CharField(max_length=LONGEST_NAME).run_validation(data))
        return known[0] if len(known) == 1 else super().to_internal_value(data)


class Moment(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        # Moving the first or the last year of the calendar into a time zone would overflow.
        if not EARLIEST_YEAR <= value.year < MAXYEAR:
            raise serializers.ValidationError(_("This year cannot be right."))
        return super().enforce_timezone(value)


class ColumnsSerializer(serializers.ModelSerializer[Document]):
    class Meta:
        model = Document
        fields = [name for name in COLUMNS if not CARD_FIELDS[name].directory]


class CardSerializer(Strict):
    """A card as programs send it."""

    journal = DirectoryReference("journals", required=False)
    text = serializers.CharField(**TEXT)
    correspondent = Sender("correspondents", required=False, allow_null=True)
    custom = serializers.DictField(child=serializers.CharField(allow_blank=True), required=False)

    def get_fields(self) -> dict[str, Any]:
        references = {
            name: DirectoryReference(field.directory, many=field.many, required=False, allow_null=not field.many)
            for name, field in CARD_FIELDS.items()
            if field.directory
        }
        return ColumnsSerializer().get_fields() | references | super().get_fields()


class RegistrationSerializer(Strict):
    executors = DirectoryReference("executors", many=True, required=False)
    seen_duplicates = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        help_text="When given, even empty, a possible duplicate of any card but these is refused with a 409.",
    )


class NewDocumentSerializer(CardSerializer, RegistrationSerializer):
    registered_at = Moment(required=False)
    draft = serializers.BooleanField(default=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for name in ("seen_duplicates", "registered_at"):
            if attrs["draft"] and name in attrs:
                raise serializers.ValidationError({name: _("A draft does not have this yet.")})
        return attrs


class CorrectionSerializer(CardSerializer):
    executors = DirectoryReference("executors", many=True, required=False, help_text="Only for a draft.")
    version = serializers.IntegerField(required=False)


class DraftRegistrationSerializer(RegistrationSerializer):
    version = serializers.IntegerField(required=False)


class ReregistrationSerializer(Strict):
    journal = DirectoryReference("journals")


class ReasonSerializer(Strict):
    reason = serializers.CharField(max_length=2000, allow_blank=True, default="")


class ReplySerializer(Strict):
    interim = serializers.BooleanField(default=False)


class NewLinkSerializer(Strict):
    type = serializers.ChoiceField([(one.value, one.label) for one in Link.MADE_BY_HAND])
    target = serializers.IntegerField(help_text="The other document's id.")

    def validate_target(self, pk: int) -> Document:
        target = visible_to(self.context["request"].user).filter(pk=pk).first()
        if target is None:
            raise serializers.ValidationError(_("There is no such document."))
        return target


class ResultsSerializer(Strict):
    results = ResultSerializer(many=True)


class GrantSerializer(Strict):
    party = Reference(queryset=Party.objects.all())
