from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from dms.outgoing.actions.routes import save_default_route, validate_default_route
from dms.outgoing.forms.routes import STAGE_FIELDS, initial_stages, stage_fields, typed_stages
from dms.outgoing.models import DefaultRoute
from dms.people.directory_admin import DirectoryAdmin, EntryForm
from dms.people.permissions import current_user
from dms.web.forms import refusals_shown_on


class DefaultRouteForm(EntryForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial = {**self.initial, **initial_stages(self.instance.stages)}

    def clean(self) -> None:
        super().clean()
        with refusals_shown_on(self):
            validate_default_route(typed_stages(self.cleaned_data), self.cleaned_data.get("signer"))


@admin.register(DefaultRoute)
class DefaultRouteAdmin(DirectoryAdmin):
    icon = "route"
    description = _("Who approves and signs each kind of the office's own documents.")
    # The admin accepts only fields that the form's class declares.
    form = type("DefaultRouteForm", (DefaultRouteForm,), stage_fields())  # type: ignore[assignment]
    fields = ["kind", "journal", "starts_with_manager", *STAGE_FIELDS, "signer", "days"]
    pickers = {"signer": "employees"}
    list_display = ["covers", "approving", "signer", "days"]
    list_select_related = ["kind", "journal", "signer"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[DefaultRoute]:
        return DefaultRoute.objects.prefetch_related("approvers__party")

    @admin.display(description=_("drafts"))
    def covers(self, route: DefaultRoute) -> str:
        return str(route)

    @admin.display(description=_("approvers"))
    def approving(self, route: DefaultRoute) -> str:
        named = ["; ".join(party.name for party in stage) for stage in route.stages]
        return " → ".join([str(_("the author's manager")), *named] if route.starts_with_manager else named)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        save_default_route(current_user(request), obj, typed_stages(form.cleaned_data))
