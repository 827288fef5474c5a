from django.urls import path

from dms.files.api import views

urlpatterns = [
    path("documents/<int:pk>/files/", views.Files.as_view(), name="files"),
    path("documents/<int:pk>/files/<int:file>/", views.OneFile.as_view(), name="file"),
    path("documents/<int:pk>/files/<int:file>/content/", views.FileContent.as_view(), name="file-content"),
    path("documents/<int:pk>/files/<int:file>/text/", views.FileText.as_view(), name="file-text"),
]
