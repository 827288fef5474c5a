from django.urls import path

from dms.exchange.api import views

urlpatterns = [
    path("imports/", views.Imports.as_view(), name="import-list"),
    path("imports/<int:pk>/", views.OneImport.as_view(), name="import-detail"),
    path("imports/<int:pk>/run/", views.RunImport.as_view(), name="import-run"),
    path("imports/<int:pk>/undo/", views.UndoImport.as_view(), name="import-undo"),
    path("export/journal.<slug:suffix>", views.Export.as_view(), name="export"),
]
