from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from dms.people.directory_admin import DirectoryAdmin
from dms.people.permissions import current_user
from dms.sso.actions import link_account
from dms.sso.models import DirectoryAccount


@admin.register(DirectoryAccount)
class DirectoryAccountAdmin(DirectoryAdmin):
    icon = "shield-check"
    description = _("The logins that sign in through LDAP, Active Directory or OpenID Connect.")
    list_display = ["user", "source", "confirmed_at", "suspended"]
    list_select_related = ["user__party"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["login", "source"] if obj else []

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.get_readonly_fields(request, obj) or ["user", "source"]

    @admin.display(description=_("login"))
    def login(self, account: DirectoryAccount) -> str:
        return account.user.username

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if not change:
            link_account(current_user(request), obj)
