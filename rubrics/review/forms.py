from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from dms.people.named import LONGEST_NAME
from dms.web.forms import DayInput
from rubrics.models import ReviewRules, Suggestion
from rubrics.review.actions.triage import GroupEdit
from rubrics.thesaurus.forms import responsible_field


class GroupsForm(forms.Form):
    """A name and a responsible unit for each group of a suggestion."""

    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, suggestion: Suggestion, data: Any = None) -> None:
        super().__init__(data, initial={"version": suggestion.version})
        self.groups = [] if suggestion.change == Suggestion.Change.RETIRE else list(suggestion.groups.all())
        for place, group in enumerate(self.groups):
            self.fields[f"name{place}"] = forms.CharField(label=_("Name"), max_length=LONGEST_NAME, initial=group.title)
            self.fields[f"responsible{place}"] = responsible_field(initial=group.responsible_id)

    def by_group(self) -> list[list[forms.BoundField]]:
        return [[self[f"name{place}"], self[f"responsible{place}"]] for place in range(len(self.groups))]

    def edits(self) -> list[GroupEdit]:
        typed = self.cleaned_data
        return [GroupEdit(name=typed[name.name], responsible=typed[unit.name]) for name, unit in self.by_group()]


class MoveForm(forms.Form):
    ids = forms.Field(widget=forms.MultipleHiddenInput, error_messages={"required": _("Tick some documents.")})
    group = forms.IntegerField(required=False)

    def clean_ids(self) -> list[int]:
        return [forms.IntegerField(min_value=1, max_value=2**63 - 1).clean(pk) for pk in self.cleaned_data["ids"]]


class PostponeForm(forms.Form):
    until = forms.DateField(label=_("Postpone until"), widget=DayInput)


class RulesForm(forms.ModelForm[ReviewRules]):
    class Meta:
        model = ReviewRules
        fields = ReviewRules.names()
