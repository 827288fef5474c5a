from django.urls import path

from dms.exchange import views

app_name = "exchange"
urlpatterns = [
    path("import/", views.import_page, name="import"),
    path("import/<int:pk>/", views.upload_page, name="upload"),
    path("export/journal.<slug:suffix>", views.export, name="export"),
]
