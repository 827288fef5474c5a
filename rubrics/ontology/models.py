from collections.abc import Iterator
from itertools import chain
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.translation import get_language, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from dms.documents.models import Document
from dms.people.named import LONGEST_NAME, Named
from rubrics.ontology.rdf.thesaurus import LONGEST_URI


def main_language(labels: dict[str, list[str]]) -> str:
    return next((language for language in ("ru", "en") if language in labels), min(labels, default="ru"))


class Concept(Named):
    """`name` repeats the preferred label in the main language."""

    class Layer(models.TextChoices):
        DOMAIN = "domain", _("Domain term")
        ORGANISATION = "organisation", _("Organisation term")
        ARCHIVE = "archive", _("Archive term")

    uri = models.CharField(max_length=LONGEST_URI, unique=True)
    # By language: the preferred label, then the synonyms.
    labels = models.JSONField(default=dict)
    folded_labels = models.TextField()
    notes = models.JSONField(default=dict)
    layer = models.CharField(max_length=12, choices=Layer, default=Layer.DOMAIN)
    scheme = models.CharField(max_length=LONGEST_NAME, blank=True)
    context = models.JSONField(default=dict)
    # What the index matches: derived from the labels and the context.
    terms = models.JSONField(default=dict)
    # The `Proposal.origin` that it was accepted from.
    origin = models.CharField(max_length=60, blank=True)

    def __str__(self) -> str:
        return str(self.labels.get(get_language(), [self.name])[0])

    def get_absolute_url(self) -> str:
        return reverse("ontology:concept", args=[self.pk])

    @property
    def wordings(self) -> Iterator[str]:
        return chain.from_iterable(self.labels.values())

    @property
    def other_wordings(self) -> list[str]:
        return [wording for wording in self.wordings if wording != str(self)]


class Link(models.Model):
    """`source` is a kind of, a part of, or a term for `target`. An association is stored once, lesser id first."""

    class Relation(models.TextChoices):
        IS_A = "is_a", _("Is a kind of")
        PART_OF = "part_of", _("Is a part of")
        ASSOCIATED = "associated", _("Is associated with")
        MAPS_TO = "maps_to", _("Maps to")

    source = models.ForeignKey(Concept, models.CASCADE, related_name="links", db_index=False)
    target = models.ForeignKey(Concept, models.CASCADE, related_name="backlinks")
    relation = models.CharField(max_length=10, choices=Relation)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "relation", "target"], name="concepts_linked_once")]

    def __str__(self) -> str:
        return f"{self.source_id} {self.relation} {self.target_id}"


class Proposal(Named):
    class Source(models.TextChoices):
        RUBRIC = "rubric", _("Rubrics")
        KIND = "kind", _("Kinds of document")
        TERM = "term", _("Significant terms")

    source = models.CharField(max_length=6, choices=Source)
    # The source, a colon, and the rubric's or kind's id or the term.
    origin = models.CharField(max_length=60, unique=True)
    context = models.JSONField(default=dict)
    documents = models.PositiveIntegerField()
    declined = models.BooleanField(default=False)

    @property
    def heaviest(self) -> list[str]:
        return sorted(self.context, key=lambda wording: -self.context[wording])[:10]


class Axis(Named):
    soft = models.BooleanField(default=True)
    # Raised by every change that may move a document; the placements answer to `classified`.
    revision = models.PositiveIntegerField(default=0)
    classified = models.PositiveIntegerField(default=0)

    def get_absolute_url(self) -> str:
        return reverse("ontology:axis", args=[self.pk])


class DocumentClass(Named):
    axis = models.ForeignKey(Axis, models.CASCADE, related_name="classes")

    def __str__(self) -> str:
        return f"{self.axis}: {self.name}"

    def get_absolute_url(self) -> str:
        return reverse("ontology:class", args=[self.pk])

    @property
    def definition(self) -> dict[str, list[Concept]]:
        conditions = self.conditions.all()
        return {level: [one.concept for one in conditions if one.level == level] for level in Condition.Level.values}


class Condition(models.Model):
    class Level(models.TextChoices):
        HIGH = "high", pgettext_lazy("degree", "High")
        MIDDLE = "middle", pgettext_lazy("degree", "Middle")
        LOW = "low", pgettext_lazy("degree", "Low")

    document_class = models.ForeignKey(DocumentClass, models.CASCADE, related_name="conditions", db_index=False)
    concept = models.ForeignKey(Concept, models.PROTECT, related_name="conditions")
    level = models.CharField(max_length=6, choices=Level)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["document_class", "concept"], name="one_label_a_concept")]

    def __str__(self) -> str:
        return f"{self.concept}: {self.get_level_display()}"


class IndexState(models.Model):
    """One row, made by the first change to the ontology."""

    class Formula(models.TextChoices):
        WEIGHTED = "weighted", _("Weighted sum of shared terms (more accurate)")
        DISTANCE = "distance", _("Distance between weights (Zarubin, Koval and Moshkin)")

    formula = models.CharField(max_length=8, choices=Formula, default=Formula.WEIGHTED)
    # Raised by every change that may alter a degree; the index answers to `indexed`.
    revision = models.PositiveIntegerField(default=0)
    indexed = models.PositiveIntegerField(default=0)
    cursor = models.BigIntegerField(default=0)
    # Raised by every write to the index, so that a reader can tell that what it read still holds.
    writes = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Revision {self.indexed} of {self.revision}"


class TermStatistics(models.Model):
    """One row. `archive` is how many documents there were to learn from when a sample of them was counted."""

    archive = models.PositiveIntegerField()
    documents = models.PositiveIntegerField()
    frequencies = models.JSONField()

    def __str__(self) -> str:
        return f"Terms of {self.documents} documents"


# The tables below are derived and written in bulk under the write lock, where PostgreSQL's row-by-row checks
# of foreign keys would cost more than the writing.
UNCHECKED: dict[str, Any] = {"on_delete": models.CASCADE, "db_constraint": False, "related_name": "+"}


class Profile(models.Model):
    """A document's row of the ontological index."""

    # A concept's id and its degree in ten-thousandths.
    PACKING = "<IH"
    SCALE = 10_000

    document = models.OneToOneField(Document, primary_key=True, **UNCHECKED)
    degrees = models.BinaryField()

    def __str__(self) -> str:
        return f"Concepts of document {self.pk}"


class Mention(models.Model):
    """A concept of Middle or High degree in a document: the part of the index that the journal searches."""

    document = models.ForeignKey(Document, **UNCHECKED)
    concept = models.ForeignKey(Concept, db_index=False, **UNCHECKED)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["concept", "document"], name="mentioned_once")]

    def __str__(self) -> str:
        return f"Concept {self.concept_id} in document {self.document_id}"


class Placement(models.Model):
    """A document's class on an axis. A tie has no class, and a document that matches nothing has no row."""

    document = models.ForeignKey(Document, db_index=False, **UNCHECKED)
    axis = models.ForeignKey(Axis, db_index=False, **UNCHECKED)
    document_class = models.ForeignKey(DocumentClass, null=True, db_index=False, **UNCHECKED)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "axis"], name="one_class_an_axis")]
        indexes = [models.Index(fields=["document_class", "document"])]

    def __str__(self) -> str:
        return f"Document {self.document_id} in class {self.document_class_id}"
