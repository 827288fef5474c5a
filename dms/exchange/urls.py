from django.urls import path

from dms.exchange import views

app_name = "exchange"
urlpatterns = [
    path("import/", views.import_page, name="import"),
    path("import/<int:pk>/", views.upload_page, name="upload"),
    path("import/<int:pk>/undo/", views.undo_page, name="undo"),
    path("export/menu/", views.export_menu, name="export-menu"),
    path("export/journal.<slug:suffix>", views.export, name="export"),
]
