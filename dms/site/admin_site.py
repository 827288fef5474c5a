"""The administration site."""

from collections import defaultdict
from functools import wraps
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, include, path
from django.utils.translation import gettext as _

from dms.people.directory_admin import DirectoryAdmin
from dms.people.models import Role
from dms.people.permissions import current_user, require_role


class AdminSite(admin.AdminSite):
    """Serves Dyak's own pages alone. Others would show a second factor's key, or which hidden documents exist."""

    def _directories(self) -> list[DirectoryAdmin]:
        return [pages for pages in self._registry.values() if isinstance(pages, DirectoryAdmin)]

    def get_urls(self) -> list[URLResolver | URLPattern]:
        return [
            path("", self.admin_view(self.index), name="index"),
            *(path(f"{one.opts.app_label}/{one.opts.model_name}/", include(one.urls)) for one in self._directories()),
        ]

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        """Someone who is signed in under another role is told so, rather than asked to sign in."""

        @wraps(view)
        def for_admins(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            require_role(current_user(request), Role.ADMIN)
            return view(request, *args, **kwargs)

        return for_admins

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return {}

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        sections = defaultdict(list)
        for pages in self._directories():
            if pages.description:
                entry = pages.opts.verbose_name_plural, pages.url("changelist"), pages
                sections[pages.opts.app_config.verbose_name].append(entry)
        context = {"title": _("Directories and rules"), "sections": sections.items()}
        return TemplateResponse(request, "admin/index.html", context)
