from contextlib import nullcontext
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.contrib.auth.models import Group
from django.db.models import Exists, Model, OuterRef, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters

from dms.db.transaction import change
from dms.people.actions import accounts, second_factor, tokens
from dms.people.actions.directories import ENTRY_SAVED, check_entry, delete_entry, save_entry
from dms.people.forms import NewPasswordForm, UserCreationForm
from dms.people.models import Party, User
from dms.people.permissions import current_user, present_parties
from dms.people.selectors import lockouts
from dms.text.names import fold
from dms.web.forms import form_page, posted, refusals_shown_on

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
        # The form's checks, the entry and its many-to-many fields are one change.
        with change() if request.method == "POST" else nullcontext():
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

    @change()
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

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        if request.resolver_match and request.resolver_match.url_name == "autocomplete":
            queryset = queryset & present_parties()
        return super().get_search_results(request, queryset, search_term)


@admin.register(User)
class UserAdmin(DirectoryAdmin, BaseUserAdmin[Any]):
    form = auth_forms.UserChangeForm  # type: ignore[assignment]
    add_form = UserCreationForm
    fieldsets = [
        (None, {"fields": ["username", "password", "role", "party", "email", "is_active"]}),
        (_("Access"), {"fields": ["keeps_every_journal", "is_custodian"]}),
    ]
    add_fieldsets = [(None, {"fields": ["username", "role", "party", "password1", "password2"]})]
    list_display = ["username", "party", "role", "is_active", "locked_out"]
    list_filter = ["role", "is_active"]
    search_fields = ["username", "party__name"]
    autocomplete_fields = ["party"]
    filter_horizontal = []
    actions = ["lift_lockout", "turn_off_second_factor", "revoke_tokens"]

    @admin.action(description=_("Turn off two-step sign-in"))
    def turn_off_second_factor(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            second_factor.turn_off(current_user(request), user)

    @admin.action(description=_("Revoke API tokens"))
    def revoke_tokens(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            tokens.revoke_all_tokens(current_user(request), user)

    @admin.action(description=_("Lift the lock-out after wrong passwords"))
    def lift_lockout(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            accounts.lift_lockout(current_user(request), user)
        messages.success(request, _("They can try to sign in again."))

    def get_queryset(self, request: HttpRequest) -> Any:
        locked = Exists(lockouts().filter(username=OuterRef("username")))
        return super().get_queryset(request).annotate(locked_out=locked)

    @admin.display(description=_("locked out"), ordering="locked_out")
    def locked_out(self, user: Any) -> str:
        return gettext("Yes") if user.locked_out else ""

    @method_decorator(sensitive_post_parameters())
    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> HttpResponse:
        user = self.get_object(request, id)
        if user is None:
            raise Http404

        def reset(password1: str, password2: str) -> None:
            accounts.reset_password(current_user(request), user, password1)
            update_session_auth_hash(request, user)
            messages.success(request, _("The password has been changed."))

        title = _("New password for %(login)s") % {"login": user.username}
        lead = _("This also ends the login's sessions, revokes its API tokens and lifts a lock-out.")
        back = reverse("admin:people_user_change", args=[user.pk])
        return form_page(request, NewPasswordForm(posted(request)), reset, title, back, lead=lead)
