from django.urls import path

from dms.desk import api

urlpatterns = [
    path("documents/", api.Documents.as_view(), name="documents"),
    path("documents/<int:pk>/", api.OneDocument.as_view(), name="document"),
]
