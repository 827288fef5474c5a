import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from dms.documents.models import Document
from dms.people.models import User
from dms.people.named import LONGEST_NAME
from dms.web.forms import ChoicesField, MultiPicker, Picker
from rubrics.ontology.actions.concepts import LANGUAGE, Description
from rubrics.ontology.models import Concept, Condition, IndexState, Link, main_language
from rubrics.ontology.selectors import possible_examples, relations_of

IN_LANGUAGE = re.compile(rf"(?P<language>{LANGUAGE.pattern}):\s*(?P<text>.+)")
WEIGHT = re.compile(r"[=\t](?P<given>[^=\t]*)$| (?P<bare>-?\d+[.,]\d+)$")


class OntologyPicker(Picker):
    """`directory` names one of this part's own lists."""

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(name, value, attrs)
        context["widget"]["attrs"]["data-picker"] = reverse("ontology:choices", args=[self.directory])
        return context


class OntologyMultiPicker(OntologyPicker, MultiPicker):
    pass


def concepts_field(label: Any, help_text: Any = "") -> ChoicesField:
    return ChoicesField(
        Concept.objects.all(), widget=OntologyMultiPicker("concepts"), required=False, label=label, help_text=help_text
    )


def lines_field(label: Any, rows: int, help_text: Any = "") -> forms.CharField:
    return forms.CharField(label=label, required=False, widget=forms.Textarea({"rows": rows}), help_text=help_text)


class ConceptForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("ontology", "Name"), max_length=LONGEST_NAME)
    labels = lines_field(
        _("Synonyms and translations"), 5, _("One to a line. Put the code before another language: “en: Roads”.")
    )
    notes = lines_field(_("Note"), 2)
    layer = forms.ChoiceField(label=_("Layer"), choices=Concept.Layer)
    scheme = forms.CharField(
        label=_("Scheme"), required=False, help_text=_("Degrees are relative to the strongest concept of a scheme.")
    )
    context = lines_field(
        _("Context"),
        10,
        _("Words and phrases that speak for the concept, one to a line: “asphalt = 0.6”. Names and synonyms weigh 1."),
    )
    is_a = concepts_field(Link.Relation.IS_A.label)
    part_of = concepts_field(Link.Relation.PART_OF.label)
    associated = concepts_field(Link.Relation.ASSOCIATED.label)
    maps_to = concepts_field(Link.Relation.MAPS_TO.label, _("The term that this one stands for in another layer."))

    def __init__(self, data: Any, concept: Concept | None) -> None:
        self.concept = concept or Concept()
        self.language = main_language(self.concept.labels)
        super().__init__(data, initial=self._shown(concept) if concept else None)

    def _shown(self, concept: Concept) -> dict[str, Any]:
        name, *synonyms = concept.labels[self.language]
        lines = [f"{self.language}: {text}" if IN_LANGUAGE.match(text) else text for text in synonyms]
        for language in sorted(concept.labels.keys() - {self.language}):
            lines += (f"{language}: {text}" for text in concept.labels[language])
        context = sorted(concept.context.items(), key=lambda item: -item[1])
        return {
            "name": name,
            "labels": "\n".join(lines),
            "notes": concept.notes.get(self.language, ""),
            "layer": concept.layer,
            "scheme": concept.scheme,
            "context": "\n".join(f"{wording} = {weight:.10g}" for wording, weight in context),
            **relations_of(concept),
        }

    def clean_context(self) -> dict[str, float]:
        context = {}
        for number, line in enumerate(map(str.strip, self.cleaned_data["context"].splitlines()), 1):
            if weight := WEIGHT.search(line):
                try:
                    context[line[: weight.start()]] = float((weight["given"] or weight["bare"] or "").replace(",", "."))
                except ValueError:
                    raise ValidationError(
                        gettext("Line %(line)d: the weight is not a number.") % {"line": number}
                    ) from None
            elif line:
                context[line] = 1.0
        return context

    def description(self) -> Description:
        given: Any = dict(self.cleaned_data)
        labels = {self.language: [given.pop("name")]}
        for line in map(str.strip, given["labels"].splitlines()):
            tagged = IN_LANGUAGE.match(line)
            labels.setdefault(tagged["language"] if tagged else self.language, []).append(
                tagged["text"] if tagged else line
            )
        description: Description = given | {
            "labels": labels,
            "notes": self.concept.notes | {self.language: given["notes"]},
        }
        return description


class AxisForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("ontology", "Name"), max_length=LONGEST_NAME)
    soft = forms.BooleanField(
        label=_("Soft borders"),
        required=False,
        initial=True,
        help_text=_("A degree near a border earns part of a point. With crisp borders ties are much more common."),
    )


class DefinitionForm(forms.Form):
    high = concepts_field(_("High degree"), _("From 0.7: the document is about this."))
    middle = concepts_field(_("Middle degree"), _("From 0.5 to 0.7."))
    low = concepts_field(_("Low degree"), _("Below 0.5: present, but in passing."))

    def concepts(self) -> dict[str, list[Concept]]:
        return {level: list(self.cleaned_data[level]) for level in Condition.Level.values}


class ClassForm(DefinitionForm):
    name = forms.CharField(label=pgettext_lazy("ontology", "Name"), max_length=LONGEST_NAME)

    field_order = ["name"]


class ExamplesForm(forms.Form):
    examples = ChoicesField(
        Document.objects.none(),
        widget=OntologyMultiPicker("examples"),
        label=_("Example documents"),
        help_text=_("Find a few by number or by words."),
    )

    use_required_attribute = False

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        field: Any = self.fields["examples"]
        field.queryset = possible_examples(user)


class ImportForm(forms.Form):
    file = forms.FileField(label=_("File"), help_text=_("SKOS or OWL, in Turtle or RDF/XML, up to 20 MB."))


class FormulaForm(forms.Form):
    formula = forms.ChoiceField(label=_("How a document is matched with a context"), choices=IndexState.Formula)
