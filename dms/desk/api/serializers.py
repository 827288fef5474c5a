from typing import Any

from django.db.models import BigIntegerField
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from dms.documents.api.serializers import DocumentRowSerializer
from dms.documents.models import Access, Document, Journal, Kind, Link, Result, Rubric, Urgency
from dms.documents.models.cards import LONGEST_SUMMARY
from dms.documents.selectors import earlier_appeals, links_of, possible_duplicates
from dms.documents.visibility import known_correspondents, visible_to
from dms.people.models import Correspondent, Party
from dms.people.permissions import current_user
from dms.text.names import fold
from dms.web.api import Reference, Strict

OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}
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
    registrar = Reference(read_only=True, allow_null=True)
    operator = Reference(read_only=True, allow_null=True)
    department = Reference(read_only=True, allow_null=True)
    subject = Reference(read_only=True, allow_null=True)
    addressees = Reference(read_only=True, many=True)
    co_applicants = Reference(read_only=True, many=True)
    custom = serializers.DictField(child=serializers.CharField(), read_only=True)
    results = ResultSerializer(source="filings", many=True, read_only=True)
    links = serializers.SerializerMethodField()
    possible_duplicates = serializers.SerializerMethodField()
    other_appeals = serializers.SerializerMethodField()

    class Meta:
        model = Document
        fields = [
            *DocumentRowSerializer.Meta.fields,
            *("text", "sender_number", "sender_date", "received_on", "co_applicants", "addressees", "registrar"),
            *("operator", "department", "subject", "custom", "dispatched_at", "dispatch_method", "annulment_reason"),
            *("results", "links", "possible_duplicates", "other_appeals", "version"),
        ]
        read_only_fields = fields

    @extend_schema_field(LinkSerializer(many=True))
    def get_links(self, document: Document) -> Any:
        return LinkSerializer(links_of(self.context["user"], document), many=True).data

    def get_possible_duplicates(self, document: Document) -> list[int]:
        sender = document.correspondent, document.sender_number, document.sender_date
        return [other.pk for other in possible_duplicates(self.context["user"], *sender) if other != document]

    def get_other_appeals(self, document: Document) -> list[int]:
        if document.journal.type != Journal.Type.APPEALS:
            return []
        applicants = [document.correspondent, *document.co_applicants.all()]
        return [appeal.pk for appeal, _replies in earlier_appeals(self.context["user"], applicants, document.pk)]


class KnownCorrespondent(Reference):
    def get_queryset(self) -> Any:
        return known_correspondents(current_user(self.context["request"]))


class Sender(KnownCorrespondent):
    """A name that the directory lacks is a new correspondent, not yet saved."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, str) and fold(data):
            spelt = Correspondent.objects.filter(key=fold(data)).values(
                survivor=Coalesce("merged_into", "id", output_field=BigIntegerField())
            )
            known = list(self.get_queryset().filter(pk__in=spelt)[:2])
            if len(known) <= 1:
                return (
                    known.pop()
                    if known
                    else Correspondent(name=serializers.CharField(max_length=500).run_validation(data))
                )
        return super().to_internal_value(data)


class CardSerializer(Strict):
    """A card as programs send it."""

    journal = Reference(queryset=Journal.objects.all(), required=False)
    summary = serializers.CharField(max_length=LONGEST_SUMMARY, **TEXT)
    text = serializers.CharField(**TEXT)
    external_id = serializers.CharField(max_length=200, **TEXT)
    kind = Reference(queryset=Kind.objects.all(), **OPTIONAL)
    urgency = Reference(queryset=Urgency.objects.all(), **OPTIONAL)
    access = serializers.ChoiceField(Access.choices, required=False)
    rubrics = Reference(queryset=Rubric.objects.all(), many=True, required=False)
    correspondent = Sender(**OPTIONAL)
    co_applicants = KnownCorrespondent(many=True, required=False)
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
    executors = Reference(queryset=Party.objects.all(), many=True, required=False)
    registered_at = serializers.DateTimeField(required=False)
    draft = serializers.BooleanField(default=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for name in ("executors", "registered_at"):
            if attrs["draft"] and attrs.get(name):
                raise serializers.ValidationError({name: _("A draft does not have this yet.")})
        return attrs


class CorrectionSerializer(CardSerializer):
    version = serializers.IntegerField(required=False)


class RegistrationSerializer(Strict):
    executors = Reference(queryset=Party.objects.all(), many=True, default=list)
    version = serializers.IntegerField(required=False)


class ReasonSerializer(Strict):
    reason = serializers.CharField(max_length=2000, allow_blank=True, default="")


class DispatchSerializer(Strict):
    method = serializers.CharField(max_length=200, **TEXT)
    on = serializers.DateField(required=False)


class ReplySerializer(Strict):
    interim = serializers.BooleanField(default=False)


class NewLinkSerializer(Strict):
    type = serializers.ChoiceField(Link.Type.choices)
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
