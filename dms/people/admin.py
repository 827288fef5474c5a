from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.contrib.auth.models import Group
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from dms.people.actions import second_factor
from dms.people.actions.accounts import revoke_token
from dms.people.actions.directories import ENTRY_SAVED, check_entry, delete_entry, save_entry
from dms.people.models import ApiToken, Party, User
from dms.people.permissions import current_user
from dms.text.names import fold
from dms.web.forms import refusals_shown_on

admin.site.unregister(Group)


class EntryForm(forms.ModelForm[Any]):
    def full_clean(self) -> None:
        super().full_clean()
        if self.is_valid():
            with refusals_shown_on(self):
                check_entry(self.instance)


class DirectoryAdmin(admin.ModelAdmin[Any]):
    """Admin pages that change things only through `save_entry` and `delete_entry`."""

    form = EntryForm

    # Django's own titles put the model's name into a sentence, where Russian would need another case.
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": capfirst(self.opts.verbose_name_plural)})

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        context = {**(extra_context or {}), "title": capfirst(self.opts.verbose_name)}
        return super().changeform_view(request, object_id, form_url, context)

    def save_model(self, request: HttpRequest, obj: Model, form: Any, change: bool) -> None:
        save_entry(current_user(request), obj)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        entry = form.instance
        for name in (field.name for field in entry._meta.many_to_many if field.name in form.changed_data):
            ids = [[one.pk for one in form.initial.get(name, [])], [one.pk for one in form.cleaned_data[name]]]
            directory = entry._meta.label_lower
            ENTRY_SAVED.record(
                current_user(request), directory=directory, id=entry.pk, note=str(entry), changes={name: ids}
            )

    def delete_model(self, request: HttpRequest, obj: Model) -> None:
        delete_entry(current_user(request), obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for entry in queryset:
            self.delete_model(request, entry)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Django would list what protects an entry, and that may be a document this admin must not see.
        deleted, counts, permissions, protected = super().get_deleted_objects(objs, request)
        return deleted, counts, permissions, [_("This entry is in use and cannot be deleted.")] if protected else []


class NamedAdmin(DirectoryAdmin):
    search_fields = ["key"]
    ordering = ["key"]

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        return super().get_search_results(request, queryset, fold(search_term))


@admin.register(Party)
class PartyAdmin(NamedAdmin):
    list_display = ["name", "position", "is_unit", "unit", "manager", "left_on"]
    list_filter = ["is_unit"]
    list_select_related = ["unit", "manager"]
    autocomplete_fields = ["unit", "manager"]
    readonly_fields = ["left_on"]


class UserCreationForm(auth_forms.BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username", "role", "party"]


@admin.register(User)
class UserAdmin(DirectoryAdmin, BaseUserAdmin[Any]):
    form = auth_forms.UserChangeForm  # type: ignore[assignment]
    add_form = UserCreationForm
    fieldsets = [
        (None, {"fields": ["username", "password", "role", "party", "email", "is_active"]}),
        (_("Access"), {"fields": ["keeps_every_journal", "is_custodian"]}),
    ]
    add_fieldsets = [(None, {"fields": ["username", "role", "party", "password1", "password2"]})]
    list_display = ["username", "party", "role", "is_active"]
    list_filter = ["role", "is_active"]
    search_fields = ["username", "party__name"]
    autocomplete_fields = ["party"]
    filter_horizontal = []
    actions = ["turn_off_second_factor", "revoke_tokens"]

    @admin.action(description=_("Turn off two-step sign-in"))
    def turn_off_second_factor(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            second_factor.turn_off(current_user(request), user)

    @admin.action(description=_("Revoke API tokens"))
    def revoke_tokens(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for token in ApiToken.objects.filter(user__in=users):
            revoke_token(current_user(request), token)

    def log_change(self, request: HttpRequest, obj: User, message: Any) -> Any:
        # Django's set-password page saves by itself and only reports here.
        if message == [{"changed": {"fields": ["password"]}}]:
            changes = {"password": ["", ""]}
            ENTRY_SAVED.record(
                current_user(request), directory="people.user", id=obj.pk, note=str(obj), changes=changes
            )
        return super().log_change(request, obj, message)
