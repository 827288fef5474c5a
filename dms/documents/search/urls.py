from django.urls import path

from dms.documents.search import views

app_name = "search"

urlpatterns = [
    path("documents/", views.journal, name="journal"),
    path("documents/print/", views.printed_journal, name="print"),
]
