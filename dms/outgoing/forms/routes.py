"""A route as a form: one picker for each stage."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from dms.outgoing.models.routes import MOST_STAGES, STAGE_DAYS
from dms.outgoing.selectors.routes import Route
from dms.people.models import Party
from dms.web.forms import MultiPicker, OrderedChoicesField, Picker

STAGE_FIELDS = [f"stage_{number}" for number in range(1, MOST_STAGES + 1)]


def stage_fields() -> dict[str, forms.Field]:
    return {
        name: OrderedChoicesField(
            Party.objects.all(),
            label=format_lazy(_("Approvers, stage {number}"), number=number),
            required=False,
            widget=MultiPicker("executors"),
        )
        for number, name in enumerate(STAGE_FIELDS, 1)
    }


def initial_stages(stages: Sequence[Sequence[Party]]) -> dict[str, Any]:
    return {name: list(stage) for name, stage in zip(STAGE_FIELDS, stages, strict=False)}


def typed_stages(typed: dict[str, Any]) -> list[list[Party]]:
    return [typed[name] for name in STAGE_FIELDS if typed.get(name)]


class RouteForm(forms.Form):
    signer = forms.ModelChoiceField(Party.objects.all(), label=_("Signer"), required=False, widget=Picker("employees"))
    days = forms.IntegerField(label=_("Working days for a stage"), required=False)
    clerk = forms.ModelChoiceField(
        Party.objects.all(),
        label=_("Clerk who will register it"),
        help_text=_("A restricted draft is closed to other clerks."),
        required=False,
        widget=Picker("employees"),
    )

    def __init__(self, data: Any, offered: Route) -> None:
        super().__init__(
            data, initial={"signer": offered.signer, "days": offered.days, **initial_stages(offered.stages)}
        )
        self.fields |= stage_fields()

    def route(self) -> Route:
        typed = self.cleaned_data
        return Route(typed_stages(typed), typed["signer"], STAGE_DAYS if typed["days"] is None else typed["days"])

    def stages_in_use(self) -> list[forms.BoundField]:
        last = max((number for number, name in enumerate(STAGE_FIELDS, 1) if self[name].value()), default=1)
        return [self[name] for name in STAGE_FIELDS[:last]]

    def spare_stages(self) -> list[forms.BoundField]:
        return [self[name] for name in STAGE_FIELDS[len(self.stages_in_use()) :]]
