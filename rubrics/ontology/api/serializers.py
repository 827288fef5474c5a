from typing import Any

from rest_framework import serializers

from dms.documents.models import Document
from dms.people.named import LONGEST_NAME
from dms.web.api import Reference
from rubrics.ontology.models import Axis, Concept, Condition, DocumentClass, IndexState, Proposal
from rubrics.ontology.selectors import possible_examples, relations_of


def concepts() -> Any:
    return Reference(queryset=Concept.objects.all(), many=True, required=False)


class ConceptRowSerializer(serializers.ModelSerializer[Concept]):
    labels = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="By language code: the preferred label, then the synonyms.",
    )

    class Meta:
        model = Concept
        fields = ["id", "uri", "name", "labels", "layer", "scheme"]
        read_only_fields = ["uri", "name"]


class ConceptSerializer(ConceptRowSerializer):
    notes = serializers.DictField(child=serializers.CharField(), required=False)
    context = serializers.DictField(  # type: ignore[assignment]
        child=serializers.FloatField(), required=False, help_text="Words and phrases, with weights from 0 to 10."
    )
    is_a, part_of, associated, maps_to = concepts(), concepts(), concepts(), concepts()

    class Meta(ConceptRowSerializer.Meta):
        fields = [*ConceptRowSerializer.Meta.fields, "notes", "context", "is_a", "part_of", "associated", "maps_to"]

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return super().to_representation(vars(instance) | relations_of(instance))


class AxisSerializer(serializers.ModelSerializer[Axis]):
    class Meta:
        model = Axis
        fields = ["id", "name", "soft"]


class DefinitionSerializer(serializers.Serializer[Any]):
    high, middle, low = concepts(), concepts(), concepts()


class ClassSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    axis = Reference(queryset=Axis.objects.all())
    name = serializers.CharField(max_length=LONGEST_NAME)
    definition = DefinitionSerializer()


class ClassChangeSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=LONGEST_NAME, required=False)
    definition = DefinitionSerializer(required=False)


class TrialSerializer(serializers.Serializer[Any]):
    axis = Reference(queryset=Axis.objects.all())
    definition = DefinitionSerializer()
    instead_of = Reference(queryset=DocumentClass.objects.all(), required=False)


class CatchSerializer(serializers.Serializer[Any]):
    caught = serializers.IntegerField()
    tied = serializers.IntegerField(help_text="Fit another class equally well.")
    outscored = serializers.IntegerField(help_text="Fit another class better.")
    newest: Any = serializers.PrimaryKeyRelatedField(many=True, read_only=True, pk_field=serializers.IntegerField())


class ExamplesSerializer(serializers.Serializer[Any]):
    examples = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1), min_length=1, max_length=1000
    )

    def validate_examples(self, ids: list[int]) -> list[Document]:
        return list(possible_examples(self.context["request"].user).filter(pk__in=ids))


class ProposalSerializer(serializers.ModelSerializer[Proposal]):
    class Meta:
        model = Proposal
        fields = ["id", "source", "name", "documents", "context"]


class ChosenProposalsSerializer(serializers.Serializer[Any]):
    ids = serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=2**63 - 1), max_length=10_000)


class AcceptanceSerializer(ChosenProposalsSerializer):
    with_classes = serializers.BooleanField(default=True, help_text="Also make a class of each rubric or kind.")


class OntologyAcceptedSerializer(serializers.Serializer[Any]):
    concepts = ConceptRowSerializer(many=True)
    affected_classes = Reference(
        many=True, read_only=True, help_text="Classes made by hand that may lose documents to the new concepts."
    )


class OntologyFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()


class OntologyReportSerializer(serializers.Serializer[Any]):
    concepts, added, updated, relations, left_out = (serializers.IntegerField() for _ in range(5))


class IndexSerializer(serializers.Serializer[Any]):
    formula = serializers.ChoiceField(IndexState.Formula.choices)
    up_to_date = serializers.BooleanField(read_only=True, help_text="The index and the classes reflect every change.")
    proposing = serializers.BooleanField(read_only=True, help_text="Proposals are being drawn up.")


class ExpressedSerializer(serializers.Serializer[Any]):
    concept = Reference(read_only=True)
    degree = serializers.FloatField()
    level = serializers.ChoiceField(Condition.Level.choices)
    words = serializers.ListField(child=serializers.CharField())


class VerdictSerializer(serializers.Serializer[Any]):
    axis = Reference(read_only=True)
    document_class = Reference(read_only=True, allow_null=True)
    tie = serializers.BooleanField()


class DocumentConceptsSerializer(serializers.Serializer[Any]):
    concepts = ExpressedSerializer(many=True)
    classes = VerdictSerializer(many=True)
