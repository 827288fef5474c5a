from django.urls import path

from dms.documents.directory_api import DirectoryList

urlpatterns = [path("directories/<slug:directory>/", DirectoryList.as_view(), name="directory-list")]
