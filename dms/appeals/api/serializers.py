from typing import Any

from rest_framework import serializers

from dms.appeals.forms.cards import REPLIED
from dms.appeals.models import Ground
from dms.appeals.selectors import nameable_bodies
from dms.appeals.sstu import Lack
from dms.desk.api.serializers import TEXT, Moment, Sender
from dms.documents.api.serializers import DirectoryReference
from dms.documents.models import Access, Rubric
from dms.documents.models.cards import LONGEST_SUMMARY
from dms.people.permissions import current_user
from dms.web.api import Reference, Strict


class Body(Sender):
    def __init__(self, **options: Any) -> None:
        super().__init__("correspondents", **options)

    def get_queryset(self) -> Any:
        return nameable_bodies(current_user(self.context["request"]))


def _questions() -> Any:
    return Reference(
        queryset=Rubric.objects.all(), many=True, required=False, help_text="By default, all that are still open."
    )


class ForwardingSerializer(Strict):
    rubrics = _questions()
    to = Body(many=True, help_text="A name that the directory lacks is added to it.")


class NoReplySerializer(Strict):
    rubrics = _questions()
    ground = Reference(queryset=Ground.objects.all())
    note = serializers.CharField(max_length=LONGEST_SUMMARY, **TEXT)


class DraftedSerializer(serializers.Serializer[Any]):
    decision = serializers.IntegerField()
    drafts = serializers.ListField(child=serializers.IntegerField())


class AppealSourceSerializer(Strict):
    forwarder = Body(required=False, allow_null=True)
    forwarder_number = serializers.CharField(max_length=100, **TEXT)
    forwarder_date = serializers.DateField(required=False, allow_null=True)
    report_expected = serializers.BooleanField(required=False)
    complained_of = Body(required=False, allow_null=True)


class ReplyFileSerializer(Strict):
    reply_file = serializers.IntegerField(help_text="The id of a file on the appeal's card.")


class NewReceptionSerializer(Strict):
    applicant = Sender("correspondents")
    official = DirectoryReference("employees")
    summary = serializers.CharField(max_length=LONGEST_SUMMARY)
    held_at = Moment(required=False)
    rubrics = DirectoryReference("rubrics", many=True, required=False)
    oral_answer = serializers.CharField(max_length=LONGEST_SUMMARY, **TEXT)
    consent = serializers.BooleanField(required=False, help_text="The citizen agrees to an oral answer.")
    result = serializers.ChoiceField(REPLIED, required=False, help_text="Of the oral answer; by default `explained`.")
    access = serializers.ChoiceField(Access.choices, required=False)
    journal = DirectoryReference("journals", required=False)


class GroundSerializer(serializers.ModelSerializer[Ground]):
    class Meta:
        model = Ground
        fields = ["id", "name", "article", "notice", "ends_correspondence", "only_anonymous"]


class ReceptionSerializer(serializers.Serializer[Any]):
    official = Reference(read_only=True)
    held_at = serializers.DateTimeField()
    oral_answer = serializers.CharField()


class AppealDecisionSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="decision.pk")
    ground = Reference(source="decision.ground", read_only=True, allow_null=True, help_text="Null for a forwarding.")
    whole = serializers.BooleanField(source="decision.whole")
    rubrics = Reference(source="decision.rubrics", read_only=True, many=True)
    note = serializers.CharField(source="decision.note")
    letters: Any = serializers.PrimaryKeyRelatedField(read_only=True, many=True, pk_field=serializers.IntegerField())
    unsent = serializers.IntegerField()
    done_at = serializers.DateTimeField(source="decision.done_at", allow_null=True)
    is_late = serializers.BooleanField()


class AppealSerializer(serializers.Serializer[Any]):
    source = AppealSourceSerializer(source="particulars")  # type: ignore[assignment]
    reply_file = serializers.IntegerField(source="particulars.reply_file_id", allow_null=True)
    reception = ReceptionSerializer(allow_null=True)
    decisions = AppealDecisionSerializer(many=True)


class SstuRequestSerializer(Strict):
    month = serializers.RegexField(r"^\d{4}-\d\d$", required=False, help_text="As 2027-01; by default last month.")
    again = serializers.BooleanField(required=False, help_text="Include what was reported and has not changed.")


class SstuAppealSerializer(serializers.Serializer[Any]):
    document = serializers.IntegerField(source="appeal.pk")
    number = serializers.CharField(source="appeal.number")


class SstuGapSerializer(SstuAppealSerializer):
    lack = serializers.ChoiceField(Lack.choices)
    rubric = Reference(read_only=True, allow_null=True)


class SstuReportSerializer(serializers.Serializer[Any]):
    department_id = serializers.CharField()
    gaps = SstuGapSerializer(many=True)
    ready = SstuAppealSerializer(many=True)
    unchanged = SstuAppealSerializer(many=True)
    restricted: Any = serializers.PrimaryKeyRelatedField(read_only=True, many=True, pk_field=serializers.IntegerField())
    withdrawn: Any = serializers.PrimaryKeyRelatedField(read_only=True, many=True, pk_field=serializers.IntegerField())


class SstuAccountSerializer(Strict):
    department_id = serializers.UUIDField()


class RubricOffersSerializer(serializers.Serializer[Any]):
    rubric = Reference(read_only=True)
    offers = Reference(read_only=True, many=True)


class RubricMappingSerializer(Strict):
    rubric = Reference(queryset=Rubric.objects.all())
    entry = Reference(queryset=Rubric.objects.exclude(code=""))
