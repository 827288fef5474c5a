"""The administration pages of the office itself: its details, its units and people, and their logins."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth import update_session_auth_hash
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, path, reverse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django_stubs_ext import StrOrPromise

from dms.people.actions import accounts, second_factor, tokens
from dms.people.actions.directories import save_entry
from dms.people.directory_admin import DirectoryAdmin, NamedAdmin
from dms.people.forms import NewEmployeeForm, NewPasswordForm, OfficeForm, UserCreationForm
from dms.people.models import Office, Party, User
from dms.people.permissions import current_user
from dms.people.selectors import lockouts, office_details
from dms.text.names import fold
from dms.web.forms import form_page, posted
from dms.web.tables import Column, Table

DEEPEST_SHOWN = 6


@admin.register(Office)
class OfficeAdmin(DirectoryAdmin):
    icon = "landmark"
    description = _("The name and details that go on letterheads, stamps and reports.")

    def get_urls(self) -> list[URLPattern]:
        """There is one office, so the place of its list is taken by its form."""
        return [route for route in super().get_urls() if str(route.name).endswith("_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        form = OfficeForm(posted(request), instance=office_details())

        def save(**typed: Any) -> None:
            save_entry(current_user(request), form.instance)
            messages.success(request, _("Saved: %(entry)s") % {"entry": form.instance})

        return form_page(request, form, save, _("Details of the office"), reverse("admin:index"), lead=self.description)


def _as_tree(parties: list[Party]) -> Iterator[Party]:
    """Each unit before its head, its staff and the units inside it. Sets `depth`."""
    members = defaultdict(list)
    for party in parties:
        members[party.unit_id].append(party)

    def inside(unit: Party | None, depth: int) -> list[tuple[Any, int]]:
        found = members.pop(unit.pk if unit else None, [])
        found.sort(key=lambda one: (one.is_unit, not unit or one.pk != unit.manager_id, one.key), reverse=True)
        return [(one, depth) for one in found]

    waiting = inside(None, 0)
    while waiting:
        party, depth = waiting.pop()
        party.depth = depth
        yield party
        waiting += inside(party, depth + 1)
    # An import may have put units inside each other in a ring.
    yield from (party for ring in members.values() for party in ring)


class StaffTree(Table):
    paged = False

    def row_class(self, row: Party) -> str:
        depth = 0 if self.sorted_by else min(getattr(row, "depth", 0), DEEPEST_SHOWN)
        return f"depth-{depth}{' strong' * row.is_unit}{' muted' * row.has_left}"


@admin.register(Party)
class PartyAdmin(NamedAdmin):
    icon = "network"
    description = _("Who works where, and under whom.")
    list_display = ["name", "position", "manager_name", "login_names", "left_on"]
    list_template = "people/staff_list.html"
    pickers = {"unit": "units", "manager": "employees"}

    @admin.display(description=_("manager"))
    def manager_name(self, party: Party) -> str:
        return party.manager.name if party.manager else ""

    @admin.display(description=_("login"))
    def login_names(self, party: Party) -> list[str]:
        return [f"{user.username} ({user.get_role_display().lower()})" for user in party.logins.all()]

    def get_table(self, request: HttpRequest) -> Table:
        parties = Party.objects.select_related("manager", "unit").prefetch_related("logins")
        columns = self.get_columns()
        if typed := request.GET.get("q"):
            found = self.get_search_results(request, parties, typed)[0]
            columns.insert(2, Column("unit", _("Unit")))
            return Table(found, request, columns=columns, ordering="key")
        return StaffTree(list(_as_tree(list(parties))), request, columns=columns)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return super().add_view(
            request, form_url, {"title": _("New unit") if "is_unit" in request.GET else _("New employee")}
        )

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj:
            return [(None, {"fields": ["name", "is_unit", "position", "phone", "unit", "manager"]})]
        if "is_unit" in request.GET:
            return [(None, {"fields": ["name", "is_unit", "unit", "manager"]})]
        login = {"fields": NewEmployeeForm.LOGIN, "description": _("Leave it empty if they will not work in Dyak.")}
        return [(None, {"fields": ["name", "position", "phone", "unit", "manager"]}), (_("Login"), login)]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        if not obj and "is_unit" not in request.GET:
            kwargs["form"] = NewEmployeeForm
        if not (obj.is_unit if obj else "is_unit" in request.GET):
            kwargs |= {"labels": {"name": _("Surname and initials")}, "help_texts": {"manager": ""}}
        return super().get_form(request, obj, change, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if login := getattr(form, "login", None):
            login.party = obj
            save_entry(current_user(request), login)

    def links_of(self, entry: Party) -> list[tuple[StrOrPromise, str]]:
        links: list[tuple[StrOrPromise, str]] = [
            (f"{_('Login')}: {user.username}", reverse("admin:people_user_change", args=[user.pk]))
            for user in entry.logins.all()
        ]
        if not entry.has_left:
            links.append((_("Add a login"), f"{reverse('admin:people_user_add')}?party={entry.pk}"))
            links.append((_("Merge into another entry"), f"{reverse('staffing:merge')}?extra={entry.pk}"))
        if not (entry.has_left or entry.is_unit):
            links.append((_("Leaving and handover"), reverse("staffing:handover", args=[entry.pk])))
        return links


@admin.register(User)
class UserAdmin(DirectoryAdmin):
    icon = "key-round"
    description = _("Logins, roles, passwords and lock-outs.")
    list_display = ["username", "party", "role", "is_active", "locked_out"]
    search_fields = ["username", "party__key"]
    ordering = ["username"]
    actions = ["lift_lockout", "turn_off_second_factor", "revoke_tokens"]

    def get_urls(self) -> list[URLPattern]:
        password = self.admin_site.admin_view(self.user_change_password)
        return [path("<id>/password/", password, name="people_user_password"), *super().get_urls()]

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj is None:
            return [(None, {"fields": ["username", "role", "party", "email", "password1", "password2"]})]
        return [
            (None, {"fields": ["username", "role", "party", "email", "is_active"]}),
            (_("Access"), {"fields": ["keeps_every_journal", "is_custodian"]}),
        ]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, **kwargs | ({} if obj else {"form": UserCreationForm}))

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        return super().get_search_results(request, queryset, fold(search_term))

    def links_of(self, entry: User) -> list[tuple[StrOrPromise, str]]:
        return [(_("Set a new password"), self.url("password", entry.pk))]

    @admin.action(description=_("Turn off two-step sign-in"))
    def turn_off_second_factor(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            second_factor.turn_off(current_user(request), user)
        messages.success(request, _("They now sign in with a password alone."))

    @admin.action(description=_("Revoke API tokens"))
    def revoke_tokens(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            tokens.revoke_all_tokens(current_user(request), user)
        messages.success(request, _("They have no API tokens now."))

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
    def user_change_password(self, request: HttpRequest, id: str) -> HttpResponse:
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
