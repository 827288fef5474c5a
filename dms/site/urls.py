"""Each part brings its pages in `urls.py` and its REST calls in `api/urls.py`."""

from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, URLResolver, include, path
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from dms.site import views


def routes_in(module: str) -> list[URLResolver]:
    parts = [app for app in apps.get_app_configs() if app.name in settings.PARTS and app.name != "dms.site"]
    source = f"{module.replace('.', '/')}.py"
    return [path("", include(f"{app.name}.{module}")) for app in parts if Path(app.path, source).exists()]


admin.autodiscover()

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
    path("admin/", admin.site.urls),
    path("api/v1/", include((api, "api"))),
    *routes_in("urls"),
]

handler404 = "dms.web.api.not_found"
handler500 = "dms.site.views.server_error"
