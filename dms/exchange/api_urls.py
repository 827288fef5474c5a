from django.urls import path

from dms.exchange import api

urlpatterns = [
    path("imports/", api.Imports.as_view(), name="import-list"),
    path("imports/<int:pk>/", api.OneImport.as_view(), name="import-detail"),
    path("imports/<int:pk>/run/", api.RunImport.as_view(), name="import-run"),
    path("export/journal.<slug:suffix>", api.Export.as_view(), name="export"),
]
