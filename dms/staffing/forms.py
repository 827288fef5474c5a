from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dms.people.models import Party, Role, User
from dms.resolutions.models import Task
from dms.staffing.actions.handover import task_field
from dms.web.forms import DayInput, Picker


def _party(label: Any, directory: str = "employees", **options: Any) -> "forms.ModelChoiceField[Party]":
    return forms.ModelChoiceField(Party.objects.all(), label=label, widget=Picker(directory), **options)


class SubstitutionForm(forms.Form):
    absent = _party(_("Who is away"))
    substitute = _party(_("Substitute"))
    starts_on = forms.DateField(label=_("First day"), widget=DayInput, initial=timezone.localdate)
    ends_on = forms.DateField(label=_("Last day"), widget=DayInput)

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, initial={"absent": user.party_id})
        self.fields["absent"].disabled = user.role not in (Role.ADMIN, Role.MANAGER)


class LeaverForm(forms.Form):
    employee = _party(_("Who is leaving"))


class HandoverForm(forms.Form):
    successor = _party(_("Successor"), required=False)
    left_on = forms.DateField(label=_("Day of leaving"), widget=DayInput, initial=timezone.localdate)

    def __init__(self, tasks: Sequence[Task], data: Any) -> None:
        super().__init__(data)
        self.tasks = tasks
        for task in tasks:
            field = self.fields[task_field(task.pk)] = _party("", "executors", required=False)
            field.widget.attrs |= {"placeholder": _("Successor"), "aria-label": str(task.document)}

    def rows(self) -> list[tuple[Task, forms.BoundField]]:
        return [(task, self[task_field(task.pk)]) for task in self.tasks]

    def chosen(self) -> dict[int, Party]:
        return {task.pk: party for task in self.tasks if (party := self.cleaned_data[task_field(task.pk)])}


class MergeForm(forms.Form):
    extra = _party(_("The extra entry"), "parties")
    into = _party(_("The entry that stays"), "parties")
