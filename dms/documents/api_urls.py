from django.urls import path

from dms.documents.changes_api import Changes
from dms.documents.directory_api import DirectoryList
from dms.documents.entry_api import MergeCorrespondent, entry_routes

urlpatterns = [
    path("changes/", Changes.as_view(), name="changes"),
    *entry_routes(),
    path("directories/correspondents/<int:pk>/merge/", MergeCorrespondent.as_view(), name="merge-correspondent"),
    path("directories/<slug:directory>/", DirectoryList.as_view(), name="directory-list"),
]
