from django.urls import path

from dms.files import api

urlpatterns = [
    path("documents/<int:pk>/files/", api.Files.as_view(), name="files"),
    path("documents/<int:pk>/files/<int:file>/", api.OneFile.as_view(), name="file"),
    path("documents/<int:pk>/files/<int:file>/content/", api.FileContent.as_view(), name="file-content"),
    path("documents/<int:pk>/files/<int:file>/text/", api.FileText.as_view(), name="file-text"),
]
