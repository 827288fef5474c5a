"""Each part brings its pages in `urls.py` and its REST calls in `api/urls.py`."""

from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, URLResolver, include, path
from django.utils.translation import gettext_lazy as _
from django.views.generic import RedirectView
from django.views.i18n import set_language
from django_otp.plugins.otp_totp.models import TOTPDevice
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from dms.people.views import SignIn
from dms.site import views


def routes_in(module: str) -> list[URLResolver]:
    parts = [app for app in apps.get_app_configs() if app.name in settings.PARTS and app.name != "dms.site"]
    source = f"{module.replace('.', '/')}.py"
    return [path("", include(f"{app.name}.{module}")) for app in parts if Path(app.path, source).exists()]


admin.autodiscover()
# An admin may turn a second factor off, but never sees or sets its key.
admin.site.unregister(TOTPDevice)
admin.site.site_header = admin.site.site_title = _("Dyak")
admin.site.index_title = _("Directories and rules")

# "View on site" would look up any row of any model, and so tell an admin which hidden documents exist.
# Django's page for one's own password would leave no history.
LEFT_OUT = {"view_on_site", "password_change", "password_change_done"}
own_password = admin.site.admin_view(RedirectView.as_view(pattern_name="people:password"))
directories = [
    path("password_change/", own_password, name="password_change"),
    *(route for route in admin.site.get_urls() if getattr(route, "name", None) not in LEFT_OUT),
]

api: list[URLPattern | URLResolver] = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path(
        "docs/",
        SpectacularSwaggerSplitView.as_view(url_name="api:schema", template_name="site/api.html"),
        name="docs",
    ),
    *routes_in("api.urls"),
]

urlpatterns = [
    path("", views.home, name="home"),
    path("health/", views.health, name="health"),
    path("language/", login_not_required(set_language), name="language"),
    path("admin/login/", SignIn.as_view(), name="admin-sign-in"),
    path("admin/", (directories, "admin", admin.site.name)),
    path("api/v1/", include((api, "api"))),
    *routes_in("urls"),
]

handler404 = "dms.web.api.not_found"
handler500 = "dms.site.views.server_error"
